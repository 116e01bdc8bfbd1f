"""Qualified names, and the cases and table rows that turn one operation into another."""

import re
from collections.abc import Iterator

from indexer.languages.cpp.idioms.excerpt import Excerpt, idiom
from indexer.model.records import Analyzed

MAX_CASE = 3000
"""The most characters that are read of a case's body."""
MAX_LABELS = 20_000
"""The most characters that are read of the labels that share one body."""
MAX_ROW = 400
_NEAR = 80

_QUALIFIER = idiom(r"(\w+) ::$")
_IS_LABEL = idiom(r"case(?: \w+ ::)*$")
_LABEL = idiom(r"case (?:\w+ :: )*?(?:(\w+) :: )?(\w+) :")
_BLOCKS_AND_LABELS = idiom(r"[{}]|(?:(?:case \w+(?: :: \w+)*|default) : ?)+(?<! )")
_REST_OF_LABELS = idiom(r"(?:: case \w+(?: :: \w+)* )*:")
_NESTED_SWITCH = idiom(r"(?:\{ )*switch")
_NEXT_CASE = idiom(r"case (?:\w+ :: )*Intrinsic ::|default :")
_NEXT_NODE_CASE = idiom(r"case (?:\w+ :: )*\w*ISD ::|default :")
_BEFORE_NODE = r"(?:get\w*Node \(|return|[=?:]) (?:\w+ :: )?\w*ISD ::"
_BEFORE_PASSED_NODE = r"[(,] \w+ISD ::"
_NODE = idiom(rf"(?:{_BEFORE_NODE}|{_BEFORE_PASSED_NODE}) (\w+)")
_BUILDS = idiom(rf"(?:{_BEFORE_NODE}|{_BEFORE_PASSED_NODE})$")
_GENERIC_NODE = idiom(r"ISD :: (\w+)")
_BRACE = idiom(r"[{}]")
_HELPER = idiom(r"(?:\{ )?(?:return )?(\w+) \(")
_MACRO_ROW = re.compile(r"[ \t]*[A-Z][A-Z\d_]*\([\w, ]*\);?$", re.MULTILINE)
_BRACKET = re.compile(r"[(){}]")

Extent = tuple[int, int]


def qualifier_of(file: Analyzed, name_start: int) -> str | None:
    """`Q`, where the name is written `Q::name`."""
    found = _QUALIFIER.search(Excerpt.before(file, name_start, _NEAR).text)
    return found[1] if found else None


def follows_qualifier(text: str, name_start: int, qualifier: str) -> bool:
    """A quick `qualifier_of`, for a name that is written without blanks."""
    return text.endswith(f"{qualifier}::", 0, name_start)


def has_qualified_name(text: str, prefix: str, start: int = 0, end: int | None = None) -> bool:
    """A quick test for some `Q::name` whose name has the prefix."""
    return text.find(f"::{prefix}", start, end) >= 0


def is_case_label(file: Analyzed, name_start: int) -> bool:
    return bool(_IS_LABEL.search(Excerpt.before(file, name_start, _NEAR).text))


def may_be_in_case(text: str, offset: int, qualifier: str) -> bool:
    """A quick test, without which `labels_above` finds nothing."""
    start = text.find("case", max(offset - MAX_CASE, 0), offset)
    return start >= 0 and text.find(f"{qualifier}::", start, offset) >= 0


def labels_above(file: Analyzed, offset: int, qualifier: str) -> Iterator[Extent]:
    """The name in each `case qualifier::name` whose body may hold the offset."""
    if may_be_in_case(file.text, offset, qualifier):
        excerpt = Excerpt.before(file, offset, MAX_CASE)
        yield from (excerpt.extent(e, 2) for e in excerpt.find(_LABEL) if e[1] == qualifier)


def enclosing_labels(file: Analyzed, function_start: int, offset: int) -> Iterator[list[Extent]]:
    """The names in the labels of each case that holds the offset, from the innermost outwards."""
    excerpt = Excerpt.before(file, offset, min(offset - function_start, MAX_LABELS))
    blocks: list[re.Match[str] | None] = [None]
    for each in excerpt.find(_BLOCKS_AND_LABELS):
        if each[0] == "{":
            blocks.append(None)
        elif each[0] == "}":
            blocks = blocks[:-1] or [None]
        else:
            blocks[-1] = each
    for labels in filter(None, reversed(blocks)):
        yield [excerpt.extent(each, 2) for each in _LABEL.finditer(excerpt.text, *labels.span())]


def body_of(file: Analyzed, label: Extent) -> Extent | None:
    """It ends at the next label of the same `switch`."""
    if not is_case_label(file, label[0]) or (start := _body_start(file.text, label[1])) is None:
        return None
    excerpt, depth = Excerpt(file.text, start, start + MAX_LABELS), 0
    for each in excerpt.find(_BLOCKS_AND_LABELS):
        if not depth and each[0] != "{":
            return start, excerpt.offset(each.start())
        depth += {"{": 1, "}": -1}.get(each[0], 0)
    return start, start + MAX_LABELS


def row_around(text: str, offset: int) -> Extent:
    """From the start of the line to the bracket that closes around the offset. It may be empty."""
    start, depth = text.rfind("\n", 0, offset) + 1, 0
    for each in _BRACKET.finditer(text, offset, offset + MAX_ROW):
        depth += 1 if each[0] in "({" else -1
        # Where the name is a macro's, the row is that macro's use.
        if depth < 0 or (not depth and not text[start:offset].strip()):
            return start, each.end()
    return offset, offset


def is_in_macro_row(text: str, offset: int) -> bool:
    """Tells whether the line is one use of a macro, as where a macro writes a function's cases."""
    return bool(_MACRO_ROW.match(text, text.rfind("\n", 0, offset) + 1))


def helper_called(file: Analyzed, label: Extent) -> int | None:
    """The start of the function's name, if the case begins by calling one."""
    if (start := _body_start(file.text, label[1])) is None:
        return None
    body = Excerpt(file.text, start, start + MAX_ROW)
    return body.offset(call.start(1)) if (call := _HELPER.match(body.text)) else None


def is_built(file: Analyzed, name_start: int) -> bool:
    """Tells whether `nodes_built` would give this opcode."""
    return bool(_BUILDS.search(Excerpt.before(file, name_start, _NEAR).text))


def nodes_built(text: str, start: int, end: int) -> Iterator[Extent]:
    """The opcodes that are built from, returned or assigned, and a back end's that are passed."""
    excerpt = Excerpt(text, start, end)
    return (excerpt.extent(node, 1) for node in excerpt.find(_NODE))


def nodes_made(file: Analyzed, label: Extent) -> Iterator[Extent]:
    """The `nodes_built` in the body of the case."""
    if not is_case_label(file, label[0]) or (start := _body_start(file.text, label[1])) is None:
        return
    # A brace in the first column ends the function.
    function_end = file.text.find("\n}", start, start + MAX_CASE)
    body = Excerpt(file.text, start, function_end if function_end >= 0 else start + MAX_CASE)
    is_of_node = (qualifier_of(file, label[0]) or "").endswith("ISD")
    following = (_NEXT_NODE_CASE if is_of_node else _NEXT_CASE).search(body.text)
    if (following or function_end >= 0) and not _NESTED_SWITCH.match(body.text):
        end = _end_of_block(body.text, following.start() if following else len(body.text))
        yield from (body.extent(node, 1) for node in _NODE.finditer(body.text, 0, end))


def nodes_named(text: str, start: int, end: int) -> Iterator[Extent]:
    """Every generic opcode that is written, whatever is done with it."""
    excerpt = Excerpt(text, start, end)
    return (excerpt.extent(node, 1) for node in excerpt.find(_GENERIC_NODE))


def _end_of_block(tokens: str, end: int) -> int:
    """The last case of an inner `switch` ends where that does."""
    depth = 0
    for brace in _BRACE.finditer(tokens, 0, end):
        depth += 1 if brace[0] == "{" else -1
        if depth < 0:
            return brace.start()
    return end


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
