"""Reads requires-clauses and requires-expressions."""

from indexer.languages.cpp.read.grammar import expressions, statements, types
from indexer.languages.cpp.read.parser import Parser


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
