"""The page of a function's control-flow graph."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from app.queries.ir.graph import control_flow, function_around
from app.rendering.graph import ROW_HEIGHT, draw
from app.routes.context import CurrentVisit, Position

router = APIRouter(include_in_schema=False)


@router.get("/graph/{path:path}")
def graph(visit: CurrentVisit, path: str, line: Position) -> HTMLResponse:
    project, document = visit.catalog.locate(path)
    function = function_around(document, line)
    findings = project.findings.get(document.file, [])
    return visit.render(
        "graph.html",
        path=document.path,
        name=function.name,
        line=document.lines.line_of(function.start),
        drawing=draw(document, control_flow(document, function), findings),
        row_height=ROW_HEIGHT,
    )
