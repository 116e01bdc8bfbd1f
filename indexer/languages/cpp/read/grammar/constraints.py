"""Reads requires-clauses and requires-expressions."""

from indexer.languages.cpp.read.grammar import expressions, statements, types
from indexer.languages.cpp.read.parser import Constraint, Parser
from indexer.languages.cpp.records import NO_TREE


def read_constraint(p: Parser, i: int) -> tuple[Constraint, int]:
    """Reads a clause that tells a declaration from its namesakes."""
    after = read_clause(p, i)
    return Constraint("", spell(p, i, after), NO_TREE), after


def spell(p: Parser, first: int, end: int) -> str:
    """Spells a constraint as each declaration does, whatever its parameters are called."""
    words, locals_ = p.words, p.recorder.locals
    kept = [words[i] for i in range(first, end) if "::" not in words[i : i + 2]]
    return " ".join(["$" if word in locals_ else word for word in kept])


def spell_for(constraints: tuple[Constraint, ...], words: list[str]) -> str:
    """Spells the certain constraints, and those of the parameters that are among the words."""
    spellings = [c.spelling for c in constraints if not c.parameter or c.parameter in words]
    return "requires " + " and ".join(spellings) if spellings else ""


def read_clause(p: Parser, i: int) -> int:
    """Reads what follows the `requires` of a declaration."""
    words = p.words
    while True:
        if words[i] == "(":
            i = expressions.read_group(p, i)
        elif words[i] == "requires":
            i = read_requirements(p, i)
        else:
            i = i + 1 if words[i] in ("true", "false") else types.read_type_name(p, i)[1]
        if words[i] not in ("&&", "||", "and", "or"):
            return i
        i += 1


def read_requirements(p: Parser, i: int) -> int:
    """Reads `requires (T a) { ... }`, whose parameters last to its brace."""
    words, opened = p.words, len(p.recorder.shadowed)
    i += 1
    if words[i] == "(" and words[p.closers[i] + 1] == "{":
        types.read_parameters(p, i)
        i = p.closers[i] + 1
    if words[i] != "{":
        return i
    i, close = i + 1, p.closers[i]
    while i < close:
        if words[i] == "->":
            after = types.read_type_name(p, i + 1)[1]
        elif words[i] == "requires":
            after = read_clause(p, i + 1)
        else:
            after = statements.read_statement(p, i, close)
        i = max(after, i + 1)
    p.recorder.close_block(opened, close)
    return close + 1
