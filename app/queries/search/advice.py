"""What to try where a name finds nothing, or only a part of what was meant."""

from collections.abc import Callable, Iterator, Sequence

from app.queries.search.names import NamePattern
from app.queries.workspace.project import Project
from app.query_language import tree
from app.query_language.tokens import quoted
from app.values.search import Hint
from indexer.languages.shapes.pattern import Instruction, Literal, parts_of
from indexer.model.records import Kind, Relation, Role
from indexer.store.reader import Index
from indexer.store.site_pages import Site

MAX_BASES = 50
_BUILTIN_PREFIX = "BI"


def _query(name: str, defining: bool) -> str:
    return f"{'defs' if defining else 'refs'}:{quoted(name)}"


def near_names(
    projects: Sequence[Project], term: tree.Name, finds: Callable[[tree.Name], bool]
) -> list[Hint]:
    """Takes a term that has found nothing. Only a name that finds something is offered."""
    written, defining = term.written, term.defining
    if finds(term):  # Then the rest of the query has ruled it out.
        return []
    bare = written.partition("(")[0].lstrip("&*!").rstrip(";,").replace("->", ".")
    qualifier, separator, name = written.rpartition("::")
    alike = (each for project in projects for each in project.vocabulary.in_any_case(name))
    offers = [
        ("The kind or the role rules out all", written, defining),
        *(("Case matters in a name", qualifier + separator + each, defining) for each in alike),
        ("A name is written alone", bare, defining),
        ("A name is written alone", bare.rpartition(".")[2], defining),
        ("Clang's sources give a builtin a prefix", _BUILTIN_PREFIX + written, defining),
    ]
    offers += [(text, other, False) for text, other, _ in offers[1:] if other != written]
    if qualifier:
        offers.append(("No definition matches, but uses do", written, False))
    for text, other, is_defining in offers:
        if other and (offered := tree.Name(other, is_defining)) != term and finds(offered):
            return [Hint(text, _query(other, is_defining))]
    return []


def unknown_globals(projects: Sequence[Project], shape: Instruction) -> list[Hint]:
    def is_known(name: str) -> bool:
        globs = name, f"{name}.*"
        return any(each.index.names.matching(glob, 1) for each in projects for glob in globs)

    names = (str(e)[1:] for e in parts_of(shape) if isinstance(e, Literal) and e.text[0] == "@")
    return [
        Hint(
            f"No file has @{name}"
            + (f". Some have @llvm.{name}" if is_known(f"llvm.{name}") else "")
        )
        for name in names
        if not is_known(name)
    ]


def inherited_names(projects: Sequence[Project], query: tree.Node) -> list[Hint]:
    """A symbol's qualified name has the class that declares it, and not those that inherit it."""
    hints = []
    for term in tree.wanted_terms(query):
        if isinstance(term, tree.Name) and (pattern := NamePattern(term.written)).qualifier:
            sites = (site for each in projects for site in _inherited(each.index, pattern))
            if not pattern.is_wild and (site := next(sites, None)):
                base = site.qualifier.split("::")[-2]
                likely = _query(f"{base}::{site.name}", term.defining)
                hints.append(Hint(f"{site.name} is inherited from {base}", likely))
    return hints


def _inherited(index: Index, pattern: NamePattern) -> Iterator[Site]:
    roles = Role.DEFINITION, Role.DECLARATION
    members = [site for role in roles for site in index.sites.named(pattern.name, role)]
    if any(pattern.fits(site.qualifier, site.name) for site in members):
        return
    owner = NamePattern(pattern.qualifier.removesuffix("::"))
    named = index.sites.named(owner.name, Role.DEFINITION)
    classes = [s.symbol for s in named if s.kind is Kind.CLASS and owner.fits(s.qualifier, s.name)]
    for place, key in enumerate(classes):  # It grows, so the nearest bases come first.
        for base in index.uses.edges_from(key, Relation.BASE) if place < MAX_BASES else ():
            classes.append(base)
            scopes = {f"{site.qualifier}{site.name}::" for site in index.sites.of_symbol(base)}
            yield from (site for site in members if site.qualifier in scopes)
