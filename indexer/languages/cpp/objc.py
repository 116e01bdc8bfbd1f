"""Reads what Objective-C adds: classes, categories, protocols, methods and message sends."""

from indexer.languages.cpp.definitions import Definitions
from indexer.languages.cpp.recorder import UNKNOWN
from indexer.languages.cpp.records import Declaration, Frame, Op, Trait
from indexer.languages.cpp.tokens import KEYWORD, NAME
from indexer.languages.cpp.vocabulary import OBJC_MODIFIERS
from indexer.model import Kind, Role


class ObjectiveC(Definitions):
    """A method's name is its whole selector. A protocol P is exported as `<P>`."""

    __slots__ = ()

    def declaration(self, i: int, end: int, is_local: bool) -> int:
        words = self.words
        word = words[i]
        if word in ("-", "+") and self.class_name:
            return self._method(i)
        if self.kinds[i] != KEYWORD or word[0] != "@":
            return super().declaration(i, end, is_local)
        if word == "@class" or (word == "@protocol" and words[i + 2] in (";", ",")):
            first = i
            while words[i] in (word, ",") and self.kinds[i + 1] == NAME:
                self._declare_class(i + 1, Declaration(Kind.CLASS, ""), first, i + 2)
                i += 2
            return max(i, first + 1)
        if word in ("@interface", "@implementation", "@protocol") and self.kinds[i + 1] == NAME:
            return self._container(i)
        if word == "@end":
            self.class_name = None
            self.enter(self.namespace_context, i)
        elif word == "@property":
            self.first = i
            return self.simple_declaration(self._property_attributes(i + 1), end, is_local=False)
        elif word in ("@synthesize", "@dynamic"):
            self.expressions(i + 1, after := self._semicolon(i, end))
            return after
        return i + 1

    def _semicolon(self, i: int, end: int) -> int:
        while i < end and self.words[i] != ";":
            i += 1
        return i

    def _property_attributes(self, i: int) -> int:
        if self.words[i] != "(":
            return i
        for attribute in range(i, self.closers[i]):
            if self.kinds[attribute] == NAME and self.words[attribute - 1] != "=":
                self.mark_keyword(attribute)
        return self.closers[i] + 1

    def _declare_class(self, at: int, declaration: Declaration, first: int, end: int) -> str:
        name = self.words[at]
        if self.words[first] == "@protocol":
            name = f"<{name}>"
        self.declare(at, name, declaration, first, end)
        return name

    def _container(self, first: int) -> int:
        words = self.words
        at, i = first + 1, first + 2
        bases = []
        if words[i] == "<" and words[self.angle_end(i)] in (":", "("):
            i = self.angle_end(i) or i
        is_category = words[i] == "("
        if is_category:
            i = self.closers[i] + 1
        elif words[i] == ":" and self.kinds[i + 1] == NAME:
            bases.append(self.node(Op.TYPE, words[i + 1], 0))
            self.ask(i + 1, bases[0], Role.REFERENCE)
            i += 2
        if words[i] == "<":
            protocols, i = self.protocols(i)
            bases += protocols
        traits = Trait.DEFINED * (words[first] != "@interface" and not is_category)
        declaration = Declaration(Kind.CLASS, "", traits, bases=tuple(map(self.tree, bases)))
        name = self._declare_class(at, declaration, first, i)
        self.enter("", i)
        if words[i] == "{":
            self.members(i, name)
            i = self.closers[i] + 1
        self.class_name = name
        self.enter(Frame.CLASS + name, i)
        return i

    def _method_type(self, i: int) -> tuple[int, int]:
        if self.words[i] != "(":
            return UNKNOWN, i
        close = self.closers[i]
        while self.words[i + 1] in OBJC_MODIFIERS:
            i += 1
            self.mark_keyword(i)
        return self.type_id(i + 1, close)[0], close + 1

    def _method(self, first: int) -> int:
        words, kinds = self.words, self.kinds
        opened = len(self.shadowed)
        result, i = self._method_type(first + 1)
        if kinds[i] not in (NAME, KEYWORD):
            return i
        parts = []
        while kinds[i] in (NAME, KEYWORD) and words[i + 1] == ":":
            parts.append(i)
            node, i = self._method_type(i + 2)
            if kinds[i] == NAME:
                self.define_local(i, Kind.PARAMETER, node)
                i += 1
        if not parts:
            parts, i = [i], i + 1
        i = self.decorations(i + 2 if words[i + 1] == "..." else i)
        i += words[i : i + 2] == [";", "{"]
        has_body = words[i] == "{"
        traits = Trait.VIRTUAL | Trait.VARIADIC | Trait.DEFINED * has_body
        method = Declaration(Kind.METHOD, self.context, traits, self.tree(result), words[first])
        selector = self._selector(parts)
        target = self.declare(parts[0], selector, method, first, i)
        self._mark_later_parts(parts)
        if has_body:
            i = self.function_body(i, first, selector, target, opened)
        self.close_block(opened, i)
        return i

    def _selector(self, parts: list[int]) -> str:
        return "".join(self.words[i] + ":" * (self.words[i + 1] == ":") for i in parts)

    def _mark_later_parts(self, parts: list[int]) -> None:
        """They link to the method too, but only the first part counts as an occurrence."""
        for part in parts[1:]:
            self.mark(part, self.target_at[parts[0]], Role.TEXT)

    def bracketed(self, i: int, end: int) -> tuple[int, int]:
        """Reads a lambda or a message send. Only a lambda's `]` precedes parameters or a body."""
        words, kinds, close = self.words, self.kinds, self.closers[i]
        if words[close + 1] in ("(", "{", "mutable") or words[i + 1] in ("]", "=", "&"):
            return self.closure(i, end)
        receiver, i = self.expression(i + 1, close)
        parts: list[int] = []
        while i < close:
            if kinds[i] in (NAME, KEYWORD) and (words[i + 1] == ":" or not parts):
                parts.append(i)
                i += 1 + (words[i + 1] == ":")
            else:
                i = max(self.expression(i, close)[1], i + 1)
        if not parts:
            return UNKNOWN, close + 1
        selector = self._selector(parts)
        node = self.node(Op.CALL, "[]", self.node(Op.MEMBER, selector, receiver))
        self.ask(parts[0], node, Role.CALL, selector)
        self._mark_later_parts(parts)
        return node, close + 1
