"""A name in IR, and the C++ string literals that spell it or its stem."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice

from app.queries.positions import TextRange
from app.queries.related.rule import IN_CPP, IN_IR, Join, cpp_token, exactly, ir_symbol, is_in_ir
from app.queries.resolve import meaning_of
from app.queries.subject import Subject
from indexer.languages.cpp.literals import deals_in_ir, is_only_read, words_before
from indexer.languages.ir import names
from indexer.languages.ir.strings import could_be_string_name, string_name
from indexer.model import Kind, Resolution, Role

MIN_LENGTH = 3
MAX_LITERALS = 40
"""A name that more literals spell is too common to mean anything."""
MAX_NAMES = 200

_OF_GLOBALS = {"function", "global", "runtime", "variable", "callee"}
_MAKES = {
    Kind.LABEL: {"block", "dest", "bb"},
    Kind.LOCAL: {"create", "emit", "twine", "name"},
    Kind.PARAMETER: {"arg", "name"},
    Kind.TYPE: {"struct", "type"},
    Kind.FUNCTION: _OF_GLOBALS,
    Kind.GLOBAL: _OF_GLOBALS,
    Kind.METADATA: {"metadata", "md"},
    Kind.ATTRIBUTE: {"attr", "attribute", "metadata", "md", "flag"},
}
"""The words of a statement that makes such a thing. ATTRIBUTE stands for any string in IR."""


def _stems(name: str) -> list[str]:
    return [stem for stem in names.stems(name) if len(stem) >= MIN_LENGTH]


def _name_in_ir(subject: Subject) -> tuple[str, Kind] | None:
    if symbol := ir_symbol(subject):
        is_keyword = symbol.name == symbol.qualified_name or symbol.kind is Kind.ATTRIBUTE_GROUP
        return None if is_keyword else (symbol.name, symbol.kind)
    name = _string_name(token) if is_in_ir(subject) and (token := subject.token) else None
    return (name, Kind.ATTRIBUTE) if name else None


def _string_name(token: TextRange) -> str | None:
    is_string = token.role is Role.STRING
    return string_name(token.document.text, token.start, token.end) if is_string else None


def _literals(subject: Subject, stem: str) -> list[TextRange]:
    """Empty if there are too many."""
    found = (
        each for each in subject.find(exactly(f'"{stem}"'), IN_CPP) if each.role is Role.STRING
    )
    literals = list(islice(found, MAX_LITERALS + 1))
    return literals if len(literals) <= MAX_LITERALS else []


def _likelihood(literal: TextRange, kind: Kind) -> int:
    """1 point if its statement has a word for making such a thing, and 2 if its file builds IR."""
    text = literal.document.text
    if is_only_read(text, literal.start, literal.end):
        return 0
    makes = not words_before(text, literal.start).isdisjoint(_MAKES.get(kind, ()))
    return makes + 2 * deals_in_ir(text)


def _emitters(literals: list[TextRange], stem: str, kind: Kind) -> list[TextRange]:
    """Likeliest first. A plain word is left out where nothing suggests that it is meant for IR."""
    in_file = Counter(each.document.path for each in literals)
    rated = {each: _likelihood(each, kind) for each in literals}
    kept = [each for each in literals if rated[each] >= (3 if stem.isalnum() else 0)]
    return sorted(kept, key=lambda each: (-rated[each], -in_file[each.document.path]))


def _is_commonplace(subject: Subject, name: str, kind: Kind) -> bool:
    """A plain word that many modules define for themselves, such as `@foo`."""
    if not name.isalnum() or kind not in (Kind.FUNCTION, Kind.GLOBAL):
        return False
    return len(subject.project.index.leading_exports([name], MAX_LITERALS + 1)) > MAX_LITERALS


def emitted_by(subject: Subject) -> Iterator[Join]:
    name, kind = _name_in_ir(subject) or ("", Kind.UNKNOWN)
    for stem in () if _is_commonplace(subject, name, kind) else _stems(name):
        if emitters := _emitters(_literals(subject, stem), stem, kind):
            is_clear = len(emitters) == 1 and _likelihood(emitters[0], kind) > 0
            resolution = Resolution.INFERRED if is_clear else Resolution.CANDIDATES
            yield from (Join("emitted_by", e.position, None, resolution, e.scope) for e in emitters)
            return


def emits(subject: Subject) -> Iterator[Join]:
    token = cpp_token(subject)
    if not token or token.role is not Role.STRING:
        return
    stem = token.text[1:-1]
    kinds = {kind for kind in Kind if _emitters([token], stem, kind)}
    if len(stem) < MIN_LENGTH or not kinds or not _literals(subject, stem):
        return
    for name in _names_from(subject, stem):
        meant = {kind for kind in kinds if not _is_commonplace(subject, name, kind)}
        yield from _named(subject, name, meant) if meant else ()
    if Kind.ATTRIBUTE in kinds and could_be_string_name(stem):
        strings = filter(_string_name, subject.find(exactly(f'"{stem}"'), IN_IR))
        for _, in_file in groupby(strings, lambda string: string.document.file):
            first = next(in_file)
            yield Join("emits", first.position, None, Resolution.INFERRED, first.text)


def _names_from(subject: Subject, stem: str) -> list[str]:
    starts = (prefix + stem for prefix in ("", *names.ASSEMBLER_PREFIXES))
    index = subject.project.index
    found = (name for start in starts for name in index.names_numbered(start, MAX_NAMES))
    return [name for name in dict.fromkeys(found) if stem in _stems(name)]


def _named(subject: Subject, name: str, kinds: set[Kind]) -> Iterator[Join]:
    """Leads to the name's definition in each module, or else to its first occurrence there."""
    project = subject.project
    ids = project.ids_by_language.get(IN_IR.name, set[int]())
    naming = (id for id in project.index.files_naming(name) if id in ids)
    for id in sorted(naming, key=project.file_order.item):
        document = project.document(project.index.file_by_id[id])
        known = document.stored_targets
        targets = [n for n in known.named(name) if known[n].sigil and known[n].kind in kinds]
        spans = document.pointing_to(targets).nonzero()[0]
        if len(spans):
            span = spans[document.spans.role[spans].argmin()]
            found = TextRange(
                project, document, int(document.spans.start[span]), int(document.spans.end[span])
            )
            symbol = meaning_of(project, document, int(document.spans.target[span])).best
            yield Join("emits", found.position, symbol, Resolution.INFERRED)
