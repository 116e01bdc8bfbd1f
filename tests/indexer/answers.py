"""All that an index answers, in a form that two indexes can be compared by."""

import math

from app import models
from app.queries.catalog import Catalog
from app.queries.paging import Window
from app.queries.related import related
from app.queries.related.subject import Subject
from app.queries.resolving import meaning_of
from app.queries.search.parsing import parse
from app.queries.search.running import Search

QUERIES = ["size", "return", "refs:*", "defs:size", "finding:error", "/i[0-9]+ %/", "Shape -Box"]


def answers(db):
    catalog = Catalog.open([db])
    (project,) = catalog.projects.values()
    everything = Window(catalog.generation, 0, 1000)
    found = {"vocabulary": project.index.vocabulary(), "checks": project.checks}
    for query in QUERIES:
        search = Search(catalog, parse(query), math.inf)
        found[query] = search.page(everything, 0, models.FileHits.of).hits
    for file in project.index.files:
        document = project.document(file)
        found[file.path] = document.text, file.modified_ns, project.findings.get(file)
        for target in range(len(document.targets)):
            meaning = meaning_of(project, document, target)
            found[file.path, target] = meaning.resolution, list(map(_described, meaning.symbols))
    return found


def _described(symbol):
    relations = (
        related(Subject.of(symbol), Window("", 0, 100))[0].items
        if symbol.kind.label == "class"
        else ()
    )
    possible = {file.path: count for file, count in symbol.usage.possible.items()}
    return models.Symbol.of(symbol), possible, list(map(models.Related.of_related, relations))
