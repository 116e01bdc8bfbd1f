"""Reads function bodies: statements, their blocks, and lambdas."""

from abc import abstractmethod

from indexer.languages.cpp.recorder import UNKNOWN
from indexer.languages.cpp.records import Op
from indexer.languages.cpp.tokens import KEYWORD, NAME, Tokens
from indexer.languages.cpp.types import Types
from indexer.languages.cpp.vocabulary import STATEMENTS, looks_like_macro
from indexer.model import Kind, Linkage, Role, Target

_HEADED = frozenset({"if", "for", "while", "switch", "catch", "@catch", "@synchronized"})
_BARE = frozenset({"else", "do", "try", "@try", "@finally", "@autoreleasepool"})


class Statements(Types):
    __slots__ = ("labels", "returned")

    def __init__(self, text: str, tokens: Tokens) -> None:
        super().__init__(text, tokens)
        self.labels: dict[str, int] = {}
        self.returned = UNKNOWN
        """The first known result of the innermost function or lambda."""

    @abstractmethod
    def declaration(self, i: int, end: int, is_local: bool) -> int: ...
    @abstractmethod
    def template_parameters(self, i: int) -> int: ...

    def block(self, i: int) -> int:
        close = self.closers[i]
        self.statements(i + 1, close)
        return close + 1

    def statements(self, i: int, end: int) -> None:
        opened = len(self.shadowed)
        while i < end:
            after = self.statement(i, end)
            i = after if after > i else i + 1
        self.close_block(opened, end)

    def statement(self, i: int, end: int) -> int:
        words, kinds = self.words, self.kinds
        word = words[i]
        if kinds[i] == KEYWORD:
            if word in _HEADED:
                return self._headed(i, end)
            if word == "return":
                node, i = self.expression(i + 1, end)
                self.returned = self.returned or node
                return i + (words[i] == ";")
            if word in _BARE:
                return self.statement(i + 1, end) if i + 1 < end else end
            if word == "case":
                return self.expression(i + 1, end)[1] + 1
            if word == "goto" and kinds[i + 1] == NAME and not self.in_macro:
                self._label(i + 1, Role.REFERENCE)
                return i + 2 + (words[i + 2] == ";")
            if word in STATEMENTS:
                return i + 1 + (words[i + 1] in (";", ":"))
        elif word == "{":
            return self.block(i)
        elif word == "[" and words[i + 1] == "[" and self.closers[i + 1] + 1 == self.closers[i]:
            return self.closers[i] + 1
        elif kinds[i] == NAME:
            if words[i + 1] == ":" and not self.in_macro:
                self._label(i, Role.DEFINITION)
                return i + 2
            if kinds[i + 1] == NAME and self.starts_line(i + 1) and looks_like_macro(word):
                return self.macro_use(i)
        if self.starts_declaration(i):
            return self.declaration(i, end, is_local=True)
        i = self.expression(i, end)[1]
        while words[i] == "," and i < end:
            i = self.expression(i + 1, end)[1]
        return i + (words[i] == ";")

    def _label(self, i: int, role: Role) -> None:
        name = self.words[i]
        if name not in self.labels:
            self.labels[name] = len(self.targets)
            self.targets.append(Target(name, Kind.LABEL, Linkage.LOCAL, self.scope))
        self.mark(i, self.labels[name], role)

    def _headed(self, i: int, end: int) -> int:
        """Reads `if`, `for` and the like. What the head declares lasts through every `else`."""
        words = self.words
        opened = len(self.shadowed)
        while True:
            keyword = words[i]
            i += 1 + (words[i + 1] == "constexpr")
            if words[i] == "(":
                if keyword.endswith("catch"):
                    self.parameters(i)
                else:
                    self._head(i + 1, self.closers[i], keyword == "for")
                i = self.closers[i] + 1
            if i < end:
                branch = len(self.shadowed)
                i = self.statement(self.attributes(i) if words[i + 2] == "likely" else i, end)
                self.close_block(branch, i)
            if keyword != "if" or words[i] != "else" or i >= end:
                break
            if words[i + 1] != "if":
                i = self.statement(i + 1, end)
                break
            i += 1
        self.close_block(opened, i)
        return i

    def _head(self, i: int, end: int, is_loop: bool) -> None:
        first = i
        while i < end:
            if self.starts_declaration(i, in_condition=not (is_loop and i == first)):
                after = self.declaration(i, end, is_local=True)
            else:
                after = self.expression(i, end)[1]
            i = after if after > i else i + 1

    def closure(self, i: int, end: int) -> tuple[int, int]:
        """Reads a lambda from its `[`, or a block literal from its `^`."""
        words = self.words
        opened = len(self.shadowed)
        result = UNKNOWN
        if words[i] == "[":
            i = self._captures(i)
        else:
            result, i = self.type_id(i + 1, end)
        if words[i] == "<":
            i = self.template_parameters(i)
        if words[i] == "(":
            self.parameters(i)
            i = self.closers[i] + 1
        while words[i] in ("mutable", "constexpr", "noexcept"):
            i += 1
        i = self.decorations(i)
        if words[i] == "->":
            result, i = self.type_id(i + 1, end)
        if words[i] == "{":
            outer, self.returned = self.returned, UNKNOWN
            i = self.block(i)
            result, self.returned = result or self.returned, outer
        self.close_block(opened, i)
        return self.node(Op.LAMBDA, "", result), i

    def _captures(self, i: int) -> int:
        close = self.closers[i]
        introduced = []
        i += 1
        while i < close:
            end = self.item_end(i, close)
            i += self.words[i] == "&"
            if self.kinds[i] == NAME and self.words[i + 1] == "=":
                introduced.append((i, self.expression(i + 2, end)[0]))
            else:
                self.expressions(i, end)
            i = end + 1
        for name, node in introduced:
            self.define_local(name, Kind.LOCAL, node)
        return close + 1
