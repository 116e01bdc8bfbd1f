"""All that an index answers, in a form that two indexes can be compared by."""

from app.queries.browser import Browser
from app.queries.symbols.resolve import meaning_of
from app.queries.workspace.catalog import Catalog

QUERIES = ["size", "return", "refs:*", "defs:size", "finding:error", "/i[0-9]+ %/", "Shape -Box"]
QUERIES += ['shape:"call"', 'shape:"add X, X"', "defs:*size*", "defs:Box::*", "defs:m_a"]


def answers(db):
    catalog = Catalog.open([db])
    (project,) = catalog.projects.values()
    browser = Browser(catalog)
    found = {"checks": project.checks.all, "builtins": project.builtins}
    found["vocabulary"] = list(project.vocabulary.most_widespread())
    found["names"] = project.index.names.matching("*", 10_000)
    for query in QUERIES:
        found[query] = browser.search.results(query, limit=1000).hits
    for file in project.index.files:
        document = project.document(file)
        found[file.path] = document.text, file.modified_ns, file.problem, project.findings.get(file)
        found[file.path, "patterns"] = project.index.shapes.patterns(file)
        for target in range(len(document.targets)):
            meaning = meaning_of(project, document, target)
            found[file.path, target] = (
                meaning.resolution,
                [_described(browser, s) for s in meaning.symbols],
            )
    return found


def _described(browser, symbol):
    relations = browser.joins.related(symbol.id).items if symbol.kind.label == "class" else ()
    possible = {file.path: count for file, count in symbol.usage.possible.items()}
    return symbol.as_info(), possible, relations
