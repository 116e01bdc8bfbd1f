"""Reads operators, and asks about each one that may be overloaded."""

from indexer.languages.cpp.read.grammar import expressions, initializers
from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import READ, UNKNOWN, WRITE
from indexer.languages.cpp.read.vocabulary import (
    ARITHMETIC,
    ASSIGNMENTS,
    COMPARISONS,
    NUMBER_ALIASES,
    PRECEDENCE,
    PREFIXES,
    WRITES,
)
from indexer.languages.cpp.records import Op

_LOWEST = PRECEDENCE["="]
_NEVER_A_CLASS = frozenset({Op.UNKNOWN, Op.BUILTIN, Op.POINTER, Op.THIS, Op.LAMBDA, Op.TEMPORARY})
_LOGICAL = frozenset({"&&", "||", "and", "or"})
_NULLS = frozenset({"nullptr", "nullopt"})
_UNARY = frozenset({"*", "!", "~", "-", "+", "++", "--"})


def may_be_class(p: Parser, node: int) -> bool:
    """Tells whether the linker might find that the node's type is a class or an enum."""
    parts = p.recorder.node_list[node]
    if parts[0] == Op.CONST or parts[0] == Op.VARIABLE:
        parts = p.recorder.node_list[parts[2]]
    return parts[0] not in _NEVER_A_CLASS and parts[1] not in NUMBER_ALIASES


def apply(p: Parser, at: int, symbol: str, *operands: int) -> int:
    """Returns the node of an operator that only its first operand can overload."""
    if not operands[0]:
        return UNKNOWN
    node = p.recorder.node(Op.OPERATOR, symbol, *operands)
    if p.has_overloads and may_be_class(p, operands[0]):
        p.recorder.imply(at, node, "operator" + symbol)
    return node


def read_binary(p: Parser, node: int, i: int, end: int) -> tuple[int, int]:
    """Reads on from the operator at i, whose left operand is the node."""
    words = p.words
    waiting: list[tuple[int, int, str, int]] = []  # precedence, token, symbol and left operand
    while (symbol := words[i]) in PRECEDENCE and i < end:
        at = i
        if symbol == ">" and words[i + 1] == ">":
            symbol, i = ">>", i + 1
        precedence = PRECEDENCE[symbol]
        # Only the lowest operators group from the right.
        while waiting and waiting[-1][0] >= precedence + (precedence == _LOWEST):
            node = _combine(p, waiting.pop(), node)
        if symbol == "?":
            node, i = expressions.read_expression(p, i + 1, end)
            if words[i] != ":":
                continue
        waiting.append((precedence, at, symbol, node))
        if symbol == "=" and words[i + 1] == "{":
            node, i = initializers.read_list_value(p, i + 1, node)
        else:
            node, i = expressions.read_operand(p, i + 1, end)
    while waiting:
        node = _combine(p, waiting.pop(), node)
    return node, i


def _combine(p: Parser, waiting: tuple[int, int, str, int], right: int) -> int:
    recorder = p.recorder
    _, at, symbol, left = waiting
    if symbol == "?":
        return _either(p, left, right)
    if symbol in _LOGICAL:
        if symbol == "&&" and p.in_constant:
            return recorder.node(Op.BOTH, "", left, right)
        return recorder.node(Op.BUILTIN, "bool")
    if p.has_overloads and (may_be_class(p, left) or (symbol != "=" and may_be_class(p, right))):
        node = recorder.node(Op.OPERATOR, symbol, left, right)
        recorder.imply(at, node, "operator" + symbol)
        return left if symbol in ASSIGNMENTS else node
    if symbol in COMPARISONS:
        return recorder.node(Op.BUILTIN, "bool")
    if symbol == "-" and left == right != UNKNOWN and recorder.node_list[left][0] == Op.POINTER:
        return recorder.node(Op.BUILTIN, "long")
    if left and p.has_overloads and symbol in ARITHMETIC:
        return expressions.temporary(p, recorder.node(Op.OPERATOR, symbol, left, right))
    return left


def _either(p: Parser, left: int, right: int) -> int:
    """A branch that says nothing about the type leaves it to the other."""
    if not left or p.recorder.node_list[left][1] in _NULLS:
        return right
    if not right or left == right or p.recorder.node_list[right][1] in _NULLS:
        return left
    node = p.recorder.node(Op.EITHER, "", left, right)
    is_scalar = not may_be_class(p, left) and not may_be_class(p, right)
    return expressions.temporary(p, node) if is_scalar else node


def read_prefixed(p: Parser, first: int, end: int) -> tuple[int, int]:
    words, recorder = p.words, p.recorder
    last = first
    while words[last] in PREFIXES:
        last += 3 if words[last] == "delete" and words[last + 1] == "[" else 1
    node, i = expressions.read_operand(p, last, end)
    for at in range(last - 1, first - 1, -1):
        prefix = words[at]
        if prefix == "*" or (prefix in _UNARY and may_be_class(p, node)):
            result = apply(p, at, prefix, node)
            node = node if prefix in WRITES else result
        elif prefix == "&" and node:
            node = expressions.temporary(p, recorder.node(Op.POINTER, "", node))
        if prefix == "!":
            node = recorder.node(Op.BUILTIN, "bool")
    if words[last - 1] in WRITES and recorder.role_at[i - 1] == READ:
        recorder.role_at[i - 1] = WRITE
    elif words[last - 1] == "*" and recorder.role_at[i - 1] == WRITE:  # `*p = 1` only reads p
        recorder.role_at[i - 1] = READ
    return node, i
