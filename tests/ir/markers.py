"""Checks IR whose comments mark the answers: `; @def A token` and `; @ref A token`.

`@def A -` marks something without a written name. Several on one line are taken in order.
"""

import re

from indexer.languages.ir import analyze
from indexer.model import NOWHERE, Role

MARKER = re.compile(r"; @(def|ref) (\S+) (.+?)(?= ; @(?:def|ref) |$)")
DEFINING = (Role.DEFINITION, Role.DECLARATION)


def rows(analysis):
    spans = analysis.spans
    columns = spans.start, spans.end, spans.role, spans.target
    return list(zip(*(column.tolist() for column in columns), strict=True))


def check(text):
    """Marks with one letter must share a target, and no others may."""
    spans = [row for row in rows(analyze(text)) if row[3] != NOWHERE]
    symbols = {}
    offset = 0
    for line in text.split("\n"):
        here = [row for row in spans if offset <= row[0] <= offset + len(line)]
        unnamed = [row for row in here if row[0] == row[1]]
        for verb, symbol, token in MARKER.findall(line):
            if token == "-":
                found = [unnamed.pop(0)] if unnamed else []
            else:
                found = [row for row in here if text[row[0] : row[1]] == token.strip()]
            assert found, f"no span for {token} in: {line}"
            _, _, role, target = found[0]
            assert (role in DEFINING) == (verb == "def"), f"role of {token} in: {line}"
            assert symbols.setdefault(symbol, target) == target, f"{token} in: {line}"
        offset += len(line) + 1
    assert symbols
    assert len(set(symbols.values())) == len(symbols), "two symbols share a target"
