"""The JSON of the API and the commands. Fields may be added, but never removed or renamed."""

from typing import Self

from pydantic import BaseModel, Field

from app.values import places, search, status, symbols
from app.values.caveats import noted_caveats
from app.values.findings import FileFinding
from app.values.records import RecordField as EvaluatedField
from app.values.symbols import SITES_IN_SYMBOL
from indexer.model.stages import Stage


class Error(BaseModel):
    detail: str
    pending: list[Stage] = Field(
        default=[], description="The stages that could still bring what was not found, if any."
    )


class Answer(BaseModel):
    """What every route of the API gives, but for OpenGrok's."""

    pending: list[Stage] = Field(
        description="The stages of indexing that could still change this. Empty if it is final."
    )
    caveats: list[str] = Field(
        default_factory=noted_caveats, description="What this answer cannot vouch for, in words."
    )


class Paged(Answer):
    next: str | None = Field(description="The `cursor` of the next page; null on the last.")


class Location(BaseModel):
    path: str = Field(description="PROJECT/path/in/tree")
    line: int = Field(description="From 1.")
    column: int = Field(description="From 1, in characters.")

    @staticmethod
    def of(location: places.Location) -> "Location":
        return Location(path=location.path, line=location.line, column=location.column)


class Symbol(BaseModel):
    id: str
    name: str
    qualified_name: str
    kind: str
    language: str
    signature: str | None
    demangled: str | None
    unreferenced: bool = Field(description="False until all the symbols have been indexed.")
    definitions: list[Location] = Field(description=f"The first {SITES_IN_SYMBOL}.")
    declarations: list[Location] = Field(description=f"The first {SITES_IN_SYMBOL}.")
    definition_count: int
    declaration_count: int
    reference_count: int

    @classmethod
    def of(cls, symbol: symbols.SymbolInfo) -> Self:
        return cls(
            id=symbol.id,
            name=symbol.name,
            qualified_name=symbol.qualified_name,
            kind=symbol.kind.label,
            language=symbol.language,
            signature=symbol.signature,
            demangled=symbol.demangled,
            unreferenced=symbol.unreferenced,
            definitions=[Location.of(each) for each in symbol.definitions],
            declarations=[Location.of(each) for each in symbol.declarations],
            definition_count=symbol.definition_count,
            declaration_count=symbol.declaration_count,
            reference_count=symbol.reference_count,
        )


class Occurrence(Location):
    role: str
    scope: str | None = Field(description="The enclosing function's qualified name.")
    text: str = Field(description="The whole line.")
    resolution: str

    @classmethod
    def of_use(cls, occurrence: symbols.Occurrence) -> Self:
        return cls(
            **vars(occurrence.location),
            role=occurrence.role.label,
            scope=occurrence.scope,
            text=occurrence.text,
            resolution=occurrence.resolution.label,
        )


class InnerLine(BaseModel):
    line: int
    text: str


class MatchedShape(BaseModel):
    inner: list[InnerLine] = Field(description="The other instructions that have matched.")
    names: dict[str, str] = Field(description="What each name of the shape stands for.")

    @classmethod
    def of(cls, shape: search.MatchedShape) -> Self:
        inner = [InnerLine(line=number, text=text) for number, text in shape.inner]
        return cls(inner=inner, names=shape.names)


class Totals(Answer):
    files: int
    matches: int | None = Field(description="Of shapes. It is null for a query without one.")
    folders: dict[str, int] = Field(description="Matches of shapes, or else files.")
    types: dict[str, int]
    constants: dict[str, dict[str, int]] = Field(description="For each `C`, by its value.")
    truncated: bool = Field(description="Time ran out, so all are lower bounds.")

    @classmethod
    def of(cls, facets: search.Facets, pending: list[Stage]) -> Self:
        shapes = facets.shapes
        return cls(
            files=facets.files,
            matches=shapes.matches if shapes else None,
            folders=dict((shapes or facets).folders),
            types=dict(shapes.types) if shapes else {},
            constants={k: dict(v) for k, v in shapes.constants.items()} if shapes else {},
            truncated=not facets.is_exact,
            pending=pending,
        )


class Line(BaseModel):
    line: int
    text: str
    ranges: list[tuple[int, int]] = Field(description="Each match's first column, and its end.")
    role: str
    kind: str | None
    scope: str | None
    by_spelling: bool = Field(
        description="It spells the `Q::name` sought, but is not known to use a symbol of that name."
    )
    pass_name: str | None = Field(
        serialization_alias="pass", description="In a pass log, the pass that printed the line."
    )
    shape: MatchedShape | None = Field(description="Set where a `shape:` term matches.")

    @classmethod
    def of(cls, line: search.Line) -> Self:
        return cls(
            line=line.number,
            text=line.text,
            ranges=line.columns,
            role=line.role.label,
            kind=line.kind.label if line.kind else None,
            scope=line.scope,
            by_spelling=line.by_spelling,
            pass_name=line.section,
            shape=MatchedShape.of(line.shape) if line.shape else None,
        )


class Finding(Location):
    severity: str
    stage: str
    message: str
    detail: str = Field(description="LLVM's full text, and the hint.")
    hint: str | None = Field(description="Set where the IR may be written for another LLVM.")
    llvm_version: str
    placement: str
    expected: bool
    expected_by: Location | None = Field(description="The CHECK or RUN line that expects it.")
    related: list[Location]
    checks: list[Location] = Field(description="Where LLVM's sources raise it, likeliest first.")
    check_is_sure: bool = Field(description="The first check fits better than any other.")
    text: str | None = Field(description="Its line, up to 1,000 characters. Empty for a module.")
    scope: str | None = Field(description="The function that it is in.")
    calls: list[Location] = Field(description="If it is on a declaration, the calls of that.")
    new: bool | None = Field(description="Since the last index or the baseline, if there is one.")

    @classmethod
    def of_file(cls, found: FileFinding) -> Self:
        path, finding = found.path, found.finding

        def at(line: int, column: int = 1) -> Location:
            return Location(path=path, line=line, column=column)

        return cls(
            path=path,
            line=finding.line,
            column=finding.column,
            severity=finding.severity.label,
            stage=finding.stage.label,
            message=finding.message,
            detail="\n".join(filter(None, [finding.detail, finding.hint])),
            hint=finding.hint,
            llvm_version=finding.llvm_version,
            placement=finding.placement.label,
            expected=finding.expected,
            expected_by=at(finding.expected_by) if finding.expected_by else None,
            related=[at(*each) for each in finding.related],
            checks=[Location.of(each) for each in found.checks],
            check_is_sure=found.has_sure_check,
            text=finding.text,
            scope=finding.scope,
            calls=list(map(at, finding.calls)),
            new=found.is_new,
        )


class Related(Location):
    relation: str = Field(description="Read as: what was asked about is `emitted_by` this.")
    id: str | None = Field(description="Null where no symbol is there.")
    resolution: str
    label: str

    @classmethod
    def of_related(cls, related: symbols.Related) -> Self:
        return cls(
            **vars(related.location),
            label=related.label,
            relation=related.relation,
            id=related.symbol.id if related.symbol else None,
            resolution=related.resolution.label,
        )


class RelatedList(Paged):
    related: list[Related]
    truncated: bool


class RecordField(BaseModel):
    name: str
    type: str
    value: str = Field(description="As TableGen writes it, with `<unknown>` for a part that is.")
    known: bool = Field(description="All of the value could be evaluated.")
    records: dict[str, str] = Field(description="The id of each record that the value names.")

    @classmethod
    def of(cls, field: EvaluatedField) -> Self:
        return cls(
            name=field.name,
            type=field.type,
            value="".join(piece.text for piece in field.value),
            known=field.is_known,
            records={piece.text: piece.symbol for piece in field.value if piece.symbol},
        )


class RecordFields(Answer):
    fields: list[RecordField] = Field(description="Operands, predicates and pattern come first.")
    problem: str | None = Field(description="Why some fields, or all, are missing.")
    made: list[str] = Field(description="The ids of the first records that a `defm` makes.")
    made_count: int


class Symbols(Paged):
    symbols: list[Symbol]


class Meaning(Answer):
    resolution: str
    symbols: list[Symbol]


class Definitions(Paged):
    total: int
    definitions: list[Location]


class References(Paged):
    total: int
    references: list[Occurrence]


class Lines(Paged):
    total: int
    lines: list[Line]
    truncated: bool


class FileHits(BaseModel):
    path: str
    total: int = Field(description="Of matching lines.")
    lines: list[Line]

    @classmethod
    def of(cls, hit: search.SearchHit[search.Line]) -> Self:
        return cls(path=hit.path, total=hit.total, lines=[Line.of(line) for line in hit.lines])


class SearchResults(Paged):
    files: list[FileHits]
    truncated: bool = Field(description="A limit cut the search short. `next` goes on from there.")
    hints: list[str] = Field(description="What to try instead. Empty for a sound query.")


class Findings(Paged):
    total: int
    findings: list[Finding]


class ProjectStatus(BaseModel):
    name: str
    pending: list[Stage] = Field(description="The stages that are unfinished, or being redone.")
    complete: bool = Field(description="A complete index is served. It is so during an update.")
    task: str | None = Field(description="What its indexer is doing. Null if none is at work.")
    share: float | None = Field(description="How much of that task is done, from 0 to 1.")

    @classmethod
    def of(cls, project: status.ProjectStatus) -> Self:
        activity = project.activity
        return cls(
            name=project.name,
            pending=list(project.pending),
            complete=project.is_complete,
            task=activity.task if activity else None,
            share=activity.share if activity else None,
        )


class Status(Answer):
    projects: list[ProjectStatus]
