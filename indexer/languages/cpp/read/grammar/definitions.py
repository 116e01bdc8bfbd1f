"""Reads sequences of declarations, and those that start with `namespace`, `template` or `using`."""

from indexer.languages.cpp.read.grammar import (
    constraints,
    declarations,
    expressions,
    modules,
    objc,
    statements,
    types,
)
from indexer.languages.cpp.read.parser import Constraint, Parser
from indexer.languages.cpp.read.tokens import KEYWORD, NAME, OPENER, STRING
from indexer.languages.cpp.read.vocabulary import ACCESS, NUMBER_ALIASES
from indexer.languages.cpp.records import (
    NO_TREE,
    PACK_SUFFIX,
    USING_ENUM,
    USING_NAMESPACE,
    Declaration,
    Frame,
    Op,
    Trait,
    Tree,
    constructor_name,
)
from indexer.model.records import Kind


def read_declarations(p: Parser, i: int, end: int) -> None:
    outer, p.template_block = p.template_block, None
    while i < end:
        after = read_declaration(p, i, end, is_local=False)
        if after <= i:
            after = statements.read_block(p, i) if p.kinds[i] == OPENER else i + 1
        i = after
    p.template_block = outer


def read_declaration(p: Parser, i: int, end: int, is_local: bool) -> int:
    word = p.words[i]
    if word in ("-", "+") and p.class_name:
        return objc.read_method(p, i, end)
    if p.kinds[i] == KEYWORD and word[0] == "@":
        return objc.read_declaration(p, i, end)
    p.declaration_start, p.template, p.constraints = i, (), ()
    return _read_by_keyword(p, i, end, is_local)


def _read_by_keyword(p: Parser, i: int, end: int, is_local: bool) -> int:
    words = p.words
    word = words[i]
    if p.kinds[i] == KEYWORD:
        if word == "template":
            return _read_template(p, i, end)
        if word == "export":
            if words[i + 1] != "{":
                return i + 1
            read_declarations(p, i + 2, p.closers[i + 1])
            return p.closers[i + 1] + 1
        if word == "using":
            return _read_using(p, i + 1, end, is_local)
        if word == "namespace" or (word == "inline" and words[i + 1] == "namespace"):
            return _read_namespace(p, i, end)
        if word in ACCESS:
            return i + 1 + (words[i + 1] == ":") + 2 * (words[i + 2] == ":")
        if word == "extern" and p.kinds[i + 1] == STRING:
            if words[i + 2] != "{":
                return declarations.read_simple_declaration(p, i + 2, end, is_local)
            read_declarations(p, i + 3, p.closers[i + 2])
            return p.closers[i + 2] + 1
        if word in ("static_assert", "_Static_assert"):
            return expressions.read_expression(p, i, end)[1]
        if word == "concept" and p.kinds[i + 1] == NAME:
            concept = Declaration(Kind.TYPE, p.recorder.context, Trait.DEFINED)
            p.recorder.declare(i + 1, words[i + 1], concept, p.declaration_start, i + 2)
            return expressions.read_expression(p, i + 3, end)[1]
    elif word in ("module", "import") and not is_local and modules.starts_module_line(p, i):
        return modules.read_module_line(p, i)
    return declarations.read_simple_declaration(p, i, end, is_local)


def _read_template(p: Parser, i: int, end: int) -> int:
    if p.words[i + 1] != "<":  # an explicit instantiation declares nothing
        while i < end and p.words[i] != ";":
            i = max(expressions.read_expression(p, i, end)[1], i + 1)
        return i
    first, outer = p.declaration_start, p.template_block
    opened = p.template_block = len(p.recorder.shadowed)
    while p.words[i] == "template" and p.words[i + 1] == "<":
        i = read_template_parameters(p, i + 1)
    if p.words[i] == "requires":
        clause, i = constraints.read_constraint(p, i + 1)
        p.constraints += (clause,)
    p.declaration_start = first
    i = _read_by_keyword(p, i, end, is_local=False)
    p.recorder.close_block(opened, i)
    p.template_block = outer
    return i


def read_template_parameters(p: Parser, i: int) -> int:
    words = p.words
    after = p.lookahead.angle_end(i) or i + 1
    parameters, constrained = [], []
    written: list[Tree | None] = []
    i += 1
    while i < after - 1:
        if words[i] == "template":
            i = p.lookahead.angle_end(i + 1) or i
        end = p.lookahead.item_end(i, after - 1)
        is_type = words[i] in ("class", "typename") and words[i + 2] not in ("::", "<")
        first, is_constrained = i, _may_be_constrained(p, i)
        if is_type:
            i += 1 + (words[i + 1] == "...")
            written.append(None)
        else:
            concept, i = types.read_type_id(p, i, end)
            written.append(p.recorder.tree(concept) if concept > 0 else NO_TREE)
        if is_constrained:
            tree = p.recorder.tree(concept)
            parameter = "" if _is_known_concept(p, first, tree) else words[i]
            constrained.append(Constraint(parameter, constraints.spell(p, first, i), tree))
        name, default = PACK_SUFFIX * (words[i - 1] == "..."), NO_TREE
        if p.kinds[i] == NAME:
            name, i = p.recorder.define_template_parameter(i, is_type or is_constrained), i + 1
        if words[i] == "=":
            read_default = types.read_type_id if is_type else expressions.read_constant
            node, i = read_default(p, i + 1, end)
            default = p.recorder.tree(node)
        expressions.read_list(p, i, end)
        parameters.append((name, default))
        i = end + 1
    p.template, p.constraints = tuple(parameters), tuple(constrained)
    p.template_types = tuple(written)
    return after


def _is_known_concept(p: Parser, i: int, tree: Tree) -> bool:
    """The standard library's, or one of this file: a type that names no other."""
    declared = p.recorder.exports.get(tree[1], ())
    is_own = any(each.kind == Kind.TYPE and each.type == NO_TREE for each in declared)
    return is_own or p.words[i] == "std"


def _may_be_constrained(p: Parser, i: int) -> bool:
    """`Sized T` looks like `Kind K`. A value that is taken for a type is still read well."""
    words, after = p.words, p.lookahead.name_end(i)
    if after == i or words[after - 1] in NUMBER_ALIASES or words[i] in p.recorder.locals:
        return False
    return p.kinds[after] == NAME or words[after] == "..."


def _read_using(p: Parser, i: int, end: int, is_local: bool) -> int:
    words, recorder = p.words, p.recorder
    if words[i] == "namespace":
        node, i = types.read_type_name(p, i + 1)
        recorder.enter_function_frame(i)
        _use_namespace(p, node)
        return i
    if words[i] == "enum":
        return _read_using_enum(p, i + 1, is_local)
    if p.kinds[i] == NAME and words[equals := types.read_decorations(p, i + 1)] == "=":
        return _read_alias(p, i, equals, end, is_local)
    node, after = types.read_type_name(p, i + (words[i] == "typename"))
    name = words[after - 1]
    if words[after] == "operator":
        name, after = expressions.read_operator_name(p, after, end)
        node = recorder.node(Op.SCOPED, name, node)
    parts = recorder.node_list[node]
    if parts[0] not in (Op.SCOPED, Op.GLOBAL):
        return after
    if p.class_name and name in words[i : after - 1]:  # `using Base::Base`
        name, node = constructor_name(p.class_name), parts[2]
    recorder.enter_function_frame(i)
    using = Declaration(Kind.ALIAS, recorder.context, Trait.USING, recorder.tree(node))
    recorder.export(name, using)
    return after


def _read_using_enum(p: Parser, i: int, is_local: bool) -> int:
    recorder = p.recorder
    node, i = types.read_type_name(p, i)
    if is_local:  # The rest of the block becomes a scope of its own.
        recorder.enter_function_frame(i)
        count = p.function_counts[USING_ENUM] = p.function_counts.get(USING_ENUM, 0) + 1
        recorder.enter(f"{recorder.context}{Frame.FUNCTION}enum#{count}", i)
    recorder.export(USING_ENUM, Declaration(Kind.ALIAS, recorder.context, 0, recorder.tree(node)))
    return i


def _read_alias(p: Parser, at: int, equals: int, end: int, is_local: bool) -> int:
    recorder = p.recorder
    first, template = p.declaration_start, p.template
    node, i = types.read_type_id(p, equals + 1, end)
    if p.lookahead.is_nested_declarator(i):
        node, _, i = types.read_nested_declarator(p, i, node)
    elif p.words[i] == "(":
        node, i = recorder.node(Op.LAMBDA, "", node), types.read_parameter_types(p, i)
    node, i = types.read_array_bounds(p, i, node)
    if is_local:
        recorder.define_local(at, Kind.TYPE, node, is_type=True)
    else:
        tree = recorder.tree(node)
        alias = Declaration(Kind.TYPE, recorder.context, Trait.DEFINED, tree, template=template)
        recorder.declare(at, p.words[at], alias, first, i)
    return i


def _use_namespace(p: Parser, node: int) -> None:
    directive = Declaration(Kind.ALIAS, p.recorder.context, 0, p.recorder.tree(node))
    p.recorder.export(USING_NAMESPACE, directive)


def _read_namespace(p: Parser, i: int, end: int) -> int:
    recorder = p.recorder
    words, first = p.words, i
    is_inline = words[i] == "inline"
    i = p.lookahead.attributes_end(i + 1 + is_inline)
    if p.kinds[i] == NAME and words[i + 1] == "=":
        return _read_alias(p, i, i + 1, end, is_local=bool(recorder.function_frame))
    outer = recorder.context, p.namespace_context
    if words[i] == "{":
        recorder.enter(recorder.context + Frame.ANONYMOUS, i)
    while p.kinds[i] == NAME:
        namespace = Declaration(Kind.NAMESPACE, recorder.context, Trait.DEFINED)
        recorder.declare(i, words[i], namespace, first, i + 1)
        if is_inline:
            _use_namespace(p, recorder.node(Op.TYPE, words[i], recorder.context_index))
        recorder.enter(recorder.context + Frame.NAMESPACE + words[i], i)
        i = i + 2 if words[i + 1] == "::" else types.read_decorations(p, i + 1)
        if words[i - 1] != "::":
            break
    if words[i] == "{":
        p.namespace_context = recorder.context
        read_declarations(p, i + 1, p.closers[i])
        i = p.closers[i] + 1
    recorder.enter(outer[0], i)
    p.namespace_context = outer[1]
    return i
