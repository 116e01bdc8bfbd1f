"""What the use of a macro expands to, and which symbols it declares."""

from app.queries.symbols.subject import Subject
from app.queries.workspace.document import Document
from app.queries.workspace.positions import TextRange
from app.queries.workspace.project import Project
from app.values.symbols import Note
from indexer.model.records import NOWHERE, Kind, Linkage, Role
from indexer.store.parts import File
from indexer.store.site_pages import Site

MAX_CHARACTERS = 1500
MAX_DECLARED = 12


def expansion_notes(subject: Subject) -> list[Note]:
    token = subject.token
    if not token or not Role.DECLARATION < token.role < Role.COMMENT:
        return []
    is_macro = subject.symbol is not None and subject.symbol.kind is Kind.MACRO
    # A fragment's macros are its includers', and its own definitions are mere defaults.
    if token.document.language.is_fragment(token.document.file.path):
        return _declared(token) if is_macro or token.role is Role.CALL else []
    return [*_expansion(token), *_declared(token)] if is_macro else []


def _expansion(use: TextRange) -> list[Note]:
    macros = _Macros(use.project, use.document, use.start)
    if (site := macros.site_of(use.text)) is None:
        return []
    text = use.document.syntax.expansion(use.start, macros.definition_of)
    if text is None:
        return [Note("Its expansion is too large to be worked out.")]
    if text == use.text:  # Its arguments are missing.
        return []
    rivals = [each for each in macros.sites_named(use.text) if each.file is site.file]
    by = f"By its definition on line {site.line:,}, it expands" if rivals[1:] else "It expands"
    if not text:
        return [Note(f"{by} to nothing.")]
    rest = len(text) - MAX_CHARACTERS
    shown = text if rest <= 0 else f"{text[:MAX_CHARACTERS]}… ({rest:,} more characters)"
    return [Note(f"{by} to:"), Note(code=shown)]


def _declared(use: TextRange) -> list[Note]:
    document, spans = use.document, use.document.spans
    # The empty spans at the start count too.
    within = spans.within(use.start - 1, document.syntax.macro_use_end(use.start))
    columns = spans.start[within], spans.role[within], spans.target[within]
    targets = [
        target
        for start, role, target in zip(*(column.tolist() for column in columns), strict=True)
        if start >= use.start
        and role <= Role.DECLARATION
        and target != NOWHERE
        and document.targets[target].linkage is Linkage.LINKED
    ]
    document.load_sites(targets)
    sites = (site for target in targets for site in document.leading_sites(target)[:1])
    named = {
        site.qualifier + site.name: use.project.id_of(site.symbol)
        for site in sites
        if site.kind not in (Kind.NAMESPACE, Kind.FILE)
    }
    symbols = tuple(named.items())[:MAX_DECLARED]
    cut = f" ({len(symbols)} of {len(named):,})" if len(symbols) < len(named) else ""
    return [Note(f"It declares{cut}:", symbols=symbols)] if symbols else []


class _Macros:
    """Finds the definitions that hold at one use, by the links of the files that it draws on."""

    def __init__(self, project: Project, document: Document, offset: int) -> None:
        self._project, self._own = project, document.syntax.own_macros(offset)
        self._documents = [document]

    def sites_named(self, name: str) -> list[Site]:
        sites = self._project.index.sites.named(name, Role.DEFINITION)
        return sorted((site for site in sites if site.kind is Kind.MACRO), key=lambda s: s.line)

    def site_of(self, name: str) -> Site | None:
        sites, own = self.sites_named(name), self._documents[0].file
        if name in self._own:
            return _within(sites, own, self._own[name])
        sites = [site for site in sites if site.file is not own]
        for document in self._documents if sites else ():
            links = filter(None, map(document.links.get, document.stored_targets.named(name)))
            linked = {link.symbols[0] for link in links if link.symbols}
            if site := next((s for s in sites if s.symbol in linked), None):
                return self._lasting(sites, site)
        return None

    def _lasting(self, sites: list[Site], site: Site) -> Site:
        """Of several definitions in one header, gives the one that holds at its end."""
        if sum(each.file is site.file for each in sites) == 1:
            return site
        header = self._project.document(site.file)
        extent = header.syntax.own_macros(len(header.text)).get(site.name, range(0))
        return _within(sites, site.file, extent) or site

    def definition_of(self, name: str) -> str | None:
        if (site := self.site_of(name)) is None:
            return None
        if all(document.file is not site.file for document in self._documents):
            self._documents.append(self._project.document(site.file))
        return self._project.index.texts.excerpt(site.file, *site.heading)


def _within(sites: list[Site], file: File, extent: range) -> Site | None:
    return next((s for s in sites if s.file is file and s.heading[0] in extent), None)
