"""Reads the values that a file's analysis kept as tokens, once they are needed."""

from functools import lru_cache

from indexer.languages.tablegen.read.tokens import Tokens
from indexer.languages.tablegen.read.values import UNKNOWN, UNSET, TooDeepError, ValueReader
from indexer.languages.tablegen.tree import Node, Op
from indexer.model.records import Style


class _DagReader(ValueReader):
    def dag(self) -> Node:
        items = []
        while self.word and not self.accept(")"):
            if self.accept(","):
                continue
            first = self.at
            is_bare = self.style == Style.LABEL
            value = UNSET if is_bare else self.value()
            has_label = (is_bare or self.accept(":")) and self.style == Style.LABEL
            label = self.take()[1:] if has_label else ""
            if self.at == first:
                return UNKNOWN
            items.append(Node(Op.BIND, label, (value,)))
        return Node(Op.DAG, "", tuple(items)) if items else UNKNOWN


@lru_cache(maxsize=16_384)
def read_value(tokens: str) -> Node:
    try:
        return _DagReader(Tokens(tokens)).value()
    except TooDeepError:
        return UNKNOWN


def arguments_of(instance: Node) -> tuple[Node, ...]:
    arguments = instance.parts
    if arguments and arguments[0].op is Op.UNREAD_ARGUMENTS:
        return read_value(f"_ < {arguments[0].text} >").parts
    return arguments
