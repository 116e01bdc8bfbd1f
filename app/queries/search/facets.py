"""How many files match, by language and by folder."""

from collections import Counter
from posixpath import commonpath

from app.queries.search.run import Search
from app.queries.search.shapes import reads_checks
from app.queries.search.totals import ShapeTally
from app.query_language import tree
from app.values.search import Facets, ShapeTotals


def count_facets(search: Search, seconds: float) -> Facets:
    """It reads files for so long. If some are left, the counts are of those known to match."""
    languages: Counter[str] = Counter()
    folders: Counter[str] = Counter()
    tally = ShapeTally(search.query) if tree.wanted_shapes(search.query) else None
    is_exact = search.settle(seconds, tally.add_file if tally else None)
    for project, ids in search.known_matches():
        for counts, groups in (
            (languages, project.paths.ids_by_language),
            (folders, project.paths.ids_by_folder),
        ):
            counts.update(
                {name: ids.intersection_cardinality(each) for name, each in groups.items()}
            )
    by_file = (+languages).most_common(), _top_folders(+folders)
    totals = _totals(tally) if tally else None
    return Facets(languages.total(), is_exact, *by_file, totals, reads_checks(search.query))


def _totals(tally: ShapeTally) -> ShapeTotals:
    constants = {name: values.most_common() for name, values in tally.constants.items()}
    folders = _top_folders(tally.folders)
    return ShapeTotals(tally.folders.total(), folders, tally.types.most_common(), constants)


def _top_folders(counts: Counter[str]) -> list[tuple[str, int]]:
    # What the first and the last in order share, all do.
    ends = [min(counts, key=_parts), max(counts, key=_parts)] if counts else [""]
    shared = commonpath(ends)
    skipped = len(shared) + 1 if shared else 0
    children: Counter[str] = Counter()
    for folder, count in counts.items():
        if folder != shared:
            children[folder[: f"{folder}/".index("/", skipped)]] += count
    return children.most_common()


def _parts(folder: str) -> list[str]:
    return folder.split("/")
