"""From a file of IR, which may be a pass log, to its records."""

import re
from dataclasses import replace

import numpy as np
from msgspec import structs

from indexer.languages.ir import analysis as ir
from indexer.languages.ir.analysis import Builder
from indexer.languages.ir.names import printed_name
from indexer.languages.mir.body import BodyReader, open_function
from indexer.languages.output.pass_logs.dumps import Dump, Form
from indexer.languages.output.pass_logs.log import PassLog, read_log
from indexer.languages.output.pass_logs.views import MACHINE_HEAD, diff_sections
from indexer.model.records import NOWHERE, Analysis, Column, Repeat, Role, Style

MIN_REPEAT = 400
"""A shorter dump costs less to read again than to look up."""

_SIGN = re.compile(r"^[-+]", re.MULTILINE)


def analyze(text: str) -> Analysis:
    if not (log := read_log(text)):
        return ir.analyze(text)
    builder, position, repeats = Builder(log.text), 0, _repeats_in(log)
    if log.preamble:
        builder.add_module(0, position := log.preamble.end)
    for dump in log.dumps:
        builder.add_remarks(position, dump.start)
        position = dump.end
        if dump.start in repeats:
            continue
        if dump.form is Form.MACHINE:
            _add_machine_code(builder, dump)
        elif dump.form is Form.DIFF:
            _add_diff(builder, dump)
        elif dump.form is not Form.NOTHING:
            builder.add_module(dump.start, dump.end)
    builder.add_remarks(position, len(log.text))
    analysis = log.carried.in_file(builder.finish())
    return replace(analysis, repeats=[*repeats.values()], problem=log.problem or analysis.problem)


def repeats_of(text: str) -> list[Repeat]:
    """Gives the dumps that `analyze` passes over, far quicker than that."""
    return list(_repeats_in(log).values()) if (log := read_log(text)) else []


def _repeats_in(log: PassLog) -> dict[int, Repeat]:
    """Maps the start of each dump that is stored once to its place in the file."""
    return {
        dump.start: repeat
        for dump in log.dumps
        if dump.original != dump.start and dump.end - dump.start >= MIN_REPEAT
        if (repeat := log.carried.repeat_in_file((dump.start, dump.end, dump.original)))
    }


def _add_machine_code(builder: Builder, dump: Dump) -> None:
    if head := MACHINE_HEAD.search(builder.text, dump.start, dump.end):
        builder.add_span(head.start(), head.start(1), Style.COMMENT, Role.COMMENT)
        scope = open_function(
            builder, printed_name(head[1]), head.span(1), head.start(), dump.end - 1
        )
        builder.add_span(head.end(1), head.end(), Style.COMMENT, Role.COMMENT)
        BodyReader(builder, scope).read(head.end(), dump.end)


def _add_diff(builder: Builder, dump: Dump) -> None:
    """Each side is read by itself. What the two share is the new side's."""
    position = dump.start
    for start, end in diff_sections(builder.text, dump):
        builder.add_remarks(position, start)
        lines, position = builder.text[start:end].split("\n"), end
        new, old = (_read_side(builder, lines, other, start) for other in "-+")
        is_removed = np.repeat([e[:1] == "-" for e in lines], [len(e) + 1 for e in lines])
        shared = dict(zip(new[0].tolist(), new[4].tolist(), strict=True))
        definitions = old[:, (old[3] == Role.DEFINITION) & (old[0] < old[1]) & ~is_removed[old[0]]]
        renamed = {own: shared.get(at, own) for at, own in definitions[[0, 4]].T.tolist()}
        old = old[:, is_removed[old[0]]]
        old[4] = [renamed.get(each, each) for each in old[4].tolist()]
        for table in (new, old):
            line_starts, line_ends = _lines_around(lines, table[0])
            table[0] += table[0] == line_starts
            table[1] = np.clip(table[1], table[0], np.maximum(line_ends, table[0]))
            table[:2] += start
            builder.add_table(table)
        for sign in _SIGN.finditer(builder.text, start, end):
            style = Style.INSERTED if sign[0] == "+" else Style.DELETED
            builder.add_span(*sign.span(), style, Role.TEXT)


def _read_side(builder: Builder, lines: list[str], other: str, start: int) -> Column:
    """Gives the spans of a copy in which the signs and the other side's lines are blank."""
    kept = (" " * len(e) if e[:1] == other else e and " " + e[1:] for e in lines)
    side = Builder("\n".join(kept))
    side.symbols = replace(builder.symbols, scopes=[], headings={})
    targets, known = side.symbols.targets, len(side.symbols.targets)
    if MACHINE_HEAD.search(side.text):
        BodyReader(side, NOWHERE).read(0, len(side.text))
    else:
        side.dataflow, builder.dataflow.shift = builder.dataflow, start
        side.add_module(0, len(side.text))
        builder.dataflow.shift = 0
    if side.symbols.scopes:  # The side's functions are not kept.
        targets[known:] = [structs.replace(each, scope=NOWHERE) for each in targets[known:]]
    return side.table()


def _lines_around(lines: list[str], offsets: Column) -> tuple[Column, Column]:
    """Gives their starts and ends. A comment must cover neither a sign nor another line."""
    lengths = np.array([len(each) for each in lines], dtype=np.int32)
    ends = np.cumsum(lengths + 1, dtype=np.int32) - 1
    numbers = ends.searchsorted(offsets)
    return ends[numbers] - lengths[numbers], ends[numbers]
