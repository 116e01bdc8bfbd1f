"""A name in IR, and the C++ string literals that spell it or its stem."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from app.queries.related.subject import IN_CPP, IN_IR, Found, Related, Subject, exactly
from app.queries.resolving import meaning_of
from indexer.languages.detection import C_FAMILY
from indexer.model import Kind, Resolution, Role

MIN_LENGTH = 3
MAX_LITERALS = 40
"""A name that more literals spell is too common to mean anything."""
MAX_NAMES = 200

_PREFIX = re.compile(r"^\\01(?:[Ll]_?)?")
_NUMBER = re.compile(r"\.?\d+$")
_ATTRIBUTE = re.compile(r"[\w.-]+")
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_READS = re.compile(
    r"(?:[=!]=|\b(?:\w*(?:[Cc]ase|with|equals|contains)|(?:has|find|is|lookup)\w*"
    r"|get(?:Fn|Named|Module)?(?:Attribute|Function|Metadata|Global\w*|Value|Flag))\([^()]*)\s*$"
)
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
_ABOUT_IR = ("Builder", "IRBuilder", "BasicBlock", "LLVMContext", "GlobalVariable", "StructType")


def stems(name: str) -> list[str]:
    """The name itself first. A numeric suffix is LLVM's, and a `\\01L_` prefix the assembler's."""
    bare = _PREFIX.sub("", name)
    found = [name, bare, _NUMBER.sub("", bare), _NUMBER.sub("", _NUMBER.sub("", bare))]
    return [each for each in dict.fromkeys(found) if len(each) >= MIN_LENGTH]


def _name_in_ir(subject: Subject) -> tuple[str, Kind] | None:
    if symbol := subject.ir_symbol:
        is_keyword = symbol.name == symbol.qualified_name or symbol.kind is Kind.ATTRIBUTE_GROUP
        return None if is_keyword else (symbol.name, symbol.kind)
    token = subject.token
    if token and token.document.file.language == "llvm" and _is_named_string(token):
        return token.text.lstrip("!").strip('"'), Kind.ATTRIBUTE
    return None


def _is_named_string(token: Found) -> bool:
    """A string attribute or a metadata string: not data, and not the value of a key."""
    if token.role is not Role.STRING or token.before(2).endswith(("=", "c", ": ")):
        return False
    return bool(_ATTRIBUTE.fullmatch(token.text.lstrip("!").strip('"')))


def _literals(subject: Subject, stem: str) -> list[Found]:
    """Empty if there are too many."""
    found = (
        each for each in subject.find(exactly(f'"{stem}"'), IN_CPP) if each.role is Role.STRING
    )
    literals = list(islice(found, MAX_LITERALS + 1))
    return literals if len(literals) <= MAX_LITERALS else []


def _likelihood(literal: Found, kind: Kind) -> int:
    """That it makes such a thing: its statement has the words, and its file deals in IR."""
    statement = re.split(r"[;{}]", literal.before(300))[-1]
    if _READS.search(statement) or literal.after(4).lstrip().startswith(("==", "!=")):
        return 0
    words = {word.lower() for word in _WORDS.findall(statement)}
    makes = not words.isdisjoint(_MAKES.get(kind, ()))
    return makes + 2 * any(word in literal.document.text for word in _ABOUT_IR)


def _emitters(literals: list[Found], stem: str, kind: Kind) -> list[Found]:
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


def emitted_by(subject: Subject) -> Iterator[Related]:
    name, kind = _name_in_ir(subject) or ("", Kind.UNKNOWN)
    for stem in () if _is_commonplace(subject, name, kind) else stems(name):
        if emitters := _emitters(_literals(subject, stem), stem, kind):
            is_clear = len(emitters) == 1 and _likelihood(emitters[0], kind) > 0
            sure = Resolution.INFERRED if is_clear else Resolution.CANDIDATES
            yield from (Related("emitted_by", e.location(), None, sure, e.scope) for e in emitters)
            return


def emits(subject: Subject) -> Iterator[Related]:
    token = subject.token
    if not token or token.document.file.language not in C_FAMILY or token.role is not Role.STRING:
        return
    stem = token.text[1:-1]
    kinds = {kind for kind in Kind if _emitters([token], stem, kind)}
    if len(stem) < MIN_LENGTH or not kinds or not _literals(subject, stem):
        return
    for name in _names_from(subject, stem):
        meant = {kind for kind in kinds if not _is_commonplace(subject, name, kind)}
        yield from _named(subject, name, meant) if meant else ()
    if Kind.ATTRIBUTE in kinds and _ATTRIBUTE.fullmatch(stem):
        strings = filter(_is_named_string, subject.find(exactly(f'"{stem}"'), IN_IR))
        for each in _first_in_each_file(strings):
            yield Related("emits", each.location(), None, Resolution.INFERRED, each.text)


def _names_from(subject: Subject, stem: str) -> list[str]:
    starts = (prefix + stem for prefix in ("", "\\01", "\\01L", "\\01L_", "\\01l_"))
    index = subject.project.index
    names = (name for start in starts for name in index.names_numbered(start, MAX_NAMES))
    return [name for name in dict.fromkeys(names) if stem in stems(name)]


def _named(subject: Subject, name: str, kinds: set[Kind]) -> Iterator[Related]:
    """Its first occurrence in each module, a definition if there is one."""
    project = subject.project
    ids = project.ids_by_language.get("llvm", set[int]())
    naming = (id for id in project.index.files_naming(name) if id in ids)
    for id in sorted(naming, key=project.file_order.item):
        document = project.document(project.index.file_by_id[id])
        known = document.targets
        targets = [n for n in known.named(name) if known[n].sigil and known[n].kind in kinds]
        spans = document.pointing_to(targets).nonzero()[0]
        if len(spans):
            span = spans[document.spans.role[spans].argmin()]
            found = Found(
                project, document, int(document.spans.start[span]), int(document.spans.end[span])
            )
            symbols = meaning_of(project, document, int(document.spans.target[span])).symbols
            yield Related("emits", found.location(), next(iter(symbols), None), Resolution.INFERRED)


def _first_in_each_file(found: Iterator[Found]) -> Iterator[Found]:
    last = None
    for each in found:
        if each.document.file is not last:
            last = each.document.file
            yield each
