"""The templates' environment, and what they may call."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from app.query_language.tokens import in_folder, quoted
from app.rendering import prose
from app.rendering.code import CodeHtml, class_of_kind
from app.rendering.readme import readme_html
from app.values.caveats import noted_caveats
from app.values.code import Row
from app.values.timeline import Step
from indexer.data import data_folder
from indexer.model.records import Role
from indexer.model.stages import Stage


def _by_path(rows: Iterable[Row]) -> list[tuple[str, list[Row]]]:
    """Jinja's own `groupby` would sort them."""
    return [(path, list(group)) for path, group in groupby(rows, lambda row: row.path)]


def _runs_of_steps(steps: list[Step]) -> list[tuple[bool, list[Step]]]:
    """Tells of each run whether it is shown, or else folded away."""
    runs = groupby(steps, lambda step: step.changed or step is steps[0] or step is steps[-1])
    return [(is_shown, list(run)) for is_shown, run in runs]


def _so_far(pending: Sequence[Stage]) -> Markup:
    """Follows a count or a "none" that indexing may still change."""
    if not pending:
        return Markup()
    return Markup(' <span class="so-far" title="{}">so far</span>').format(
        prose.unfinished(pending).capitalize()
    )


def notices(*shown: str) -> Markup:
    """Gives the answer's caveats a place, but for those that are shown elsewhere."""
    notice = Markup('<p class="notice">{}</p>')
    return Markup().join(notice.format(each) for each in noted_caveats() if each not in shown)


environment = Environment(
    loader=FileSystemLoader(data_folder("templates")),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
environment.globals |= {"Role": Role, "CodeHtml": CodeHtml, "so_far": _so_far, "notices": notices}
environment.filters |= {
    "counted": prose.counted,
    "relation_title": prose.relation_title,
    "size": prose.readable_size,
    "gutter_mark": prose.gutter_mark,
    "by_path": _by_path,
    "runs_of_steps": _runs_of_steps,
    "tone": prose.tone,
    "excerpt": prose.excerpt,
    "tallies": prose.tallies,
    "readme_html": readme_html,
    "quoted": quoted,
    "in_folder": in_folder,
    "thousands": "{:,}".format,
    "colour": class_of_kind,
}
