"""Reads expressions."""

from indexer.languages.cpp.read.grammar import (
    calls,
    constraints,
    initializers,
    objc,
    operators,
    statements,
    types,
)
from indexer.languages.cpp.read.lookahead import TYPE_KEYWORDS
from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import CALL, READ, REFERENCE, UNKNOWN, WRITE
from indexer.languages.cpp.read.tokens import KEYWORD, NAME, NUMBER, OPENER, STRING
from indexer.languages.cpp.read.vocabulary import (
    CASTS,
    PRECEDENCE,
    PREFIXES,
    STARTS_TYPE,
    STATEMENTS,
    WRITES,
)
from indexer.languages.cpp.records import Op

_POSTFIX = frozenset({".", "->", "(", "[", "++", "--", "..."})
_ENDS_EXPRESSION = frozenset(",);]}")
_MEMBER_OPS = {".": Op.MEMBER, "->": Op.ARROW}
_LITERAL_TYPES = {"true": "bool", "false": "bool", "nullptr": "nullptr", "nil": "nullptr"}


def read_expression(p: Parser, i: int, end: int) -> tuple[int, int]:
    """Reads up to a comma."""
    words = p.words
    if i < end and p.kinds[i] == NAME and words[i + 1] in _ENDS_EXPRESSION:
        return _read_lone_name(p, i), i + 1
    node, i = read_operand(p, i, end)
    if words[i] in PRECEDENCE and i < end:
        return operators.read_binary(p, node, i, end)
    return node, i


def _read_lone_name(p: Parser, i: int) -> int:
    """This is the fast path for a name that is neither qualified, called nor assigned."""
    recorder = p.recorder
    word = p.words[i]
    if (local := recorder.locals.get(word)) is not None:
        recorder.target_at[i] = local.target
        recorder.role_at[i] = REFERENCE if local.is_type else READ
        return local.node
    node = recorder.node(Op.NAME, word, recorder.context_index)
    recorder.ask(i, node, READ, word)
    return node


def read_constant(p: Parser, i: int, end: int) -> tuple[int, int]:
    """Reads an expression whose value may choose a specialization."""
    if _is_literal(p, i) and (i + 1 == end or p.words[i + 1] in _ENDS_EXPRESSION):
        return p.recorder.node(Op.VALUE, p.words[i]), i + 1
    p.in_constant = True
    node, i = read_expression(p, i, end)
    p.in_constant = False
    return node, i


def _is_literal(p: Parser, i: int) -> bool:
    return p.kinds[i] == NUMBER or p.words[i] in ("true", "false")


def read_designator(p: Parser, i: int, owner: int) -> tuple[int, int]:
    node = p.recorder.node(Op.MEMBER, p.words[i], owner)
    p.recorder.ask(i, node, WRITE)
    return node, i + 1


def read_list(p: Parser, i: int, end: int, callee: int = UNKNOWN) -> list[int]:
    """Reads comma-separated expressions up to `end`. What is no expression is skipped."""
    words = p.words
    nodes: list[int] = []
    while i < end:
        if callee and words[i] == "{" and p.lookahead.has_designator(i):
            parameter = p.recorder.node(Op.ARGUMENT, str(len(nodes)), callee)
            node, after = initializers.read_list_value(p, i, parameter)
        else:
            node, after = read_expression(p, i, end)
        while after < end and words[after] != ",":
            node, after = UNKNOWN, max(read_expression(p, after, end)[1], after + 1)
        nodes.append(node)
        i = after + 1
    return nodes


def read_group(p: Parser, i: int) -> int:
    """Reads what the bracket at i holds, only to record its names."""
    close = p.closers[i]
    read_list(p, i + 1, close)
    return close + 1


def read_operand(p: Parser, i: int, end: int) -> tuple[int, int]:
    words = p.words
    if i >= end:
        return UNKNOWN, i
    if p.kinds[i] == NAME:
        if words[i + 1] in _MEMBER_OPS:
            node, i = _read_lone_name(p, i), i + 1
        else:
            node, i = read_name(p, i, end)
    elif words[i] in PREFIXES:
        return operators.read_prefixed(p, i, end)
    else:
        node, i = _read_primary(p, i, end)
    while (word := words[i]) in _POSTFIX and i < end:
        if word in _MEMBER_OPS:
            if word == "->" and p.has_overloads and operators.may_be_class(p, node):
                operators.apply(p, i, word, node)
            node, i = read_name(p, i + 1, end, _MEMBER_OPS[word], node)
        elif word == "(":
            arguments = read_list(p, i + 1, p.closers[i])
            p.lambdas.note_call(node, arguments)
            p.called.append((node, arguments, p.recorder.context))
            node, i = operators.apply(p, i, "()", node, *arguments), p.closers[i] + 1
        elif word == "[":
            index = [*read_list(p, i + 1, p.closers[i]), UNKNOWN][0]
            node, i = operators.apply(p, i, "[]", node, index), p.closers[i] + 1
        else:
            if word != "..." and operators.may_be_class(p, node):
                operators.apply(p, i, word, node, p.recorder.node(Op.BUILTIN, "int"))
            i += 1
    return node, i


def _read_primary(p: Parser, i: int, end: int) -> tuple[int, int]:
    words, kinds, recorder = p.words, p.kinds, p.recorder
    word, kind = words[i], kinds[i]
    if kind == NUMBER:
        return temporary(p, recorder.node(Op.BUILTIN, _type_of_number(word))), i + 1
    if kind == STRING:
        while kinds[i] == STRING:
            i += 1
        if word[0] == "@":
            return recorder.node(Op.TYPE, "NSString", 0), i
        character = recorder.node(Op.BUILTIN, "char")
        return character if word[-1] == "'" else recorder.node(Op.POINTER, "", character), i
    if kind == KEYWORD:
        return _read_keyword(p, i, end)
    if word == "(":
        return _read_parenthesized(p, i, end)
    if word == "{":
        return initializers.read_list_value(p, i, UNKNOWN)
    if word == "[":
        return objc.read_bracketed(p, i, end)
    if word == "^":
        return statements.read_closure(p, i, end)
    if word == "::":
        if kinds[i + 1] != NAME:
            return UNKNOWN, i + 1
        return read_name(p, i + 1, end, Op.GLOBAL)
    return UNKNOWN, i


def temporary(p: Parser, node: int) -> int:
    return p.recorder.node(Op.TEMPORARY, "", node)


def _type_of_number(word: str) -> str:
    if word.isdecimal():
        return "int"
    if "." in word:
        return "float" if word[-1] in "fF" else "double"
    suffix = word[len(word.rstrip("uUlL")) :].lower()
    return " ".join(["unsigned"] * ("u" in suffix) + ["long"] * suffix.count("l")) or "int"


def _read_parenthesized(p: Parser, i: int, end: int) -> tuple[int, int]:
    close = p.closers[i]
    if p.words[i + 1] == "{":
        statements.read_block(p, i + 1)
        return UNKNOWN, close + 1
    if not p.lookahead.is_cast(i):
        nodes = read_list(p, i + 1, close)
        return nodes[-1] if nodes else UNKNOWN, close + 1
    node, _ = types.read_type_id(p, i + 1, close)
    if p.words[close + 1] == "{":
        return node, initializers.read_braces(p, close + 1, node)
    return node, read_operand(p, close + 1, end)[1]


def _read_keyword(p: Parser, i: int, end: int) -> tuple[int, int]:
    words, recorder = p.words, p.recorder
    word = words[i]
    if word in _LITERAL_TYPES:
        return recorder.node(Op.BUILTIN, _LITERAL_TYPES[word]), i + 1
    if word in ("this", "self", "super"):
        node = recorder.node(Op.THIS, "", recorder.context_index)
        return recorder.node(Op.SUPER, "", node) if word == "super" else node, i + 1
    if word in CASTS and words[i + 1] == "<" and (after := p.lookahead.angle_end(i + 1)):
        node, _ = types.read_type_id(p, i + 2, after - 1)
        return node, read_group(p, after) if words[after] == "(" else after
    if word == "new":
        node, i = types.read_type_id(p, read_group(p, i + 1) if words[i + 1] == "(" else i + 1, end)
        if p.words[i] in ("(", "{"):
            node, i = initializers.read_construction(p, i, node)
        else:
            initializers.construct_by_default(p, i - 1, node)
            array, i = types.read_array_bounds(p, i, node)
            i = initializers.read_braces(p, i, array) if words[i] == "{" else i
        return temporary(p, recorder.node(Op.POINTER, "", node)), i
    if word == "requires":
        return recorder.node(Op.BUILTIN, "bool"), constraints.read_requirements(p, i)
    if word in ("sizeof", "alignof"):
        i += 1 + (words[i + 1] == "...")
        i = read_group(p, i) if words[i] == "(" else read_operand(p, i, end)[1]
        return recorder.node(Op.BUILTIN, "unsigned long"), i
    if word == "operator":
        return read_name(p, i, end)
    if word in STARTS_TYPE or word in TYPE_KEYWORDS:
        node, i = types.read_type_id(p, i, end)
        if word == "typename" and words[i] in ("(", "{"):
            return initializers.read_construction(p, i, node)
        return node, read_group(p, i) if p.kinds[i] == OPENER else i
    if word in STATEMENTS:
        return UNKNOWN, statements.read_statement(p, i, end)
    return UNKNOWN, i + 1


def read_name(
    p: Parser, i: int, end: int, op: int = Op.NAME, owner: int = UNKNOWN
) -> tuple[int, int]:
    """Reads a name, with its qualifiers, template arguments and call."""
    words, kinds, recorder = p.words, p.kinds, p.recorder
    while True:
        word, after, is_bare = words[i], i + 1, op == Op.NAME
        if kinds[i] != NAME:
            if word == "template" or word == "~":
                i += 1
                continue
            if word != "operator":
                return UNKNOWN, i
            word, after = read_operator_name(p, i, end)
        elif is_bare and (local := recorder.locals.get(word)):
            following = words[after]
            if local.is_type or following != "::":
                recorder.target_at[i] = local.target
                if not local.is_type:
                    role = CALL if following == "(" else READ
                    recorder.role_at[i] = WRITE if following in WRITES else role
                    return local.node, after
                recorder.role_at[i] = REFERENCE
                if following != "::":
                    if following in ("(", "{"):
                        after = initializers.read_construction(p, after, local.node)[1]
                    return local.node, after
                op, owner, i = Op.SCOPED, local.node, after + 1
                continue

        arguments = None
        if words[after] == "<" and (close := _template_call_end(p, after, end)):
            arguments, after = read_template_arguments(p, after, close), close
        if words[after] == "<<":
            after = calls.read_launch(p, after, end)
        following = words[after]
        if is_bare or (following == "::" and op in (Op.MEMBER, Op.ARROW)):
            bare_op = Op.TYPE if following == "::" else op
            named = recorder.node(bare_op, word, recorder.context_index)
        else:
            if following == "(" and owner and _is_on_unnamed(p, i):
                owner = recorder.node(Op.UNNAMED, "", owner)
            named = recorder.node(op, word, owner)
        node = named if arguments is None else recorder.node(Op.INSTANCE, "", named, *arguments)
        if following == "::":
            recorder.ask(i, named, REFERENCE, word)
            op, owner, i = Op.SCOPED, node, after + 1
        elif following == "(":
            return calls.read_call(p, i, word, node, after, op)
        elif following == "{" and op != Op.MEMBER and op != Op.ARROW and not _is_body(p, i):
            recorder.ask(i, named, REFERENCE, word)
            return initializers.read_construction(p, after, node)
        else:
            recorder.ask(i, named, WRITE if following in WRITES else READ, word)
            return node, after


def _is_on_unnamed(p: Parser, i: int) -> bool:
    """Tells `f().a.g` and `A{}.g` from `a.b.g` and `f()->a.g`, whose objects are lvalues."""
    words = p.words
    i -= words[i - 1] == "template"
    while words[i - 1] in (".", "::") and p.kinds[i - 2] == NAME:
        i -= 2
    return words[i - 1] == "."


def _is_body(p: Parser, i: int) -> bool:
    """Tells whether the brace after the name at i opens statements, as after a macro."""
    return p.words[i + 1] == "{" and p.words[p.closers[i + 1] - 1] == ";"


def _template_call_end(p: Parser, i: int, end: int) -> int:
    """Tells `f<a>(b)` from `f < a, c > b`: no operand follows template arguments."""
    close = p.lookahead.angle_end(i, in_expression=True)
    if not close or close > end or p.kinds[close] in (NAME, NUMBER):
        return 0
    is_shift = p.words[close] == ">" and close < end
    return 0 if is_shift else close


def read_template_arguments(p: Parser, i: int, after: int) -> list[int]:
    """Reads from the `<` at i to the `>` before `after`."""
    nodes = []
    i += 1
    while i < after - 1:
        end = p.lookahead.item_end(i, after - 1)
        node = UNKNOWN
        if i + 1 == end and _is_literal(p, i):
            node, i = p.recorder.node(Op.VALUE, p.words[i]), end
        elif p.lookahead.is_variable(i):
            op, *_ = p.recorder.node_list[p.recorder.locals[p.words[i]].node]
            if i + 1 == end and op == Op.PARAMETER:
                node, i = _read_lone_name(p, i), end
        elif p.kinds[i] in (NAME, KEYWORD) or p.words[i] == "::":
            node, i = types.read_type_id(p, i, end)
        if p.words[i] == "(" and node:
            node = p.recorder.node(Op.LAMBDA, "", node)
            i = types.read_parameter_types(p, i)
        if i < end:  # What seemed a type has only begun an expression.
            read_list(p, i, end)
            node = UNKNOWN
        nodes.append(node)
        i = end + 1
    return nodes


def read_operator_name(p: Parser, i: int, end: int) -> tuple[str, int]:
    words = p.words
    first = i + 1
    if p.kinds[first] in (NAME, KEYWORD) and words[first] not in ("new", "delete"):
        after = types.read_type_id(p, first, end)[1]
        return "operator " + " ".join(words[first:after]), after
    after = first + 1
    if words[first] == "(" or words[first] == "[" or words[after] == ">":
        after += 1
    elif words[after] == "[" or p.kinds[first] == STRING:
        after += 2 if words[after] == "[" else p.kinds[after] == NAME
    space = " " if words[first].isalpha() else ""
    return "operator" + space + "".join(words[first:after]), after
