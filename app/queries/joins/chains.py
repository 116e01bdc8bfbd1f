"""The page that follows an intrinsic or a node from Clang's builtin down to instructions.

Of several nodes, it follows those that are named after the intrinsic, or else the back end's own. A
node that one back end makes is followed only there.
"""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from posixpath import basename, dirname

from app.errors import NotFoundError
from app.queries.files.code.rows import position_rows
from app.queries.joins import builtins, lowerings, nodes, patterns
from app.queries.joins.back_ends import BackEnd, Placed, back_ends
from app.queries.joins.intrinsics import Intrinsic, intrinsic_of, sources_of
from app.queries.joins.patterns import Sought
from app.queries.search.evaluation import OutOfTimeError
from app.queries.symbols.resolve import NOTHING
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import Symbol, symbol_from
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.positions import Position, TextRange
from app.queries.workspace.project import Project
from app.query_language import tree
from app.values.chains import BuiltinRef, ChainPage, Head, Need, Selecting, Some, Stage, TargetChain
from app.values.code import Row
from app.values.places import Location, SymbolId
from app.values.records import Piece
from app.values.symbols import ChainRef
from indexer.caching import cached
from indexer.languages.cpp.idioms.cases import is_case_label
from indexer.store.parts import File
from indexer.store.site_pages import Site

SECONDS = 10.0
"""The time that reading the C++ for one page may take."""
BRIEF, FULL = 8, 1000
"""The most items in each of a target's lists, where all targets are shown and where one is."""
PLACES_IN_BRIEF = 3
MAX_IN_CARD = 6
MAX_SOURCES = 30
"""The most intrinsics whose builtins and tests a node's page shows."""


def chains_of(subject: Subject) -> list[ChainRef]:
    """Gives the chains that the subject is a part of."""
    project = subject.symbol.project if subject.symbol else subject.project
    if intrinsic := intrinsic_of(subject):
        theirs = (intrinsic_of(replace(subject, project=used)) for used in intrinsic.project.used)
        known = (each for each in (intrinsic, *theirs) if each and each.records)
        return [_intrinsic_ref(next(known, intrinsic))]
    if opcode := nodes.opcode_of(subject.symbol):
        return [ChainRef(project.name, opcode, is_node=True)]
    roots = patterns.roots_of(subject)
    opcodes = [each for each in roots if "::" in each and nodes.node_named(project, each)]
    intrinsics = [Intrinsic.of_record(project, e) for e in roots if e.startswith(Intrinsic.PREFIX)]
    intrinsics += builtins.emitted(subject)
    found = [ChainRef(project.name, each, is_node=True) for each in opcodes]
    return [*found, *map(_intrinsic_ref, intrinsics[:MAX_IN_CARD])][:MAX_IN_CARD]


def chains_sought(catalog: Catalog, query: tree.Node) -> list[ChainRef]:
    """Gives the chains of a query that is just the name of an intrinsic, a node or a builtin."""
    match query:
        case tree.Name(name) | tree.Text(name, is_regex=False):
            return [
                e for project in catalog.projects.values() for e in _chains_named(project, name)
            ]
    return []


def _chains_named(project: Project, name: str) -> list[ChainRef]:
    if intrinsic := _intrinsic_spelled(project, name):
        return [_intrinsic_ref(intrinsic)]
    if nodes.GENERIC in name and (node := nodes.node_named(project, name)):
        return [_node_ref(node)]
    builtin = builtins.named(project, name)
    return chains_of(Subject.of(builtin)) if builtin else []


def _intrinsic_spelled(project: Project, name: str) -> Intrinsic | None:
    """`name` is that of any overload, of the record or of the enumerator."""
    record = name.replace("Intrinsic::", Intrinsic.PREFIX, 1)
    if record.startswith(Intrinsic.PREFIX):
        found = Intrinsic.of_record(project, record)
        return found if found.records else None
    named = Intrinsic.named(project, name.removeprefix("@"))
    return named if named and (named.records or named.overloads) else None


def _intrinsic_ref(intrinsic: Intrinsic) -> ChainRef:
    return ChainRef(intrinsic.project.name, intrinsic.name, is_node=False)


def _node_ref(node: Symbol) -> ChainRef:
    return ChainRef(node.project.name, nodes.opcode_of(node) or "", is_node=True)


@dataclass
class _Found:
    """What the C++ says of one back end, or of the code that all share."""

    lowering: dict[Position, bool] = field(default_factory=dict)
    """The value tells whether a case is there."""
    becomes: dict[str, ChainRef] = field(default_factory=dict)

    def add(self, place: TextRange) -> None:
        self.lowering[place.position] = is_case_label(place.document.analyzed, place.start)

    def rows(self, count: int) -> Some[Row]:
        """Where not all can be shown, the cases are preferred, since they lead to the code."""
        lines = {(at.file.path, at.line): at for at in reversed(self.lowering)}
        chosen = sorted(lines, key=lambda line: (not self.lowering[lines[line]], line))[:count]
        return Some(position_rows((lines[line], 0) for line in sorted(chosen)), len(lines))


class _Chain:
    def __init__(self, project: Project, target: str) -> None:
        self.project, self.every = project, back_ends(project)
        names = {each.name.lower(): each.name for each in self.every}
        if target and target.lower() not in names:
            known = ", ".join(names.values()) or "none"
            raise NotFoundError(
                f"there is no back end {target} in {project.name}, which has {known}"
            )
        self.target = names.get(target.lower(), "")
        self.subject = Subject(project, NOTHING, deadline=time.monotonic() + SECONDS)
        self._count = FULL if target else BRIEF
        self.sought: list[Sought] = []
        self.intrinsics: list[Intrinsic] = []
        self.is_cut = False
        self._found = {each: _Found() for each in (self.every.shared, *self.every)}

    def found_in(self, place: TextRange) -> _Found:
        return self._found[self.every.holding(place.document.file) or self.every.shared]

    def follow(self, node: Symbol, *, with_builders: bool = False) -> None:
        """Notes where the node is lowered, in the back ends in which it is sought."""
        opcode = nodes.opcode_of(node)
        wanted = {each.back_end for each in self.sought if each.operator == opcode}
        is_anywhere = len(wanted) == len(self._found) - 1

        def is_wanted(file: File) -> bool:
            holder = self.every.holding(file)
            return holder in wanted and self.target in ("", holder.name) if holder else is_anywhere

        for use in nodes.uses(self.subject, node, is_wanted):
            if nodes.is_lowering(use):
                self.found_in(use).add(use)
                made = nodes.lowered_to(use, node)
                self.found_in(use).becomes |= {each.id: _node_ref(each) for each in made}
            elif with_builders and nodes.is_building(use):
                self.found_in(use).add(use)

    def page(self, head: Head) -> ChainPage:
        shown = [each for each in self.every if self.target in ("", each.name)]
        targets = [self._target_chain(each) for each in shown]
        return ChainPage(
            head,
            only=self.target,
            shared=self._stage(self.every.shared, FULL),
            targets=[each for each in targets if not each.is_empty],
            empty_targets=[(each.name, each.unread) for each in targets if each.is_empty],
            test_folders=self._test_folders(),
            knows_patterns=not self.every.is_empty,
            is_cut=self.is_cut,
        )

    def _stage(self, back_end: BackEnd, count: int) -> Stage:
        found = self._found[back_end]
        operators = dict.fromkeys(
            e.operator for e in self.sought if back_end in (e.back_end, self.every.shared)
        )
        records = (
            r for each in operators for r in patterns.node_records(self.project, back_end, each)
        )
        return Stage(
            found.rows(count),
            [each.as_ref() for each in records],
        )

    def _target_chain(self, back_end: BackEnd) -> TargetChain:
        own = [each.operator for each in self.sought if each.back_end is back_end]
        roots = [p for each in own for p in back_end.matching(each, at_root=True)]
        inner = [p for each in own for p in back_end.matching(each, at_root=False)]
        return TargetChain(
            back_end.name,
            self._stage(back_end, self._count),
            self._selecting(back_end, roots),
            self._selecting(back_end, list(filterfalse(set(roots).__contains__, inner))),
            [
                (node, self._selecting(back_end, back_end.matching(node.name, at_root=True)))
                for node in self._found[back_end].becomes.values()
            ],
            self._tests(back_end),
            back_end.unread,
        )

    def _selecting(self, back_end: BackEnd, placed: list[Placed]) -> Some[Selecting]:
        """Patterns that need the same are shown together."""
        groups: dict[tuple[str, ...], list[Placed]] = {}
        for each in dict.fromkeys(placed):
            groups.setdefault(each.pattern.predicates, []).append(each)
        shown = list(groups.values())[: self._count]
        return Some([self._group(back_end, each) for each in shown], len(groups))

    def _group(self, back_end: BackEnd, group: list[Placed]) -> Selecting:
        names = list(dict.fromkeys(name for each in group for name in each.pattern.instructions))
        statements = list({(each.file, each.pattern.start): each for each in group}.values())
        shown = statements[: FULL if self.target else PLACES_IN_BRIEF]
        places = (patterns.position_of(self.project, each).location for each in shown)
        return Selecting(
            Some([self._name(back_end, name) for name in names[: 2 * self._count]], len(names)),
            [self._need(back_end, name) for name in group[0].pattern.predicates],
            Some(sorted(places, key=lambda at: (at.path, at.line)), len(statements)),
        )

    def _name(self, back_end: BackEnd, name: str, shown: str = "") -> Piece:
        record = patterns.record_in(self.project, back_end, name) if name else None
        return Piece(shown or name, SymbolId(record.id) if record else None, is_unknown=not name)

    def _need(self, back_end: BackEnd, predicate: str) -> Need:
        names = back_end.features_of.get(predicate, ())
        features = [self._name(back_end, n, f"+{back_end.features[n].flag}") for n in names]
        condition = back_end.conditions.get(predicate, "")
        return Need(self._name(back_end, predicate), condition, features)

    @cached
    def _declarations(self) -> list[Site]:
        """The first in each file."""
        lists = (sites for each in self.intrinsics for sites in each.overloads.values())
        return list({site.file: site for sites in reversed(list(lists)) for site in sites}.values())

    def _test_folders(self) -> list[tuple[str, int]]:
        folders = Counter(dirname(self.project.path_of(site.file)) for site in self._declarations)
        return sorted(folders.items(), key=lambda pair: (-pair[1], pair[0]))

    def _tests(self, back_end: BackEnd) -> Some[Location]:
        """Those of code generation come first, and of them those that are named after it."""
        words = {word for each in self.intrinsics for word in each.id.split("_")[-2:] if word[2:]}

        def rank(site: Site) -> tuple[bool, bool, int, str]:
            path = site.file.path
            is_alike = any(word in basename(path) for word in words)
            return "CodeGen/" not in path, not is_alike, len(path), path

        name = back_end.name.lower()
        is_its_own = all(each.id.startswith(f"{name}_") for each in self.intrinsics)
        own = [s for s in self._declarations if is_its_own or f"/{name}/" in s.file.path.lower()]
        own.sort(key=rank)
        shown = own[: self._count]
        return Some(
            [Location(self.project.path_of(s.file), s.line, s.column) for s in shown], len(own)
        )


def intrinsic_page(project: Project, name: str, target: str = "") -> ChainPage:
    if not (intrinsic := _intrinsic_spelled(project, name)):
        raise NotFoundError(f"there is no intrinsic {name} in {project.name}")
    chain = _Chain(project, target)
    chain.intrinsics = [intrinsic]
    handlers: list[TextRange] = []
    made: list[nodes.Made] = []
    chain.sought = patterns.sought_for(intrinsic, [])
    try:
        handlers = intrinsic.handlers(chain.subject)
        made = intrinsic.nodes(handlers)
        chain.sought = patterns.sought_for(intrinsic, made)
        origins = {each.origin for each in made}
        for handler in handlers:
            if nodes.is_lowering(handler) or (handler in origins and nodes.names_in_row(handler)):
                chain.found_in(handler).add(handler)
        for node in {each.node.id: each.node for each in made if each.is_principal}.values():
            chain.follow(node)
    except OutOfTimeError:
        chain.is_cut = True
    principal = list(dict.fromkeys(_node_ref(each.node) for each in made if each.is_principal))
    every = dict.fromkeys(_node_ref(each.node) for each in made)
    overloads = intrinsic.overloads.values()
    head = Head(
        _intrinsic_ref(intrinsic),
        position_rows((record.home, 0) for record in intrinsic.records),
        _builtins(builtins.builtins_of(intrinsic, handlers)),
        nodes=principal,
        on_the_way=[each for each in every if each not in principal],
        overloads=[(symbol_from(project, sites[:1]).as_ref(), len(sites)) for sites in overloads],
        handlers=position_rows((handler.position, 0) for handler in handlers),
    )
    return chain.page(head)


def node_page(project: Project, opcode: str, target: str = "") -> ChainPage:
    if not (node := nodes.node_named(project, opcode)):
        raise NotFoundError(f"there is no node {opcode} in {project.name}")
    chain, opcode = _Chain(project, target), nodes.opcode_of(node) or opcode
    own = chain.every.holding(node.home.file)
    chain.sought = [Sought(each, opcode) for each in ([own] if own else chain.every)]
    origins: dict[Intrinsic, None] = {}
    passing: dict[Intrinsic, None] = {}
    generic: list[Symbol] = []
    found: list[builtins.Builtin] = []
    try:
        chain.follow(node, with_builders=not nodes.is_generic(node))
        generic += lowerings.sources_of(chain.subject, node)
        for intrinsic, made in sources_of(chain.subject, node):
            holder = chain.every.holding(made.origin.document.file)
            if not holder or chain.target in ("", holder.name):
                (origins if made.is_principal else passing)[intrinsic] = None
        for intrinsic in list(origins)[:MAX_SOURCES]:
            found += builtins.builtins_of(intrinsic, intrinsic.handlers(chain.subject))
            chain.intrinsics.append(intrinsic)
    except OutOfTimeError:
        chain.is_cut = True
    head = Head(
        _node_ref(node),
        position_rows([(node.home, 0)]),
        _builtins(found),
        sources=[*map(_node_ref, generic), *map(_intrinsic_ref, origins)],
        on_the_way=[_intrinsic_ref(each) for each in passing if each not in origins],
        unfollowed=len(origins) - len(chain.intrinsics),
    )
    return chain.page(head)


def _builtins(found: Iterable[builtins.Builtin]) -> list[BuiltinRef]:
    return [
        BuiltinRef(name, each.position.location, each.resolution)
        for name, each in {each.name: each for each in found}.items()
    ]
