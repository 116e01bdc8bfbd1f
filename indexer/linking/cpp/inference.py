"""Works out the type and the meaning of each step of an expression."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from indexer.languages.cpp.records import IN_CONTEXT, Op, Trait, Tree
from indexer.linking.cpp import standard
from indexer.linking.cpp.catalog import MACROS
from indexer.linking.cpp.entities import (
    BUILTIN,
    CALLABLE,
    CLASS,
    FIELD,
    FUNCTION_KINDS,
    NAMESPACE,
    NOTHING,
    PARAMETER,
    SCOPE_KINDS,
    STANDARD,
    Entity,
    Found,
    Place,
    Type,
    substitute,
    with_arguments,
)
from indexer.linking.cpp.memo import remembered
from indexer.linking.cpp.overloads import Overloads, accepts
from indexer.model import Kind

_MAX_ARROWS = 4
_VARIABLE_KINDS = frozenset({Kind.FIELD, Kind.GLOBAL})


class Meaning(Struct, frozen=True, gc=False):
    type: Type | None = None
    entities: tuple[Entity, ...] = ()
    """What the name at its end may refer to."""
    owner: Type | None = None
    """The class that they were found in."""
    is_inferred: bool = False
    is_outside: bool = False
    """Whether the name certainly belongs to something outside the tree."""
    is_const: bool = False
    """Whether the object that they were found on is const."""
    arguments: tuple[Type | None, ...] = ()
    """A function template's explicit arguments."""
    macros: tuple[Entity, ...] = ()
    """What the name means instead, if it is called."""


UNKNOWN = Meaning()


@lru_cache(256)
def _builtin(name: str) -> Meaning:
    return Meaning(Type(name=name, origin=BUILTIN))


class Inference(Overloads):
    def type_of_tree(self, tree: Tree, place: Place) -> Type | None:
        return self._meaning_of_tree(tree, place).type if tree[0] else None

    def _meaning_of_tree(self, tree: Tree, place: Place) -> Meaning:
        op, name, *operands = tree
        if op in IN_CONTEXT:
            return self.in_place(op, name, place)
        return self.step(op, name, [self._meaning_of_tree(t, place) for t in operands], place.path)

    def type_of(self, entity: Entity) -> Type | None:
        """A variable's type, a function's result, or the type that the entity is."""
        if entity.type is None:
            tree = entity.declaration.type
            if entity.kind in SCOPE_KINDS:
                entity.type = Type(entity.scope)
            elif tree[0] == Op.BUILTIN:
                entity.type = _builtin(tree[1]).type
            elif tree[0]:
                return self._declared_type(entity)
        return entity.type

    @remembered(None)
    def _declared_type(self, entity: Entity) -> Type | None:
        path, declaration = entity.sites[0]
        return self.type_of_tree(declaration.type, self.place(path, declaration.context))

    def _meaning(self, found: Found, is_inferred: bool = False, is_const: bool = False) -> Meaning:
        entities, owner = found.entities, found.owner
        if len(entities) > 1 and not any(entity.kind in FUNCTION_KINDS for entity in entities):
            # In `typedef struct A A`, both lead to the struct.
            classes = tuple([entity for entity in entities if entity.kind in SCOPE_KINDS])
            if len(classes) == 1 and len({self.type_of(entity) for entity in entities}) == 1:
                entities = classes
        type_ = None
        if entities[0].kind not in FUNCTION_KINDS:
            type_ = self._common_type(entities, owner)
            if is_const and type_ and not type_.pointers and entities[0].kind == FIELD:
                type_ = replace(type_, is_const=True)
        return Meaning(type_, entities, owner, is_inferred, False, is_const)

    def _common_type(self, entities: Sequence[Entity], owner: Type | None) -> Type | None:
        """The type that all of them agree on."""
        type_ = self.type_of(entities[0])
        for entity in entities[1:]:
            other = self.type_of(entity)
            if type_ is None or (other and not other.is_like(type_)):
                return None
        if type_ and owner and owner.arguments:
            if type_.scope is owner.scope and not type_.arguments:
                return replace(type_, arguments=owner.arguments)
            if type_.arguments or type_.origin == PARAMETER:
                return substitute(type_, self.bindings(owner))
        return type_

    def in_place(self, op: int, name: str, place: Place) -> Meaning:
        """The meaning of a bare name or of `this`."""
        if op == Op.THIS:
            for scope in place.scopes:
                if scope.is_class:
                    return Meaning(Type(scope, pointers=1, is_const=place.is_const))
            return UNKNOWN
        if not (sites := self.sites(name)):
            return self._undeclared(name)
        found = self.unqualified(place, name, op == Op.TYPE)
        if not found.entities and op == Op.TYPE:  # a template's argument may be a value
            found = self.unqualified(place, name, False)
        elif op == Op.NAME and found.entities and found.entities[0].kind == NAMESPACE:
            found = NOTHING
        if not found.entities:
            meaning = self._undeclared(name)
        else:
            meaning = self._meaning(found, False, place.is_const)
        return self._with_macros(meaning, name, place.path) if MACROS in sites else meaning

    def _undeclared(self, name: str) -> Meaning:
        if name in standard.NUMBERS:
            return Meaning(Type(name=standard.NUMBERS[name], origin=BUILTIN), is_outside=True)
        if name == "std":
            return Meaning(Type(self.root.child(name, False, "")), is_outside=True)
        return UNKNOWN

    def _with_macros(self, meaning: Meaning, name: str, path: str) -> Meaning:
        """A macro in force beats any declaration, though one with parameters only if called."""
        macros = self.owned(MACROS, name).get(self.root, ())
        in_force = seen = tuple([macro for macro in macros if macro.home == path])
        if not seen:
            reachable = self.reachable(path)
            seen = tuple([macro for macro in macros if macro.home in reachable])
            in_force = tuple([m for m in seen if not m.declaration.traits & Trait.WITHDRAWN])
        if not seen:
            return meaning
        if not (meaning.entities and self.is_seen(meaning.entities, path)):
            return Meaning(None, in_force or seen)
        if any(not macro.declaration.traits & Trait.FUNCTION_LIKE for macro in in_force):
            return Meaning(None, in_force)
        return replace(meaning, macros=in_force)

    def step(self, op: int, name: str, operands: list[Meaning], path: str) -> Meaning:
        """The meaning of any other node, from those of its operands."""
        if op == Op.CALL:
            callee = operands[0]
            if len(callee.entities) == 1 and not callee.macros:  # nothing to choose or to deduce
                only = callee.entities[0]
                if only.kind in FUNCTION_KINDS and not only.declaration.template:
                    result = self._common_type(callee.entities, callee.owner)
                    return Meaning(result, callee.entities, callee.owner, callee.is_inferred)
            return self._call(callee, [operand.type for operand in operands[1:]], name)
        if op == Op.BUILTIN:
            return _builtin(name)
        if op == Op.PARAMETER:
            return Meaning(Type(name=name, origin=PARAMETER))
        if op == Op.GLOBAL:
            return self._scoped(Type(self.root), name, path)
        if not operands:
            return UNKNOWN
        type_ = operands[0].type
        if op == Op.INSTANCE:
            return self._instance(operands[0], tuple([each.type for each in operands[1:]]))
        if op == Op.LAMBDA:
            return Meaning(with_arguments(Type(origin=CALLABLE), (type_,)))
        if type_ is None:
            return Meaning(is_outside=operands[0].is_outside) if op == Op.SCOPED else UNKNOWN
        if op == Op.SCOPED:
            return self._scoped(type_, name, path)
        if op == Op.ARROW:
            return self._member(type_ if type_.pointers else self._pointee(type_), name)
        if op == Op.MEMBER:
            return self._member(type_, name)
        return Meaning(self._derived_type(op, name, type_))

    def _derived_type(self, op: int, name: str, type_: Type) -> Type | None:
        if op == Op.POINTER:
            return replace(type_, pointers=type_.pointers + 1)
        if op == Op.CONST:
            return type_ if type_.pointers else replace(type_, is_const=True)
        if op == Op.OPERATOR:
            return self._operator(type_, name)
        if op == Op.ELEMENT:
            iterator = type_ if type_.pointers else self._method_result(type_, "begin")
            return iterator and self._operator(iterator, "*")
        if op == Op.BINDING:
            if type_.name == "tuple":
                return dict(enumerate(type_.arguments)).get(int(name))
            field = {"0": "first", "1": "second"}.get(name)
            return self._member(type_, field).type if field else None
        if op == Op.SUPER and type_.scope:
            return next(iter(self.bases(type_.scope)), None)
        return None

    def _scoped(self, owner: Type, name: str, path: str) -> Meaning:
        if owner.scope is None:
            return self._member(owner, name)
        found = self.qualified(owner, name, path)
        if owner.scope.prefix.startswith("std::"):
            # The tree may specialize the library's templates, but it does not define them.
            entities = [
                e for e in found.entities if not e.declaration.traits & Trait.SPECIALIZATION
            ]
            if not any(entity.kind == CLASS and entity.declaration.traits for entity in entities):
                return Meaning(Type(name=name, origin=STANDARD), is_outside=True)
        return self._meaning(found) if found.entities else UNKNOWN

    @remembered(UNKNOWN)
    def _member(self, owner: Type | None, name: str) -> Meaning:
        if owner is None:
            return UNKNOWN
        if owner.scope is None:
            if owner.origin != STANDARD:
                return UNKNOWN
            return Meaning(standard.member_type(owner, name), owner=owner, is_outside=True)
        found = self.member(owner, name)
        if found.entities:
            return self._meaning(found, True, owner.is_const)
        for base in self.bases(owner.scope):
            base = substitute(base, self.bindings(owner))
            if base and (inherited := self._member(base, name)) != UNKNOWN:
                return inherited
        return UNKNOWN

    @remembered(None)
    def _method_result(self, owner: Type, name: str) -> Type | None:
        method = self._member(owner, name)
        count = name == "operator[]"
        return self._call(method, [None] * count, "..." if name == "operator()" else "").type

    def _pointee(self, type_: Type) -> Type | None:
        """What `->` reaches. A class without that operator is taken for a pointer to itself."""
        for _ in range(_MAX_ARROWS):
            if type_.pointers:
                break
            if target := self._method_result(type_, "operator->"):
                type_ = target
            elif type_.scope is None or self._member(type_, "operator->").entities:
                return self._method_result(type_, "operator*")
            else:
                break
        return type_

    def _operator(self, type_: Type, symbol: str) -> Type | None:
        if type_.origin == CALLABLE:
            return type_.arguments[0] if type_.arguments and symbol == "()" else None
        if type_.pointers:
            if symbol in ("*", "[]"):
                return replace(type_, pointers=type_.pointers - 1)
            return type_ if symbol == "+" and type_.origin != BUILTIN else None
        if type_.origin == BUILTIN:
            return type_
        if symbol in ("*", "[]", "()"):
            return self._method_result(type_, "operator" + symbol)
        return self._call(self._member(type_, "operator" + symbol), [None], "").type

    def _instance(self, template: Meaning, arguments: tuple[Type | None, ...]) -> Meaning:
        type_ = template.type
        if type_ is None or (template.is_outside and template.owner):
            return replace(template, arguments=arguments)
        if template.entities and template.entities[0].kind == Kind.TYPE:
            names = [name for name, _ in template.entities[0].declaration.template]
            return replace(
                template, type=substitute(type_, dict(zip(names, arguments, strict=False)))
            )
        return replace(template, type=with_arguments(type_, arguments))

    def _call(self, callee: Meaning, arguments: list[Type | None], form: str) -> Meaning:
        """The form is "..." if the arguments cannot be counted, and "[]" for a message."""
        if callee.macros:
            return Meaning(None, callee.macros)
        entities, type_ = callee.entities, callee.type
        functions = [entity for entity in entities if entity.kind in FUNCTION_KINDS]
        if not functions:
            if not entities and type_ and type_.origin == STANDARD and not callee.owner:
                return replace(callee, type=standard.call_type(type_, arguments))
            if entities and type_ and entities[0].kind in _VARIABLE_KINDS and form != "[]":
                return replace(callee, type=self._operator(type_, "()"))
            return callee
        is_inferred = callee.is_inferred
        if len(functions) > 1 and not form:
            functions = [f for f in functions if accepts(f, len(arguments))] or functions
            if len(functions) > 1:
                best = self.best_overloads(tuple(functions), tuple(arguments), callee.is_const)
                functions, is_inferred = list(best), True
        type_ = self._common_type(functions, callee.owner)
        if functions[0].declaration.template:
            type_ = self._template_result(functions[0], type_, callee.arguments, arguments)
        return Meaning(type_, tuple(functions), callee.owner, is_inferred)

    def _template_result(
        self,
        function: Entity,
        result: Type | None,
        explicit: tuple[Type | None, ...],
        arguments: list[Type | None],
    ) -> Type | None:
        names = [name for name, _ in function.declaration.template]
        bindings: dict[str, Type | None] = dict.fromkeys(names)
        for parameter, argument in zip(self.parameter_types(function), arguments, strict=False):
            _deduce(parameter, argument, bindings)
        bindings.update(zip(names, explicit, strict=False))
        result = substitute(result, bindings)
        if result or not explicit or not explicit[0]:
            return result
        # By convention `f<T>(x)` gives a T, held the way that x is.
        source = arguments[0] if arguments else None
        is_pointer = not source or source.pointers or self._pointee(source) != source
        is_const = explicit[0].is_const or bool(source and source.is_const)
        pointers = explicit[0].pointers or int(bool(is_pointer))
        return replace(explicit[0], pointers=pointers, is_const=is_const)


def _deduce(
    parameter: Type | None, argument: Type | None, bindings: dict[str, Type | None]
) -> None:
    if parameter is None or argument is None:
        return
    if parameter.origin == PARAMETER:
        if parameter.name in bindings and argument.pointers >= parameter.pointers:
            deduced = replace(argument, pointers=argument.pointers - parameter.pointers)
            bindings[parameter.name] = bindings[parameter.name] or deduced
    elif parameter.is_like(argument):
        for inner, given in zip(parameter.arguments, argument.arguments, strict=False):
            _deduce(inner, given, bindings)
