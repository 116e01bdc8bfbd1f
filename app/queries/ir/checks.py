"""FileCheck's variables as symbols, and the functions that its labels name."""

from collections import Counter
from functools import cached_property
from zlib import crc32

from app.queries.document import Document
from app.queries.project import Project
from app.queries.symbols import Location, Symbol, Usage
from indexer.languages.filecheck import Checks, Part, Variable
from indexer.model import NOWHERE, Kind, Resolution, Role


class DocumentChecks(Checks):
    def __init__(self, document: Document) -> None:
        super().__init__(document.text if document.file.language == "llvm" else "")
        self._document = document

    def piece_at(self, offset: int) -> tuple[int, int, Part] | None:
        lines = self._document.lines
        pieces = self.pieces(lines.extent(lines.line_of(offset))[0])
        return next((piece for piece in pieces if piece[0] <= offset < piece[1]), None)

    def function_labelled(self, label: str) -> int | None:
        """Its target. In assembly a name has no sigil, and may have gained an underscore."""
        name = label.removeprefix("@").strip('"')
        return self._functions.get(name, self._functions.get(label.removeprefix("_")))

    @cached_property
    def _functions(self) -> dict[str, int]:
        targets = (scope.target for scope in self._document.scopes if scope.target != NOWHERE)
        return {self._document.targets[target].name: target for target in targets}

    @cached_property
    def ids(self) -> dict[Variable, str]:
        """From its prefix, its name and its place among namesakes."""
        namesakes: Counter[int] = Counter()
        ids = {}
        for variable in dict.fromkeys(self.variables.values()):
            name = crc32(f"{variable.prefix}:{variable.name}".encode())
            namesakes[name] += 1
            ids[variable] = f"{name:08x}{namesakes[name]}"
        return ids


class CheckVariable(Symbol):
    """It has no spans, since the index takes a CHECK line for a comment."""

    def __init__(self, project: Project, document: Document, variable: Variable) -> None:
        id = f"{project.file_id(document.file)}-{document.derived(DocumentChecks).ids[variable]}"
        names = variable.name, variable.name
        super().__init__(project, id, *names, Kind.LOCAL, document.file.language)
        self.document = document
        self.variable = variable

    def locations(self, role: Role) -> list[Location]:
        position = self.document.lines.position(self.variable.start)
        is_asked = role is Role.DEFINITION
        return [Location(self.project, self.document.file, *position)] if is_asked else []

    def count_uses(self, role: Role | None = None) -> Usage:
        uses = len(self.variable.uses) if role in (None, Role.REFERENCE) else 0
        return Usage(+Counter({self.document.file: uses}), Counter())

    def targets_in(self, document: Document) -> dict[int, Resolution]:
        return {}

    @property
    def signature(self) -> str:
        return self.document.line_text(self.home.line).strip("; \t")
