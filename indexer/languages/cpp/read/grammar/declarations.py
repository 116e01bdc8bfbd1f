"""Reads declarations that start with a type: of variables, functions and typedefs."""

import re

from indexer.languages.cpp.read.grammar import deduced, expressions, functions, initializers, types
from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import AUTO, UNKNOWN, Local
from indexer.languages.cpp.read.tokens import KEYWORD, NAME, STRING
from indexer.languages.cpp.read.vocabulary import SPECIFIERS, looks_like_macro
from indexer.languages.cpp.records import Declaration, Frame, Op, Trait
from indexer.model.records import NOWHERE, Kind, Role

# Reading a member of an enum costs as much as a call in Python 3.11.
_FIELD, _GLOBAL, _LOCAL = Kind.FIELD, Kind.GLOBAL, Kind.LOCAL
_CONSTANT_OPS = frozenset({Op.VALUE, Op.PARAMETER, Op.SCOPED, Op.BOTH})
"""A constant flag with such a value has it for its type, so that it can choose a specialization."""
_takes_fixture = re.compile(r"(?:\w+_)?TEST_[FP]|TYPED_TEST|TEST_CASE_(?:METHOD|FIXTURE)").fullmatch


def read_simple_declaration(p: Parser, i: int, end: int, is_local: bool) -> int:
    words, first = p.words, p.declaration_start
    specifiers: list[str] = []
    base = UNKNOWN
    if not is_local:
        i = _read_leading_specifiers(p, i, specifiers)
        if p.kinds[i] == STRING and specifiers and words[i - 1] == "extern" and words[i + 1] == "{":
            return i - 1  # Macros stood before `extern "C" {`, which is a declaration of its own.
        if words[i + 1] == "(" and p.kinds[i] == NAME and _is_macro_call(p, i):
            return _read_macro_call(p, i, end)
    if is_local or not _is_typeless_function(p, i):
        base, i = types.read_base_type(p, i, end, specifiers)
    while i < end:
        p.declaration_start = first
        i, is_finished = _read_declarator(p, i, end, base, specifiers, is_local)
        if is_finished or words[i] != ",":
            break
        i += 1
    return i + (words[i] == ";")


def _read_leading_specifiers(p: Parser, i: int, specifiers: list[str]) -> int:
    words = p.words
    while True:
        i = p.lookahead.attributes_end(i)
        if words[i] in SPECIFIERS and p.kinds[i] == KEYWORD:
            specifiers.append(words[i])
            i = expressions.read_group(p, i + 1) if words[i : i + 2] == ["explicit", "("] else i + 1
        elif p.kinds[i] != NAME or not looks_like_macro(words[i]):
            return i
        elif p.lookahead.is_decoration(i) or words[i + 1 : i + 3] == [p.class_name, "("]:
            i = types.read_macro_use(p, i)
        else:
            return i


def _is_macro_call(p: Parser, i: int) -> bool:
    if p.words[i] == p.class_name:
        return False
    after = p.closers[i + 1] + 1
    if p.words[after : after + 2] == ["->", p.words[i]]:  # a deduction guide
        return False
    return not (p.lookahead.is_nested_declarator(i + 1) and p.words[after] in ("(", "["))


def _read_macro_call(p: Parser, i: int, end: int) -> int:
    """Reads `MACRO(...)` where a declaration should stand. A body makes it a function."""
    after = types.read_macro_use(p, i)
    if p.words[after] != "{":
        return after
    recorder, outer = p.recorder, p.recorder.context
    if _takes_fixture(p.words[i]) and p.kinds[i + 2] == NAME and p.words[i + 3] == ",":
        recorder.enter(outer + Frame.QUALIFIER + p.words[i + 2], after)
    name = "".join(p.words[i:after]) if after - i < 12 else p.words[i]
    after = functions.read_body(p, after, end, i, name, NOWHERE, len(recorder.shadowed))
    recorder.enter(outer, after)
    return after


def _is_typeless_function(p: Parser, i: int) -> bool:
    """Constructors, destructors and conversions start with their names."""
    words = p.words
    i += words[i] == "::"
    if p.kinds[i] != NAME:
        return words[i] in ("~", "operator")
    if words[i + 1] not in ("(", "::", "<"):
        return False
    end = p.lookahead.name_end(i)
    if words[end] == "::":
        return words[end + 1] in ("~", "operator")
    return words[end] == "(" and not p.lookahead.is_nested_declarator(end)


def _read_declarator(
    p: Parser, i: int, end: int, node: int, specifiers: list[str], is_local: bool
) -> tuple[int, bool]:
    """Returns the next index, and whether a function's body has ended the declaration."""
    words, kinds, recorder = p.words, p.kinds, p.recorder
    node, i = types.read_declarator_start(p, i, node)
    if is_local and kinds[i] == NAME and words[i + 1] in ("=", ";", ":") and not specifiers:
        return _read_local(p, i, i + 1, end, node, False), False  # the fast path
    if words[i] == "[" and node == AUTO:
        return _read_structured_binding(p, i, end), False
    outer = recorder.context
    if p.lookahead.is_nested_declarator(i):
        node, at, i = types.read_nested_declarator(p, i, node)
        if not at:
            return i, False
        name = words[at]
    else:
        if words[i] == "(" and kinds[i + 1] == NAME and words[i + 2] == ")":
            i += 1
        at = i = enter_qualifiers(p, i) if not is_local else i
        if words[i] == "operator" and kinds[i] == KEYWORD:
            name, i = expressions.read_operator_name(p, i, end)
        elif words[i] == "~" and kinds[i + 1] == NAME:
            at, name, i = i + 1, "~" + words[i + 1], i + 2
        elif kinds[i] == NAME:
            name, i = words[i], i + 1
        else:
            recorder.enter(outer, i)
            return expressions.read_expression(p, i + 1, end)[1] if words[i] == ":" else i, False
        if words[i] == "<" and (after := p.lookahead.angle_end(i)):
            expressions.read_template_arguments(p, i, after)
            i = after
        i += words[i] == ")" and words[at - 1] == "("
        if words[i] == "(" and "typedef" in specifiers:
            node = recorder.node(Op.LAMBDA, "", max(node, UNKNOWN))
            i = types.read_parameter_types(p, i)
        elif words[i] == "(" and _is_function(p, i, specifiers, is_local):
            i, has_body = functions.read_function(p, at, name, i, end, node, specifiers, outer)
            recorder.enter(outer, i)
            return i, has_body
    node, i = types.read_array_bounds(p, i, node)
    i = types.read_decorations(p, i)
    if is_local and "extern" not in specifiers:
        return _read_local(p, at, i, end, node, "typedef" in specifiers), False
    i = _read_variable(p, at, i, end, node, specifiers, recorder.context != outer)
    recorder.enter(outer, i)
    return i, False


def _is_function(p: Parser, i: int, specifiers: list[str], is_local: bool) -> bool:
    if is_local:
        has_body = p.recorder.in_macro and p.words[p.closers[i] + 1] in ("{", "const")
        return has_body or "extern" in specifiers
    return p.class_name is not None or p.lookahead.holds_parameters(i)


def enter_qualifiers(p: Parser, i: int) -> int:
    """Reads the `A::B::` of a declared name, and continues in that context."""
    words = p.words
    frames = ""
    name = i + (words[i] == "::")
    while p.kinds[name] == NAME:
        after = p.lookahead.angle_end(name + 1) if words[name + 1] == "<" else name + 1
        if not after or words[after] != "::":
            break
        frames += Frame.QUALIFIER + words[name]
        if after > name + 1:
            frames += "#" + types.spell_arguments(p, name + 1, after)
        name = after + 1
    if frames:
        types.read_type_name(p, i, stop=name)
        p.recorder.enter(p.recorder.context + frames, name)
    return name


def _read_initializer(p: Parser, at: int, i: int, end: int, node: int) -> tuple[int, int]:
    """The variable is named at token `at`. Returns its type, as far as the initializer tells."""
    words = p.words
    if words[i] == "=" and words[i + 1] == "{":
        i += 1
    word = words[i]
    is_reference = words[at - 1] in ("&", "&&")
    if word == "=":
        value, i = expressions.read_expression(p, i + 1, end)
        if node == AUTO:
            return value, i
        return deduced.guided(p, node, [value]) if value and not is_reference else node, i
    if word in ("(", "{") and node != AUTO:
        if is_reference and words[i + 1] != ".":
            return node, initializers.read_construction(p, i, UNKNOWN)[1]
        return initializers.read_construction(p, i, node)
    if word == "(" or word == "{":
        close = p.closers[i]
        return [*expressions.read_list(p, i + 1, close), UNKNOWN][0], close + 1
    if word == ":" or word == "in":
        if word == "in":
            p.recorder.mark_keyword(i)
        sequence, i = expressions.read_expression(p, i + 1, end)
        return sequence and p.recorder.node(Op.ELEMENT, "", sequence) if node == AUTO else node, i
    return max(node, UNKNOWN), i


def _read_local(p: Parser, at: int, i: int, end: int, node: int, is_alias: bool) -> int:
    recorder = p.recorder
    kind = Kind.TYPE if is_alias else _LOCAL
    if recorder.in_macro and (parameter := recorder.locals.get(p.words[at])):
        recorder.mark(at, parameter.target, Role.REFERENCE)
        return _read_initializer(p, at, i, end, node)[1]
    if p.words[i] == ":":  # a loop's range cannot see its variable
        value, i = _read_initializer(p, at, i, end, node)
        recorder.define_local(at, kind, _as_declared(p, at, value) if node == AUTO else node)
        return i
    recorder.define_local(at, kind, UNKNOWN if node == AUTO else node, is_alias)
    if p.words[i] in (";", ",") and not is_alias:
        initializers.construct_by_default(p, at, node)
    value, i = _read_initializer(p, at, i, end, node)
    if node == AUTO:
        recorder.retype_local(at, _as_declared(p, at, value))
        p.lambdas.note_variable(value, p.words[at])
    elif value != node:
        recorder.locals[p.words[at]] = Local(recorder.target_at[at], value, False)
    return i


def _as_declared(p: Parser, at: int, value: int) -> int:
    """Adds the `const` of `const auto &x` or `auto const *x` to the value's type."""
    is_indirect = p.words[at - 1] in ("&", "*")
    if not value or "const" not in p.words[at - 2 - is_indirect : at - is_indirect]:
        return value
    return p.recorder.node(Op.CONST, "*" * (p.words[at - 1] == "*"), value)


def _read_structured_binding(p: Parser, i: int, end: int) -> int:
    close = p.closers[i]
    value, after = _read_initializer(p, i, close + 1, end, AUTO)
    for position, at in enumerate(range(i + 1, close, 2)):
        if p.kinds[at] == NAME:
            node = p.recorder.node(Op.BINDING, str(position), value)
            p.recorder.define_local(at, Kind.LOCAL, node)
    return after


def _read_variable(
    p: Parser, at: int, i: int, end: int, node: int, specifiers: list[str], is_qualified: bool
) -> int:
    recorder = p.recorder
    words, first, name, context = p.words, p.declaration_start, p.words[at], recorder.context
    is_member = p.class_name is not None
    template, p.template = p.template, ()
    signature_end = i
    if words[i] == ":":
        i = expressions.read_expression(p, i + 1, end)[1]
    has_value = words[i] in ("=", "{", "(")
    is_static = "static" in specifiers
    is_flag = is_member and is_static and words[at - 1] == "bool"
    if is_flag and words[i] == "=" and ("const" in specifiers or "constexpr" in specifiers):
        value, i = expressions.read_constant(p, i + 1, end)
        node = value if recorder.node_list[value][0] in _CONSTANT_OPS else node
    else:
        value, i = _read_initializer(p, at, i, end, node)
        node = node if node == AUTO or (is_member and not is_static) else value
    is_elsewhere = "extern" in specifiers or (is_member and is_static)
    traits = Trait.DEFINED if has_value or not is_elsewhere or "inline" in specifiers else 0
    if "typedef" in specifiers:
        kind = Kind.TYPE
    elif is_member:
        kind = _FIELD
        if name in recorder.locals:
            recorder.bind(name, None, at)
    else:
        kind = _GLOBAL
        traits |= Trait.QUALIFIED if is_qualified else Trait.STATIC * is_static
        traits |= Trait.C_LINKAGE * p.c_linkage.holds_at(p.starts[at])
        if not has_value and not is_elsewhere:
            initializers.construct_by_default(p, at, node)
    traits |= Trait.REFERENCE * (words[at - 1] == "&") | Trait.MUTABLE * ("mutable" in specifiers)
    tree = recorder.tree(value if node == AUTO else node)
    if kind == _FIELD and not is_static:
        p.fields.append(tree)
    declaration = Declaration(kind, context, traits, tree, template=template)
    recorder.declare(at, name, declaration, first, signature_end)
    return i
