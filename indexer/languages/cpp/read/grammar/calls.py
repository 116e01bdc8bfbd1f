"""Reads the arguments of a call by name."""

import re

from indexer.languages.cpp.read.grammar import expressions, initializers, statements
from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import CALL, UNKNOWN
from indexer.languages.cpp.read.vocabulary import STATEMENTS, looks_like_macro
from indexer.languages.cpp.records import Op

_MAKERS = frozenset({"make_unique", "make_shared", "make_optional"})
_looks_like_function = re.compile(r"[a-z][a-z_\d]*[A-Z]|isa|(\w+_)?cast(_|$)").match


def read_call(p: Parser, i: int, word: str, callee: int, opener: int, op: int) -> tuple[int, int]:
    """The name is at token i, and `op` says how it was reached."""
    words, recorder, close = p.words, p.recorder, p.closers[opener]
    if close == opener + 1:
        arguments = []
    elif (
        op == Op.NAME
        and looks_like_macro(word)
        and (";" in words[opener:close] or words[opener + 1] in STATEMENTS)
    ):
        statements.read_block(p, opener)
        arguments = [UNKNOWN]
    else:
        arguments = expressions.read_list(p, opener + 1, close, callee)
    if p.lambdas.by_node and op != Op.MEMBER and op != Op.ARROW:
        p.lambdas.note_arguments(i, callee, arguments)
    spread = "..." if words[close - 1] == "..." else ""
    may_construct = op != Op.MEMBER and op != Op.ARROW and _may_name_class(p, i, close)
    if may_construct and opener == i + 1:
        node = recorder.node(Op.CREATE, spread, callee, *arguments)
        recorder.imply_beside(i, recorder.node(Op.CREATED, "", node), word)
    else:
        node = recorder.node(Op.CALL, spread, callee, *arguments)
    recorder.ask(i, node, CALL, word)
    if word in _MAKERS and (instance := recorder.node_list[callee])[0] == Op.INSTANCE:
        initializers.construct(p, opener, [*instance[3:], UNKNOWN][0], arguments)
    elif may_construct and opener > i + 1:  # In `T<A>(1)` the name stays the template's.
        initializers.construct(p, opener, callee, arguments)
    return node, close + 1


def _may_name_class(p: Parser, i: int, close: int) -> bool:
    """Most calls are plainly of functions, and are spared the second span of a construction."""
    words = p.words
    if not p.has_overloads or (words[i - 1] == "::" and words[i - 2] == "std"):
        return False
    if words[close + 1] == ";" and words[i - 1] in (";", "{", "}"):
        return False
    if declared := p.recorder.exports.get(words[i]):
        return not declared[-1].is_function
    return not _looks_like_function(words[i])


def read_launch(p: Parser, i: int, end: int) -> int:
    """Reads the `<<<grid, block>>>` of CUDA and HIP, if it stands at i."""
    words, close = p.words, i + 2
    if words[i + 1] != "<" or not (after := p.lookahead.launch_end(close, end)):
        return i
    expressions.read_list(p, close, after - 3)
    return after
