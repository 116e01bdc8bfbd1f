"""Resolves the names that no rule of the grammar has read."""

from bisect import bisect_right
from operator import itemgetter

from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import CALL, READ, REFERENCE, UNKNOWN, Local
from indexer.languages.cpp.read.tokens import NAME
from indexer.languages.cpp.records import Op


def resolve_leftovers(p: Parser, leftovers: list[int]) -> None:
    """Each gets the meaning that its name has at its offset."""
    words, recorder = p.words, p.recorder
    history: dict[str, list[tuple[int, Local | None]]] = {words[i]: [] for i in leftovers}
    for name, bound, i in recorder.local_changes if leftovers else ():
        if name in history:
            history[name].append((p.starts[i], bound))
    for i in leftovers:
        word, before = words[i], words[i - 1]
        changes = history[word]
        latest = bisect_right(changes, p.starts[i], key=itemgetter(0))
        if before in (".", "->"):
            recorder.ask(i, recorder.node(Op.MEMBER, word, UNKNOWN), READ)
        elif before == "::" and p.kinds[i - 2] == NAME:
            owner = recorder.node(Op.TYPE, words[i - 2], recorder.context_at(i))
            recorder.ask(i, recorder.node(Op.SCOPED, word, owner), REFERENCE)
        elif latest and (local := changes[latest - 1][1]):
            recorder.mark(i, local.target, READ)
        else:
            op = Op.TYPE if words[i + 1] == "::" else Op.NAME
            role = CALL if words[i + 1] == "(" else REFERENCE
            recorder.ask(i, recorder.node(op, word, recorder.context_at(i)), role)
