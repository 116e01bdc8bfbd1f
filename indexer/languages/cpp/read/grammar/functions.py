"""Reads a function from its parameters to the end of its body."""

from indexer.languages.cpp.read.grammar import (
    constraints,
    expressions,
    initializers,
    statements,
    types,
)
from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import REFERENCE, UNKNOWN, WRITE
from indexer.languages.cpp.read.tokens import NAME, OPENER
from indexer.languages.cpp.read.vocabulary import QUALIFIERS, looks_like_macro
from indexer.languages.cpp.records import TEMPLATE_MARK, Declaration, Frame, Op, Trait
from indexer.model.records import Kind

# Reading a member of an enum costs as much as a call in Python 3.11.
_FUNCTION, _METHOD = Kind.FUNCTION, Kind.METHOD
_BY_KEYWORD = {"default": Trait.DEFAULTED, "delete": Trait.DELETED}


def read_function(
    p: Parser, at: int, name: str, i: int, end: int, node: int, specifiers: list[str], outer: str
) -> tuple[int, bool]:
    """Reads from the parenthesis at i. Returns the next index, and whether there was a body.

    The name is at token `at`, the result type is `node`, and `outer` is the context before the
    name's qualifiers.
    """
    recorder = p.recorder
    words, first, context = p.words, p.declaration_start, recorder.context
    template, p.template = p.template, ()
    opened = len(recorder.shadowed)
    visible = opened if p.template_block is None else p.template_block
    parameters = types.read_parameters(p, i)
    traits, trailing, i = _read_suffix(p, p.closers[i] + 1, end)
    if trailing and node == UNKNOWN and words[i] == ";":  # a deduction guide
        recorder.ask(at, recorder.node(Op.TYPE, name, recorder.context_index), REFERENCE)
        recorder.close_block(opened, i)
        return i, False
    # In `A<T>::f`, T is A's.
    is_template = words[at + 1] == "<" or (template and words[at - 2 : at] != [">", "::"])
    signature = ",".join(parameters.spellings) or (TEMPLATE_MARK if is_template else "")
    signature += " const" * bool(traits & Trait.CONST)
    is_member = p.class_name is not None and "friend" not in specifiers
    if context != outer:
        traits |= Trait.QUALIFIED
    elif "friend" in specifiers:
        context = p.namespace_context
    has_body = words[i] in ("{", ":", "try")
    if has_body:
        traits |= Trait.DEFINED
    elif words[i] == "=" and words[i + 1] in _BY_KEYWORD:
        traits |= Trait.DEFINED | _BY_KEYWORD[words[i + 1]]
    if "static" in specifiers and not is_member:
        p.static_functions.add((context, name, signature))
    if "static" in specifiers or (context, name, signature) in p.static_functions:
        traits |= Trait.STATIC
    if not is_member and p.c_linkage.holds_at(p.starts[at]):
        traits |= Trait.C_LINKAGE
    if "virtual" in specifiers:
        traits |= Trait.VIRTUAL
    if "explicit" in specifiers:
        traits |= Trait.EXPLICIT
    if words[at - 1] == "&" or (trailing and words[i - 1] == "&"):
        traits |= Trait.REFERENCE
    if parameters.is_variadic:
        traits |= Trait.VARIADIC
    if node == UNKNOWN and _is_named_for_class(context, name):
        traits |= Trait.CONSTRUCTOR
    result = trailing or max(node, UNKNOWN)
    declaration = Declaration(
        _METHOD if is_member else _FUNCTION,
        context,
        traits,
        recorder.tree(result),
        signature,
        tuple(map(recorder.tree, parameters.types)),
        parameters.required,
        template,
    )
    target = recorder.declare(at, name, declaration, first, i)
    if has_body:
        if traits & Trait.CONST:
            recorder.enter(recorder.context + Frame.CONST, i)
        outer_result, p.result = p.result, result
        i = read_body(p, i, end, first, name, target, min(visible, opened))
        p.result = outer_result
    elif words[i] == "=":
        i += 2
    recorder.close_block(opened, i)
    return i, has_body


def _is_named_for_class(context: str, name: str) -> bool:
    frame = context[context.rfind(Frame.SEPARATOR) :].partition("#")[0]
    return frame in (Frame.CLASS + name, Frame.QUALIFIER + name)


def _read_suffix(p: Parser, i: int, end: int) -> tuple[int, int, int]:
    """Reads what follows the parameters. Returns the traits, a trailing type and the next index."""
    words = p.words
    traits, result = 0, UNKNOWN
    while words[i] != ";" and words[i] != "{":
        i = p.lookahead.attributes_end(i)
        word = words[i]
        if word in QUALIFIERS or word in ("&", "&&"):
            traits |= Trait.CONST * (word == "const")
            i += 1
        elif word in ("override", "final"):
            p.recorder.mark_keyword(i)
            traits, i = traits | Trait.VIRTUAL | Trait.OVERRIDE * (word == "override"), i + 1
        elif word in ("noexcept", "throw"):
            i = expressions.read_group(p, i + 1) if words[i + 1] == "(" else i + 1
        elif word == "->":
            result, i = types.read_type_id(p, i + 1, end)
        elif word == "requires":
            i = constraints.read_clause(p, i + 1)
        elif p.kinds[i] == NAME and looks_like_macro(word):
            i = types.read_macro_use(p, i)
        else:
            break
    return traits, result, i


def read_body(p: Parser, i: int, end: int, first: int, name: str, target: int, opened: int) -> int:
    """Reads from a `{`, `:` or `try`. The locals bound since `opened` belong to the function."""
    words, recorder = p.words, p.recorder
    outer = (recorder.scope, recorder.function_frame, p.class_name, p.labels, p.returned)
    context = recorder.context
    recorder.open_scope(first, name, target, opened)
    count = p.function_counts[name] = p.function_counts.get(name, 0) + 1
    recorder.function_frame = f"{Frame.FUNCTION}{name}#{count}"
    p.class_name, p.labels = None, {}
    i += words[i] == "try"
    if words[i] == ":":
        i = _read_member_initializers(p, i)
    if words[i] == "{":
        i = statements.read_block(p, i)
    if words[i] == "catch":
        i = statements.read_handlers(p, i, end)
    recorder.end_scope(i - 1)
    recorder.scope, recorder.function_frame, p.class_name, p.labels, p.returned = outer
    recorder.enter(context, i)
    return i


def _read_member_initializers(p: Parser, i: int) -> int:
    words, recorder = p.words, p.recorder
    while words[i] in (":", ","):
        i += 1
        local = recorder.locals.get(words[i])
        if p.kinds[i] == NAME and p.kinds[i + 1] == OPENER and not (local and local.is_type):
            node = recorder.node(Op.NAME, words[i], recorder.context_index)
            recorder.ask(i, node, WRITE)
            i += 1
        else:
            node, i = types.read_type_name(p, i)
        if p.kinds[i] == OPENER:
            i = initializers.read_construction(p, i, node)
        i = types.read_decorations(p, i + (words[i] == "..."))
    return i
