"""Reads the parts of declarations that spell types: specifiers, declarators and parameters."""

from dataclasses import dataclass, field

from indexer.languages.cpp.read.grammar import classes, constraints, expressions
from indexer.languages.cpp.read.lookahead import TYPE_KEYWORDS
from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import AUTO, DEFINITION, REFERENCE, UNKNOWN
from indexer.languages.cpp.read.tokens import KEYWORD, NAME, STRING
from indexer.languages.cpp.read.vocabulary import (
    ATTRIBUTES,
    BUILTIN_TYPES,
    CLASS_KEYS,
    POINTERS,
    QUALIFIERS,
    SPECIFIERS,
    TYPE_OF,
    looks_like_macro,
)
from indexer.languages.cpp.records import Op
from indexer.model.records import Kind

_PARAMETER = Kind.PARAMETER
_WORDS = frozenset({NAME, KEYWORD})
_DEDUCED = ("auto", "decltype")
_IN_POINTERS = POINTERS | QUALIFIERS | {"..."}
_NOT_IN_SIGNATURE = (QUALIFIERS | CLASS_KEYS | {"enum", "typename", "register", "::"}) - {"const"}


@dataclass(slots=True)
class Parameters:
    types: list[int] = field(default_factory=list)
    spellings: list[str] = field(default_factory=list)
    required: int = 0
    is_variadic: bool = False
    names: list[int] = field(default_factory=list)
    """For each of the types, the token of the parameter's name, or 0."""
    object: str = ""
    """The spelling of an explicit `this` parameter, which is none of the others."""


def read_type_id(p: Parser, i: int, end: int) -> tuple[int, int]:
    node, i = read_base_type(p, i, end, [])
    return read_pointers(p, i, UNKNOWN if node == AUTO else node)


def read_base_type(p: Parser, i: int, end: int, specifiers: list[str]) -> tuple[int, int]:
    """Reads one type and the keywords around it, which it adds to `specifiers`."""
    words, kinds = p.words, p.kinds
    node = None
    builtin: list[str] = []
    while i < end:
        word = words[i]
        if kinds[i] == NAME or word == "::":
            if node is not None or builtin:
                break
            if (
                kinds[i + 1] in _WORDS
                and words[i + 1] not in _DEDUCED
                and p.lookahead.is_decoration(i)
            ):
                i = read_macro_use(p, i)
            else:
                node, i = read_type_name(p, i)
        elif kinds[i] != KEYWORD:
            if word != "[" or words[i + 1] != "[":
                break
            i = p.lookahead.attributes_end(i)
        elif word in QUALIFIERS or word in SPECIFIERS:
            specifiers.append(word)
            i += 1
        elif word in TYPE_KEYWORDS:
            builtin.append(word)
            i += 1
            if word == "id" and words[i] == "<":
                builtin.clear()
                protocols, i = read_protocols(p, i)
                node = protocols[0] if protocols else UNKNOWN
        elif word == "auto":
            node, i = AUTO, i + 1
        elif word == "decltype" and words[i + 1 : i + 4] == ["(", "auto", ")"]:
            node, i = AUTO, i + 4
        elif node is None and (word in CLASS_KEYS or word == "enum"):
            node, i = classes.read_tagged_type(p, i, end)
        elif word in TYPE_OF and words[i + 1] == "(":
            close = p.closers[i + 1]
            node, i = [*expressions.read_list(p, i + 2, close), UNKNOWN][0], close + 1
            if words[i] == "::":
                node, i = read_type_name(p, i + 1, Op.SCOPED, node)
        elif word in ATTRIBUTES:
            i = p.lookahead.attributes_end(i)
        else:
            break
    if builtin:
        node = _builtin_type(p, builtin)
    if node and node != AUTO and "const" in specifiers:
        node = p.recorder.node(Op.CONST, "", node)
    return node or UNKNOWN, i


def _builtin_type(p: Parser, words: list[str]) -> int:
    recorder = p.recorder
    if len(words) == 1 and words[0] in BUILTIN_TYPES:
        return recorder.node(Op.BUILTIN, words[0])
    if words == ["instancetype"]:
        return recorder.node(Op.THIS, "", recorder.context_index)
    if words == ["id"]:
        return UNKNOWN
    return recorder.node(Op.BUILTIN, " ".join([w for w in words if w != "int"]) or "int")


def read_protocols(p: Parser, i: int) -> tuple[list[int], int]:
    """Reads Objective-C's `<A, B>`."""
    after = p.lookahead.angle_end(i) or i + 1
    nodes = []
    for name in range(i, after):
        if p.kinds[name] == NAME:
            nodes.append(p.recorder.node(Op.GLOBAL, f"<{p.words[name]}>", UNKNOWN))
            p.recorder.ask(name, nodes[-1], REFERENCE)
    return nodes, after


def read_type_name(
    p: Parser, i: int, op: int = Op.TYPE, node: int = UNKNOWN, stop: int = -1
) -> tuple[int, int]:
    """Reads a qualified name, or only the qualifiers before the token `stop`."""
    words, kinds, recorder = p.words, p.kinds, p.recorder
    if words[i] == "::":
        op, i = Op.GLOBAL, i + 1
    while kinds[i] == NAME and i != stop:
        is_bare = op == Op.TYPE
        local = recorder.locals.get(words[i]) if is_bare else None
        if local and (local.is_type or recorder.in_macro or words[i + 1] in (",", ">")):
            node = local.node
            recorder.mark(i, local.target, REFERENCE)
        else:
            node = recorder.node(op, words[i], recorder.context_index if is_bare else node)
            recorder.ask(i, node, REFERENCE)
        i += 1
        if words[i] == "<" and (after := p.lookahead.angle_end(i)):
            arguments = expressions.read_template_arguments(p, i, after)
            node, i = recorder.node(Op.INSTANCE, "", node, *arguments), after
        if words[i] != "::":
            break
        op, i = Op.SCOPED, i + 1 + (words[i + 1] == "template")
    return node, i


def read_pointers(p: Parser, i: int, node: int) -> tuple[int, int]:
    words = p.words
    while (word := words[i]) in _IN_POINTERS:
        if p.kinds[i] == NAME:
            break
        if word == "*" and node > UNKNOWN:
            node = p.recorder.node(Op.POINTER, "", node)
        i += 1
    return node, i


def read_macro_use(p: Parser, i: int) -> int:
    recorder = p.recorder
    if local := recorder.locals.get(p.words[i]):
        recorder.mark(i, local.target, REFERENCE)
    elif p.words[i + 1] == "(":
        return expressions.read_name(p, i, p.closers[i + 1] + 1)[1]
    else:
        recorder.ask(i, recorder.node(Op.NAME, p.words[i], recorder.context_index), REFERENCE)
    return i + 1


def read_decorations(p: Parser, i: int) -> int:
    """Reads the attributes and macros that follow a declarator."""
    while True:
        i = p.lookahead.attributes_end(i)
        if p.kinds[i] != NAME or not looks_like_macro(p.words[i]):
            return i
        i = read_macro_use(p, i)


def read_declarator_start(p: Parser, i: int, node: int) -> tuple[int, int]:
    """Reads the pointers and macros between a type and the declared name."""
    words, kinds = p.words, p.kinds
    while True:
        if words[i] in _IN_POINTERS:
            node, i = read_pointers(p, i, node)
        if words[i] in ATTRIBUTES:
            i = p.lookahead.attributes_end(i)
        elif kinds[i] != NAME:
            return node, i
        elif words[i + 1] == "::" and words[i + 2] == "*":
            i = read_type_name(p, i)[1]
        elif (
            words[i + 1] == "*"
            or (kinds[i + 1] == NAME and looks_like_macro(words[i]))
            or (words[i + 1] == "(" and p.lookahead.is_macro_before_function(i))
        ):
            i = read_macro_use(p, i)
        else:
            return node, i


def read_nested_declarator(p: Parser, i: int, node: int) -> tuple[int, int, int]:
    """Reads `(*f)(...)`. Returns the type, the index of the name or 0, and the next index."""
    close = p.closers[i]
    _, name = read_declarator_start(p, i + 1, UNKNOWN)
    i = close + 1
    if p.words[i] == "(":
        node, i = p.recorder.node(Op.LAMBDA, "", max(node, UNKNOWN)), read_parameter_types(p, i)
    return node, name if p.kinds[name] == NAME else 0, i


def read_array_bounds(p: Parser, i: int, node: int) -> tuple[int, int]:
    while p.words[i] == "[" and p.words[i + 1] != "[":
        node, i = p.recorder.node(Op.POINTER, "", max(node, UNKNOWN)), expressions.read_group(p, i)
    return node, i


def read_parameter_types(p: Parser, i: int) -> int:
    """Reads the parameters of a function type, whose names nothing can see."""
    opened = len(p.recorder.shadowed)
    read_parameters(p, i)
    p.recorder.close_block(opened, p.closers[i])
    return p.closers[i] + 1


def read_parameters(p: Parser, i: int) -> Parameters:
    """Reads the parenthesis at i, and binds the names in it."""
    words, close = p.words, p.closers[i]
    found = Parameters()
    i += 1
    if words[i] == "void" and i + 1 == close:
        return found
    while i < close:
        first, end = i, p.lookahead.item_end(i, close)
        is_object = words[i] == "this"
        node, i = read_base_type(p, i + is_object, end, [])
        node, i = read_declarator_start(p, i, UNKNOWN if node == AUTO else node)
        is_pack = words[i - 1] == "..."
        name = 0
        if words[i] == "(" and p.lookahead.is_nested_declarator(i):
            node, name, i = read_nested_declarator(p, i, node)
        elif p.kinds[i] == NAME and i < end:
            name, i = i, i + 1
        if words[i] == "[":
            node, i = read_array_bounds(p, i, node)
        if name:
            p.recorder.define_local(name, _PARAMETER, node)
        spelling = _spelling(p, first + is_object, i if i < end else end, name)
        if is_object:
            found.object = spelling
        elif is_pack:
            found.spellings.append(spelling)
            found.is_variadic = True
        else:
            found.spellings.append(spelling)
            found.names.append(name)
            found.types.append(node)
            if i == end or "=" not in words[i:end]:
                found.required = len(found.types)
        if i < end:
            expressions.read_list(p, read_decorations(p, i), end)
        i = end + 1
    return found


def spell_arguments(p: Parser, i: int, after: int) -> str:
    """Spells the `<...>` at i the same way, whatever the template's parameters are called."""
    numbers: dict[str, str] = {}
    words = [
        numbers.setdefault(word, f"${len(numbers)}") if word in p.recorder.locals else word
        for word in p.words[i + 1 : after - 1]
    ]
    if p.constraints:
        words.append(constraints.spell_for(p.constraints, list(numbers)))
    return " ".join(" ".join(words).split()) or " "


def _spelling(p: Parser, first: int, end: int, name: int) -> str:
    """Spells a parameter's type in a form that its declaration and its definition agree on."""
    words = p.words
    parts = []
    is_const = False
    i = first - 1
    while (i := i + 1) < end:
        word = words[i]
        if i == name or word in _NOT_IN_SIGNATURE or words[i + 1] == "::":
            continue
        if word == "[":
            parts += ["*"] * (words[i + 1] != "[")
            i = p.closers[i]
        elif word == "const":
            is_const |= words[i - 1] != "*"
        elif p.recorder.role_at[i] == DEFINITION or p.kinds[i] == STRING:
            continue
        elif word != "int" or words[i - 1] not in ("unsigned", "long", "short"):
            parts.append(word)
    is_indirect = bool(parts) and parts[-1] in POINTERS
    return " ".join(["const", *parts] if is_const and is_indirect else parts)
