"""From the IR that a complaint prints to the place in the source.

The verifier prints renumbered IR and no lines, so a module with complaints is verified again as the
copy that `mark` makes. A place is exact only if one thing in the source fits what was printed. Of
equal debug-info nodes, which LLVM merges, the first that is used has the finding.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from indexer.caching import cached
from indexer.languages.ir.analysis import analyze
from indexer.languages.ir.entities import Entity
from indexer.languages.ir.structure import Contents
from indexer.model.findings import Placement
from indexer.model.records import Analyzed, Kind
from indexer.verifier.mark import MARKED, RENAMED, Marked
from indexer.verifier.messages import Complaint

Extent = tuple[int, int]

_GLOBAL = re.compile(r'(?:^| )([@$](?:"[^"]*"|[-\w.$\\]+))(?:$| = )')
_NAMED_METADATA = re.compile(r"(![-a-zA-Z$._][-\w$.]*) = ")
_NODE = re.compile(r"(!\d+) = |(!DI\w+\(.*\))$")
_RESULT = re.compile(r"\s+%llxr\.(\d+) = ")
_DEBUG_RECORD = re.compile(r"\s*#dbg_\w+\(")
_NUMBERED_NODE = re.compile(r"!\d+")


@dataclass(frozen=True)
class Place:
    placement: Placement
    extent: Extent
    related: tuple[Extent, ...] = ()


class Placer:
    """It places one module's complaints. Those about the unmarked text are less often exact."""

    def __init__(self, file: Analyzed, contents: Contents, marked: Marked) -> None:
        self._file = file
        self._contents = contents
        self._functions = contents.functions
        self._marked = marked

    def place(self, complaint: Complaint, nodes: dict[str, list[Entity]]) -> Place:
        values = complaint.values
        found = {value: extent for value in values if (extent := self._locate(value, nodes))}
        subject = _subject(values)
        extent = found.get(subject or "")
        function = self._function_of(complaint, list(found.values()))
        if extent and function and _blames_callee(complaint, subject or "", extent, function):
            extent = self._only_use(function, extent)
        related = tuple(dict.fromkeys(each for each in found.values() if each != extent))
        if extent:
            return Place(Placement.EXACT, extent, related)
        if function:
            return Place(Placement.FUNCTION, head_of(function), related)
        start = self._contents.module.start
        return Place(Placement.MODULE, (start, start), related)

    def _function_of(self, complaint: Complaint, printed: list[Extent]) -> Entity | None:
        if complaint.function is not None:
            return self._functions[complaint.function]
        for offset, _ in [*printed, *self._locals_in(complaint.text)]:
            for function in self._functions:
                if function.blocks and function.start <= offset < function.end:
                    return function
        return None

    def _only_use(self, function: Entity, declaration: Extent) -> Extent | None:
        """The instruction of the function that names what is declared there, if only one does."""
        spans = self._file.spans
        callee = next((f.target for f in self._functions if f.start == declaration[0]), None)
        uses = spans.start[spans.target == callee].tolist()
        users = [
            (each.start, each.end)
            for block in function.blocks
            for each in block.instructions
            if any(each.start <= use < each.end for use in uses)
        ]
        return users[0] if len(users) == 1 else None

    def _locate(self, value: str, nodes: dict[str, list[Entity]]) -> Extent | None:
        if _is_instruction(value):
            if marks := MARKED.findall(value):
                instruction = self._marked.instructions[sum(map(int, marks))]
                return instruction.start, instruction.end
            if result := _RESULT.match(value):  # An upgraded call keeps its name, not its mark.
                return self._definitions.get(int(result[1]))
            is_record = _DEBUG_RECORD.match(value) or "@llvm.dbg." in value
            return self._debug_record(value, nodes) if is_record else None
        if node := _NODE.match(value):
            return self._node(nodes.get(node[1] or node[2], []))
        if renamed := RENAMED.fullmatch(value.rpartition(" ")[2]):
            return self._definitions.get(int(renamed[1]))
        named = _NAMED_METADATA.match(value) or _GLOBAL.search(value)
        return self._named.get(_canonical(named[1])) if named else None

    def _locals_in(self, text: str) -> Iterator[Extent]:
        targets = (int(target) for target in RENAMED.findall(text))
        return (self._definitions[target] for target in targets if target in self._definitions)

    def _node(self, alike: list[Entity]) -> Extent | None:
        """LLVM merges equal nodes. One that nothing uses is never verified.

        Equal debug nodes are all at fault, but a tuple is right or wrong by where it is used.
        """
        spans = self._file.spans
        if len(alike) > 1:
            alike = [node for node in alike if (spans.target == node.target).sum() > 1]
        if len(alike) > 1 and not ((node := alike[0].node) and node.kind):
            return None
        return (alike[0].start, alike[0].end) if alike else None

    def _debug_record(self, value: str, nodes: dict[str, list[Entity]]) -> Extent | None:
        """A record takes no mark. It is known by its operands, if no other has them all."""
        operands = [{int(target)} for target in RENAMED.findall(value)]
        for spelling in _NUMBERED_NODE.findall(value):
            if spelling in nodes:
                operands.append({node.target for node in nodes[spelling]})
        fitting = [
            extent
            for extent, targets in self._debug_records
            if all(not choices.isdisjoint(targets) for choices in operands)
        ]
        return fitting[0] if len(fitting) == 1 else None

    @cached
    def _debug_records(self) -> list[tuple[Extent, set[int]]]:
        """The extent and the targets of each record, and of each call that LLVM turns into one."""
        spans = self._file.spans
        extents: list[Extent] = []
        for each in self._marked.instructions:
            extents += ((record.start, record.end) for record in each.records)
            if each.is_debug_call:
                extents.append((each.start, each.end))
        bounds = spans.start.searchsorted(extents).tolist() if extents else []
        return [
            (extent, set(spans.target[first:end].tolist()))
            for extent, (first, end) in zip(extents, bounds, strict=True)
        ]

    @cached
    def _definitions(self) -> dict[int, Extent]:
        """The extent of each target's definition."""
        found = {entity.target: head_of(entity) for entity in self._contents.entities}
        for function in self._contents.functions:
            found |= {each.target: (each.start, each.end) for each in function.arguments}
            for block in function.blocks:
                found[block.target] = block.start, block.end
                found |= {each.result: (each.start, each.end) for each in block.instructions}
        return found

    @cached
    def _named(self) -> dict[str, Extent]:
        targets = self._file.targets
        return {
            target.sigil + target.name: head_of(entity)
            for entity in reversed(self._contents.entities)
            if entity.kind is not Kind.UNKNOWN
            and not (target := targets[entity.target]).name.isdecimal()
        }


def head_of(entity: Entity) -> Extent:
    return entity.start, entity.blocks[0].start if entity.blocks else entity.end


def _blames_callee(complaint: Complaint, subject: str, extent: Extent, function: Entity) -> bool:
    """Some checks of a call print only its intrinsic."""
    return (
        "@llvm." in subject
        and not _is_instruction(subject)
        and not function.start <= extent[0] < function.end
        and not complaint.is_about_signature
    )


def _canonical(spelling: str) -> str:
    """A printed name as targets have it."""
    if '"' not in spelling and "\\" not in spelling:
        return spelling
    return next((each.sigil + each.name for each in analyze(spelling).targets), spelling)


def _is_instruction(value: str) -> bool:
    return value.startswith("  ") or bool(_DEBUG_RECORD.match(value))


def _subject(values: list[str]) -> str | None:
    """The printed value that is at fault.

    The verifier prints it among its operands, in no fixed order. So it is the last instruction that
    no other uses. Without instructions, it is the first that is more than a type or a constant.
    """
    instructions = [value for value in values if _is_instruction(value)]
    if not instructions:
        return next(
            (value for value in values if re.search(r"[%@$!]", value) and value[0] != " "), None
        )

    def is_used(instruction: str) -> bool:
        result = _RESULT.match(instruction)
        others = (other for other in instructions if other != instruction)
        return bool(result and any(result[1] in RENAMED.findall(other) for other in others))

    return ([each for each in instructions if not is_used(each)] or instructions)[-1]
