"""A parsed query. It knows nothing of any index."""

from collections.abc import Iterator
from dataclasses import dataclass

from indexer.languages.shapes.pattern import Instruction
from indexer.model.records import Kind, Role


@dataclass(frozen=True)
class Text:
    pattern: str
    is_regex: bool = False
    match_case: bool | None = None
    """None leaves it to the pattern: a capital letter makes case matter."""
    conditions: tuple["Node", ...] = ()
    """The kind and the role that each match must have."""


@dataclass(frozen=True)
class Name:
    written: str
    defining: bool
    conditions: tuple["Node", ...] = ()


@dataclass(frozen=True)
class Shape:
    shape: Instruction
    conditions: tuple["Node", ...] = ()

    def __hash__(self) -> int:
        """It is looked up for each file, and a tree is slow to hash."""
        return hash(self.shape.opcode)


@dataclass(frozen=True)
class InPath:
    text: Text


@dataclass(frozen=True)
class InLanguage:
    name: str


@dataclass(frozen=True)
class InProject:
    name: str


@dataclass(frozen=True)
class HasFinding:
    word: str


@dataclass(frozen=True)
class InHistory:
    message: str
    paths: frozenset[str] = frozenset()
    """The files that commits with such a message have changed. A search fills them in."""


@dataclass(frozen=True)
class IsKind:
    kind: Kind


@dataclass(frozen=True)
class IsRole:
    role: Role


@dataclass(frozen=True)
class And:
    children: tuple["Node", ...]


@dataclass(frozen=True)
class Or:
    children: tuple["Node", ...]


@dataclass(frozen=True)
class Not:
    child: "Node"


Term = Text | Name | Shape
Filter = InPath | InLanguage | InProject | HasFinding | InHistory
Node = Term | Filter | IsKind | IsRole | And | Or | Not


def leaves(node: Node, negated: bool = False) -> Iterator[tuple[Node, bool]]:
    """Yields each term or filter, and whether it is negated."""
    if isinstance(node, And | Or):
        for child in node.children:
            yield from leaves(child, negated)
    elif isinstance(node, Not):
        yield from leaves(node.child, not negated)
    else:
        yield node, negated


def wanted_terms(node: Node) -> list[Term]:
    return [leaf for leaf, negated in leaves(node) if isinstance(leaf, Term) and not negated]


def wanted_shapes(node: Node) -> list[Instruction]:
    return [term.shape for term in wanted_terms(node) if isinstance(term, Shape)]


def has_shape(node: Node) -> bool:
    return any(isinstance(leaf, Shape) for leaf, _ in leaves(node))


def is_condition(node: Node) -> bool:
    return all(isinstance(leaf, IsKind | IsRole) for leaf, _ in leaves(node))


def admits(condition: Node, kind: int, role: int) -> bool:
    match condition:
        case IsKind():
            return kind == condition.kind
        case IsRole():
            return role == condition.role
        case Not():
            return not admits(condition.child, kind, role)
        case And() | Or():
            answers = (admits(child, kind, role) for child in condition.children)
            return all(answers) if isinstance(condition, And) else any(answers)
    raise ValueError(condition)
