"""Reads values and types."""

import re

from indexer.languages.tablegen.read.backward import NESTING
from indexer.languages.tablegen.read.names import NameReader
from indexer.languages.tablegen.tree import Node, Op
from indexer.model.records import NOWHERE, Kind, Style

MAX_DEPTH = 60
UNKNOWN, UNSET = Node(Op.UNKNOWN), Node(Op.UNSET)
STATEMENTS = frozenset({"class", "multiclass", "def", "defm", "defset", "deftype", "include"})

_STOPS = STATEMENTS | {"", ";", "}", "]", ")", ">", "let", "in", "then"}
_BOUND_ARGUMENTS = {"!foreach": (0,), "!filter": (0,), "!sort": (0,), "!foldl": (2, 3)}
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"t": "\t", "n": "\n"}
_BREAKS = _STOPS - NESTING.keys() | _BOUND_ARGUMENTS.keys()
_SUFFIXES = frozenset(".[{")
# Reading a member of an enum costs as much as a call, and these are read for every token.
_WORD, _STRING, _NUMBER, _LABEL = Style.NAME, Style.STRING, Style.NUMBER, Style.LABEL
_CLASS, _VALUE = Kind.CLASS, Kind.UNKNOWN


class TooDeepError(Exception):
    pass


class ValueReader(NameReader):
    """Most dags are never evaluated, so it keeps them as their tokens."""

    depth = 0

    def descend(self, levels: int = 1) -> None:
        self.depth += levels
        if self.depth > MAX_DEPTH:
            raise TooDeepError

    def skim(self) -> str:
        """Links names as `value` does, up to a `;` or an unmatched closer. Returns the tokens."""
        words, styles, targets = self.words, self.styles, self.tokens.targets
        first, at, opened = self.at, self.at, 0
        while True:
            word = words[at]
            if styles[at] == _WORD:
                before, after = words[at - 1], words[at + 1]
                if before == ".":
                    targets[at] = self.member(at)
                elif after == "<" or (before == "<" and styles[at - 2] != _WORD):
                    targets[at] = self.use(word, _CLASS)
                elif after == "=":
                    targets[at] = self.named_argument(at)
                elif word in self.locals:
                    targets[at] = self.locals[word]
                elif word != "NAME" and (before != "#" or self.classes or words[at - 2] == "]"):
                    targets[at] = self.use(word, _VALUE, self.classes)
            elif word in NESTING:
                if (opened := opened + NESTING[word]) < 0:
                    break
            elif word in _BREAKS:
                if word not in _BOUND_ARGUMENTS:
                    break
                self.seek(at)
                self.value()
                at = self.at - 1
            at += 1
        self.seek(at)
        return " ".join(words[first:at])

    def type(self) -> str:
        first, opened = self.at, 0
        while self.word in ("list", "bits"):
            self.take()
            opened += self.accept("<")
        if self.style in (Style.TYPE, Style.NUMBER):
            self.take()
        else:
            self.refer(Kind.CLASS)
        while opened and self.accept(">"):
            opened -= 1
        return "".join(self.words[first : self.at])

    def values(self, closer: str, bound: tuple[int, ...] = ()) -> tuple[Node, ...]:
        values: list[Node] = []
        item = NOWHERE
        while (word := self.word) not in _STOPS:
            if word in (",", ":") or self.style == _LABEL:
                self.take()
            elif bound and len(values) in bound and self.style == _WORD:
                # The list of a `!foldl` ends before its accumulator, and that of others follows.
                item = self.define_local(like=self.at - 4 if len(values) == 3 else NOWHERE)
                values.append(Node(Op.NAME, self.words[self.at - 1]))
            elif self.words[self.at + 1] == "=" and self.style == _WORD:
                self.tokens.targets[self.at] = self.named_argument(self.at)
                name, _ = self.take(), self.take()
                values.append(Node(Op.BIND, name, (self.value(),)))
            elif self.style in (_WORD, _NUMBER) and self.words[self.at + 1] in (",", closer):
                values.append(self._simple(is_literal=False))
            else:
                values.append(self.value_or_range())
            if bound == (0,) and len(values) == 2 and word != ",":
                self.give_type(item, self.at - 1)
        self.accept(closer)
        return tuple(values)

    def value_or_range(self) -> Node:
        """Reads a value or a range. In `0-3`, the dash is read as the sign of the 3."""
        first = self.value()
        if self.word in ("...", "-"):
            self.take()
            return Node(Op.RANGE, "", (first, self.value()))
        if self.word.startswith("-"):
            return Node(Op.RANGE, "", (first, Node(Op.NUMBER, self.take()[1:])))
        return first

    def value(self, is_name: bool = False) -> Node:
        """In a record's name and after `#`, a word that is no local stands for itself."""
        self.descend()
        parts = [self._suffixed(is_name, is_name)]
        while self.word == "#" and self.take() and self.word not in (":", ";", "{"):
            parts.append(self._suffixed(parts[0].op is not Op.LIST, is_name))
        self.depth -= 1
        return Node(Op.PASTE, "", tuple(parts)) if parts[1:] else parts[0]

    def _suffixed(self, is_literal: bool, is_name: bool) -> Node:
        node, depth = self._simple(is_literal, is_name), self.depth
        while self.word in _SUFFIXES and not (is_name and self.word == "{"):
            self.descend()
            opener = self.take()
            if opener == "[":
                indexes = self.values("]")
                is_list = self.words[self.at - 2] == ","
                node = Node(Op.INDEX, "," * is_list, (node, *indexes))
            elif opener == "{":
                node = Node(Op.SLICE, "", (node, *self.values("}")))
            elif self.style == _WORD:
                self.tokens.targets[self.at] = self.member(self.at)
                node = Node(Op.MEMBER, self.take(), (node,))
        self.depth = depth
        return node

    def _simple(self, is_literal: bool, is_name: bool = False) -> Node:
        style = self.style
        if style == _WORD:
            return self._named(is_literal, is_name)
        if self.word in _STOPS:
            return UNKNOWN
        word = self.take()
        if style == _STRING:
            if word[0] != '"':
                return Node(Op.STRING, word[2:-2])
            text = word[1:-1]
            while self.word.startswith('"'):
                text += self.take()[1:-1]
            return Node(Op.STRING, _unescaped(text) if "\\" in text else text)
        if style == _NUMBER:
            return Node(Op.NUMBER, word)
        if word in ("true", "false"):
            return Node(Op.NUMBER, str(int(word == "true")))
        if word == "[":
            items = self.values("]")
            self._type_argument()
            return Node(Op.LIST, "", items)
        if word == "(":
            return self.dag()
        if word == "{":
            return Node(Op.BITS, "", self.values("}"))
        if word[0] == "!":
            type_, scope = self._type_argument(), self.open_scope()
            parts = self.values(")", _BOUND_ARGUMENTS.get(word, ())) if self.accept("(") else ()
            self.close_scope(scope)
            return Node(Op.BANG, word[1:], (Node(Op.STRING, type_), *parts) if type_ else parts)
        return UNSET if word == "?" else UNKNOWN

    def dag(self) -> Node:
        """Reads what follows the opening parenthesis."""
        tokens = self.skim()
        self.accept(")")
        return Node(Op.UNREAD, f"( {tokens} )")

    def _type_argument(self) -> str:
        if not self.accept("<"):
            return ""
        type_ = self.type()
        self.accept(">")
        return type_

    def _named(self, is_literal: bool, is_name: bool) -> Node:
        if self.words[self.at + 1] == "<":
            return self.instance(Kind.CLASS)
        if self.word in self.locals:
            self.tokens.targets[self.at] = self.locals[self.word]
            return Node(Op.NAME, self.take())
        if self.word == "NAME":
            return Node(Op.NAME, self.take())
        if is_literal and is_name:
            return Node(Op.STRING, self.take())
        if is_literal:
            return Node(Op.WORD, self.refer(_VALUE, self.classes) if self.classes else self.take())
        return Node(Op.NAME, self.refer(_VALUE, self.classes))

    def instance(self, kind: Kind) -> Node:
        name = self.refer(kind)
        return Node(Op.INSTANCE, name, self.values(">") if self.accept("<") else ())


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), text)
