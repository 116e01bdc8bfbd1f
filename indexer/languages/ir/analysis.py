"""From the text of an IR file to its spans and targets."""

import re
from array import array

import numpy as np

from indexer.languages.ir import categories
from indexer.languages.ir.binding import Binding, bind
from indexer.languages.ir.dataflow import DataflowBuilder
from indexer.languages.ir.demangled import demangled_names, is_demangled
from indexer.languages.ir.grammar import parse
from indexer.languages.ir.modules import split_modules
from indexer.languages.ir.symbols import Symbols
from indexer.languages.ir.tokens import Indices, Tokens, scan
from indexer.languages.mangling import readable_names, split_readable
from indexer.model.records import NOWHERE, Analysis, Column, Role, Side, Spans, Style

_REMARK = re.compile(
    r"^(?:((?:.|//)--- |(?:[;#] ?)?\*\*\* (?:IR|Dump of) )|[ \t]*+;).*", re.MULTILINE
)


def analyze(text: str) -> Analysis:
    """Takes any text, in time linear in its length."""
    builder, position = Builder(text), 0
    for module in split_modules(text):
        builder.add_remarks(position, module.start)
        builder.add_module(module.start, module.end)
        position = module.end
    builder.add_remarks(position, len(text))
    return builder.finish()


class Builder:
    """Gathers the records of a text that holds IR, and perhaps other things. Add parts in order."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.symbols = Symbols()
        self.dataflow = DataflowBuilder()
        self._flat = array("i")
        """Five numbers for each span. Thousands of small arrays would keep their memory."""
        self._problem: str | None = None

    def add_module(self, start: int, end: int) -> None:
        tokens = scan(self.text, start, end)
        skeleton = parse(tokens)
        binding = bind(self.text, tokens, skeleton, self.symbols)
        for table in _spans(tokens, binding):
            self.add_table(table)
        self.dataflow.add(self.text, tokens, skeleton, np.flatnonzero(binding.style == Style.CLASS))
        self._problem = self._problem or _unclosed(self.text, tokens)

    def add_remarks(self, start: int, end: int) -> None:
        """Adds the separators, banners and comments between modules."""
        for line in _REMARK.finditer(self.text, start, end):
            self.add_span(*line.span(), Style.HEADING if line[1] else Style.COMMENT, Role.COMMENT)

    def add_span(self, start: int, end: int, style: int, role: int, target: int = NOWHERE) -> None:
        self._flat.extend((start, end, style, role, target))

    def add_table(self, table: Column) -> None:
        """Its rows are the five columns of Spans."""
        self._flat.frombytes(table.astype(np.int32, copy=False).T.tobytes())

    def table(self) -> Column:
        rows = np.frombuffer(self._flat, np.int32).reshape(-1, 5)
        # Stable, so that an empty span stays before the token that it stands on.
        order = rows[:, 0].argsort(kind="stable")
        table = np.empty((5, len(rows)), np.int32)
        for number, column in enumerate(table):
            column[:] = rows[order, number]
        return table

    def finish(self) -> Analysis:
        symbols = self.symbols
        names = dict.fromkeys(each.name for each in symbols.targets if each.sigil == "@")
        readable = readable_names(names)
        for name in (
            demangled_names(self.text, 0, len(self.text)) if any(map(is_demangled, names)) else ()
        ):
            readable[name] = split_readable(name).name, name
        records = Spans(*self.table()), symbols.targets, symbols.scopes, symbols.headings
        dataflows = {Side.CODE: dataflow} if (dataflow := self.dataflow.finish()) else {}
        return Analysis(*records, problem=self._problem, readable=readable, dataflows=dataflows)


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
