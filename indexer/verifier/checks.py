"""From a finding's message to the places in LLVM's sources that hold it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from indexer.languages.cpp.idioms.messages import (
    Template,
    has_more_arguments,
    intrinsic_cases,
    is_in_check,
    templates,
)
from indexer.model.findings import VerifierCheck
from indexer.model.lines import Lines
from indexer.model.records import Analyzed

MIN_LITERAL = 10
"""A text of fewer characters could be part of any message."""

_HOLDS_MESSAGES = re.compile(
    r"(?:^|/)(?:(?:IR|AsmParser|Bitcode/Reader)/\w+\.(?:cpp|h)|(?:Verifier|LLParser|LLLexer)\.cpp)$"
)
_IN_TARGET = re.compile(r"(?:^|/)Target/\w+/AsmParser/")
_QUOTED = re.compile(r"(?<=')[^']*(?='(?!\w))")


def may_hold_messages(path: str) -> bool:
    """A target's `AsmParser` reads machine code, not IR."""
    return bool(_HOLDS_MESSAGES.search(path)) and not _IN_TARGET.search(path)


def find_checks(
    sources: Iterable[tuple[str, Analyzed]], messages: Iterable[str]
) -> list[VerifierCheck]:
    """The texts that raise one of the messages, and all of the verifier's.

    `sources` gives each file that may hold messages, with its path.
    """
    files = [
        (path, file, [each for each in templates(file) if _length(each) >= MIN_LITERAL])
        for path, file in sources
    ]
    longest_parts = [(max(each.parts, key=len), each) for *_, found in files for each in found]
    raised: defaultdict[Template, list[str]] = defaultdict(list)
    for message in sorted(messages):
        fitting = [each for part, each in longest_parts if part in message and _fits(each, message)]
        whole = [each for each in fitting if _accounts_for(each, message)]
        # Otherwise the message was put together in several statements, or has grown since.
        fitting = whole or [each for each in fitting if 2 * _length(each) > len(message)]
        longest = max(map(_length, fitting), default=0)
        for each in fitting:
            if _length(each) == longest:
                raised[each].append(message)
    return [check for path, file, found in files for check in _checks(path, file, found, raised)]


def _length(template: Template) -> int:
    return sum(map(len, template.parts))


def _fits(template: Template, message: str) -> bool:
    """Whether all its parts are in the message, in order."""
    position = 0
    for part in template.parts:
        position = message.find(part, position)
        if position < 0:
            return False
        position += len(part)
    return True


def _accounts_for(template: Template, message: str) -> bool:
    first, last = template.parts[0], template.parts[-1]
    if len(template.parts) == 1:
        return message == first
    # A few words amid computed text, as a printer has them, could fit a message by chance.
    is_telling = bool(first) or 2 * _length(template) > len(_QUOTED.sub("", message))
    return is_telling and message.startswith(first) and message.endswith(last)


def _checks(
    path: str, file: Analyzed, found: list[Template], raised: dict[Template, list[str]]
) -> Iterator[VerifierCheck]:
    lines = Lines(file.text)
    is_verifier = path.rpartition("/")[2] == "Verifier.cpp"
    for template in found:
        start, shown, messages = template.start, "…".join(template.parts), raised.get(template, [])
        in_verifier = is_verifier and " " in shown and is_in_check(file.text, template)
        if messages or in_verifier:
            around = (each for each in reversed(file.scopes) if each.start <= start < each.end)
            function = next(around, None)
            yield VerifierCheck(
                path,
                *lines.position(start),
                function.name if function else "",
                shown,
                in_verifier,
                messages,
                has_more_arguments(file.text, template) if in_verifier else None,
                intrinsic_cases(file.text, function.start, template) if function else [],
            )
