"""Reads classes, structs, unions and enums."""

from indexer.languages.cpp.read.grammar import declarations, definitions, expressions, types
from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import UNKNOWN
from indexer.languages.cpp.read.tokens import NAME
from indexer.languages.cpp.read.vocabulary import ACCESS, looks_like_macro
from indexer.languages.cpp.records import NO_TREE, Declaration, Frame, Op, Trait, Tree, fields_name
from indexer.model.records import Kind


def read_tagged_type(p: Parser, i: int, end: int) -> tuple[int, int]:
    """Reads from `class`, `struct`, `union` or `enum`: a use, a declaration or a definition."""
    recorder = p.recorder
    words, kinds, keyword = p.words, p.kinds, i
    kind = Kind.ENUM if words[i] == "enum" else Kind.CLASS
    is_scoped = kind == Kind.ENUM and words[i + 1] in ("class", "struct")
    i = _read_class_macros(p, i + 1 + is_scoped)
    after = p.lookahead.name_end(i)
    if words[after] == "final":
        recorder.mark_keyword(after)
        after += 1
    is_friend = words[keyword - 1] == "friend"
    if words[after] == ";" and after == i + 1 and words[keyword - 1] != "typedef":
        traits = Trait.FRIEND_CLASS * is_friend
        forward = Declaration(kind, recorder.context, traits, template=p.template)
        recorder.declare(i, words[i], forward, p.declaration_start, after)
        return UNKNOWN, after
    if words[after] not in ("{", ":"):
        return types.read_type_name(p, i)

    first, template, p.template = p.declaration_start, p.template, ()
    required = tuple([each.tree for each in p.constraints])
    recorder.enter_function_frame(i)
    outer = recorder.context
    at = declarations.enter_qualifiers(p, i)
    is_named = kinds[at] == NAME
    traits, specialization = Trait.DEFINED, ""
    arguments: tuple[Tree, ...] = ()
    if is_named and words[at + 1] == "<" and (arguments_end := p.lookahead.angle_end(at + 1)):
        nodes = expressions.read_template_arguments(p, at + 1, arguments_end)
        arguments = tuple(map(recorder.tree, nodes))
        specialization = types.spell_arguments(p, at + 1, arguments_end)
        traits |= Trait.SPECIALIZATION
    bases, i = _read_bases(p, after, end)
    if words[i] != "{":
        traits = 0
    name = words[at] if is_named else _name_for_unnamed(p, i)
    trees = tuple(map(recorder.tree, bases)) if kind == Kind.CLASS else ()
    declaration = Declaration(
        kind,
        recorder.context,
        traits,
        parameters=arguments,
        template=template,
        bases=trees,
        specialization=specialization,
        constraints=required,
    )
    if is_named:
        recorder.declare(at, name, declaration, min(first, keyword), i)
    elif name:
        recorder.export(name, declaration)
    node = recorder.node(Op.TYPE, name, recorder.context_index) if name else UNKNOWN
    if words[i] == "{":
        if kind == Kind.ENUM:
            _read_enumerators(p, i, name if is_named else "", is_scoped, node)
        else:
            read_members(p, i, name, specialization)
        i = p.closers[i] + 1
    recorder.enter(outer, i)
    return node, i


def _read_class_macros(p: Parser, i: int) -> int:
    """Tells `class EXPORT A {` from `struct POINT p;`."""
    words = p.words
    while True:
        i = p.lookahead.attributes_end(i)
        if p.kinds[i] != NAME or not looks_like_macro(words[i]):
            return i
        after = p.lookahead.attributes_end(p.closers[i + 1] + 1 if words[i + 1] == "(" else i + 1)
        if p.kinds[after] != NAME or words[after] == "final":
            return i
        following = p.lookahead.name_end(after)
        is_forward = words[following] == ";" and words[i - 1] == "class"
        if not (is_forward or words[following] in ("{", ":") or p.kinds[following] == NAME):
            return i
        i = types.read_macro_use(p, i)


def _name_for_unnamed(p: Parser, brace: int) -> str:
    """An unnamed class is named after its declarator. With none, its members join the scope."""
    if p.words[brace] != "{":
        return ""
    declared = p.lookahead.pointers_end(p.closers[brace] + 1)
    return f"({p.words[declared]})" if p.kinds[declared] == NAME else ""


def _read_bases(p: Parser, i: int, end: int) -> tuple[list[int], int]:
    words = p.words
    bases = []
    while words[i] in (":", ",") and i < end:
        i += 1
        while words[i] in ACCESS or words[i] == "virtual":
            i += 1
        node, i = types.read_type_id(p, i, end)
        bases.append(node)
        if words[i] == "(":
            i = expressions.read_group(p, i)
    return bases, i


def read_members(p: Parser, brace: int, name: str, specialization: str = "") -> None:
    recorder = p.recorder
    outer = recorder.context, p.class_name, recorder.function_frame, p.fields
    opened = len(recorder.shadowed)
    if name:
        frame = Frame.CLASS + name + (specialization and "#" + specialization)
        recorder.enter(recorder.context + frame, brace)
    else:  # The members of an anonymous union are initialized as one.
        p.fields.append(NO_TREE)
    p.fields = []
    p.class_name, recorder.function_frame = name, ""
    definitions.read_declarations(p, brace + 1, p.closers[brace])
    if name and p.fields:
        fields = Declaration(Kind.FIELD, recorder.context, parameters=tuple(p.fields))
        recorder.export(fields_name(name), fields)
    recorder.close_block(opened, p.closers[brace])
    recorder.enter(outer[0], p.closers[brace])
    p.class_name, recorder.function_frame, p.fields = outer[1:]


def _read_enumerators(p: Parser, i: int, name: str, is_scoped: bool, node: int) -> None:
    """The enumerators of an unscoped enum are declared in the scope around it."""
    recorder = p.recorder
    words, close = p.words, p.closers[i]
    if is_scoped:
        recorder.enter(recorder.context + Frame.CLASS + name, i)
    node = node or recorder.node(Op.BUILTIN, "enum")
    enumerator = Declaration(Kind.ENUMERATOR, recorder.context, Trait.DEFINED, recorder.tree(node))
    i += 1
    while i < close:
        if p.kinds[i] != NAME:
            i = max(expressions.read_expression(p, i, close)[1], i + 1)
        elif words[i + 1] == "(":
            i = types.read_macro_use(p, i)
        else:
            at, i = i, i + 1
            if not p.lookahead.starts_line(i):
                i = types.read_decorations(p, i)
            if words[i] == "=":
                i = expressions.read_expression(p, i + 1, close)[1]
            recorder.declare(at, words[at], enumerator, at, i)
