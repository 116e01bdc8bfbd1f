"""The page that shows a module beside its source."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from app.queries.errors import NotFoundError
from app.queries.ir.sources import compiled_lines
from app.rendering.listing import Listing
from app.routes.context import CurrentVisit

router = APIRouter(include_in_schema=False)


@router.get("/beside/{path:path}")
def beside(visit: CurrentVisit, path: str, source: str | None = None) -> HTMLResponse:
    """Without `source`, the one that most of the module comes from."""
    project, module = visit.catalog.locate(path)
    compiled = compiled_lines(project, module)
    sources = sorted(compiled, key=lambda each: -sum(map(len, compiled[each].values())))
    chosen = next((each for each in sources if source in (None, project.path_of(each.file))), None)
    if chosen is None:
        raise NotFoundError(f"no code in {path} comes from {source or 'a source in the tree'}")
    return visit.render(
        "beside.html",
        path=module.path,
        file=module.file,
        chunks=Listing(visit.urls, project, module).chunks(),
        sources={project.path_of(each.file): each for each in sources},
        source=chosen,
        source_path=project.path_of(chosen.file),
        source_chunks=Listing(
            visit.urls, project, project.document(chosen.file), is_aside=True
        ).chunks(),
        compiled=compiled[chosen],
    )
