"""What the home page offers to try. Each is drawn from the project, so each finds something."""

from collections.abc import Iterator
from itertools import islice

from app.queries.symbols.lookup import ranked_sites
from app.queries.workspace.project import Project
from app.query_language.tokens import quoted
from app.values.search import Hint
from indexer.caching import cached
from indexer.model.records import Kind, Role

NAMES_TRIED = 60

_OF_KIND = {
    Kind.CLASS: ("defs", "Where a class is defined"),
    Kind.METHOD: ("refs", "Every use of a method"),
    Kind.FUNCTION: ("refs", "Every use of a function"),
}


@cached
def starting_points(project: Project) -> list[Hint]:
    return list(_drawn_from(project))


def _drawn_from(project: Project) -> Iterator[Hint]:
    left = dict(_OF_KIND)
    builtins = project.builtins_by_name
    names = (name for name in project.vocabulary.most_widespread() if name not in builtins)
    for name in islice(
        (each for each in names if len(each) > 5 and each.isidentifier()), NAMES_TRIED
    ):
        if len(project.index.sites.named(name, Role.DEFINITION)) in range(1, 50):
            site = ranked_sites(project, name)[0][0]
            if site.kind in left:
                field, text = left.pop(site.kind)
                yield Hint(text, f"{field}:{quoted(site.qualifier + name)}")
    if "getelementptr" in builtins:
        yield Hint("IR's opcodes, types and attributes are names too", "refs:getelementptr")
    intrinsics = (each for each in project.vocabulary.completions("llvm.") if each.count(".") == 2)
    for name in islice((each for each in intrinsics if each.endswith((".i32", ".i64"))), 1):
        yield Hint("An intrinsic, and the way to its instructions", f"refs:{quoted('@' + name)}")
    if any(each.fails for found in project.findings.values() for each in found):
        yield Hint("The lines that LLVM rejects", "finding:unexpected")
