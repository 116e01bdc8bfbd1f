"""Reads what Objective-C adds: classes, categories, protocols, methods and message sends.

A method's name is its whole selector. A protocol P is exported as `<P>`.
"""

from indexer.languages.cpp.read.grammar import (
    classes,
    declarations,
    expressions,
    functions,
    statements,
    types,
)
from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import UNKNOWN
from indexer.languages.cpp.read.tokens import KEYWORD, NAME
from indexer.languages.cpp.read.vocabulary import OBJC_MODIFIERS
from indexer.languages.cpp.records import Declaration, Frame, Op, Trait
from indexer.model.records import Kind, Role


def read_declaration(p: Parser, i: int, end: int) -> int:
    """Reads a declaration that starts with an `@` keyword."""
    words = p.words
    word = words[i]
    if word == "@class" or (word == "@protocol" and words[i + 2] in (";", ",")):
        first = i
        while words[i] in (word, ",") and p.kinds[i + 1] == NAME:
            _declare_class(p, i + 1, Declaration(Kind.CLASS, ""), first, i + 2)
            i += 2
        return max(i, first + 1)
    if word in ("@interface", "@implementation", "@protocol") and p.kinds[i + 1] == NAME:
        return _read_container(p, i)
    if word == "@end":
        p.class_name = None
        p.recorder.enter(p.namespace_context, i)
    elif word == "@property":
        p.declaration_start = i
        i = _read_property_attributes(p, i + 1)
        return declarations.read_simple_declaration(p, i, end, is_local=False)
    elif word in ("@synthesize", "@dynamic"):
        expressions.read_list(p, i + 1, after := _find_semicolon(p, i, end))
        return after
    return i + 1


def _find_semicolon(p: Parser, i: int, end: int) -> int:
    while i < end and p.words[i] != ";":
        i += 1
    return i


def _read_property_attributes(p: Parser, i: int) -> int:
    if p.words[i] != "(":
        return i
    for attribute in range(i, p.closers[i]):
        if p.kinds[attribute] == NAME and p.words[attribute - 1] != "=":
            p.recorder.mark_keyword(attribute)
    return p.closers[i] + 1


def _declare_class(p: Parser, at: int, declaration: Declaration, first: int, end: int) -> str:
    name = p.words[at]
    if p.words[first] == "@protocol":
        name = f"<{name}>"
    p.recorder.declare(at, name, declaration, first, end)
    return name


def _read_container(p: Parser, first: int) -> int:
    words, recorder = p.words, p.recorder
    at, i = first + 1, first + 2
    bases = []
    if words[i] == "<" and words[p.lookahead.angle_end(i)] in (":", "("):
        i = p.lookahead.angle_end(i) or i
    is_category = words[i] == "("
    if is_category:
        i = p.closers[i] + 1
    elif words[i] == ":" and p.kinds[i + 1] == NAME:
        bases.append(recorder.node(Op.TYPE, words[i + 1], 0))
        recorder.ask(i + 1, bases[0], Role.REFERENCE)
        i += 2
    if words[i] == "<":
        protocols, i = types.read_protocols(p, i)
        bases += protocols
    traits = Trait.DEFINED * (words[first] != "@interface" and not is_category)
    declaration = Declaration(Kind.CLASS, "", traits, bases=tuple(map(recorder.tree, bases)))
    name = _declare_class(p, at, declaration, first, i)
    recorder.enter("", i)
    if words[i] == "{":
        classes.read_members(p, i, name)
        i = p.closers[i] + 1
    p.class_name = name
    recorder.enter(Frame.CLASS + name, i)
    return i


def _read_method_type(p: Parser, i: int) -> tuple[int, int]:
    if p.words[i] != "(":
        return UNKNOWN, i
    close = p.closers[i]
    while p.words[i + 1] in OBJC_MODIFIERS:
        i += 1
        p.recorder.mark_keyword(i)
    return types.read_type_id(p, i + 1, close)[0], close + 1


def read_method(p: Parser, first: int, end: int) -> int:
    words, kinds, recorder = p.words, p.kinds, p.recorder
    opened = len(recorder.shadowed)
    result, i = _read_method_type(p, first + 1)
    if kinds[i] not in (NAME, KEYWORD):
        return i
    parts = []
    while kinds[i] in (NAME, KEYWORD) and words[i + 1] == ":":
        parts.append(i)
        node, i = _read_method_type(p, i + 2)
        if kinds[i] == NAME:
            recorder.define_local(i, Kind.PARAMETER, node)
            i += 1
    if not parts:
        parts, i = [i], i + 1
    i = types.read_decorations(p, i + 2 if words[i + 1] == "..." else i)
    i += words[i : i + 2] == [";", "{"]
    has_body = words[i] == "{"
    traits = Trait.VIRTUAL | Trait.VARIADIC | Trait.DEFINED * has_body
    method = Declaration(Kind.METHOD, recorder.context, traits, recorder.tree(result), words[first])
    selector = _selector(p, parts)
    target = recorder.declare(parts[0], selector, method, first, i)
    _mark_later_parts(p, parts)
    if has_body:
        i = functions.read_body(p, i, end, first, selector, target, opened)
    recorder.close_block(opened, i)
    return i


def _selector(p: Parser, parts: list[int]) -> str:
    return "".join(p.words[i] + ":" * (p.words[i + 1] == ":") for i in parts)


def _mark_later_parts(p: Parser, parts: list[int]) -> None:
    """Every part of a selector links to the method, but only the first counts as a use."""
    for part in parts[1:]:
        p.recorder.mark(part, p.recorder.target_at[parts[0]], Role.TEXT)


def read_bracketed(p: Parser, i: int, end: int) -> tuple[int, int]:
    """Reads a lambda or a message send. Only a lambda's `]` precedes parameters or a body."""
    recorder = p.recorder
    words, kinds, close = p.words, p.kinds, p.closers[i]
    if words[close + 1] in ("(", "{", "mutable") or words[i + 1] in ("]", "=", "&"):
        return statements.read_closure(p, i, end)
    receiver, i = expressions.read_expression(p, i + 1, close)
    parts: list[int] = []
    while i < close:
        if kinds[i] in (NAME, KEYWORD) and (words[i + 1] == ":" or not parts):
            parts.append(i)
            i += 1 + (words[i + 1] == ":")
        else:
            i = max(expressions.read_expression(p, i, close)[1], i + 1)
    if not parts:
        return UNKNOWN, close + 1
    selector = _selector(p, parts)
    node = recorder.node(Op.CALL, "[]", recorder.node(Op.MEMBER, selector, receiver))
    recorder.ask(parts[0], node, Role.CALL, selector)
    _mark_later_parts(p, parts)
    return node, close + 1
