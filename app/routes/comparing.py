"""The pages of a commit, and of the difference between two files."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse

from app.errors import BadQueryError, NotFoundError
from app.query_language.versions import sides_of
from app.routes.context import Context
from app.routes.pending import ON_SYMBOLS, ON_TEXT
from app.values.history import Diff, ModuleDiff, Version

router = APIRouter(include_in_schema=False, dependencies=[ON_TEXT])

View = Literal["split", "unified"]


@router.get("/commit/{project}/{revision:path}")
def commit_page(
    context: Context, project: str, revision: str, view: View = "unified"
) -> HTMLResponse:
    page = context.browser.history.commit_page(project, revision)
    return context.render("commit.html", path=project, page=page, view=view)


@router.get("/diff/{path:path}", dependencies=[ON_SYMBOLS])
def diff_page(
    request: Request,
    context: Context,
    path: str,
    r1: str = "",
    r2: str = "",
    other: Annotated[str, Query(alias="with")] = "",
    view: View = "split",
    whole: bool = False,
    by: Literal["function", "text"] = "function",
) -> HTMLResponse:
    """The revision `none` stands for the side on which the file does not exist.

    Two served modules are compared by function, unless `by` says otherwise.
    """
    path, other = path.strip("/"), other.strip()
    new, diff, modules, problem = None, None, None, None
    if not (r1 or r2 or other):
        context.browser.files.info(path)
    else:
        try:
            on_forge = partial(context.browser.history.version_named, path)
            old, new = sides_of(path, r1, other, r2, on_forge)
            diff, modules = _compared(context, old, new, whole, by)
        except (BadQueryError, NotFoundError) as error:
            if context.pending and getattr(error, "awaits", ()) != ():
                raise  # The index may yet bring it.
            problem = error

    def link(**changes: object) -> str:
        return context.urls.to("diff", path, **{**request.query_params, **changes})

    asked = {"r1": r1, "r2": r2, "other": other, "view": view, "whole": whole, "by": by}
    found = {
        "diff": diff,
        "modules": modules,
        "problem": problem,
        "compared_with": new and new.path,
    }
    response = context.render("diff.html", path=path, link=link, **asked, **found)
    if problem:
        response.status_code = 404 if isinstance(problem, NotFoundError) else 400
    return response


def _compared(
    context: Context, old: Version | None, new: Version | None, whole: bool, by: str
) -> tuple[Diff | None, ModuleDiff | None]:
    if not (old or new):
        raise BadQueryError("the file must exist on one side")
    are_served = old and new and not (old.revision or new.revision)
    if old and new and are_served and by == "function":
        modules = context.browser.timelines.module_diff(old.path, new.path, whole=whole)
        if modules:
            return None, modules
    return context.browser.history.diff(old, new, whole=whole), None
