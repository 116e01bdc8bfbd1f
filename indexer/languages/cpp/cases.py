"""Qualified names, and the cases of a `switch` that lower an intrinsic to a node."""

from collections.abc import Iterator

from indexer.languages.cpp.excerpt import Excerpt, idiom
from indexer.model import Analyzed

MAX_CASE = 3000
"""The most characters that are read of a case's body."""
MAX_LABELS = 20_000
"""The most characters that are read of the labels that share one body."""
_NEAR = 80

_QUALIFIER = idiom(r"(\w+) ::$")
_IS_LABEL = idiom(r"case(?: \w+ ::)*$")
_INTRINSIC_LABEL = idiom(r"case (?:\w+ :: )*Intrinsic :: (\w+)")
_REST_OF_LABELS = idiom(r"(?:: case \w+(?: :: \w+)* )*:")
_NESTED_SWITCH = idiom(r"(?:\{ )*switch")
_NEXT_CASE = idiom(r"case (?:\w+ :: )*Intrinsic ::|default :")
_NODE = idiom(r"(?:get\w*Node \(|return|=) (?:\w+ :: )?\w*ISD :: (\w+)")

Extent = tuple[int, int]


def qualifier_of(file: Analyzed, name_start: int) -> str | None:
    """`Q`, where the name is written `Q::name`."""
    found = _QUALIFIER.search(Excerpt.before(file, name_start, _NEAR).text)
    return found[1] if found else None


def is_case_label(file: Analyzed, name_start: int) -> bool:
    return bool(_IS_LABEL.search(Excerpt.before(file, name_start, _NEAR).text))


def intrinsic_labels_above(file: Analyzed, offset: int) -> Iterator[Extent]:
    """The name in each `case Intrinsic::name` whose body may hold the offset."""
    excerpt = Excerpt.before(file, offset, MAX_CASE)
    return (excerpt.extent(label, 1) for label in excerpt.find(_INTRINSIC_LABEL))


def nodes_made(file: Analyzed, label: Extent) -> Iterator[Extent]:
    """The `ISD::` opcodes that the case builds a node from, returns or assigns."""
    if not is_case_label(file, label[0]) or (start := _body_start(file.text, label[1])) is None:
        return
    # A brace in the first column ends the function.
    function_end = file.text.find("\n}", start, start + MAX_CASE)
    body = Excerpt(file.text, start, function_end if function_end >= 0 else start + MAX_CASE)
    following = _NEXT_CASE.search(body.text)
    if (following or function_end >= 0) and not _NESTED_SWITCH.match(body.text):
        for node in _NODE.finditer(
            body.text, 0, following.start() if following else len(body.text)
        ):
            yield body.extent(node, 1)


def _body_start(text: str, label_end: int) -> int | None:
    """Most labels have few others after them, so it reads further only where it must."""
    for characters in (MAX_CASE // 10, MAX_CASE, MAX_LABELS):
        excerpt = Excerpt(text, label_end, label_end + characters)
        if not (labels := _REST_OF_LABELS.match(excerpt.text)):
            return None
        rest = excerpt.text[labels.end() :].split()
        if rest[1:] and rest[0] != "case":
            return excerpt.offset(labels.end() - 1) + 1
    return None
