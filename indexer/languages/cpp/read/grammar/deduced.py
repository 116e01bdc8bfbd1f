"""Says where the types that are not written come from: those of `auto`, and a class's arguments."""

from collections.abc import Iterable

from indexer.languages.cpp.read.grammar import types
from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import UNKNOWN, Local
from indexer.languages.cpp.read.tokens import NAME
from indexer.languages.cpp.read.vocabulary import NUMBER_ALIASES, POINTERS
from indexer.languages.cpp.records import NO_TREE, Op, Tree

_NAMES = frozenset({Op.TYPE, Op.NAME, Op.SCOPED, Op.GLOBAL})
_MAX_GUIDING = 8
"""With more arguments than this, a class's template arguments are not deduced."""


def as_declared(p: Parser, auto: int, value: int) -> int:
    """Gives the value's type as the `auto` at that token holds it, with its `const` and `&`."""
    words = p.words
    after = words[auto + 1 + (words[auto + 1] == "const")]
    if not value or after == ")":  # `decltype(auto)`
        return value
    before = words[auto - 1 - (p.kinds[auto - 1] == NAME)]  # The name is a concept's.
    if "const" in (before, words[auto + 1]):
        return p.recorder.node(Op.CONST, "*" * (after == "*"), value)
    return value if after in POINTERS else p.recorder.node(Op.COPY, "", value)


def result(p: Parser, head: Iterable[int], body: range) -> int:
    """Returns the result of the body that was just read. The head's tokens may have its `auto`."""
    nodes = list(dict.fromkeys([node for node, _ in p.returned]))
    node = next(filter(None, nodes), UNKNOWN)
    # All returns have one type, unless `if constexpr` may discard some of them.
    if len(nodes) > 1 and "constexpr" in p.words[body.start : body.stop]:
        node = p.recorder.node(Op.AGREED, "", *nodes)
    if autos := [i for i in head if p.words[i] == "auto"]:
        return as_declared(p, autos[-1], node)
    return node and p.recorder.node(Op.COPY, "", node)


def result_tree(p: Parser, node: int, context: str) -> Tree:
    """Gives a function's result a form that can be exported. The context is the function's."""
    inner = next((inner for each, inner in p.returned if each), context)
    return Op.RETURNED, inner[len(context) :], p.recorder.tree(node)


def passed_tree(p: Parser, parameters: "types.Parameters", body: range, context: str) -> Tree:
    """Returns what the body passes to its last parameter, unless it also uses that otherwise."""
    calls = [each for each in p.called if each[0] == parameters.types[-1]]
    mentions = p.words[body.start : body.stop].count(p.words[parameters.names[-1]])
    if not calls or len(calls) != mentions:
        return Op.RETURNED, "", NO_TREE
    passed = dict.fromkeys([node for _, arguments, _ in calls for node in arguments])
    inner = calls[0][2][len(context) :]
    return Op.RETURNED, inner, p.recorder.tree(p.recorder.node(Op.AGREED, "", *passed))


def guided(p: Parser, node: int, arguments: list[int], form: str = "") -> int:
    """Returns the type of an object that is made of these arguments, with "{}" for braces."""
    recorder = p.recorder
    if node <= UNKNOWN or not p.has_overloads or not 0 < len(arguments) <= _MAX_GUIDING:
        return node
    op, name, *operands = recorder.node_list[node]
    if op == Op.CONST:
        return recorder.node(op, name, guided(p, operands[0], arguments, form))
    if op not in _NAMES or name in NUMBER_ALIASES:
        return node
    return recorder.node(Op.GUIDED, form, node, *arguments)


def open_parameters(p: Parser, parameters: "types.Parameters", template: list[str]) -> list[int]:
    """Rebinds each generic parameter of a lambda to a type that its calls will settle.

    Returns that node for each parameter, or UNKNOWN where it is not generic.
    """
    recorder, opened = p.recorder, []
    for at, spelling in zip(parameters.names, parameters.spellings, strict=False):
        written = [word for word in spelling.split() if word not in ("const", "&", "&&", "*")]
        is_generic = written[-1:] == ["auto"] or (len(written) == 1 and written[0] in template)
        opened.append(p.lambdas.new_parameter() if at and is_generic else UNKNOWN)
        if opened[-1]:
            auto = next(i for i in range(at - 1, -1, -1) if p.words[i] == written[-1])
            node = p.lambdas.declared[opened[-1]] = as_declared(p, auto, opened[-1])
            recorder.locals[p.words[at]] = Local(recorder.target_at[at], node, False)
    return opened
