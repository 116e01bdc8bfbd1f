"""The messages that a file puts together from string literals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from indexer.model.records import Analyzed, Role

_JOINED = re.compile(r"\s*\)?\s*(?:\+|<<)(?:[^;]*(?:\+|<<))?\s*(?:\w+\s*\(\s*)?")
_CONTINUES = re.compile(r"\s*\)?\s*(?:\+|<<)")
_CONTINUED = re.compile(r"(?:\+|<<)\s*(?:\w+\s*\(\s*)?$")
_CHECKING = re.compile(r"\b(?:Check|Assert)\w*\(|CheckFailed\(")
_MARK = re.compile(r"""[(),;]|'(?:\\.|[^'])'|"(?:\\.|[^"])*\"""")
_CASE = re.compile(r"\bcase (?:llvm::)?Intrinsic::(\w+):")
_MAX_STATEMENT = 1000
_ESCAPE = re.compile(r"\\(.)")


@dataclass(eq=False)
class Template:
    """Literals that make up one text. Anything may stand between two parts."""

    start: int
    end: int
    parts: list[str]


def templates(file: Analyzed) -> Iterator[Template]:
    text, spans = file.text, file.spans
    found: list[Template] = []
    is_string = spans.role == Role.STRING
    for start, end in zip(
        spans.start[is_string].tolist(), spans.end[is_string].tolist(), strict=True
    ):
        if text[start] != '"':
            continue
        literal = _ESCAPE.sub(lambda m: "" if m[1] == "n" else m[1], text[start + 1 : end - 1])
        gap = text[found[-1].end : start] if found else ";"
        if not gap.strip():
            found[-1].parts[-1] += literal
        elif len(gap) < 300 and _JOINED.fullmatch(gap):
            found[-1].parts.append(literal)
        else:
            continued = _CONTINUED.search(text[max(start - 80, 0) : start])
            found.append(Template(start, end, ["", literal] if continued else [literal]))
        found[-1].end = end
    for template in found:
        template.parts[-1] = template.parts[-1].rstrip()  # LLVM's messages are trimmed too.
        if _CONTINUES.match(text, template.end):
            template.parts.append("")
        yield template


def is_in_check(text: str, template: Template) -> bool:
    """Whether its statement calls one of the verifier's `Check` macros."""
    statement_start = text.rfind(";\n", 0, template.start) + 1
    return bool(_CHECKING.search(text, statement_start, template.start))


def has_more_arguments(text: str, template: Template) -> bool:
    """Whether another argument follows the message in the call that it is given to."""
    depth = lowest = 0
    for mark in _MARK.findall(text, template.end, template.end + _MAX_STATEMENT):
        depth += (mark == "(") - (mark == ")")
        lowest = min(lowest, depth)
        if mark == ";" or (mark == "," and depth == lowest):
            return bool(mark == ",")
    return False


def intrinsic_cases(text: str, function_start: int, template: Template) -> list[str]:
    """Gives the enumerators of the `case Intrinsic::` labels that it is indented under."""
    labels: list[str] = []
    depth = inf
    for line in filter(str.strip, reversed(text[function_start : template.end].split("\n"))):
        indent, found = len(line) - len(line.lstrip()), _CASE.findall(line)
        if found and (labels or indent < depth):
            labels += found
        elif labels and not line.lstrip().startswith(("//", "#")):
            break
        elif not line.startswith("#"):
            depth = min(depth, indent)
    return labels
