"""Reads values and types, and points their names at targets."""

from indexer.languages.tablegen.tokens import Tokens
from indexer.languages.tablegen.tree import Node, Op, Questions
from indexer.model import Kind, Linkage, Role, Style, Target

MAX_DEPTH = 60
MAX_PHRASE = 24
"""A longer string with a space in it is prose or assembly, and no part of a name."""
UNKNOWN = Node(Op.UNKNOWN)
STATEMENTS = frozenset({"class", "multiclass", "def", "defm", "defset", "deftype", "include"})

_STOPS = STATEMENTS | {"", ";", "}", "]", ")", ">", "let", "in", "then"}
_BOUND_ARGUMENTS = {"!foreach": (0,), "!filter": (0,), "!foldl": (2, 3)}
_NESTING = dict.fromkeys("([{<", 1) | dict.fromkeys(")]}>", -1)
_BREAKS = _STOPS - _NESTING.keys() | _BOUND_ARGUMENTS.keys()
_SUFFIXES = frozenset(".[{")
# Reading a member of an enum costs as much as a call, and these are read for every token.
_WORD, _STRING, _NUMBER, _LABEL = Style.NAME, Style.STRING, Style.NUMBER, Style.LABEL
_CLASS, _FIELD, _VALUE = Kind.CLASS, Kind.FIELD, Kind.UNKNOWN


class TooDeepError(Exception):
    pass


class ValueReader:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.at = self.depth = 0
        self.words, self.styles = tokens.words, tokens.styles
        self.word, self.style = self.words[0], self.styles[0]
        self.targets = [Target("", Kind.FILE, Linkage.LINKED)]
        self.questions = Questions()
        self.locals: dict[str, int] = {}
        self.classes: tuple[str, ...] = ()
        self._uses: dict[tuple[str, Kind, tuple[str, ...]], int] = {}

    def take(self) -> str:
        word = self.word
        if word:
            self.at = at = self.at + 1
            self.word, self.style = self.words[at], self.styles[at]
        return word

    def accept(self, word: str) -> bool:
        return self.word == word and bool(self.take())

    def descend(self, levels: int = 1) -> None:
        self.depth += levels
        if self.depth > MAX_DEPTH:
            raise TooDeepError

    def add_target(self, name: str, kind: Kind, linkage: Linkage = Linkage.LINKED) -> int:
        self.targets.append(Target(name, kind, linkage))
        return len(self.targets) - 1

    def mark(self, at: int, role: Role, target: int) -> None:
        self.tokens.targets[at], self.tokens.roles[at] = target, role

    def define_local(self, kind: Kind = Kind.LOCAL) -> str:
        if self.style != _WORD:
            return ""
        self.locals[self.word] = target = self.add_target(self.word, kind, Linkage.LOCAL)
        self.mark(self.at, Role.DEFINITION, target)
        return self.take()

    def _use(self, name: str, kind: Kind, classes: tuple[str, ...] = ()) -> int:
        if not (target := self._uses.get((name, kind, classes))):
            self._uses[name, kind, classes] = target = self.add_target(name, kind)
            self.questions.used[target] = classes
        return target

    def refer(self, kind: Kind, classes: tuple[str, ...] = ()) -> str:
        if self.style != _WORD:
            return ""
        self.tokens.targets[self.at] = self._use(self.word, kind, classes)
        return self.take()

    def skim(self) -> Node:
        """Links names as `value` does but builds no tree, up to a `;` or an unmatched closer."""
        words, styles, targets = self.words, self.styles, self.tokens.targets
        at, opened = self.at, 0
        while True:
            word = words[at]
            if styles[at] == _WORD:
                before, after = words[at - 1], words[at + 1]
                if before == ".":
                    targets[at] = self._use(word, _FIELD)
                elif after == "<" or (before == "<" and styles[at - 2] != _WORD):
                    targets[at] = self._use(word, _CLASS)
                elif after == "=":
                    pass
                elif word in self.locals:
                    targets[at] = self.locals[word]
                elif word != "NAME" and (before != "#" or self.classes or words[at - 2] == "]"):
                    targets[at] = self._use(word, _VALUE, self.classes)
            elif word in _NESTING:
                if (opened := opened + _NESTING[word]) < 0:
                    break
            elif word in _BREAKS:
                if word not in _BOUND_ARGUMENTS:
                    break
                self._seek(at)
                self.value()
                at = self.at - 1
            at += 1
        self._seek(at)
        return UNKNOWN

    def _seek(self, at: int) -> None:
        self.at, self.word, self.style = at, self.words[at], self.styles[at]

    def type(self) -> None:
        opened = 0
        while self.word in ("list", "bits"):
            self.take()
            opened += self.accept("<")
        if self.style in (Style.TYPE, Style.NUMBER):
            self.take()
        else:
            self.refer(Kind.CLASS)
        while opened and self.accept(">"):
            opened -= 1

    def values(self, closer: str, bound: tuple[int, ...] = ()) -> tuple[Node, ...]:
        values: list[Node] = []
        while (word := self.word) not in _STOPS:
            if word in (",", ":") or self.style == _LABEL:
                self.take()
            elif bound and len(values) in bound and self.style == _WORD:
                values.append(Node(Op.NAME, self.define_local()))
            elif self.words[self.at + 1] == "=" and self.style == _WORD:
                name, _ = self.take(), self.take()
                values.append(Node(Op.BIND, name, (self.value(),)))
            elif self.style in (_WORD, _NUMBER) and self.words[self.at + 1] in (",", closer):
                values.append(self._simple(is_literal=False))
            else:
                values.append(self.value_or_range())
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
            pastes_lists = parts[0].op is Op.LIST
            parts.append(self._suffixed(not pastes_lists and not self.classes, is_name))
        self.depth -= 1
        return Node(Op.PASTE, "", tuple(parts)) if parts[1:] else parts[0]

    def _suffixed(self, is_literal: bool, is_name: bool) -> Node:
        node, depth = self._simple(is_literal), self.depth
        while self.word in _SUFFIXES and not (is_name and self.word == "{"):
            self.descend()
            opener = self.take()
            if opener == ".":
                node = Node(Op.MEMBER, self.refer(Kind.FIELD), (node,))
            elif opener == "[":
                node = Node(Op.INDEX, "", (node, *self.values("]")))
            else:
                node = self.skim()
                self.accept("}")
        self.depth = depth
        return node

    def _simple(self, is_literal: bool) -> Node:
        style = self.style
        if style == _WORD:
            return self._named(is_literal)
        if self.word in _STOPS:
            return UNKNOWN
        word = self.take()
        if style == _STRING:
            text = word[1:-1]
            while self.word.startswith('"'):
                text += self.take()[1:-1]
            is_prose = word[0] != '"' or (len(text) > MAX_PHRASE and " " in text)
            return UNKNOWN if is_prose else Node(Op.STRING, text)
        if style == _NUMBER:
            return Node(Op.NUMBER, word)
        if word in ("true", "false"):
            return Node(Op.NUMBER, str(int(word == "true")))
        if word == "[":
            items = self.values("]")
            self._type_argument()
            return Node(Op.LIST, "", items)
        if word in ("(", "{"):
            self.skim()
            self.accept(")" if word == "(" else "}")
        elif word[0] == "!":
            cast, outer = self._type_argument(), self.locals
            self.locals = outer.copy() if word in _BOUND_ARGUMENTS else outer
            parts = self.values(")", _BOUND_ARGUMENTS.get(word, ())) if self.accept("(") else ()
            self.locals = outer
            return Node(Op.BANG, "str" if (word, cast) == ("!cast", "string") else word[1:], parts)
        return UNKNOWN

    def _type_argument(self) -> str:
        if not self.accept("<"):
            return ""
        first = self.word
        self.type()
        self.accept(">")
        return first

    def _named(self, is_literal: bool) -> Node:
        if self.words[self.at + 1] == "<":
            return self.instance(Kind.CLASS)
        if self.word in self.locals:
            self.tokens.targets[self.at] = self.locals[self.word]
            return Node(Op.NAME, self.take())
        if self.word == "NAME":
            return Node(Op.NAME, self.take())
        if is_literal:
            return Node(Op.STRING, self.take())
        return Node(Op.NAME, self.refer(_VALUE, self.classes))

    def instance(self, kind: Kind) -> Node:
        name = self.refer(kind)
        return Node(Op.INSTANCE, name, self.values(">") if self.accept("<") else ())
