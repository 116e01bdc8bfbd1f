"""A name in IR, and the C++ string literals that spell it or its stem.

The stem is the name without what LLVM adds: a `\\01L_` prefix, a number and the inliner's `.i`. A
very short stem, or one that very many literals spell, tells nothing and gets no link.
"""

import time
from collections.abc import Iterator
from itertools import groupby, islice

from app.queries.joins.emitters import NAMED_OF_KIND, IrName, Literal, emitters
from app.queries.joins.rule import IN_CPP, IN_IR, Join, cpp_token, exactly, ir_symbol, is_in_ir
from app.queries.search.evaluation import OutOfTimeError
from app.queries.symbols.resolve import meaning_of
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import LocalSymbol
from app.queries.workspace.document import Document
from app.queries.workspace.positions import Position, TextRange
from indexer.languages.cpp.idioms.literals import Named
from indexer.languages.ir import names
from indexer.languages.ir.strings import could_be_string_name, string_name
from indexer.model.records import Resolution, Role

MIN_LENGTH = 3
MAX_LITERALS = 60
"""A name that more literals spell is too common to mean anything."""
MAX_NAMES = 200
MAX_IN_MODULE = 5
"""The most namesakes of one module that are tried, from a literal."""

_STRINGS = {Named.ATTRIBUTE, Named.METADATA_STRING}
_NUMBERED = {Named.BLOCK, Named.VALUE, Named.GLOBAL, Named.TYPE}


def _stems(name: IrName) -> list[str]:
    stems = names.stems(name.text) if name.named in _NUMBERED else [name.text]
    return [stem for stem in stems if len(stem) >= MIN_LENGTH]


def _name_in_ir(subject: Subject) -> IrName | None:
    symbol = ir_symbol(subject)
    if isinstance(symbol, LocalSymbol):
        return IrName.of_target(symbol.document, symbol.target)
    if symbol:
        named = NAMED_OF_KIND.get(symbol.kind) if symbol.name != symbol.qualified_name else None
        return IrName(symbol.name, named) if named else None
    return _string_name(token) if is_in_ir(subject) and (token := subject.token) else None


def _string_name(token: TextRange) -> IrName | None:
    text = token.document.text
    name = string_name(text, token.start, token.end) if token.role is Role.STRING else None
    is_metadata = "!" in text[max(token.start - 1, 0) : token.start + 1]
    return IrName(name, Named.METADATA_STRING if is_metadata else Named.ATTRIBUTE) if name else None


class _Literals:
    """It searches for each stem once."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._spelling: dict[str, list[Literal]] = {}

    def of(self, stem: str) -> list[Literal]:
        """Empty if there are too many."""
        if stem not in self._spelling:
            found = self._subject.find(exactly(f'"{stem}"'), IN_CPP)
            strings = list(islice((e for e in found if e.role is Role.STRING), MAX_LITERALS + 1))
            self._spelling[stem] = [] if strings[MAX_LITERALS:] else list(map(Literal.of, strings))
        return self._spelling[stem]

    def emitting(self, name: IrName) -> list[TextRange]:
        if time.monotonic() > self._subject.deadline:
            raise OutOfTimeError
        literals = [literal for stem in _stems(name) for literal in self.of(stem)]
        return [each.at for each in emitters(self._subject.project, name, literals)]

    def emits(self, literal: TextRange, name: IrName | None) -> bool:
        found = self.emitting(name) if name else []
        return any(
            (e.document.file, e.start) == (literal.document.file, literal.start) for e in found
        )


def emitted_by(subject: Subject) -> Iterator[Join]:
    found = _Literals(subject).emitting(name) if (name := _name_in_ir(subject)) else []
    resolution = Resolution.CANDIDATES if found[1:] else Resolution.INFERRED
    yield from (Join("emitted_by", each.position, None, resolution, each.scope) for each in found)


def emits(subject: Subject) -> Iterator[Join]:
    """It leads only to the names that lead back to the literal."""
    token, literals = cpp_token(subject), _Literals(subject)
    if not token or token.role is not Role.STRING:
        return
    literal = Literal.of(token)
    stem, named = literal.stem, literal.naming.named
    if len(stem) < MIN_LENGTH or not named or not literals.of(stem):
        return
    if named & _STRINGS and could_be_string_name(stem):
        found = subject.find(exactly(f'"{stem}"'), IN_IR)
        strings = (each for each in found if literals.emits(token, _string_name(each)))
        for _, in_file in groupby(strings, lambda string: string.document.file):
            first = next(in_file)
            yield Join("emits", first.position, None, Resolution.INFERRED, first.text)
    elif named & {Named.BLOCK, Named.VALUE} or any(
        literals.emits(token, IrName(stem, each)) for each in named
    ):
        for name in _names_from(subject, stem):
            yield from _in_modules(subject, name, literals, token)


def _names_from(subject: Subject, stem: str) -> list[str]:
    starts = (prefix + stem for prefix in ("", *names.ASSEMBLER_PREFIXES))
    index = subject.project.index
    found = (name for start in starts for name in index.names.numbered(start, MAX_NAMES))
    return [name for name in dict.fromkeys(found) if stem in names.stems(name)]


def _in_modules(
    subject: Subject, name: str, literals: _Literals, literal: TextRange
) -> Iterator[Join]:
    project = subject.project
    ids = project.paths.ids_by_language.get(IN_IR.name, set[int]())
    naming = (id for id in project.index.names.files_naming(name) if id in ids)
    for id in sorted(naming, key=project.paths.file_order.item):
        document = project.document(project.index.file_by_id[id])
        for target in document.stored_targets.named(name)[:MAX_IN_MODULE]:
            if literals.emits(literal, IrName.of_target(document, target)):
                yield from _first_occurrence(subject, document, target)
                break


def _first_occurrence(subject: Subject, document: Document, target: int) -> Iterator[Join]:
    """A definition comes before any other."""
    project, spans = subject.project, document.pointing_to([target]).nonzero()[0]
    if len(spans):
        start = document.spans.start.item(spans[document.spans.role[spans].argmin()])
        at = Position.of_offset(project, document, start)
        yield Join("emits", at, meaning_of(project, document, target).best, Resolution.INFERRED)
