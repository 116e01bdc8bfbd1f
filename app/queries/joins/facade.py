"""The part of the facade that knows what one language says of another."""

from app.errors import NotFoundError
from app.queries.joins import builtins, chains, generated, related
from app.queries.joins.fields import fields_of
from app.queries.joins.matchers import matchers_like
from app.queries.symbols.subject import Subject, meaning_asked
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.paging import LIMIT
from app.queries.workspace.pastes import is_paste
from app.query_language.parse import parse
from app.query_language.tokens import quoted
from app.query_language.tree import Text
from app.values.caveats import passing_on_caveats
from app.values.chains import ChainPage
from app.values.places import Location, Page, Where
from app.values.records import RecordFields
from app.values.search import Matchers
from app.values.symbols import (
    ChainRef,
    Related,
    RelatedPage,
)


@passing_on_caveats
class Joins:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def goto_undeclared(self, at: Location) -> Location | str:
        """Gives the record that makes an undeclared name, or else a query that finds the name."""
        subject = Subject.named(self._catalog, at)
        for record in generated.declared_by(subject):
            return record.position.location
        if unknown := subject.quoted_name:
            return f"{quoted(unknown.name)} path:{quoted(at.path)}"
        token = subject.token
        if not token or (target := token.document.target_at(token.start)) is None:
            raise NotFoundError(f"no name is at line {at.line}, column {at.column} of {at.path}")
        name = token.document.targets[target]
        if builtin := builtins.named(subject.project, name.name):
            return builtin.home.location
        within = f" project:{subject.project.name}" * is_paste(subject.project.name)
        return f"refs:{quoted(name.sigil + name.name)}{within}"

    def related(
        self, where: Where, relation: str = "", cursor: str | None = None, limit: int = LIMIT
    ) -> Page[Related]:
        subject = Subject.named(self._catalog, where)
        page = related.joins(subject, self._catalog.window(cursor, limit), relation)
        return page.map(lambda join: join.as_value())

    def related_page(self, where: Where, relation: str, cursor: str | None = None) -> RelatedPage:
        subject = Subject.named(self._catalog, where)
        return related.related_page(subject, self._catalog.window(cursor, LIMIT), relation)

    def fields(self, where: Where) -> RecordFields | None:
        """Evaluates a TableGen record. A name that is generated from one stands for it."""
        symbol = meaning_asked(self._catalog, where).best
        return fields_of(next(iter(generated.records_behind(symbol)), symbol))

    def chains_named(self, name: str) -> list[ChainRef]:
        """Takes the name of an intrinsic, a node or a builtin."""
        return chains.chains_sought(self._catalog, Text(name))

    def intrinsic_page(self, project: str, name: str, target: str = "") -> ChainPage:
        """With a target's name, it has that one alone, in full."""
        return chains.intrinsic_page(self._catalog.project(project), name, target)

    def node_page(self, project: str, opcode: str, target: str = "") -> ChainPage:
        return chains.node_page(self._catalog.project(project), opcode, target)

    def matchers(self, query: str) -> Matchers | None:
        """Guesses which `PatternMatch` expressions look for a shape of the query."""
        return matchers_like(self._catalog, parse(query))
