"""A file that is being verified, and what a finding records of its place in it."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from indexer.caching import cached
from indexer.languages.ir.intrinsics import intrinsics_between
from indexer.languages.ir.modules import Module, split_modules
from indexer.languages.ir.structure import Structure, overlapping
from indexer.languages.output.pass_logs.log import read_log
from indexer.model.findings import MAX_TEXT, Finding, Placement, Stage
from indexer.model.lines import Lines
from indexer.model.records import Analyzed, Kind, Role
from indexer.verifier.place import Place

MAX_INTRINSICS = 20


class IrFile:
    def __init__(self, analyzed: Analyzed, content: bytes, modules: Sequence[Module] = ()) -> None:
        """`content` is the file as it is on disk. Another language knows its own `modules`."""
        self.analyzed, self.text, self.content = analyzed, analyzed.text, content
        self.log = None if modules else read_log(self.text)
        modules = modules or (self.log.modules_in_file if self.log else split_modules(self.text))
        self.structure = Structure(analyzed, list(modules))

    @property
    def is_log(self) -> bool:
        """One dump with nothing else is a module that someone has left a banner on."""
        if not (log := self.log):
            return False
        is_more = log.dumps[1:] or log.preamble or log.text[log.dumps[0].end :][:99].strip()
        return bool(is_more) or log.carried.has_carrier

    @cached
    def lines(self) -> Lines:
        return Lines(self.text)

    @cached
    def without_summaries(self) -> str:
        """The text, with blanks for the summary entries that are well formed."""
        text = self.text
        if "^" not in text or all(each.kind is not Kind.SUMMARY for each in self.analyzed.targets):
            return text
        pieces: list[str] = []
        position = 0
        for entity in self.structure.entities(0, len(text)):
            if entity.is_well_formed_summary:
                lines = text[entity.start : entity.end].split("\n")
                pieces += text[position : entity.start], "\n".join(" " * len(n) for n in lines)
                position = entity.end
        return "".join(pieces) + text[position:]

    def placed(self, finding: Finding, place: Place) -> Finding:
        start, end = place.extent
        line, column = self.lines.position(min(start, max(len(self.text) - 1, 0)))
        line_start, line_end = self.lines.extent(line)
        related = tuple(self.lines.position(start) for start, _ in place.related)
        length = len(self.text[start : min(end, line_end)].rstrip())
        where = {"line": line, "column": column, "length": length, "related": related}
        finding = replace(finding, placement=place.placement, text="", **where)
        if place.placement is Placement.MODULE:
            return finding
        function = next(iter(overlapping(self.analyzed.scopes, start, start + 1)), None)
        end = function.end if function and place.placement is Placement.FUNCTION else end
        text = self.text[line_start : min(line_end, line_start + MAX_TEXT)]
        intrinsics = intrinsics_between(self.text, start, end)
        is_declaration = finding.stage is not Stage.PARSE and text.lstrip().startswith("declare")
        return replace(
            finding,
            text=text,
            scope=function.name if function else None,
            intrinsics=intrinsics[:MAX_INTRINSICS],
            calls=self._calls(start, end) if is_declaration else (),
        )

    def _calls(self, start: int, end: int) -> tuple[int, ...]:
        """Gives the lines that call the function which is declared in the range."""
        spans = self.analyzed.spans
        own = slice(*spans.start.searchsorted([start, end]))
        declared = spans.target[own][spans.role[own] == Role.DECLARATION][:1].tolist()
        offsets = (offset for target in declared for offset in self._callers.get(target, ()))
        return tuple(dict.fromkeys(map(self.lines.line_of, offsets)))

    @cached
    def _callers(self) -> dict[int, list[int]]:
        spans, offsets = self.analyzed.spans, defaultdict(list)
        calls = spans.role == Role.CALL
        for target, start in zip(
            spans.target[calls].tolist(), spans.start[calls].tolist(), strict=True
        ):
            offsets[target].append(start)
        return offsets
