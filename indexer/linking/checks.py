"""From a finding's message to the places in LLVM's sources that hold it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from indexer.findings import VerifierCheck
from indexer.lines import Lines
from indexer.model import Role, Scope, Spans

_HOLDS_MESSAGES = re.compile(
    r"(?:^|/)(?:(?:IR|AsmParser|Bitcode/Reader)/\w+\.(?:cpp|h)|(?:Verifier|LLParser|LLLexer)\.cpp)$"
)
_JOINED = re.compile(r"\s*\)?\s*(?:\+|<<)(?:[^;]*(?:\+|<<))?\s*(?:\w+\s*\(\s*)?")
_CONTINUES = re.compile(r"\s*\)?\s*(?:\+|<<)")
_CONTINUED = re.compile(r"(?:\+|<<)\s*(?:\w+\s*\(\s*)?$")
_CHECKING = re.compile(r"\b(?:Check|Assert)\w*\(|CheckFailed\(")
_ESCAPE = re.compile(r"\\(.)")
MIN_LITERAL = 10
"""Characters. A shorter text could be part of any message."""


@dataclass
class _Template:
    """Literals that make up one text. Anything may stand between two parts."""

    start: int
    end: int
    parts: list[str]
    messages: list[str] = field(default_factory=list)

    @property
    def weight(self) -> int:
        return sum(map(len, self.parts))

    def fits(self, message: str) -> bool:
        """Whether all its parts are in the message, in order."""
        position = 0
        for part in self.parts:
            position = message.find(part, position)
            if position < 0:
                return False
            position += len(part)
        return True

    def accounts_for(self, message: str) -> bool:
        first, last = self.parts[0], self.parts[-1]
        if len(self.parts) == 1:
            return message == first
        return message.startswith(first) and message.endswith(last)


def may_hold_messages(path: str) -> bool:
    return bool(_HOLDS_MESSAGES.search(path))


def find_checks(
    sources: Iterable[tuple[str, str, Spans, list[Scope]]], messages: Iterable[str]
) -> list[VerifierCheck]:
    """The texts that raise one of the messages, and all of the verifier's.

    `sources` gives the path, text, spans and scopes of each file that may hold messages.
    """
    files = [
        (path, text, scopes, list(_templates(text, spans))) for path, text, spans, scopes in sources
    ]
    longest_parts = [(max(each.parts, key=len), each) for *_, found in files for each in found]
    for message in sorted(messages):
        fitting = [each for part, each in longest_parts if part in message and each.fits(message)]
        whole = [each for each in fitting if each.accounts_for(message)]
        # Else the message was put together from statements apart, or has grown since.
        fitting = whole or [each for each in fitting if 2 * each.weight > len(message)]
        best = max((each.weight for each in fitting), default=0)
        for each in fitting:
            if each.weight == best:
                each.messages.append(message)
    return [check for file in files for check in _checks(*file)]


def _checks(
    path: str, text: str, scopes: list[Scope], found: list[_Template]
) -> Iterator[VerifierCheck]:
    lines = Lines(text)
    for template in found:
        start = template.start
        statement = text[text.rfind(";\n", 0, start) + 1 : start]
        in_verifier = (
            path.rpartition("/")[2] == "Verifier.cpp"
            and bool(_CHECKING.search(statement))
            and " " in "".join(template.parts)
        )
        if template.messages or in_verifier:
            function = next((s.name for s in reversed(scopes) if s.start <= start < s.end), "")
            shown = "…".join(template.parts)
            yield VerifierCheck(
                path, *lines.position(start), function, shown, in_verifier, template.messages
            )


def _templates(text: str, spans: Spans) -> Iterator[_Template]:
    found: list[_Template] = []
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
            found.append(_Template(start, end, ["", literal] if continued else [literal]))
        found[-1].end = end
    for template in found:
        template.parts[-1] = template.parts[-1].rstrip()  # as messages are
        if _CONTINUES.match(text, template.end):
            template.parts.append("")
        if template.weight >= MIN_LITERAL:
            yield template
