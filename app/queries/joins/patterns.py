"""A node or an intrinsic, the patterns and instructions that select it, and what those require."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from app.queries.joins import nodes
from app.queries.joins.back_ends import BackEnd, Placed, back_ends
from app.queries.joins.generated import records_behind, records_named
from app.queries.joins.intrinsics import Intrinsic, intrinsic_of, nodes_of, sources_of
from app.queries.joins.rule import Join
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import RecordSymbol, Symbol
from app.queries.workspace.positions import Position
from app.queries.workspace.project import Project
from indexer.model.records import Resolution
from indexer.registry import TABLEGEN


@dataclass(frozen=True)
class Sought:
    """An operator whose patterns in a back end are wanted."""

    back_end: BackEnd
    operator: str
    resolution: Resolution = Resolution.EXACT


def record_in(project: Project, back_end: BackEnd, name: str) -> Symbol | None:
    """Finds the back end's own record, or else one that all share."""
    found = records_named(project, name)
    own = (each for each in found if back_end.holds(each.home.file))
    shared = (each for each in found if not back_ends(project).holding(each.home.file))
    return next(own, None) or min(
        shared, key=lambda e: "/Target/" not in e.home.file.path, default=None
    )


def position_of(project: Project, placed: Placed) -> Position:
    return Position.of_offset(project, project.document(placed.file), placed.pattern.start)


def node_records(project: Project, back_end: BackEnd, opcode: str) -> list[Symbol]:
    names = [name for name, each in back_end.opcodes.items() if each == opcode]
    return [record for name in names if (record := record_in(project, back_end, name))]


def sought_for(intrinsic: Intrinsic, made: Iterable[nodes.Made]) -> list[Sought]:
    """A node that a back end's own code makes is sought in that back end alone."""
    every = back_ends(intrinsic.project)
    found = [Sought(each, intrinsic.record_name) for each in every]
    for each in made:
        if each.is_principal and (opcode := nodes.opcode_of(each.node)):
            own = every.holding(each.origin.document.file)
            found += [Sought(b, opcode, Resolution.INFERRED) for b in ([own] if own else every)]
    return list(dict.fromkeys(found))


def _record_of(subject: Subject) -> tuple[Symbol, BackEnd] | None:
    """Gives the record that is asked about, under any of its names, and who holds it."""
    record = next(iter(records_behind(subject.symbol)), subject.symbol)
    if not isinstance(record, RecordSymbol):
        return None
    every = back_ends(subject.project)
    return record, every.holding(record.home.file) or every.shared


def _sought(subject: Subject) -> list[Sought]:
    if intrinsic := intrinsic_of(subject):
        return sought_for(intrinsic, nodes_of(subject))
    if opcode := nodes.opcode_of(subject.symbol):
        return [Sought(each, opcode) for each in back_ends(subject.project)]
    if found := _record_of(subject):
        record, holder = found
        if record.name in holder.opcodes or record.name in holder.fragments:
            every = back_ends(subject.project)
            return [Sought(b, record.name) for b in (every if holder is every.shared else [holder])]
    return []


def _instructions(subject: Subject, relation: str, *, at_root: bool) -> Iterator[Join]:
    seen = set()
    for sought in _sought(subject):
        back_end = sought.back_end
        for placed in back_end.matching(sought.operator, at_root=at_root):
            for name in placed.pattern.instructions:
                if (back_end, name) not in seen:
                    seen.add((back_end, name))
                    if record := record_in(subject.project, back_end, name):
                        yield Join(relation, record.home, record, sought.resolution, back_end.name)


def selected_by(subject: Subject) -> Iterator[Join]:
    return _instructions(subject, "selected_by", at_root=True)


def folded_into(subject: Subject) -> Iterator[Join]:
    return _instructions(subject, "folded_into", at_root=False)


def matched_by(subject: Subject) -> Iterator[Join]:
    seen = set()
    every = _sought(subject)
    for at_root, sought in product((True, False), every):
        for placed in sought.back_end.matching(sought.operator, at_root=at_root):
            if (placed.file, placed.pattern.start) not in seen:
                seen.add((placed.file, placed.pattern.start))
                at = position_of(subject.project, placed)
                yield Join("matched_by", at, None, sought.resolution, sought.back_end.name)


def _operators(back_end: BackEnd, patterns: Iterable[Placed]) -> dict[str, bool]:
    found: dict[str, bool] = {}
    for match in dict.fromkeys(each.pattern.match for each in patterns):
        for operator, is_root in back_end.operators(match).items():
            found[operator] = is_root or found.get(operator, False)
    return found


def _symbol_of(project: Project, back_end: BackEnd, operator: str) -> Symbol | None:
    is_opcode = "::" in operator
    return (
        nodes.node_named(project, operator) if is_opcode else record_in(project, back_end, operator)
    )


def roots_of(subject: Subject) -> list[str]:
    """Gives the operators that an instruction selects, or that a node's or fragment's record is."""
    if not (found := _record_of(subject)):
        return []
    record, holder = found
    operators = _operators(holder, holder.by_instruction.get(record.name, ()))
    return [
        name for name, is_root in (operators or holder.expanded(record.name)).items() if is_root
    ]


def _selected(subject: Subject, relation: str, *, at_root: bool) -> Iterator[Join]:
    if found := _record_of(subject):
        record, holder = found
        operators = _operators(holder, holder.by_instruction.get(record.name, ()))
        for name in sorted(operators, key=lambda name: "::" not in name):
            if operators[name] == at_root and (symbol := _symbol_of(subject.project, holder, name)):
                yield Join.to(relation, symbol)


def selects(subject: Subject) -> Iterator[Join]:
    return _selected(subject, "selects", at_root=True)


def folds(subject: Subject) -> Iterator[Join]:
    return _selected(subject, "folds", at_root=False)


def selects_through_nodes(subject: Subject) -> Iterator[Join]:
    """Leads from an instruction to the intrinsics that become the nodes that it selects."""
    found = _record_of(subject)
    if not found or found[0].name not in found[1].by_instruction:
        return
    every, seen = back_ends(subject.project), set(roots_of(subject))
    for opcode in [each for each in roots_of(subject) if "::" in each]:
        node = nodes.node_named(subject.project, opcode)
        for intrinsic, made in sources_of(subject, node) if node else ():
            is_here = every.holding(made.origin.document.file) in (None, found[1])
            if made.is_principal and is_here and intrinsic.record_name not in seen:
                seen.add(intrinsic.record_name)
                yield from (Join.to("selects", e, Resolution.INFERRED) for e in intrinsic.records)


def of_statement(subject: Subject) -> Iterator[Join]:
    """Leads from the `def` or `defm` of patterns to what they match, and to their instructions."""
    project, token = subject.project, subject.token
    if not token or token.document.language is not TABLEGEN or subject.is_made:
        return
    file = token.document.file
    if token.text in ("def", "defm") and (holder := back_ends(project).holding(file)):
        own = [e for e in holder.patterns if e.pattern.start == token.start and e.file is file]
        instructions = dict.fromkeys(name for each in own for name in each.pattern.instructions)
        for relation, names in ("matches", _operators(holder, own)), ("emits", instructions):
            symbols = (_symbol_of(project, holder, name) for name in names)
            yield from (Join.to(relation, each) for each in symbols if each)


def emitted_by(subject: Subject) -> Iterator[Join]:
    if found := _record_of(subject):
        placed = found[1].by_instruction.get(found[0].name, ())
        for at in dict.fromkeys(position_of(subject.project, each) for each in placed):
            yield Join("emitted_by", at, label="pattern")


def declared_by(subject: Subject) -> Iterator[Join]:
    if opcode := nodes.opcode_of(subject.symbol):
        every = back_ends(subject.project)
        for holder in (every.shared, *every):
            records = node_records(subject.project, holder, opcode)
            yield from (Join.to("declared_by", each) for each in records)


def declares(subject: Subject) -> Iterator[Join]:
    if (found := _record_of(subject)) and (opcode := found[1].opcodes.get(found[0].name)):
        node = nodes.node_named(subject.project, opcode)
        yield from [Join.to("declares", node)] if node else []


def _requirement(
    relation: str, project: Project, holder: BackEnd, names: Iterable[str]
) -> Iterator[Join]:
    records = (record_in(project, holder, name) for name in names)
    return (Join.to(relation, each, Resolution.INFERRED) for each in records if each)


def requires(subject: Subject) -> Iterator[Join]:
    if found := _record_of(subject):
        record, holder = found
        yield from _requirement("requires", subject.project, holder, holder.required(record.name))


def required_by(subject: Subject) -> Iterator[Join]:
    if found := _record_of(subject):
        record, holder = found
        if record.name in holder.conditions or record.name in holder.features:
            needing = holder.requiring.get(record.name, ())
            yield from _requirement("required_by", subject.project, holder, needing)
