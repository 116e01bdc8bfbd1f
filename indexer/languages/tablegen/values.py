"""Reads values and types, and points their names at targets."""

from collections import ChainMap

from indexer.languages.tablegen.tokens import Tokens
from indexer.languages.tablegen.tree import Node, Op, Questions
from indexer.model import Kind, Reach, Role, Style, Target

MAX_DEPTH = 60
UNKNOWN = Node(Op.UNKNOWN)
STATEMENTS = frozenset({"class", "multiclass", "def", "defm", "defset", "deftype", "include"})

_STOPS = STATEMENTS | {"", ";", "}", "]", ")", ">", "let", "in", "then"}
_BOUND_ARGUMENTS = {"!foreach": (0,), "!filter": (0,), "!foldl": (2, 3)}
_STYLES = {
    Kind.CLASS: Style.CLASS,
    Kind.MULTICLASS: Style.CLASS,
    Kind.TYPE: Style.TYPE,
    Kind.FIELD: Style.FIELD,
    Kind.RECORD: Style.CONSTANT,
    Kind.GLOBAL: Style.GLOBAL,
    Kind.PARAMETER: Style.VARIABLE,
    Kind.LOCAL: Style.VARIABLE,
}


class TooDeepError(Exception):
    pass


class ValueReader:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.at = self.depth = 0
        self.word, self.style = tokens.words[0], tokens.rows[0][2]
        self.targets = [Target("", Kind.FILE, Reach.LINKED)]
        self.questions = Questions()
        self.locals: ChainMap[str, int] = ChainMap()
        self.classes: tuple[str, ...] = ()
        self._uses: dict[tuple[str, Kind, tuple[str, ...]], int] = {}

    def take(self) -> str:
        word = self.word
        if word:
            self.at += 1
            self.word, self.style = self.tokens.words[self.at], self.tokens.rows[self.at][2]
        return word

    def accept(self, word: str) -> bool:
        return self.word == word and bool(self.take())

    def descend(self, levels: int = 1) -> None:
        self.depth += levels
        if self.depth > MAX_DEPTH:
            raise TooDeepError

    def add_target(self, name: str, kind: Kind, reach: Reach = Reach.LINKED) -> int:
        self.targets.append(Target(name, kind, reach))
        return len(self.targets) - 1

    def mark(self, at: int, role: Role, target: int) -> None:
        row = self.tokens.rows[at]
        if row[2] == Style.NAME:
            row[2] = _STYLES.get(self.targets[target].kind, Style.NAME)
        row[3:] = role, target

    def define_local(self, kind: Kind = Kind.LOCAL) -> str:
        if self.style != Style.NAME:
            return ""
        self.locals[self.word] = target = self.add_target(self.word, kind, Reach.LOCAL)
        self.mark(self.at, Role.DEFINITION, target)
        return self.take()

    def refer(self, kind: Kind, classes: tuple[str, ...] = (), role: Role = Role.REFERENCE) -> str:
        if self.style != Style.NAME:
            return ""
        use = self.word, kind, classes
        if use not in self._uses:
            self._uses[use] = target = self.add_target(self.word, kind)
            self.questions.used[target] = classes
        self.mark(self.at, role, self._uses[use])
        return self.take()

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
        while self.word not in _STOPS:
            if self.word in (",", ":") or self.style == Style.LABEL:
                self.take()
            elif len(values) in bound and self.style == Style.NAME:
                values.append(Node(Op.NAME, self.define_local()))
            elif self.style == Style.NAME and self.tokens.words[self.at + 1] == "=":
                name, _ = self.take(), self.take()
                values.append(Node(Op.BIND, name, (self.value(),)))
            else:
                values.append(self.piece())
        self.accept(closer)
        return tuple(values)

    def piece(self) -> Node:
        """A value or a range. In `0-3`, the dash is read as the sign of the 3."""
        first = self.value()
        if self.accept("...") or self.accept("-"):
            return Node(Op.RANGE, "", (first, self.value()))
        if self.word.startswith("-"):
            return Node(Op.RANGE, "", (first, Node(Op.NUMBER, self.take()[1:])))
        return first

    def value(self, is_name: bool = False) -> Node:
        """In a record's name and after `#`, a word that is no local stands for itself."""
        self.descend()
        parts = [self._suffixed(is_name, is_name)]
        while self.accept("#") and self.word not in (":", ";", "{"):
            pastes_lists = parts[0].op is Op.LIST
            parts.append(self._suffixed(not pastes_lists and not self.classes, is_name))
        self.depth -= 1
        return Node(Op.PASTE, "", tuple(parts)) if parts[1:] else parts[0]

    def _suffixed(self, is_literal: bool, is_name: bool) -> Node:
        node, depth = self._simple(is_literal), self.depth
        while self.word in (".", "[") or (self.word == "{" and not is_name):
            self.descend()
            opener = self.take()
            if opener == ".":
                node = Node(Op.MEMBER, self.refer(Kind.FIELD), (node,))
            elif opener == "[":
                node = Node(Op.INDEX, "", (node, *self.values("]")))
            else:
                self.values("}")
                node = UNKNOWN
        self.depth = depth
        return node

    def _simple(self, is_literal: bool) -> Node:
        style = self.style
        if style == Style.NAME:
            return self._named(is_literal)
        if self.word in _STOPS:
            return UNKNOWN
        word = self.take()
        if style == Style.STRING:
            text = word[1:-1]
            while self.word.startswith('"'):
                text += self.take()[1:-1]
            return Node(Op.STRING, text) if word[0] == '"' else UNKNOWN
        if style == Style.NUMBER:
            return Node(Op.NUMBER, word)
        if word in ("true", "false"):
            return Node(Op.NUMBER, str(int(word == "true")))
        if word == "[":
            items = self.values("]")
            self._type_argument()
            return Node(Op.LIST, "", items)
        if word in ("(", "{"):
            self.values(")" if word == "(" else "}")
        elif word[0] == "!":
            cast, outer = self._type_argument(), self.locals
            self.locals = outer.new_child()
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
        if self.tokens.words[self.at + 1] == "<":
            return self.instance(Kind.CLASS)
        if self.word in self.locals:
            self.mark(self.at, Role.READ, self.locals[self.word])
            return Node(Op.NAME, self.take())
        if self.word == "NAME":
            return Node(Op.NAME, self.take())
        if is_literal:
            return Node(Op.STRING, self.take())
        return Node(Op.NAME, self.refer(Kind.UNKNOWN, self.classes))

    def instance(self, kind: Kind) -> Node:
        name = self.refer(kind)
        return Node(Op.INSTANCE, name, self.values(">") if self.accept("<") else ())
