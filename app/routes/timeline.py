"""A function's way through a pass log, as a page and in the API."""

from typing import Annotated, Self

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from app.errors import NotFoundError
from app.models import Answer, Location, Paged
from app.routes.comparing import View
from app.routes.context import (
    API_ERRORS,
    MAX_POSITION,
    SAME_VERSION,
    Context,
    Cursor,
    Limit,
    LineOrColumn,
)
from app.routes.pending import ON_SYMBOLS, ON_SYMBOLS_AND_FINDINGS
from app.values import places
from app.values import timeline as values
from app.values.places import MAX_LIMIT

router = APIRouter(responses=API_ERRORS, dependencies=[ON_SYMBOLS])

SomeLine = Annotated[int | None, Query(ge=1, le=MAX_POSITION)]


class Step(BaseModel):
    name: str = Field(serialization_alias="pass", description="As its banner spells it.")
    path: str = Field(description="The banner's file. In a folder of dumps, each has its own.")
    line: int = Field(description="The banner's.")
    changed: bool
    guessed: bool = Field(description="The log does not show for sure whether it changed.")
    since: Location | None = Field(
        description="An earlier dump. Passes that the log leaves out ran between it and this one,"
        " and any of them may have made the change."
    )
    deleted: bool = Field(description="The function is gone after it.")
    size: int | None = Field(description="The instructions after it, if the log shows them.")
    loop: bool = Field(description="It shows only a loop, whose size it has.")

    @classmethod
    def of(cls, step: values.Step) -> Self:
        return cls(
            name=step.name,
            path=step.path,
            line=step.line,
            changed=step.changed,
            guessed=step.is_guess,
            since=Location.of(step.since) if step.since else None,
            deleted=step.is_deletion,
            size=step.size,
            loop=step.is_loop,
        )


class Timeline(Paged):
    total: int
    steps: list[Step]


class Fate(Answer):
    function: str | None = None
    created: Step | None = Field(None, description="Null if the function's first dump has it.")
    changed: list[Step] = Field(default=[])
    removed: Step | None = Field(None, description="Null if the function's last dump has it.")
    resolution: str = Field(description="`inferred` is a guess. `none`: no instruction is there.")


@router.get("/api/timeline")
def timeline(
    context: Context, path: str, function: str, limit: Limit = MAX_LIMIT, cursor: Cursor = None
) -> Timeline:
    """The passes that ran on a function, in the order of the log."""
    page = context.browser.timelines.steps(path, function, cursor, limit)
    return Timeline(
        total=page.total,
        steps=list(map(Step.of, page.items)),
        next=page.next,
        pending=context.pending,
    )


@router.get("/api/fate")
def fate(context: Context, path: str, line: LineOrColumn) -> Fate:
    """The passes that made, changed and removed the instruction on a line of a log."""
    if not (found := context.browser.timelines.fate(path, line)):
        return Fate(created=None, removed=None, resolution="none", pending=context.pending)
    return Fate(
        function=found.function,
        created=Step.of(found.created.step) if found.created else None,
        changed=[Step.of(each.step) for each in found.changed],
        removed=Step.of(found.removed.step) if found.removed else None,
        resolution=found.resolution.label,
        pending=context.pending,
    )


@router.get(
    "/timeline/{path:path}",
    include_in_schema=False,
    dependencies=[SAME_VERSION, ON_SYMBOLS_AND_FINDINGS],
)
def timeline_page(
    context: Context,
    path: str,
    function: str = "",
    step: SomeLine = None,
    line: SomeLine = None,
    of: str = "",
    view: View = "unified",
    whole: bool | None = None,
) -> HTMLResponse:
    """Without `function`, it takes that of the step or the line, or lists them all.

    In a folder of dumps, `step` is a line of the path's file, and `line` one of the file `of`.
    """
    timelines, path = context.browser.timelines, "/".join(filter(None, path.split("/")))
    log = timelines.logged_functions(path)
    if path != log.path and not (step or line):
        step = 1
    chosen = places.Location(path, step, 1) if step else None
    followed = places.Location(of or path, line, 1) if line else None
    if not function and (at := followed or chosen):
        function = timelines.logged_function_at(at.path, at.line) or ""
    listing = {"path": path, "log": log, "step": step}
    if not function and len(log.items) != 1:
        return context.render("logged.html", **listing)
    try:
        page = timelines.page(path, function or log.items[0].name, chosen, followed, whole)
    except NotFoundError as error:
        if context.pending:
            raise
        response = context.render("logged.html", problem=error, **listing)
        response.status_code = 404
        return response

    def link(
        to: values.Step | None = page.chosen, at: places.Location | None = None, **changes: object
    ) -> str:
        own = to.path if to else path
        kept = {"function": page.function.name, "step": to and to.line, "line": at and at.line}
        options = {"view": None if view == "unified" else view, "whole": whole}
        elsewhere = {"of": at.path if at and at.path != own else None}
        return context.urls.to("timeline", own, **kept | elsewhere | options | changes)

    shown = {"view": view, "whole": whole, "followed": followed, "log": log}
    return context.render("timeline.html", path=path, page=page, link=link, **shown)
