"""How many files match, by language and by folder."""

import time
from collections import Counter
from contextlib import suppress
from itertools import islice
from posixpath import commonpath

from pyroaring import BitMap

from app.queries.search.evaluation import OutOfTimeError
from app.queries.search.run import Search
from app.values.search import Facets

SECONDS = 0.015
"""The time for reading files just to count them. Past it, the counts are upper bounds."""
MOST_READ = 200
FOLDERS = 12


def count_facets(search: Search) -> Facets:
    languages: Counter[str] = Counter()
    folders: Counter[str] = Counter()
    is_exact = True
    for evaluation in search.evaluations:
        project, candidates = evaluation.project, evaluation.candidates(search.query)
        ids, unsure = BitMap(candidates.maybe), BitMap(candidates.maybe - candidates.sure)
        evaluation.deadline = time.monotonic() + SECONDS
        with suppress(OutOfTimeError):
            for id in list(islice(unsure, MOST_READ if len(unsure) <= MOST_READ else 0)):
                if not evaluation.holds(search.query, project.index.file_by_id[id]):
                    ids.remove(id)
                unsure.remove(id)
        is_exact &= not unsure
        for counts, groups in (
            (languages, project.ids_by_language),
            (folders, project.ids_by_folder),
        ):
            counts.update(
                {name: ids.intersection_cardinality(each) for name, each in groups.items()}
            )
    return Facets(languages.total(), is_exact, (+languages).most_common(), _top_folders(+folders))


def _top_folders(counts: Counter[str]) -> list[tuple[str, int]]:
    # What the first and the last in order share, all do.
    ends = [min(counts, key=_parts), max(counts, key=_parts)] if counts else [""]
    shared = commonpath(ends)
    skipped = len(shared) + 1 if shared else 0
    children: Counter[str] = Counter()
    for folder, count in counts.items():
        if folder != shared:
            children[folder[: f"{folder}/".index("/", skipped)]] += count
    return children.most_common(FOLDERS)


def _parts(folder: str) -> list[str]:
    return folder.split("/")
