"""What the linker reasons about: scopes, the entities in them, and types."""

from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from indexer.languages.cpp.records import Declaration
from indexer.model.records import Kind, symbol_key

TYPE_KINDS = frozenset({Kind.CLASS, Kind.ENUM, Kind.TYPE, Kind.NAMESPACE})
FUNCTION_KINDS = frozenset({Kind.FUNCTION, Kind.METHOD})
SCOPE_KINDS = frozenset({Kind.CLASS, Kind.ENUM, Kind.NAMESPACE})
# Reading a member of an enum costs as much as a call in Python 3.11.
ALIAS, CLASS, FIELD = Kind.ALIAS, Kind.CLASS, Kind.FIELD
MACRO, NAMESPACE = Kind.MACRO, Kind.NAMESPACE

Site = tuple[str, Declaration]
"""A declaration, with the path of its file."""


@dataclass(eq=False, slots=True)
class Scope:
    """A namespace, a class, an enum or a function's body. There is one object for each."""

    name: str = ""
    parent: "Scope | None" = None
    is_class: bool = False
    home: str = ""
    """If it is private to a file, this string sets it apart from namesakes in other files."""
    prefix: str = ""
    """What precedes its members' names in a qualified name, such as `llvm::Value::`."""
    primary: "Scope | None" = None
    """If it is a specialization, this is its template."""
    specialization: str = ""
    _children: dict[tuple[str, bool, str], "Scope"] = field(default_factory=dict)

    def child(self, name: str, is_class: bool, home: str) -> "Scope":
        scope = self._children.get((name, is_class, home))
        if scope is None:
            scope = Scope(name, self, is_class, home, f"{self.prefix}{name}::")
            self._children[name, is_class, home] = scope
        return scope

    def specialized(self, arguments: str, home: str) -> "Scope":
        """A specialization has its template's name, and a home that sets its members apart."""
        assert self.parent
        scope = self.parent.child(self.name, True, f"{self.home or home}<{arguments}>")
        scope.primary, scope.specialization = self, arguments
        return scope


class Place(Struct, frozen=True, cache_hash=True, gc=False):
    """Where code stands."""

    path: str
    scopes: tuple[Scope, ...]
    """The enclosing scopes, innermost first."""
    home: str = ""
    """The `Scope.home` of whatever is declared here."""
    is_const: bool = False


class Entity(Struct, eq=False, gc=False):
    """One symbol, with all its exported declarations, the most informative first."""

    name: str
    key: int
    kind: Kind
    declaration: Declaration
    owner: Scope
    home: str
    sites: tuple[Site, ...]
    paths: frozenset[str]
    is_shared: bool
    """Whether a header declares it."""
    is_rival: bool = False
    """Whether its file defines it for itself, though other files have its name too."""
    rivals: "tuple[Entity, ...]" = ()
    """The rivals that a file which sees only a declaration of it might mean instead."""
    defined_in: frozenset[str] = frozenset()
    """The files that define it, if it has any rival."""
    type: "Type | None" = None
    """Its type is kept here if it depends on no lookup. Otherwise the memo keeps it."""

    @property
    def scope(self) -> Scope:
        """The scope that a class, an enum or a namespace opens."""
        return self.owner.child(self.name, self.kind != NAMESPACE, self.home)


EntitiesByScope = dict[Scope, tuple[Entity, ...]]


class Type(Struct, frozen=True, cache_hash=True, gc=False):
    """A type with a scope is a class of the indexed tree. Any other is known only by its name."""

    scope: Scope | None = None
    name: str = ""
    arguments: tuple["Type | None", ...] = ()
    pointers: int = 0
    is_const: bool = False
    origin: int = 0

    def is_like(self, other: "Type") -> bool:
        """Tells whether the two are the same but for arguments, pointers and const."""
        return self.scope is other.scope and self.name == other.name


IN_TREE, BUILTIN, STANDARD, PARAMETER, CALLABLE, DEPENDENT, VALUE, BRACES, PACK = range(9)
"""The origins of a type. A DEPENDENT one is a member of its argument, as `T::type` is. A VALUE is
a constant among a template's arguments, and BRACES are a list that has no type yet. A PACK holds
what a variadic parameter stands for."""

NO_ARGUMENTS = (Type(origin=PACK),)
"""These are the arguments of `A<>`. A template whose arguments are not given has none at all."""

Bindings = dict[str, Type | None]
"""What each template parameter stands for."""

Argument = tuple[Type | None, bool]
"""A type, and whether the value is a temporary."""

UNSURE, IMPOSSIBLE, UNLIKELY, CONSTRUCTED, CONVERTED, SAME = -1, 0, 1, 3, 5, 99
"""How well an argument suits a parameter: higher is better. UNSURE compares with nothing."""


class LookupResult(Struct, frozen=True, gc=False):
    """The entities that lookup has found for a name."""

    entities: tuple[Entity, ...] = ()
    owner: Type | None = None
    """The class that has them, with the template arguments that it was reached with."""


NOTHING = LookupResult()


class Meaning(Struct, frozen=True, gc=False):
    """What is known about one node of an expression."""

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
    are_values: tuple[bool | None, ...] = ()
    """Whether each of those is a value and not a type, where that is known."""
    macros: tuple[Entity, ...] = ()
    """What the name means instead, if it is called."""
    is_temporary: bool = False
    is_unnamed: bool = False
    """Whether it, or the object that it is a method of, is no variable and may be a temporary."""
    free_name: str = ""
    """A bare name that, if it is called, may also be found in its arguments' namespaces."""
    named: tuple[Entity, ...] = ()
    """The class or the alias that is written, where the entities are its constructors."""


UNKNOWN = Meaning()
OUTSIDE = Meaning(is_outside=True)
BOOLEAN = Meaning(Type(name="bool", origin=BUILTIN), is_outside=True, is_temporary=True)


def has_alias(entities: tuple[Entity, ...]) -> bool:
    """Tells whether a using-declaration is among them."""
    if len(entities) == 1:
        return entities[0].kind == ALIAS
    return ALIAS in [entity.kind for entity in entities]


def key_of(owner: Scope, name: str, kind: Kind, signature: str, home: str) -> int:
    """C lets a struct, a typedef and a function share a name, so the family counts as well."""
    return symbol_key("cpp", owner.prefix + name, _FAMILIES.get(kind, ""), signature, home)


_FAMILIES = dict.fromkeys(FUNCTION_KINDS, "()") | {kind: kind.name for kind in (*TYPE_KINDS, MACRO)}


def substitute(type_: Type | None, bindings: Bindings) -> Type | None:
    """Puts arguments in the place of template parameters."""
    if type_ is None or not bindings:
        return type_
    if type_.origin == PARAMETER:
        bound = bindings.get(type_.name, type_)
        return type_ if bound is type_ else bind(type_, bound)
    if not type_.arguments:
        return type_
    return with_arguments(type_, tuple([substitute(each, bindings) for each in type_.arguments]))


def bind(placeholder: Type, type_: Type | None) -> Type | None:
    """Gives the type the pointers and the const of what stood in its place."""
    if type_ is None or not (placeholder.pointers or placeholder.is_const):
        return type_
    is_const = type_.is_const or (placeholder.is_const and not type_.pointers)
    return replace(type_, pointers=type_.pointers + placeholder.pointers, is_const=is_const)


def unpacked(arguments: tuple[Type | None, ...]) -> tuple[Type | None, ...]:
    """Puts the members of each pack in its place."""
    flat: list[Type | None] = []
    for each in arguments:
        flat += each.arguments if each and each.origin == PACK else (each,)
    return tuple(flat)


def with_arguments(type_: Type, arguments: tuple[Type | None, ...]) -> Type:
    """Templates can double a type at each step, so a very large one loses its arguments."""
    arguments = unpacked(arguments) or (arguments and NO_ARGUMENTS)
    size = 0
    waiting = list(arguments)
    while waiting and size <= 48:
        size += 1
        if argument := waiting.pop():
            waiting += argument.arguments
    return replace(type_, arguments=() if waiting else arguments)
