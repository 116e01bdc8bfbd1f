"""A function's way through a pass log, as a page and in the API."""

from typing import Annotated, Self

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from app.errors import NotFoundError
from app.models import Answer, Paged
from app.routes.context import (
    API_ERRORS,
    MAX_POSITION,
    SAME_VERSION,
    Context,
    Cursor,
    Limit,
    LineOrColumn,
)
from app.routes.history import View
from app.routes.pending import ON_SYMBOLS, ON_SYMBOLS_AND_FINDINGS
from app.values import timeline as values
from app.values.places import MAX_LIMIT

router = APIRouter(responses=API_ERRORS, dependencies=[ON_SYMBOLS])

SomeLine = Annotated[int | None, Query(ge=1, le=MAX_POSITION)]


class Step(BaseModel):
    name: str = Field(serialization_alias="pass", description="As its banner spells it.")
    line: int = Field(description="The banner's.")
    changed: bool
    guessed: bool = Field(description="The log does not show for sure whether it changed.")
    deleted: bool = Field(description="The function is gone after it.")
    size: int | None = Field(description="The instructions after it, if the log shows them.")
    loop: bool = Field(description="It shows only a loop, whose size it has.")

    @classmethod
    def of(cls, step: values.Step) -> Self:
        return cls(
            name=step.name,
            line=step.line,
            changed=step.changed,
            guessed=step.is_guess,
            deleted=step.is_deletion,
            size=step.size,
            loop=step.is_loop,
        )


class Timeline(Paged):
    total: int
    steps: list[Step]


class Fate(Answer):
    function: str | None = None
    created: Step | None = Field(None, description="Null if it was there from the start.")
    changed: list[Step] = Field(default=[])
    removed: Step | None = Field(None, description="Null if it stays to the end.")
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
    view: View = "unified",
    whole: bool | None = None,
) -> HTMLResponse:
    """Without `function`, it takes that of the step or the line, or lists them all."""
    browser = context.browser
    path, functions = browser.files.info(path).path, browser.timelines.logged_functions(path)
    if not function and (at := line or step):
        function = browser.timelines.logged_function_at(path, at) or ""
    if not function and len(functions) != 1:
        return context.render("logged.html", path=path, functions=functions, step=step)
    try:
        page = browser.timelines.page(path, function or functions[0].name, step, line, whole)
    except NotFoundError as error:
        if context.pending:
            raise
        listing = context.render(
            "logged.html", path=path, functions=functions, step=step, problem=error
        )
        listing.status_code = 404
        return listing

    def link(**changes: object) -> str:
        kept = {"function": page.function.name, "step": page.chosen and page.chosen.line}
        options = {"view": None if view == "unified" else view, "whole": whole}
        return context.urls.to("timeline", path, **kept | options | changes)

    shown = {"view": view, "whole": whole, "line": line, "function_count": len(functions)}
    return context.render("timeline.html", path=path, page=page, link=link, **shown)
