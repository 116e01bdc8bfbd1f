"""Reads function bodies: statements, their blocks, and lambdas."""

from indexer.languages.cpp.grammar import definitions, expressions, types
from indexer.languages.cpp.parser import Parser
from indexer.languages.cpp.recorder import UNKNOWN
from indexer.languages.cpp.records import Op
from indexer.languages.cpp.tokens import KEYWORD, NAME
from indexer.languages.cpp.vocabulary import STATEMENTS, looks_like_macro
from indexer.model import Kind, Linkage, Role, Target

_HEADED = frozenset({"if", "for", "while", "switch", "catch", "@catch", "@synchronized"})
_BARE = frozenset({"else", "do", "try", "@try", "@finally", "@autoreleasepool"})


def read_block(p: Parser, i: int) -> int:
    close = p.closers[i]
    read_statements(p, i + 1, close)
    return close + 1


def read_statements(p: Parser, i: int, end: int) -> None:
    opened = len(p.recorder.shadowed)
    while i < end:
        after = read_statement(p, i, end)
        i = after if after > i else i + 1
    p.recorder.close_block(opened, end)


def read_statement(p: Parser, i: int, end: int) -> int:
    words, kinds = p.words, p.kinds
    word = words[i]
    if kinds[i] == KEYWORD:
        if word in _HEADED:
            return _read_control_statement(p, i, end)
        if word == "return":
            node, i = expressions.read_expression(p, i + 1, end)
            p.returned = p.returned or node
            return i + (words[i] == ";")
        if word in _BARE:
            return read_statement(p, i + 1, end) if i + 1 < end else end
        if word == "case":
            return expressions.read_expression(p, i + 1, end)[1] + 1
        if word == "goto" and kinds[i + 1] == NAME and not p.recorder.in_macro:
            _mark_label(p, i + 1, Role.REFERENCE)
            return i + 2 + (words[i + 2] == ";")
        if word in STATEMENTS:
            return i + 1 + (words[i + 1] in (";", ":"))
    elif word == "{":
        return read_block(p, i)
    elif word == "[" and words[i + 1] == "[" and p.closers[i + 1] + 1 == p.closers[i]:
        return p.closers[i] + 1
    elif kinds[i] == NAME:
        if words[i + 1] == ":" and not p.recorder.in_macro:
            _mark_label(p, i, Role.DEFINITION)
            return i + 2
        if kinds[i + 1] == NAME and p.lookahead.starts_line(i + 1) and looks_like_macro(word):
            return types.read_macro_use(p, i)
    if p.lookahead.starts_declaration(i):
        return definitions.read_declaration(p, i, end, is_local=True)
    i = expressions.read_expression(p, i, end)[1]
    while words[i] == "," and i < end:
        i = expressions.read_expression(p, i + 1, end)[1]
    return i + (words[i] == ";")


def _mark_label(p: Parser, i: int, role: Role) -> None:
    name = p.words[i]
    if name not in p.labels:
        p.labels[name] = len(p.recorder.targets)
        p.recorder.targets.append(Target(name, Kind.LABEL, Linkage.LOCAL, p.recorder.scope))
    p.recorder.mark(i, p.labels[name], role)


def _read_control_statement(p: Parser, i: int, end: int) -> int:
    """Reads `if`, `for` and the like. What the head declares lasts through every `else`."""
    words = p.words
    opened = len(p.recorder.shadowed)
    while True:
        keyword = words[i]
        i += 1 + (words[i + 1] == "constexpr")
        if words[i] == "(":
            if keyword.endswith("catch"):
                types.read_parameters(p, i)
            else:
                _read_condition(p, i + 1, p.closers[i], keyword == "for")
            i = p.closers[i] + 1
        if i < end:
            branch = len(p.recorder.shadowed)
            i = read_statement(
                p, p.lookahead.attributes_end(i) if words[i + 2] == "likely" else i, end
            )
            p.recorder.close_block(branch, i)
        if keyword != "if" or words[i] != "else" or i >= end:
            break
        if words[i + 1] != "if":
            i = read_statement(p, i + 1, end)
            break
        i += 1
    p.recorder.close_block(opened, i)
    return i


def _read_condition(p: Parser, i: int, end: int, is_loop: bool) -> None:
    first = i
    while i < end:
        if p.lookahead.starts_declaration(i, in_condition=not (is_loop and i == first)):
            after = definitions.read_declaration(p, i, end, is_local=True)
        else:
            after = expressions.read_expression(p, i, end)[1]
        i = after if after > i else i + 1


def read_closure(p: Parser, i: int, end: int) -> tuple[int, int]:
    """Reads a lambda from its `[`, or a block literal from its `^`."""
    words = p.words
    opened = len(p.recorder.shadowed)
    result = UNKNOWN
    if words[i] == "[":
        i = _read_captures(p, i)
    else:
        result, i = types.read_type_id(p, i + 1, end)
    if words[i] == "<":
        i = definitions.read_template_parameters(p, i)
    if words[i] == "(":
        types.read_parameters(p, i)
        i = p.closers[i] + 1
    while words[i] in ("mutable", "constexpr", "noexcept"):
        i += 1
    i = types.read_decorations(p, i)
    if words[i] == "->":
        result, i = types.read_type_id(p, i + 1, end)
    if words[i] == "{":
        outer, p.returned = p.returned, UNKNOWN
        i = read_block(p, i)
        result, p.returned = result or p.returned, outer
    p.recorder.close_block(opened, i)
    return p.recorder.node(Op.LAMBDA, "", result), i


def _read_captures(p: Parser, i: int) -> int:
    close = p.closers[i]
    introduced = []
    i += 1
    while i < close:
        end = p.lookahead.item_end(i, close)
        i += p.words[i] == "&"
        if p.kinds[i] == NAME and p.words[i + 1] == "=":
            introduced.append((i, expressions.read_expression(p, i + 2, end)[0]))
        else:
            expressions.read_list(p, i, end)
        i = end + 1
    for name, node in introduced:
        p.recorder.define_local(name, Kind.LOCAL, node)
    return close + 1
