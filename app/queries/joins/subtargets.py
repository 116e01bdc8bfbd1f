"""Where a back end declares the features and the processors that a command can name."""

from collections.abc import Iterator

from app.queries.joins.back_ends import back_ends
from app.queries.joins.declarations import Declarations, Declared
from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.lit.arguments import Sort

IN_TABLEGEN = (Sort.FEATURE, Sort.PROCESSOR)


@cached
def subtargets(project: Project, folder: str) -> Declarations:
    return Declarations(_read(project, folder))


def _read(project: Project, folder: str) -> Iterator[Declared]:
    for file, selection in back_ends(project).files.items():
        if not file.path.startswith(f"{folder}/"):
            continue
        features = selection.features.items()
        found = [(Sort.FEATURE, e.flag.lower(), record, e.start) for record, e in features]
        found += [(Sort.PROCESSOR, e.name, e.record, e.start) for e in selection.processors]
        for sort, name, record, start in found:
            line, column = project.document(file).lines.position(start)
            yield Declared(sort, name, file, line, column, line, record)
