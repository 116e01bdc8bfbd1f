"""What the analyzer tells the linker. These are stored, so add members and fields at the end."""

from typing import Any, Final

from msgspec import Struct

from indexer.model.records import Kind


class Op:
    """The operations that expressions and types are made of. A variable stands for its type."""

    UNKNOWN: Final = 0
    NAME: Final = 1  # name
    GLOBAL: Final = 2  # ::name
    SCOPED: Final = 3  # a::name
    MEMBER: Final = 4  # a.name
    ARROW: Final = 5  # a->name
    CALL: Final = 6  # a(b, ...), where a is a name
    INSTANCE: Final = 7  # a<b, ...>
    POINTER: Final = 8  # a *, &a
    CONST: Final = 9  # const a; if the name is `*`, what a points to is const
    OPERATOR: Final = 10  # the operator of that name: *a, a[b], a(b, ...), a + b
    ELEMENT: Final = 11  # x in `for (auto x : a)`
    BINDING: Final = 12  # a structured binding of a; the name is its position
    BUILTIN: Final = 13
    PARAMETER: Final = 14  # a template's parameter
    THIS: Final = 15
    SUPER: Final = 16  # the first base of a
    TYPE: Final = 17  # a name that can only be a type or a namespace
    LAMBDA: Final = 18  # something whose call gives a
    CONSTRUCT: Final = 19  # a(b, ...) or a{b, ...}, where a is a type
    CREATE: Final = 20  # a CALL that leads to a constructor, if a is a class
    CREATED: Final = 21  # the class, if the CREATE a leads to a constructor
    VARIABLE: Final = 22  # an `auto` variable that a initializes
    ARGUMENT: Final = 23  # a parameter of the function a; the name is its position
    VALUE: Final = 24  # a literal among a template's arguments
    BOTH: Final = 25  # a && b, in a constant
    BRACES: Final = 26  # {a, ...} as a value
    TEMPORARY: Final = 27  # a value of the type a that no variable holds: 1, &x, new T
    AGREED: Final = 28  # the type that a, b, ... all have. Its operands may be later nodes
    VISITED: Final = 29  # what the algorithm a gives a lambda that follows the arguments b, ...
    RETURNED: Final = 30  # an `auto` result a; the name is the frames that the body adds
    GUIDED: Final = 31  # the type a, with any template arguments that b, ... imply
    PART: Final = 32  # what the element after b, ... initializes in a; the name is its position
    COPY: Final = 33  # a, as `auto` holds it by value
    EITHER: Final = 34  # c ? a : b
    UNNAMED: Final = 35  # a, as the object of a call that may be on a temporary: f().g()


Node = tuple[Any, ...]
"""An Op, a name, and the indexes of earlier nodes. It is a tuple because a project has millions.

A node whose Op is IN_CONTEXT has the index of a context in place of operands.
"""

IN_CONTEXT: Final = frozenset({Op.NAME, Op.TYPE, Op.THIS})

Tree = tuple[Any, ...]
"""A node with trees for operands, so it needs no file. Its context is its declaration's."""

NO_TREE: Final[Tree] = (Op.UNKNOWN, "")


class Frame:
    """A context says where code stands: a string of frames, each a prefix and a name."""

    SEPARATOR: Final = "\n"
    NAMESPACE: Final = "\nn"
    ANONYMOUS: Final = "\na"
    CLASS: Final = "\nc"  # a specialization's name is followed by `#` and its arguments
    QUALIFIER: Final = "\nq"  # A in `void A::f() {}`, still to be looked up
    FUNCTION: Final = "\nf"  # only where a function declares types of its own
    CONST: Final = "\nk"  # the body of a const method


class Trait:
    """The bits of a declaration's traits."""

    DEFINED: Final = 1
    STATIC: Final = 2
    VIRTUAL: Final = 4
    CONST: Final = 8
    VARIADIC: Final = 16
    CONSTRUCTOR: Final = 32
    USING: Final = 64  # stands for whatever its type names
    SPECIALIZATION: Final = 128
    FUNCTION_LIKE: Final = 256
    FRIEND_CLASS: Final = 512  # `friend class A`, which may name a class further out
    QUALIFIED: Final = 1024  # `A::f`, which was declared in A already
    OVERRIDE: Final = 2048
    UNDEFINED_LATER: Final = 4096  # a macro that its own file undefines further down
    C_LINKAGE: Final = 8192  # a function or variable that is no member, in C or in `extern "C"`
    REFERENCE: Final = 1 << 14  # a variable or a result that is declared with `&`
    DEFAULTED: Final = 1 << 15
    EXPLICIT: Final = 1 << 16
    DELETED: Final = 1 << 17
    MUTABLE: Final = 1 << 18
    ON_RVALUE: Final = 1 << 19  # a method that only a temporary can call


PACK_SUFFIX: Final = "..."
"""It ends the name of a variadic template parameter."""

TEMPLATE_MARK: Final = "<>"
"""The signature of a template with no parameters. Only it tells `get<T>()` from `get()`."""

USING_NAMESPACE: Final = "using namespace"
"""The name under which using-directives and inline namespaces are declared."""

USING_ENUM: Final = "using enum"
"""The name under which each `using enum` is declared."""


class Declaration(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    kind: Kind
    context: str
    traits: int = 0
    type: Tree = NO_TREE
    """The type of a variable, the result of a function, or what an alias names."""
    signature: str = ""
    """The normalized parameter types."""
    parameters: tuple[Tree, ...] = ()
    """For a specialization of a class, these are its arguments."""
    required: int = 0
    """How many parameters have no default."""
    template: tuple[tuple[str, Tree], ...] = ()
    """Each template parameter's name and default."""
    bases: tuple[Tree, ...] = ()
    includer: str = ""
    """If it is set, this file counts as declaring it, and not the one that exports it."""
    specialization: str = ""
    """The normalized arguments that a class is specialized for."""
    constraints: tuple[Tree, ...] = ()
    """The `A` of each `template <A B>`, which may be a concept, and NO_TREE for a `requires`."""
    template_types: tuple[Tree | None, ...] = ()
    """For a function, the `A` of each `template <A B>`, and None for each `typename`."""

    @property
    def is_function(self) -> bool:
        return self.kind in (Kind.FUNCTION, Kind.METHOD)


class Questions(Struct, frozen=True, array_like=True, gc=False):
    contexts: list[str]
    nodes: list[Node]
    uses: tuple[list[int], list[int]]
    """The targets that are uses, and their nodes.

    Each number is the difference from the one before it, which compresses to a quarter of the size.
    """
    declared: dict[int, Declaration]
    included: dict[int, str]
    """The written path of each target that is an included file."""
    includers: dict[int, str] = {}
    """In a fragment, the path of the file in whose context each of these targets is declared."""
    included_uses: list[tuple[int, str, str, Tree]] = []
    """The uses that only an includer's macro explains: a target, that path, a context, a tree."""


FILE_TARGET: Final = 0
"""The target that stands for the file itself."""

INCLUDES: Final = "#"
"""The name under which an analysis exports the paths that it includes."""

FILE_PREFIX: Final = "#"
"""It starts the names that a file can be included by."""


def constructor_name(class_name: str) -> str:
    """Constructors are exported apart, so that they never hide their class."""
    return class_name + "()"


def definition_name(namespace: str, name: str) -> str:
    """Under this name a file tells that it defines `namespace::name` by its qualified name."""
    return f"{namespace}::{name}"


def fields_name(class_name: str) -> str:
    """Under this name a class exports the types of its fields, in order, as `parameters`."""
    return class_name + "{}"


def methods_name(class_name: str) -> str:
    """Under this name a template with bases exports its methods, as NAME trees in `parameters`."""
    return class_name + "<>"


def guides_name(class_name: str) -> str:
    """Under this name a class's deduction guides are exported, as functions."""
    return class_name + "()->"


def result_name(function_name: str) -> str:
    """An `auto` result is exported apart, so that an edit of it relinks only those who use it."""
    return function_name + " ->"


def passed_name(function_name: str) -> str:
    """Under this name an algorithm exports what its body passes to its last parameter."""
    return function_name + " <-"
