"""A SelectionDAG node: the C++ that makes it out of something else, and the C++ that lowers it.

Both are read from idioms, so the links are inferred.

- A case makes a node if it returns it, assigns it or passes it to `getNode`, or passes a back end's
  own node to any function. A helper that it calls counts for the nodes that it is named after, as
  `getMaskedLoad` does for `ISD::MLOAD`.
- A case lowers a node if its function's name says so: `Lower`, `Expand`, `Select` and the like.
- A word that a macro pastes into a generic node and a back end's own lowers the one to the other.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from app.queries.joins.rule import names_in
from app.queries.symbols.references import uses_of
from app.queries.symbols.resolve import meaning_at, meaning_of
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import Symbol, symbol_with_key
from app.queries.workspace.document import Document
from app.queries.workspace.positions import TextRange
from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.cpp.idioms import cases, lowering
from indexer.model.records import NOWHERE, Kind, Role
from indexer.store.parts import File

GENERIC = "ISD::"
_PLUMBING = ("INTRINSIC_", "MERGE_VALUES", "BITCAST", "TRUNCATE", "_EXTEND", "TokenFactor")
"""Cases build such nodes around the one that does the work."""
_FAMILIES = {"VP": "vp", "STRICT": "constrained"}
"""A generic node has such a word in its name if, and only if, its intrinsic has the other."""
_SHORTEST_WORD = 3
_BUILDER_VERBS = "get", "visit"
_MAX_BUILDERS = 2
"""The most calls that lie between a case and its opcode."""


@dataclass(frozen=True)
class Made:
    """A node that a case makes, or that a table's row names."""

    origin: TextRange
    """The name in the case's label, or in the row."""
    node: Symbol
    is_principal: bool
    """It seems to do the work, and not just to prepare operands or results."""


def opcode_of(symbol: Symbol | None) -> str | None:
    """Gives a node's name as TableGen spells it, such as `X86ISD::RDRAND`."""
    return _opcode(symbol) if symbol and symbol.kind is Kind.ENUMERATOR else None


@cached
def _opcode(symbol: Symbol) -> str | None:
    opcode = "::".join(symbol.qualified_name.split("::")[-2:])
    if not opcode.endswith(GENERIC + symbol.name):
        return None
    return opcode if lowering.is_node_type(symbol.home.document.text, symbol.home.offset) else None


def is_generic(node: Symbol) -> bool:
    return f"::{node.qualified_name}".endswith(f"::{GENERIC}{node.name}")


def node_named(project: Project, opcode: str) -> Symbol | None:
    name = opcode.rpartition("::")[2]
    sites = project.index.sites.named(name, Role.DEFINITION)
    spelled = (s for s in sites if f"::{s.qualifier}{name}".endswith(f"::{opcode}"))
    symbols = (symbol_with_key(project, site.symbol) for site in spelled)
    return next((each for each in symbols if opcode_of(each)), None)


def is_alike(name: str, node: Symbol) -> bool:
    """The two share a word, as `sqrt` and `FSQRT` do."""
    words, other = name.lower().split("_"), node.name.lower().replace("_", "")
    shares = any(word in other for word in words if len(word) >= _SHORTEST_WORD and word.isalpha())
    is_within = other in words or (len(other) > _SHORTEST_WORD and other in "".join(words))
    return shares or is_within or _abbreviates(other, words[-1])


def _abbreviates(short: str, word: str) -> bool:
    """As `fma` does `fmuladd`."""
    letters = iter(word)
    is_start = len(short) >= _SHORTEST_WORD and short[0] == word[:1]
    return is_start and all(letter in letters for letter in short)


def _is_of_family(name: str, node: Symbol) -> bool:
    words, others = name.split("_"), node.name.split("_")
    return not is_generic(node) or all((a in others) == (b in words) for a, b in _FAMILIES.items())


def made_at(origin: TextRange, name: str) -> list[Made]:
    """`name` is that of the intrinsic or the node at the origin."""
    project, document = origin.project, origin.document
    if cases.is_case_label(document.analyzed, origin.start):
        made = cases.nodes_made(document.analyzed, (origin.start, origin.end))
        found = [*_nodes_at(project, document, made), *_made_by_helper(origin, name)]
        found += _made_by_builders(origin, name)
    else:
        named = (meaning_of(project, document, target).best for target in names_in_row(origin))
        found = [each for each in named if each and opcode_of(each)]
    nodes = list({node.id: node for node in found}.values())
    fitting = [node for node in nodes if _is_of_family(name, node)]
    working = [node for node in fitting if not any(part in node.name for part in _PLUMBING)]
    principal = (
        [node for node in fitting if is_alike(name, node)]
        or [node for node in working if not is_generic(node)]
        or working * (len(working) == 1)
    )
    return [Made(origin, node, node in principal) for node in nodes]


def names_in_row(name: TextRange) -> list[int]:
    """Gives the targets in the table's row that has the name. In a function, macros make rows."""
    document = name.document
    if document.scope_at(name.start) and not cases.is_in_macro_row(document.text, name.start):
        return []
    return names_in(document, *cases.row_around(document.text, name.start))


def _nodes_at(project: Project, document: Document, found: Iterable[cases.Extent]) -> list[Symbol]:
    meant = (meaning_at(project, document, start).best for start, _ in found)
    return [each for each in meant if each and opcode_of(each)]


def _is_named_after(function: str, node: Symbol) -> bool:
    """A short name, such as `ADD`, stands within too many others."""
    word, name = node.name.partition("_")[0].lower(), function.rpartition("::")[2].lower()
    return word in name if len(word) > _SHORTEST_WORD else f"{word}_" in f"{name}_"


def helper_of(label: TextRange) -> Symbol | None:
    """Gives the function that the case begins by calling, if the tree defines it."""
    called = cases.helper_called(label.document.analyzed, (label.start, label.end))
    helper = meaning_at(label.project, label.document, called).best if called else None
    return helper if helper and helper.definitions else None


def _made_by_helper(label: TextRange, name: str) -> list[Symbol]:
    """A helper builds many nodes, so only those count that it and the label are named after."""
    if not (helper := helper_of(label)):
        return []
    project, home = label.project, helper.home.document
    scope = home.scope_at(helper.home.offset)
    built = cases.nodes_built(home.text, scope.start, scope.end) if scope else ()
    nodes = _nodes_at(project, home, built)
    return [node for node in nodes if is_alike(name, node) and _is_named_after(helper.name, node)]


def _what_it_builds(function: str) -> str:
    """It is `maskedload` for `visitMaskedLoad` and `getMaskedLoad`, and empty for other verbs."""
    name = function.rpartition("::")[2]
    return next((name[len(e) :].lower() for e in _BUILDER_VERBS if name.startswith(e)), "")


def _is_builder_of(function: str, node: Symbol) -> bool:
    """A node's name may shorten a word to its first letter, as `MLOAD` does."""
    word = node.name.lower().replace("_", "")
    return len(word) > _SHORTEST_WORD and _what_it_builds(function).endswith(word[1:])


def _made_by_builders(label: TextRange, name: str) -> Iterator[Symbol]:
    """Follows the calls that are named after the intrinsic, down to the one that has the opcode."""
    project, wanted = label.project, name.removeprefix("experimental_").replace("_", "")
    is_intrinsic = cases.qualifier_of(label.document.analyzed, label.start) == "Intrinsic"
    body = (
        cases.body_of(label.document.analyzed, (label.start, label.end)) if is_intrinsic else None
    )
    bodies = [(label.document, *body)] if body else []
    for _ in range(_MAX_BUILDERS):
        called = (
            meaning_of(project, document, target).best
            for document, start, end in bodies
            for target in names_in(document, start, end)
            if _what_it_builds(document.targets[target].name) == wanted
        )
        homes, bodies = [each.home for each in called if each and each.definitions], []
        for home in dict.fromkeys(homes):
            if scope := home.document.scope_at(home.offset):
                named = cases.nodes_named(home.document.text, scope.start, scope.end)
                found = _nodes_at(project, home.document, named)
                yield from (node for node in found if _is_builder_of(scope.name, node))
                bodies.append((home.document, scope.start, scope.end))


def _calls_of_builder(subject: Subject, use: TextRange, depth: int) -> Iterator[TextRange]:
    """Yields the calls of the function around the use, and those of its callers of that name."""
    scope = use.document.scope_at(use.start)
    if not scope or scope.target == NOWHERE or not depth:
        return
    builder = meaning_of(use.project, use.document, scope.target).best
    for call in uses(subject, builder) if builder else ():
        yield call
        caller = call.document.scope_at(call.start)
        if caller and _what_it_builds(caller.name) == _what_it_builds(scope.name):
            yield from _calls_of_builder(subject, call, depth - 1)


def uses(
    subject: Subject, node: Symbol, is_wanted: Callable[[File], bool] = bool
) -> Iterator[TextRange]:
    return (use.range for use in subject.in_time(uses_of(node, is_wanted)))


def is_building(use: TextRange) -> bool:
    """A row of a table counts, since the code that reads the table builds the node."""
    return cases.is_built(use.document.analyzed, use.start) or bool(names_in_row(use))


def possible_origins(subject: Subject, node: Symbol, qualifier: str) -> Iterator[TextRange]:
    """Yields the labels with that qualifier whose cases may make the node. `made_at` decides.

    A use that may be in the row of a table, or that is pasted with another node, is yielded too.
    """
    helpers, builders = set(), set()
    for use in uses(subject, node):
        document, scope = use.document, use.document.scope_at(use.start)
        if not scope or pasted_nodes(use) or names_in_row(use):
            yield use
            continue
        if qualifier == "Intrinsic" and _is_builder_of(scope.name, node) and scope not in builders:
            builders.add(scope)
            for call in _calls_of_builder(subject, use, _MAX_BUILDERS):
                yield from _labels_above(call, qualifier)
        is_helper = scope.target != NOWHERE and _is_named_after(scope.name, node)
        is_near = cases.may_be_in_case(document.text, use.start, qualifier)
        if not (is_helper or is_near) or not cases.is_built(document.analyzed, use.start):
            continue
        yield from _labels_above(use, qualifier)
        helper = meaning_of(use.project, document, scope.target).best if is_helper else None
        if helper and helper.id not in helpers:
            helpers.add(helper.id)
            for call in uses(subject, helper):
                yield from _labels_above(call, qualifier)


def _labels_above(use: TextRange, qualifier: str) -> Iterator[TextRange]:
    labels = cases.labels_above(use.document.analyzed, use.start, qualifier)
    return (replace(use, start=start, end=end) for start, end in labels)


def is_lowering(use: TextRange) -> bool:
    """Tells whether this use of a node sets its action, or heads the case that lowers it."""
    scope = use.document.scope_at(use.start)
    if not scope:
        return False
    if cases.is_case_label(use.document.analyzed, use.start):
        return lowering.lowers(scope.name)
    is_paired = len({is_generic(each) for each in pasted_nodes(use)}) > 1
    return is_paired or lowering.sets_action(use.document.analyzed, use.start, scope.name)


def pasted_nodes(use: TextRange) -> list[Symbol]:
    """Gives the nodes of a word that a macro pastes into several names: a label, and its result."""
    targets = names_in(use.document, use.start, use.start + 1)
    meant = (meaning_of(use.project, use.document, each).best for each in targets if targets[1:])
    return [each for each in meant if each and opcode_of(each)]


def lowered_to(label: TextRange, node: Symbol) -> list[Symbol]:
    """Gives the back end's own nodes that this case of a node makes."""
    if not is_generic(node):
        return []
    if not cases.is_case_label(label.document.analyzed, label.start):
        return [each for each in pasted_nodes(label) if not is_generic(each)]
    made = made_at(label, node.name)
    return [each.node for each in made if each.is_principal and not is_generic(each.node)]
