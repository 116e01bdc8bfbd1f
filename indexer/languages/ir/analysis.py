"""From the text of an IR file to its spans and targets."""

import re

import numpy as np

from indexer.languages.ir import categories
from indexer.languages.ir.binding import Binding, bind
from indexer.languages.ir.grammar import parse
from indexer.languages.ir.modules import split_modules
from indexer.languages.ir.symbols import Symbols
from indexer.languages.ir.tokens import Indices, Tokens, scan
from indexer.languages.mangling import readable_names
from indexer.model import NOWHERE, Analysis, Column, Role, Spans, Style

_REMARK = re.compile(r"^(?:((?:.|//)--- |(?:[;#] ?)?\*\*\* IR )|[ \t]*+;).*", re.MULTILINE)


def analyze(text: str) -> Analysis:
    """Takes any text, in time linear in its length."""
    symbols = Symbols()
    parts: list[Column] = []
    problem = None
    position = 0
    for module in split_modules(text):
        if position < module.start:
            parts.append(_remarks(text, position, module.start))
        tokens = scan(text, module.start, module.end)
        parts += _spans(tokens, bind(text, tokens, parse(tokens), symbols))
        problem = problem or _unclosed(text, tokens)
        position = module.end
    if position < len(text) or not parts:
        parts.append(_remarks(text, position, len(text)))
    table = np.concatenate(parts, axis=1)
    # Stable, so that an empty span stays before the token that it stands on.
    spans = Spans(*table.take(table[0].argsort(kind="stable"), axis=1))
    readable = readable_names(target.name for target in symbols.targets if target.sigil == "@")
    records = spans, symbols.targets, symbols.scopes, symbols.headings
    return Analysis(*records, problem=problem, readable=readable)


def _spans(tokens: Tokens, binding: Binding) -> list[Column]:
    unnamed, targets = binding.unnamed.T
    marks = tokens.start[unnamed]
    at = binding.style.nonzero()[0]
    ends = tokens.end[at] - (tokens.code[at] == ord(categories.LABEL))
    return [
        _table(marks, marks, Style.VARIABLE, Role.DEFINITION, targets),
        _table(tokens.start[at], ends, binding.style[at], binding.role[at], binding.target[at]),
        _table(tokens.comment_start, tokens.comment_end, Style.COMMENT, Role.COMMENT, NOWHERE),
    ]


def _table(start: Indices, *others: Indices | Column | int) -> Column:
    """Stacks the five columns of Spans as the rows of one array."""
    table = np.empty((5, len(start)), np.int32)
    for row, values in enumerate((start, *others)):
        table[row] = int(values) if isinstance(values, int) else values
    return table


def _remarks(text: str, start: int, end: int) -> Column:
    """The separators, banners and comments between modules."""
    rows = [
        (*line.span(), Style.HEADING if line[1] else Style.COMMENT, Role.COMMENT, NOWHERE)
        for line in _REMARK.finditer(text, start, end)
    ]
    return np.array(rows, np.int32).reshape(-1, 5).T


def _unclosed(text: str, tokens: Tokens) -> str | None:
    """An unclosed string or comment swallows the rest of its module, so it is the last token."""
    if tokens.spelling(len(tokens) - 1).count('"') == 1:
        what, start = "string", tokens.start.item(-1)
    elif len(tokens.comment_start) and text.startswith("/*", tokens.comment_start.item(-1)):
        what, start = "comment", tokens.comment_start.item(-1)
        if text.endswith("*/", start + 2, tokens.comment_end.item(-1)):
            return None
    else:
        return None
    line = text.count("\n", 0, start) + 1
    return f"the {what} on line {line} is never closed"
