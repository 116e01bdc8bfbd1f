"""Reads what initializes an object, and asks which constructor that calls."""

from indexer.languages.cpp.read.grammar import deduced, expressions, operators
from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import UNKNOWN
from indexer.languages.cpp.read.tokens import NAME
from indexer.languages.cpp.records import Op

_WRAPPERS = frozenset({Op.CONST, Op.INSTANCE, Op.GUIDED})
_MAX_ELEMENTS = 6
"""Only so many elements of a braced list help to choose an overload."""
_MAX_FIELDS = 32
"""Later elements are not told apart, so that the rows of a long table share their nodes."""


def read_construction(p: Parser, i: int, node: int) -> tuple[int, int]:
    """Reads the bracket at i, which makes an object of the node's type and leads to how.

    Returns that type with what the arguments say of it, and the next index.
    """
    close, is_braced = p.closers[i], p.words[i] == "{"
    if p.words[i + 1] == "." or not _may_construct(p, node):
        return node, read_braces(p, i, node) if is_braced else expressions.read_group(p, i)
    if is_braced:
        arguments = _read_elements(p, i, node)
    else:
        arguments = expressions.read_list(p, i + 1, close, node)
    node = deduced.guided(p, node, arguments, "{}" * is_braced)
    construct(p, i, node, arguments)
    return node, close + 1


def construct(p: Parser, i: int, node: int, arguments: list[int]) -> None:
    """Makes the bracket at i lead to the constructor that takes these arguments."""
    if _may_construct(p, node):
        form = "..." if p.words[p.closers[i] - 1] == "..." else "{}" * (p.words[i] == "{")
        call = p.recorder.node(Op.CONSTRUCT, form, node, *arguments)
        p.recorder.imply(i, call, _type_name(p, node))


def construct_by_default(p: Parser, at: int, node: int) -> None:
    """The variable named at this token has no initializer."""
    if _may_construct(p, node):
        p.recorder.imply_beside(at, p.recorder.node(Op.CONSTRUCT, "", node), _type_name(p, node))


def _may_construct(p: Parser, node: int) -> bool:
    return p.has_overloads and node > UNKNOWN and operators.may_be_class(p, node)


def _type_name(p: Parser, node: int) -> str:
    parts = p.recorder.node_list[node]
    while parts[0] in _WRAPPERS:
        parts = p.recorder.node_list[parts[2]]
    return str(parts[1])


def read_braces(p: Parser, i: int, node: int) -> int:
    """Reads the braces at i, whose designators name the fields of the node's type."""
    _read_elements(p, i, node)
    return p.closers[i] + 1


def read_list_value(p: Parser, i: int, node: int) -> tuple[int, int]:
    """Does the same for braces that are an operand, and returns their node as well."""
    elements = _read_elements(p, i, node)[:_MAX_ELEMENTS]
    is_plain = p.words[i + 1] != "."
    return p.recorder.node(Op.BRACES, "", *elements) if is_plain else UNKNOWN, p.closers[i] + 1


def _read_elements(p: Parser, i: int, node: int) -> list[int]:
    words, close = p.words, p.closers[i]
    is_designated = p.lookahead.has_designator(i)
    if words[i + 1] not in (".", "{", "[") and not is_designated:
        return expressions.read_list(p, i + 1, close)
    elements: list[int] = []
    is_counted = True
    i += 1
    while i < close:
        part, after = _read_designators(p, i, close, node)
        is_counted = is_counted and not part and len(elements) < _MAX_FIELDS
        if words[after] == "{":
            if not part and node > UNKNOWN and is_designated:
                position, earlier = (str(len(elements)), elements) if is_counted else ("", [])
                part = p.recorder.node(Op.PART, position, node, *earlier)
            element, after = UNKNOWN, read_braces(p, after, part)
        else:
            element, after = expressions.read_expression(p, after, close)
        elements.append(element)
        i = max(after, i + 1) + (words[after] == "," and after > i)
    return elements


def _read_designators(p: Parser, i: int, end: int, node: int) -> tuple[int, int]:
    """Reads `.a[1].b =`. Returns the part that it names, if any, and the next index."""
    words, first = p.words, i
    while i < end:
        if words[i] == "." and p.kinds[i + 1] == NAME:
            node, i = expressions.read_designator(p, i + 1, node)
        elif words[i] == "[" and words[p.closers[i] + 1] in ("=", ".", "["):
            node, i = (
                p.recorder.node(Op.OPERATOR, "[]", node, UNKNOWN),
                expressions.read_group(p, i),
            )
        else:
            break
    return (node, i + (words[i] == "=")) if i > first else (UNKNOWN, i)
