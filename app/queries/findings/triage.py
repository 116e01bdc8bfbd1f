"""The findings page: one row for each cause, in groups."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from posixpath import dirname

from app.queries.findings.listing import IndexedFinding, list_findings
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.paging import Window
from app.values.findings import FindingFilter, FindingGroup, FindingRow, Grouping, Triage
from app.values.places import Page

GROUPS_ON_PAGE = 100
ROWS_IN_GROUP = 5
ROWS_ON_PAGE = 200
BUSIEST_FOLDERS = 5


@dataclass
class _Cause:
    head: IndexedFinding
    effects: list[IndexedFinding]


def triage(catalog: Catalog, only: FindingFilter, by: Grouping, cursor: str | None) -> Triage:
    found = list_findings(catalog, only)
    groups = _grouped(_causes(found), by)
    page: Page[object]
    if len(groups) == 1 or (by is Grouping.MESSAGE and (only.message or only.check)):
        causes = [cause for group in groups for cause in group]
        page = rows = Window.at(catalog.generation, cursor, ROWS_ON_PAGE).cut(causes)
        on_page = set(map(id, rows.items))
        shown = [(group, [each for each in group if id(each) in on_page]) for group in groups]
    else:
        page = paged = Window.at(catalog.generation, cursor, GROUPS_ON_PAGE).cut(groups)
        shown = [(group, group[:ROWS_IN_GROUP]) for group in paged.items]
    folders = Counter(dirname(each.path) for each in found if each.finding.fails)
    path = (only.folder or only.path).strip("/")
    projects = [catalog.split(path)[0]] if path else catalog.projects.values()
    return Triage(
        [each.finding for each in found],
        sum(bool(each.is_new) for each in found),
        folders.most_common(BUSIEST_FOLDERS) if len(folders) > 1 else [],
        {each.name: each.verification for each in projects},
        [_as_value(group, rows) for group, rows in shown if rows],
        page.map(lambda _: None),
    )


def _causes(found: Sequence[IndexedFinding]) -> list[_Cause]:
    """What is said of every call of a wrong declaration is folded under what is said of that."""
    by_line = defaultdict(list)
    for each in found:
        by_line[each.path, each.finding.line, each.finding.expected].append(each)
    causes, folded = [], set[int]()
    for head in found:
        at_calls = [by_line[head.path, n, head.finding.expected] for n in head.finding.calls]
        messages = [{each.finding.message for each in some} for some in at_calls]
        shared = set.intersection(*messages) if messages[1:] else set()
        effects = [e for some in at_calls for e in some if e.finding.message in shared]
        causes.append(_Cause(head, [each for each in effects if id(each) not in folded]))
        folded.update(map(id, effects))
    return [each for each in causes if id(each.head) not in folded]


def _grouped(causes: Iterable[_Cause], by: Grouping) -> list[list[_Cause]]:
    """The unexpected come first, then the gravest, then the commonest. Skew is last in a group."""

    def gravity(cause: _Cause) -> tuple[bool, int]:
        return cause.head.finding.expected, cause.head.finding.severity

    groups: defaultdict[object, list[_Cause]] = defaultdict(list)
    for cause in sorted(causes, key=lambda each: (gravity(each), bool(each.head.finding.hint))):
        path, message = cause.head.path, cause.head.finding.message
        key = path if by is Grouping.FILE else dirname(path)
        groups[(gravity(cause), message) if by is Grouping.MESSAGE else key].append(cause)

    def order(group: list[_Cause]) -> tuple[tuple[bool, int], int]:
        worst = gravity(group[0])
        return worst, -sum(gravity(each) == worst for each in group)

    return sorted(groups.values(), key=order)


def _as_value(group: list[_Cause], shown: list[_Cause]) -> FindingGroup:
    findings = [each.finding for cause in group for each in (cause.head, *cause.effects)]
    rows = [FindingRow(each.head.as_value(), [e.finding for e in each.effects]) for each in shown]
    return FindingGroup(findings, rows)
