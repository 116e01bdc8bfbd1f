"""Reads a function from its parameters to the end of its body."""

from msgspec.structs import replace

from indexer.languages.cpp.read.generic_lambdas import ALGORITHM_NAMES, GenericLambdas
from indexer.languages.cpp.read.grammar import (
    constraints,
    deduced,
    expressions,
    initializers,
    statements,
    types,
)
from indexer.languages.cpp.read.parser import Constraint, Parser
from indexer.languages.cpp.read.recorder import AUTO, REFERENCE, UNKNOWN, WRITE
from indexer.languages.cpp.read.tokens import NAME, OPENER
from indexer.languages.cpp.read.vocabulary import QUALIFIERS, looks_like_macro
from indexer.languages.cpp.records import (
    TEMPLATE_MARK,
    Declaration,
    Frame,
    Op,
    Trait,
    guides_name,
    passed_name,
    result_name,
)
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
    template, p.template, required = p.template, (), p.constraints
    template_types = p.template_types if template else ()
    opened = len(recorder.shadowed)
    visible = opened if p.template_block is None else p.template_block
    parameters = types.read_parameters(p, i)
    suffix = p.closers[i] + 1
    traits, trailing, clause, i = _read_suffix(p, suffix, end)
    # In `A<T>::f`, T is A's.
    is_template = words[at + 1] == "<" or (template and not _shares_head_with_class(p, first, at))
    required = (required if is_template else ()) + clause
    if parameters.object:
        traits |= _traits_of_object(parameters.object, [each for each, _ in template])
    signature = _signature(parameters, traits, required, bool(is_template))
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
    result = node if trailing is None else trailing
    declaration = Declaration(
        _METHOD if is_member else _FUNCTION,
        context,
        traits,
        (Op.RETURNED, "") if result == AUTO else recorder.tree(result),
        signature,
        tuple(map(recorder.tree, parameters.types)),
        parameters.required,
        template,
        constraints=tuple([each.tree for each in required]) if required else (),
        template_types=template_types,
    )
    if trailing and node == UNKNOWN and words[i] == ";":  # a deduction guide
        recorder.ask(at, recorder.node(Op.TYPE, name, recorder.context_index), REFERENCE)
        recorder.export(guides_name(name), replace(declaration, traits=traits & Trait.VARIADIC))
        recorder.close_block(opened, i)
        return i, False
    target = recorder.declare(at, name, declaration, first, i)
    if has_body:
        if traits & Trait.CONST:
            recorder.enter(recorder.context + Frame.CONST, i)
        around, body = (p.result, p.returned, p.called), i
        p.result, p.returned, p.called = max(result, UNKNOWN), [], []
        i = read_body(p, i, end, first, name, target, min(visible, opened))
        if result == AUTO:
            node = deduced.result(p, [*range(first, at), *range(suffix, body)], range(body, i))
            tree = deduced.result_tree(p, node, context)
            recorder.export(result_name(name), replace(declaration, type=tree))
        if name in ALGORITHM_NAMES and parameters.types:
            tree = deduced.passed_tree(p, parameters, range(body, i), context)
            recorder.export(passed_name(name), replace(declaration, type=tree))
        p.result, p.returned, p.called = around
    elif words[i] == "=":
        i += 2
    recorder.close_block(opened, i)
    return i, has_body


def _shares_head_with_class(p: Parser, first: int, at: int) -> bool:
    words = p.words
    return words[at - 2 : at] == [">", "::"] and words[first:at].count("template") < 2


def _traits_of_object(spelling: str, template: list[str]) -> int:
    """Says what a method with this explicit `this` parameter can be called on."""
    type_ = spelling.partition(" ")[0]
    if type_ in ("const", "auto", *template) or "auto" in spelling.split():
        return Trait.CONST
    if spelling.endswith("&&"):
        return Trait.ON_RVALUE
    return 0 if spelling.endswith("&") else Trait.CONST


def _signature(
    parameters: "types.Parameters", traits: int, required: tuple[Constraint, ...], is_template: bool
) -> str:
    """After the parameters comes whatever else tells overloads apart."""
    parts = parameters.spellings or [TEMPLATE_MARK] * is_template
    if parameters.object or traits & Trait.ON_RVALUE:
        parts = [*parts, "this " + (parameters.object or "&&")]
    if required and (spelling := constraints.spell_for(required, " ".join(parts).split())):
        parts = [*parts, spelling]
    return ",".join(parts) + " const" * bool(traits & Trait.CONST)


def _is_named_for_class(context: str, name: str) -> bool:
    frame = context[context.rfind(Frame.SEPARATOR) :].partition("#")[0]
    return frame in (Frame.CLASS + name, Frame.QUALIFIER + name)


def _read_suffix(
    p: Parser, i: int, end: int
) -> tuple[int, int | None, tuple[Constraint, ...], int]:
    """Returns the traits, trailing type and clause that follow parameters, and the next index."""
    words = p.words
    traits, result = 0, None
    clauses: tuple[Constraint, ...] = ()
    while words[i] != ";" and words[i] != "{":
        i = p.lookahead.attributes_end(i)
        word = words[i]
        if word in QUALIFIERS or word in ("&", "&&"):
            traits |= Trait.CONST * (word == "const") | Trait.ON_RVALUE * (word == "&&")
            i += 1
        elif word in ("override", "final"):
            p.recorder.mark_keyword(i)
            traits, i = traits | Trait.VIRTUAL | Trait.OVERRIDE * (word == "override"), i + 1
        elif word in ("noexcept", "throw"):
            i = expressions.read_group(p, i + 1) if words[i + 1] == "(" else i + 1
        elif word == "->":
            result, i = types.read_base_type(p, i + 1, end, [])
            result, i = types.read_pointers(p, i, result)
        elif word == "requires":
            clause, i = constraints.read_constraint(p, i + 1)
            clauses = (clause,)
        elif p.kinds[i] == NAME and looks_like_macro(word):
            i = types.read_macro_use(p, i)
        else:
            break
    return traits, result, clauses, i


def read_body(p: Parser, i: int, end: int, first: int, name: str, target: int, opened: int) -> int:
    """Reads from a `{`, `:` or `try`. The locals bound since `opened` belong to the function."""
    words, recorder = p.words, p.recorder
    outer = (recorder.scope, recorder.function_frame, p.class_name, p.labels, p.lambdas)
    context, body = recorder.context, i
    recorder.open_scope(first, name, target, opened)
    count = p.function_counts[name] = p.function_counts.get(name, 0) + 1
    recorder.function_frame = f"{Frame.FUNCTION}{name}#{count}"
    p.class_name, p.labels, p.lambdas = None, {}, GenericLambdas(recorder)
    i += words[i] == "try"
    if words[i] == ":":
        i = _read_member_initializers(p, i)
    if words[i] == "{":
        i = statements.read_block(p, i)
    if words[i] == "catch":
        i = statements.read_handlers(p, i, end)
    if p.lambdas.by_node:
        p.lambdas.settle(body, i)
    recorder.end_scope(i - 1)
    recorder.scope, recorder.function_frame, p.class_name, p.labels, p.lambdas = outer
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
            i = initializers.read_construction(p, i, node)[1]
        i = types.read_decorations(p, i + (words[i] == "..."))
    return i
