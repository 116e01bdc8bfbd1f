"""Works out the type of each node of an expression, and what its name refers to."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from indexer.languages.cpp.link import (
    aggregates,
    calls,
    classes,
    common_types,
    constructors,
    deduction,
    explicit_arguments,
    guides,
    lookup,
    members,
    operators,
    overloads,
    places,
    standard,
    templates,
    traits,
)
from indexer.languages.cpp.link.catalog import MACROS
from indexer.languages.cpp.link.entities import (
    BRACES,
    BUILTIN,
    CALLABLE,
    CLASS,
    DEPENDENT,
    FIELD,
    FUNCTION_KINDS,
    NAMESPACE,
    NO_ARGUMENTS,
    NOTHING,
    OUTSIDE,
    PARAMETER,
    SCOPE_KINDS,
    STANDARD,
    UNKNOWN,
    VALUE,
    Entity,
    LookupResult,
    Meaning,
    Place,
    Type,
    with_arguments,
)
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.read.vocabulary import NUMBER_ALIASES
from indexer.languages.cpp.records import IN_CONTEXT, Op, Trait, Tree
from indexer.model.records import Kind

_MAX_ARROWS = 4
"""The most overloads of `operator->` that one arrow is followed through."""
_FUNCTION = Kind.FUNCTION
_MEMBER_OPS = frozenset({Op.MEMBER, Op.ARROW})


@lru_cache(256)
def _builtin(name: str) -> Meaning:
    return Meaning(Type(name=name, origin=BUILTIN))


def type_of_tree(program: Program, tree: Tree, place: Place) -> Type | None:
    return meaning_of_tree(program, tree, place).type if tree[0] else None


def meaning_of_tree(program: Program, tree: Tree, place: Place) -> Meaning:
    op, name, *operands = tree
    if op in IN_CONTEXT:
        return meaning_of_name(program, op, name, place)
    meanings = [meaning_of_tree(program, operand, place) for operand in operands]
    return meaning_of_node(program, op, name, meanings, place.path)


def type_of(program: Program, entity: Entity) -> Type | None:
    """Returns a variable's type, a function's result, or the type that the entity is."""
    if entity.type is None:
        tree = entity.declaration.type
        if entity.kind == CLASS and entity.owner.is_class and not entity.declaration.template:
            return templates.nested_class(program, entity.scope)
        if entity.kind in SCOPE_KINDS:
            entity.type = Type(entity.scope)
        elif tree[0] == Op.BUILTIN:
            entity.type = _builtin(tree[1]).type
        elif entity.name in NUMBER_ALIASES and entity.owner is program.root:
            # A compiler's own stdint.h defines them by macros that are in no file.
            entity.type = _builtin(NUMBER_ALIASES[entity.name]).type
        elif tree[0] == Op.RETURNED:
            return deduction.result_type(program, entity, ())
        elif tree[0]:
            return _declared_type(program, entity)
    return entity.type


@memoized(None)
def _declared_type(program: Program, entity: Entity) -> Type | None:
    path, declaration = entity.sites[0]
    place = places.place_of(program, path, declaration.context)
    return type_of_tree(program, declaration.type, place)


def _meaning_of_result(
    program: Program, found: LookupResult, is_inferred: bool = False, is_const: bool = False
) -> Meaning:
    entities, owner = found.entities, found.owner
    if len(entities) > 1 and not any(entity.kind in FUNCTION_KINDS for entity in entities):
        entities = _distinct_types(program, entities)
    type_ = None
    if entities[0].kind not in FUNCTION_KINDS:
        type_ = common_type(program, entities, owner)
        if is_const and type_ and not type_.pointers and _follows_const(entities[0]):
            type_ = replace(type_, is_const=True)
    return Meaning(type_, entities, owner, is_inferred, False, is_const)


def _follows_const(member: Entity) -> bool:
    """Tells whether it is const in a const object."""
    is_exempt = member.declaration.traits & (Trait.REFERENCE | Trait.MUTABLE)
    return member.kind == FIELD and not is_exempt


def _distinct_types(program: Program, entities: tuple[Entity, ...]) -> tuple[Entity, ...]:
    """Leaves one of several names for one type, as in `typedef struct A A`."""
    if all(entity.kind == CLASS for entity in entities):
        # A header may declare, in an anonymous namespace, what a source file defines in its own.
        return tuple([e for e in entities if e.declaration.traits & Trait.DEFINED]) or entities
    structs = tuple([entity for entity in entities if entity.kind in SCOPE_KINDS])
    if len(structs) != 1 or len({type_of(program, entity) for entity in entities}) != 1:
        return entities
    return structs if structs[0].owner is entities[0].owner else entities[:1]


def common_type(program: Program, entities: Sequence[Entity], owner: Type | None) -> Type | None:
    """Returns the type that all the entities agree on, with the owner's template arguments."""
    type_ = type_of(program, entities[0])
    for entity in entities[1:]:
        other = type_of(program, entity)
        if type_ is None or (other and not other.is_like(type_)):
            return None
    if type_ and owner and owner.arguments:
        if type_.scope is owner.scope and not type_.arguments:
            return replace(type_, arguments=owner.arguments)
        if type_.arguments or type_.origin == PARAMETER:
            return templates.instantiate(program, type_, templates.bindings_of(program, owner))
    return type_


def meaning_of_name(program: Program, op: int, name: str, place: Place) -> Meaning:
    """Resolves a bare name or `this`."""
    if op == Op.THIS:
        for scope in place.scopes:
            if scope.is_class:
                return Meaning(Type(scope, pointers=1, is_const=place.is_const), is_temporary=True)
        return UNKNOWN
    if not (sites := program.catalog.sites(name)):
        return _undeclared(program, name)
    is_type = op == Op.TYPE
    found = lookup.unqualified(program, place, name, is_type)
    if is_type and not found.entities:  # a template's argument may be a value
        found = lookup.unqualified(program, place, name, False)
    elif not is_type and found.entities and found.entities[0].kind == NAMESPACE:
        found = NOTHING
    if not found.entities:
        meaning = _undeclared(program, name)
        if meaning is UNKNOWN and not is_type:
            meaning = Meaning(free_name=name)
    elif len(sites) > 1 and found.entities[0].kind == _FUNCTION:
        meaning = Meaning(None, found.entities, free_name=name)
    else:
        meaning = _meaning_of_result(program, found, False, place.is_const)
    return _with_macros(program, meaning, name, place.path) if MACROS in sites else meaning


def _undeclared(program: Program, name: str) -> Meaning:
    if name in NUMBER_ALIASES:
        return Meaning(Type(name=NUMBER_ALIASES[name], origin=BUILTIN), is_outside=True)
    if name == "std":
        return Meaning(Type(program.root.child(name, False, "")), is_outside=True)
    return UNKNOWN


def _with_macros(program: Program, meaning: Meaning, name: str, path: str) -> Meaning:
    """A macro in force beats any declaration, though one with parameters only if called."""
    macros = members.by_scope(program, MACROS, name).get(program.root, ())
    in_force = seen = tuple([macro for macro in macros if macro.home == path])
    if not seen:
        reachable = program.files.reachable(path)
        seen = tuple([macro for macro in macros if macro.home in reachable])
        in_force = tuple([m for m in seen if not m.declaration.traits & Trait.UNDEFINED_LATER])
    if not seen:
        return meaning
    if not (meaning.entities and lookup.is_included(program, meaning.entities, path)):
        return Meaning(None, in_force or seen)
    if any(not macro.declaration.traits & Trait.FUNCTION_LIKE for macro in in_force):
        return Meaning(None, in_force)
    return replace(meaning, macros=in_force)


def meaning_of_node(
    program: Program, op: int, name: str, operands: list[Meaning], path: str
) -> Meaning:
    """Resolves a node that has no context, from the meanings of its operands."""
    if op == Op.CALL or op == Op.CREATE:
        callee = operands[0]
        if len(callee.entities) == 1 and not callee.macros and not callee.free_name:
            only = callee.entities[0]
            if only.kind in FUNCTION_KINDS and not only.declaration.template:  # the fast path
                return calls.result_of(program, callee.entities, callee, (), callee.is_inferred)
        made = op == Op.CREATE and calls.meaning_of_creation(program, callee, operands[1:], name)
        return made or calls.meaning_of_call(program, callee, operands[1:], name, path)
    if op in _MEMBER_OPS:
        owner = operands[0].type
        if owner is None:
            return UNKNOWN
        if not owner.pointers and op == Op.ARROW:
            owner = pointee(program, owner)
        return _on_object(member_access(program, owner, name), operands[0])
    if op == Op.UNNAMED:
        return replace(operands[0], is_unnamed=True)
    if op == Op.GUIDED:
        return guides.with_deduced_arguments(program, operands[0], operands[1:], name)
    if op == Op.OPERATOR:
        return operators.meaning_of_operator(program, name, operands, path)
    if op == Op.CREATED:
        return Meaning(None, operands[0].named) if operands[0].named else OUTSIDE
    if op == Op.CONSTRUCT:
        return constructors.meaning_of_construction(program, operands[0], operands[1:], name)
    return _meaning_of_rare_node(program, op, name, operands, path)


def _on_object(member: Meaning, owner: Meaning) -> Meaning:
    """Tells overloads what is known of their object, which decides between `&` and `&&`."""
    if not owner.is_unnamed or len(member.entities) < 2:
        return member
    return replace(member, is_unnamed=True, is_temporary=_is_surely_temporary(owner))


def _is_surely_temporary(value: Meaning) -> bool:
    """A result that is not written as its class, such as an alias or a `T`, may be a reference."""
    if not (value.is_temporary and value.type and value.type.scope):
        return False
    return all(
        declared.traits & Trait.CONSTRUCTOR
        or (
            overloads.class_name(declared.type) == value.type.scope.name
            and not declared.traits & Trait.REFERENCE
        )
        for entity in value.entities
        if entity.kind != CLASS
        for _, declared in entity.sites
    )


def _meaning_of_rare_node(
    program: Program, op: int, name: str, operands: list[Meaning], path: str
) -> Meaning:
    if op == Op.BUILTIN:
        return _builtin(name)
    if op == Op.VALUE:
        return Meaning(Type(name=name, origin=VALUE))
    if op == Op.BRACES:
        elements = tuple([each.type for each in operands])
        return Meaning(with_arguments(Type(origin=BRACES), elements), is_temporary=True)
    if op == Op.PARAMETER:
        return Meaning(Type(name=name, origin=PARAMETER))
    if op == Op.GLOBAL:
        return _qualified_name(program, Type(program.root), name, path)
    if not operands:
        return UNKNOWN
    type_ = operands[0].type
    if op == Op.TEMPORARY:
        return Meaning(type_, is_temporary=True)
    if op == Op.INSTANCE:
        return _instantiate(program, operands[0], operands[1:])
    if op == Op.ARGUMENT:
        return calls.meaning_of_parameter(program, operands[0], int(name))
    if op == Op.AGREED:
        return Meaning(deduction.agreed([each.type for each in operands]))
    if op == Op.VISITED:
        return Meaning(deduction.visited_element(program, operands[0], operands[1:], name, path))
    if op == Op.EITHER:
        common = common_types.of_branches(program, type_, operands[1].type)
        return Meaning(common, is_temporary=any(each.is_temporary for each in operands))
    if op == Op.BOTH:
        return Meaning(traits.both((type_, operands[1].type)))
    if op == Op.LAMBDA:
        return Meaning(with_arguments(Type(origin=CALLABLE), (type_,)), is_temporary=True)
    if type_ is None:
        return Meaning(is_outside=operands[0].is_outside) if op == Op.SCOPED else UNKNOWN
    if op == Op.SCOPED:
        return _on_object(_qualified_name(program, type_, name, path), operands[0])
    if op == Op.PART:
        earlier = [each.type for each in operands[1:]]
        return Meaning(aggregates.part_of(program, type_, int(name) if name else None, earlier))
    return Meaning(_derived_type(program, op, name, type_))


def _derived_type(program: Program, op: int, name: str, type_: Type) -> Type | None:
    if op == Op.POINTER:
        return replace(type_, pointers=type_.pointers + 1)
    if op == Op.CONST:
        return type_ if type_.pointers and not name else replace(type_, is_const=True)
    if op == Op.VARIABLE:
        return type_
    if op == Op.COPY:
        return templates.copied(type_)
    if op == Op.ELEMENT:
        return element_of(program, type_)
    if op == Op.BINDING:
        parts = type_.arguments if type_.name in ("tuple", "pair") else ()
        if type_.scope and not (parts := tuple(classes.field_types(program, type_))):
            parts = tuple([member_access(program, type_, n).type for n in ("first", "second")])
        return dict(enumerate(parts)).get(int(name))
    if op == Op.SUPER and type_.scope:
        return next(iter(classes.bases_of(program, type_.scope)), None)
    return None


def _qualified_name(program: Program, owner: Type, name: str, path: str) -> Meaning:
    if owner.scope is None or (owner.arguments and owner.scope.is_class):
        return nested_name(program, owner, name)
    found = lookup.qualified(program, owner, name, path)
    if owner.scope.prefix.startswith("std::"):
        # The tree may specialize the library's templates, but it does not define them.
        entities = [e for e in found.entities if not e.declaration.traits & Trait.SPECIALIZATION]
        if not any(entity.kind == CLASS and entity.declaration.traits for entity in entities):
            return Meaning(_standard_name(name), is_outside=True)
    return _meaning_of_result(program, found) if found.entities else UNKNOWN


def _standard_name(name: str) -> Type:
    if name in NUMBER_ALIASES:
        return Type(name=NUMBER_ALIASES[name], origin=BUILTIN)
    return Type(name=name, origin=STANDARD)


@memoized(UNKNOWN)
def nested_name(program: Program, owner: Type, name: str) -> Meaning:
    """Resolves `owner::name`. Where a template's arguments decide its type, that is left open."""
    meaning = replace(member_access(program, owner, name), is_inferred=False)
    is_settled = meaning.type and not (
        owner.scope and len(templates.variants_of(program, owner)) > 1
    )
    is_function = meaning.entities and meaning.entities[0].kind in FUNCTION_KINDS
    if is_settled or is_function or not templates.is_dependent(owner):
        return meaning
    return replace(meaning, type=with_arguments(Type(name=name, origin=DEPENDENT), (owner,)))


@memoized(UNKNOWN)
def member_access(program: Program, owner: Type | None, name: str) -> Meaning:
    if owner is None:
        return UNKNOWN
    if owner.scope is None:
        if owner.origin != STANDARD:
            return UNKNOWN
        if owner.name in traits.NAMES and name in ("type", "value"):
            return Meaning(traits.result_of(program, owner), is_outside=True)
        return Meaning(standard.member_type(owner, name), owner=owner, is_outside=True)
    found = classes.find_member(program, owner, name)
    if found.entities:
        return _meaning_of_result(program, found, True, owner.is_const)
    for base in classes.lineage_of(program, owner).outside:
        if base and base.origin == STANDARD:
            return member_access(program, base, name)
    return UNKNOWN


@memoized(None)
def _method_result(program: Program, owner: Type, name: str) -> Type | None:
    return calls.meaning_of_call(program, member_access(program, owner, name), [], "").type


def iterator_of(program: Program, range_: Type) -> Type | None:
    return range_ if range_.pointers else _method_result(program, range_, "begin")


def element_of(program: Program, range_: Type) -> Type | None:
    iterator = iterator_of(program, range_)
    return iterator and operators.result_of(program, iterator, "*")


def pointee(program: Program, type_: Type) -> Type | None:
    """Returns what `->` reaches. A class without that operator counts as a pointer to itself."""
    for _ in range(_MAX_ARROWS):
        if type_.pointers:
            break
        if target := _method_result(program, type_, "operator->"):
            type_ = target
        elif type_.scope is None or member_access(program, type_, "operator->").entities:
            return _method_result(program, type_, "operator*")
        else:
            break
    return type_


def _template_argument(meaning: Meaning) -> Type | None:
    if meaning.entities and meaning.entities[0].kind == Kind.ENUMERATOR:
        return Type(name=meaning.entities[0].name, origin=VALUE)
    return meaning.type


def _instantiate(program: Program, template: Meaning, given: list[Meaning]) -> Meaning:
    type_, arguments = template.type, tuple(map(_template_argument, given))
    if type_ is None or (template.is_outside and template.owner):
        are_values = tuple(map(explicit_arguments.is_value, given))
        return replace(template, arguments=arguments, are_values=are_values)
    if template.entities and template.entities[0].kind == Kind.TYPE:
        parameters = [(name, None) for name, _ in template.entities[0].declaration.template]
        bindings = templates.bind_parameters(program, parameters, arguments)
        return replace(template, type=templates.instantiate(program, type_, bindings))
    if type_.origin == DEPENDENT:
        return replace(template, type=None)
    name, _, suffix = type_.name.rpartition("_")
    if type_.origin == STANDARD and suffix in ("t", "v") and name in traits.NAMES:
        trait = with_arguments(replace(type_, name=name), arguments)
        return replace(template, type=traits.result_of(program, trait))
    return replace(template, type=with_arguments(type_, arguments or NO_ARGUMENTS))
