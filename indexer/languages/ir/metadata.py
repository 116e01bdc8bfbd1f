"""Metadata nodes, and their attachment to instructions, functions and globals."""

import re

from msgspec import Struct

from indexer.languages.ir import categories as c
from indexer.languages.ir.brackets import skip_brackets, split_arguments
from indexer.languages.ir.excerpt import Excerpt
from indexer.languages.ir.operands import Operand, operand

# A node follows it: a number, a specialized node's kind, or the lone `!` before a tuple.
_ATTACHMENT = re.compile(f"{c.METADATA_NAME}(?=[{c.NODE}{c.METADATA_NAME}{c.STRAY}])")
_OUTSIDE_NODES = re.compile(f"[={c.TERMINATORS}{c.STORE}{c.END}]")
"""A node that is left open ends at the first of these."""


class Node(Struct, frozen=True):
    """A metadata node. Its operands are read when they are asked for."""

    _excerpt: Excerpt
    _first: int

    @property
    def kind(self) -> str:
        """A specialized node's kind, such as "DILocation". A tuple's is empty."""
        return self._excerpt.tokens.spelling(self._first)[1:]

    @property
    def operands(self) -> list[Operand]:
        """A tuple's elements, with their types, or a specialized node's fields."""
        excerpt = self._excerpt
        outside = _OUTSIDE_NODES.search(excerpt.category, self._first)
        stop = outside.start() if outside else self._first
        return [
            operand(excerpt, first + 1, last + 1, keyword=excerpt.tokens.spelling(first)[:-1])
            if excerpt.category[first] == c.LABEL and first < last
            else operand(excerpt, first, last + 1)
            for first, last in split_arguments(excerpt.category, self._first + 1, stop)
        ]

    @property
    def fields(self) -> dict[str, Operand]:
        return {each.keyword: each for each in self.operands if each.keyword}


class Attachment(Struct, frozen=True, gc=False):
    """It starts at the comma or the space before its name."""

    start: int
    end: int
    name: str
    name_start: int
    node_start: int


def node_written_at(excerpt: Excerpt, token: int) -> Node | None:
    spelling = excerpt.tokens.spelling
    token += spelling(token) == "distinct"
    is_specialized = excerpt.category.startswith(c.METADATA_NAME + "(", token)
    is_tuple = spelling(token) == "!" and excerpt.category[token + 1] == "{"
    return Node(excerpt, token) if is_specialized or is_tuple else None


def read_attachments(excerpt: Excerpt, first: int, stop: int) -> list[Attachment]:
    """Reads the attachments in a range of tokens. The first token cannot start one."""
    category, start, end = excerpt.category, excerpt.tokens.start.item, excerpt.tokens.end.item
    attachments = []
    at = first + 1
    while found := _ATTACHMENT.search(category, at, stop):
        name, node = found.span()
        is_written = category[node] != c.NODE and category[node + 1] in c.OPENING
        at = max(skip_brackets(category, node + 1, stop), node + 1) if is_written else node + 1
        before = start(name - 1) if category[name - 1] == "," else end(name - 1)
        kind = excerpt.tokens.spelling(name)[1:]
        attachments.append(Attachment(before, end(at - 1), kind, start(name), start(node)))
    return attachments
