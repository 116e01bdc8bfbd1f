"""A name in IR, and the C++ string literals that spell it or its stem."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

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
_MAKES = {"create", "emit", "build", "builder", "insert", "new", "twine", "label", "dest", "attr"}
_MAKES |= {"attribute", "metadata", "md", "inst", "block"}
_READS = re.compile(r"(?:[=!]=|\b(?:\w*(?:[Cc]ase|with|equals|contains|has|find)\w*)\([^()]*)\s*$")
_ABOUT_IR = ("Builder", "IRBuilder", "BasicBlock", "LLVMContext", "GlobalVariable", "StructType")


def stems(name: str) -> list[str]:
    """The name itself first. A numeric suffix is LLVM's, and a `\\01L_` prefix the assembler's."""
    bare = _PREFIX.sub("", name)
    found = [name, bare, _NUMBER.sub("", bare), _NUMBER.sub("", _NUMBER.sub("", bare))]
    return [each for each in dict.fromkeys(found) if len(each) >= MIN_LENGTH]


def _name_in_ir(subject: Subject) -> str | None:
    if symbol := subject.ir_symbol:
        is_keyword = symbol.name == symbol.qualified_name or symbol.kind is Kind.ATTRIBUTE_GROUP
        return None if is_keyword else symbol.name
    token = subject.token
    if token and token.document.file.language == "llvm" and token.role is Role.STRING:
        # A string attribute or a metadata string, not data and not an attribute's value.
        text = token.text.lstrip("!").strip('"')
        return text if _ATTRIBUTE.fullmatch(text) and token.before(1) not in ("=", "c") else None
    return None


def _literals(subject: Subject, stem: str) -> list[Found]:
    """Empty if there are too many."""
    found = (
        each for each in subject.find(exactly(f'"{stem}"'), IN_CPP) if each.role is Role.STRING
    )
    literals = list(islice(found, MAX_LITERALS + 1))
    return literals if len(literals) <= MAX_LITERALS else []


def _likelihood(literal: Found) -> int:
    """That it makes IR: its statement has words of making, and its file deals in IR."""
    statement = re.split(r"[;{}]", literal.before(300))[-1]
    if _READS.search(statement) or literal.after(4).lstrip().startswith(("==", "!=")):
        return 0
    makes = not _MAKES.isdisjoint(word.lower() for word in _WORDS.findall(statement))
    return makes + 2 * any(word in literal.document.text for word in _ABOUT_IR)


def _emitters(subject: Subject, stem: str) -> list[tuple[Found, int]]:
    """Likeliest first. A plain word is left out where nothing suggests that it is meant for IR."""
    literals = _literals(subject, stem)
    in_file = Counter(each.document.path for each in literals)
    rated = [(each, _likelihood(each)) for each in literals]
    least = 3 if stem.isalpha() else 0
    kept = [(each, likelihood) for each, likelihood in rated if likelihood >= least]
    return sorted(kept, key=lambda pair: (-pair[1], -in_file[pair[0].document.path]))


def emitted_by(subject: Subject) -> Iterator[Related]:
    name = _name_in_ir(subject)
    for stem in stems(name) if name else ():
        if emitters := _emitters(subject, stem):
            sure = Resolution.INFERRED if len(emitters) == 1 else Resolution.CANDIDATES
            for literal, _ in emitters:
                yield Related("emitted_by", literal.location(), None, sure, literal.scope)
            return


def emits(subject: Subject) -> Iterator[Related]:
    token = subject.token
    if not token or token.document.file.language not in C_FAMILY or token.role is not Role.STRING:
        return
    stem, place = token.text[1:-1], token.location()
    if len(stem) < MIN_LENGTH or all(
        each.location() != place for each, _ in _emitters(subject, stem)
    ):
        return
    yield from chain.from_iterable(_named(subject, name) for name in _names_from(subject, stem))
    if _ATTRIBUTE.fullmatch(stem):
        strings = (
            each for each in subject.find(exactly(f'"{stem}"'), IN_IR) if each.role is Role.STRING
        )
        for each in _first_in_each_file(s for s in strings if s.before(1) not in ("=", "c")):
            yield Related("emits", each.location(), None, Resolution.INFERRED, each.text)


def _names_from(subject: Subject, stem: str) -> list[str]:
    starts = (prefix + stem for prefix in ("", "\\01", "\\01L", "\\01L_", "\\01l_"))
    index = subject.project.index
    names = (name for start in starts for name in index.names_numbered(start, MAX_NAMES))
    return [name for name in dict.fromkeys(names) if stem in stems(name)]


def _named(subject: Subject, name: str) -> Iterator[Related]:
    """Its first occurrence in each module, a definition if there is one."""
    project = subject.project
    ids = project.ids_by_language.get("llvm", set[int]())
    naming = (id for id in project.index.files_naming(name) if id in ids)
    for id in sorted(naming, key=project.file_order.item):
        document = project.document(project.index.file_by_id[id])
        targets = [n for n in document.targets.named(name) if document.targets[n].sigil]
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
