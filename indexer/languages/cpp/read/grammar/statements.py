"""Reads function bodies: statements, their blocks, and lambdas."""

from indexer.languages.cpp.read.grammar import (
    constraints,
    deduced,
    definitions,
    expressions,
    initializers,
    types,
)
from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import UNKNOWN
from indexer.languages.cpp.read.tokens import KEYWORD, NAME
from indexer.languages.cpp.read.vocabulary import (
    ALIGN_AS,
    ATTRIBUTE_KEYWORDS,
    STATEMENTS,
    looks_like_macro,
)
from indexer.languages.cpp.records import Op
from indexer.model.records import Kind, Linkage, Role, Target

_WITH_CONDITION = frozenset({"if", "for", "while", "switch", "catch", "@catch", "@synchronized"})
_WITHOUT_CONDITION = frozenset({"else", "do", "try", "@try", "@finally", "@autoreleasepool"})
_HANDLERS = frozenset({"catch", "@catch", "@finally"})
_STARTS_PREFIX = ATTRIBUTE_KEYWORDS | {"[", "case", "default"}


def read_block(p: Parser, i: int) -> int:
    close = p.closers[i]
    read_statements(p, i + 1, close)
    return close + 1


def read_statements(p: Parser, i: int, end: int) -> None:
    recorder = p.recorder
    opened, context, frame = len(recorder.shadowed), recorder.context, recorder.function_frame
    while i < end:
        after = read_statement(p, i, end)
        i = after if after > i else i + 1
    recorder.close_block(opened, end)
    if recorder.context is not context:
        recorder.enter(context, end)
        recorder.function_frame = frame


def read_statement(p: Parser, i: int, end: int) -> int:
    """Reads one statement, or only the first label or attribute in front of it."""
    words, kinds = p.words, p.kinds
    word = words[i]
    if kinds[i] == KEYWORD:
        if word in _WITH_CONDITION:
            return _read_with_condition(p, i, end)
        if word == "return" and words[i + 1] == "{":
            i = initializers.read_construction(p, i + 1, p.result)[1]
            return i + (words[i] == ";")
        if word == "return":
            node, i = expressions.read_expression(p, i + 1, end)
            p.returned.append((node, p.recorder.context))
            return i + (words[i] == ";")
        if word in _WITHOUT_CONDITION:
            return _read_without_condition(p, i, end)
        if word == "case":
            return min(expressions.read_expression(p, i + 1, end)[1] + 1, end)
        if word == "goto" and kinds[i + 1] == NAME and not p.recorder.in_macro:
            _mark_label(p, i + 1, Role.REFERENCE)
            return i + 2 + (words[i + 2] == ";")
        if word in STATEMENTS:
            return i + 1 + (words[i + 1] in (";", ":"))
        if word in ATTRIBUTE_KEYWORDS and p.lookahead.starts_attribute(i):
            return _read_attribute(p, i)
    elif word == "{":
        return read_block(p, i)
    elif word == "[" and p.lookahead.starts_attribute(i):
        return _read_attribute(p, i)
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


def _read_attribute(p: Parser, i: int) -> int:
    """Only `alignas` holds ordinary code. The names in the others become leftovers."""
    if p.words[i] in ALIGN_AS:
        return expressions.read_group(p, i + 1)
    return p.closers[i if p.words[i] == "[" else i + 1] + 1


def _read_substatement(p: Parser, i: int, end: int) -> int:
    """Reads the body of an `if`, a loop or the like, with all its labels and attributes."""
    recorder = p.recorder
    words, opened = p.words, len(recorder.shadowed)
    is_prefix = True
    while is_prefix and i < end:
        if p.kinds[i] == NAME:
            if p.lookahead.is_statement_macro(i):
                i = types.read_macro_use(p, i)
                continue
            is_prefix = words[i + 1] == ":" and not recorder.in_macro
        else:
            is_prefix = words[i] in _STARTS_PREFIX and (
                p.lookahead.starts_attribute(i) or words[i] in ("case", "default")
            )
        i = read_statement(p, i, end)
    if len(recorder.shadowed) > opened:
        recorder.close_block(opened, i)
    return i


def _mark_label(p: Parser, i: int, role: Role) -> None:
    recorder = p.recorder
    name = p.words[i]
    if name not in p.labels:
        p.labels[name] = len(recorder.targets)
        recorder.targets.append(Target(name, Kind.LABEL, Linkage.LOCAL, recorder.scope))
    recorder.mark(i, p.labels[name], role)


def _read_with_condition(p: Parser, i: int, end: int) -> int:
    """Reads `if`, `for` and the like. What a condition declares lasts through every `else`."""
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
        i = _read_substatement(p, i, end)
        if keyword != "if" or words[i] != "else" or i >= end:
            break
        if words[i + 1] != "if":
            i = _read_substatement(p, i + 1, end)
            break
        i += 1
    p.recorder.close_block(opened, i)
    return i


def _read_without_condition(p: Parser, i: int, end: int) -> int:
    """Reads `do` with its `while`, `try` with its handlers, and the like."""
    words, keyword = p.words, p.words[i]
    i = _read_substatement(p, i + 1, end)
    if keyword == "do" and words[i] == "while" and i < end:
        return _read_with_condition(p, i, end)
    return read_handlers(p, i, end) if keyword in ("try", "@try") else i


def read_handlers(p: Parser, i: int, end: int) -> int:
    """Reads the `catch` clauses after a `try` block."""
    while i < end and p.words[i] in _HANDLERS and p.kinds[i] == KEYWORD:
        i = read_statement(p, i, end)
    return i


def _read_condition(p: Parser, i: int, end: int, is_loop: bool) -> None:
    while p.words[i] == "[" and p.lookahead.starts_attribute(i):
        i = _read_attribute(p, i)
    first = i
    while i < end:
        if p.lookahead.starts_declaration(i, in_condition=not (is_loop and i == first)):
            after = definitions.read_declaration(p, i, end, is_local=True)
        else:
            after = expressions.read_expression(p, i, end)[1]
        i = after if after > i else i + 1


def read_closure(p: Parser, i: int, end: int) -> tuple[int, int]:
    """Reads a lambda from its `[`, or a block literal from its `^`."""
    words, recorder = p.words, p.recorder
    opened = len(recorder.shadowed)
    result = UNKNOWN
    if words[i] == "[":
        i = p.lookahead.attributes_end(_read_captures(p, i))
        while p.kinds[i] == NAME and looks_like_macro(words[i]):  # such as CUDA's `__device__`
            i += 1
    else:
        result, i = types.read_type_id(p, i + 1, end)
    template, generic = [], []
    if words[i] == "<":
        i = definitions.read_template_parameters(p, i)
        template = [name for name, _ in p.template]
    if words[i] == "requires":
        i = constraints.read_clause(p, i + 1)
    if words[i] == "(":
        parameters = types.read_parameters(p, i)
        if not parameters.object:  # Otherwise it may call itself.
            generic = deduced.open_parameters(p, parameters, template)
        i = p.closers[i] + 1
    while words[i] in ("mutable", "constexpr", "consteval", "static", "noexcept"):
        i = expressions.read_group(p, i + 1) if words[i + 1] == "(" else i + 1
    i = types.read_decorations(p, i)
    arrow = i
    if words[i] == "->":
        result, i = types.read_type_id(p, i + 1, end)
    if words[i] == "requires":
        i = constraints.read_clause(p, i + 1)
    if words[i] == "{":
        outer, body = (p.result, p.returned), i
        p.result, p.returned = result, []
        i = read_block(p, i)
        result = result or deduced.result(p, range(arrow, body), range(body, i))
        p.result, p.returned = outer
    recorder.close_block(opened, i)
    node = recorder.node(Op.LAMBDA, "", result, *filter(None, generic))
    if any(generic):
        p.lambdas.add(node, generic)
    return node, i


def _read_captures(p: Parser, i: int) -> int:
    close = p.closers[i]
    introduced = []
    i += 1
    while i < close:
        end = p.lookahead.item_end(i, close)
        i += p.words[i] == "&"
        if p.kinds[i] == NAME and p.words[i + 1] == "=":
            introduced.append((i, expressions.read_expression(p, i + 2, end)[0]))
        elif p.kinds[i] == NAME and p.words[i + 1] in ("(", "{"):
            values = expressions.read_list(p, i + 2, p.closers[i + 1])
            introduced.append((i, [*values, UNKNOWN][0]))
        else:
            for node in expressions.read_list(p, i, end):
                p.lambdas.note_capture(node)
        i = end + 1
    for name, node in introduced:
        p.recorder.define_local(name, Kind.LOCAL, node)
    return close + 1
