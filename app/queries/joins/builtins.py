"""Clang's builtins, and the intrinsics that they emit.

A link is a guess if the builtin's case only calls a helper that names the intrinsic, or if nothing
but the likeness of `__builtin_x` and `llvm.x` joins them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from app.queries.joins.back_ends import back_ends
from app.queries.joins.intrinsics import Intrinsic, handlers_of, intrinsic_of, intrinsics_in
from app.queries.joins.nodes import helper_of, names_in_row
from app.queries.joins.rule import Join, cpp_token, names_in
from app.queries.symbols.references import uses_of
from app.queries.symbols.resolve import meaning_at, meaning_of
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import RecordSymbol, Symbol, symbol_with_key
from app.queries.workspace.positions import Position, TextRange
from app.queries.workspace.project import Project
from indexer.languages.cpp.idioms import cases
from indexer.model.records import NOWHERE, Kind, Resolution, Role

PREFIX = "BI"
"""It precedes a builtin's name in its enumerator."""
_PLAIN_PREFIX = "__builtin_"


@dataclass(frozen=True)
class Builtin:
    name: str
    symbol: Symbol | None
    position: Position
    """Where it is defined, or else where it is joined to the intrinsic."""
    resolution: Resolution


def builtins_of(intrinsic: Intrinsic, handlers: list[TextRange]) -> list[Builtin]:
    """First those that its record names, then those whose cases or rows name it, then guesses."""
    found: dict[str, Builtin] = {}
    in_code = (each for handler in handlers for each in _around(handler))
    callers = (each for handler in handlers for each in _through_helper(handler))
    for each in (*_declared(intrinsic), *in_code, *callers, *_namesake(intrinsic)):
        found.setdefault(each.name, each)
    return list(found.values())


def _builtin(name: str, symbol: Symbol | None, at: Position, resolution: Resolution) -> Builtin:
    return Builtin(name.removeprefix(PREFIX), symbol, symbol.home if symbol else at, resolution)


def _declared(intrinsic: Intrinsic) -> Iterator[Builtin]:
    project = intrinsic.project
    for record in intrinsic.records[:1]:
        for name in back_ends(project).builtins.get(record.name, ()):
            yield _builtin(PREFIX + name, named(project, name), record.home, Resolution.EXACT)


def named(project: Project, name: str) -> Symbol | None:
    sites = project.index.sites.named(PREFIX + name, Role.DEFINITION)
    return symbol_with_key(project, sites[0].symbol) if sites else None


def _namesake(intrinsic: Intrinsic) -> Iterator[Builtin]:
    """Clang emits `llvm.memcpy` and `llvm.va_start` through too many helpers to follow."""
    name = intrinsic.name.replace("llvm.", _PLAIN_PREFIX, 1)
    if intrinsic.records and (symbol := named(intrinsic.project, name)):
        yield Builtin(name, symbol, symbol.home, Resolution.CANDIDATES)


def _is_builtin(name: str) -> bool:
    return name.startswith(PREFIX) and not name.isupper()


def _labels_over(use: TextRange) -> list[TextRange]:
    """An inner `switch` on the builtin says more than an outer one."""
    document, scope = use.document, use.document.scope_at(use.start)
    if not scope or not cases.has_qualified_name(document.text, PREFIX, scope.start, use.start):
        return []
    for group in cases.enclosing_labels(document.analyzed, scope.start, use.start):
        labels = (replace(use, start=start, end=end) for start, end in group)
        if found := [each for each in labels if _is_builtin(each.text)]:
            return found
    return []


def _around(use: TextRange) -> Iterator[Builtin]:
    project, document = use.project, use.document
    for label in _labels_over(use):
        symbol = meaning_at(project, document, label.start).best
        yield _builtin(label.text, symbol, label.position, Resolution.INFERRED)
    for target in names_in_row(use):
        if _is_builtin(name := document.targets[target].name):
            symbol = meaning_of(project, document, target).best
            yield _builtin(name, symbol, use.position, Resolution.INFERRED)


def _through_helper(use: TextRange) -> Iterator[Builtin]:
    """A helper may choose among several intrinsics, so each builtin that calls it is a guess."""
    project, document, scope = use.project, use.document, use.document.scope_at(use.start)
    if not scope or scope.target == NOWHERE or not cases.has_qualified_name(document.text, PREFIX):
        return
    helper = None if _labels_over(use) else meaning_of(project, document, scope.target).best
    for call in uses_of(helper, lambda file: file is document.file) if helper else ():
        for label in _labels_over(call.range):
            if helper and (called := helper_of(label)) and called.id == helper.id:
                symbol = meaning_at(project, document, label.start).best
                yield _builtin(label.text, symbol, label.position, Resolution.CANDIDATES)


def emitted_by(subject: Subject) -> Iterator[Join]:
    if intrinsic := intrinsic_of(subject):
        for each in builtins_of(intrinsic, handlers_of(subject)):
            label = None if each.symbol else each.name
            yield Join("emitted_by", each.position, each.symbol, each.resolution, label)


def _enumerators(subject: Subject) -> list[Symbol]:
    symbol, project = subject.symbol, subject.project
    if isinstance(symbol, RecordSymbol):
        sites = (site for site in symbol.generated if _is_builtin(site.name))
        return [each for site in sites if (each := symbol_with_key(project, site.symbol))]
    return (
        [symbol] if symbol and symbol.kind is Kind.ENUMERATOR and _is_builtin(symbol.name) else []
    )


def _emitted_at(use: TextRange) -> Iterator[Intrinsic]:
    yield from intrinsics_in(use, names_in_row(use))
    if body := cases.body_of(use.document.analyzed, (use.start, use.end)):
        for intrinsic, labels in _named_within(use, *body):
            if any(each.text == use.text for each in labels):
                yield intrinsic


def _emitted_by_helper(label: TextRange) -> Iterator[Intrinsic]:
    helper = helper_of(label)
    if helper and helper.home.file is label.document.file:
        scope = label.document.scope_at(helper.home.offset)
        found = _named_within(label, scope.start, scope.end) if scope else ()
        yield from (intrinsic for intrinsic, labels in found if not labels)


def _named_within(
    near: TextRange, first: int, end: int
) -> Iterator[tuple[Intrinsic, list[TextRange]]]:
    """Yields each intrinsic in a range of the same file, with the builtins' labels over it."""
    document, spans = near.document, near.document.spans
    for start in spans.start[spans.within(first, end)].tolist():
        if cases.follows_qualifier(document.text, start, "Intrinsic"):
            for intrinsic in intrinsics_in(near, names_in(document, start, start + 1)):
                yield intrinsic, _labels_over(replace(near, start=start))


def emitted(subject: Subject) -> dict[Intrinsic, Resolution]:
    """A builtin that the tree does not define, as those of NEON, is known only where it stands."""
    project, token, symbols = subject.project, cpp_token(subject), _enumerators(subject)
    places = [use.range for symbol in symbols for use in uses_of(symbol)]
    places += [token] if token and not symbols and _is_builtin(token.text) else []
    names = [symbol.name.removeprefix(PREFIX) for symbol in symbols]
    records = (r for name in names for r in back_ends(project).intrinsics_by_builtin.get(name, ()))
    found = {Intrinsic.of_record(project, each): Resolution.EXACT for each in records}
    for place in places:
        for each in _emitted_at(place):
            found.setdefault(each, Resolution.INFERRED)
    for place in places:
        for each in _emitted_by_helper(place):
            found.setdefault(each, Resolution.CANDIDATES)
    for name in names:
        guess = Intrinsic.named(project, name.replace(_PLAIN_PREFIX, "llvm.", 1))
        if guess and any(each.name == name for each in _namesake(guess)):
            found.setdefault(guess, Resolution.CANDIDATES)
    return found


def emits(subject: Subject) -> Iterator[Join]:
    for intrinsic, resolution in emitted(subject).items():
        yield from (Join.to("emits", record, resolution) for record in intrinsic.records)
