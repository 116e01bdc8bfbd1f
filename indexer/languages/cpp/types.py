"""Reads the parts of declarations that spell types: specifiers, declarators and parameters."""

from abc import abstractmethod
from dataclasses import dataclass, field

from indexer.languages.cpp.expressions import Expressions
from indexer.languages.cpp.lookahead import TYPE_KEYWORDS
from indexer.languages.cpp.recorder import DEFINITION, REFERENCE, UNKNOWN
from indexer.languages.cpp.records import Op
from indexer.languages.cpp.tokens import KEYWORD, NAME, STRING
from indexer.languages.cpp.vocabulary import (
    ATTRIBUTES,
    BUILTIN_TYPES,
    CLASS_KEYS,
    POINTERS,
    QUALIFIERS,
    SPECIFIERS,
    TYPE_OF,
    looks_like_macro,
)
from indexer.model import Kind

AUTO = -1
"""In place of a node: the type comes from the initializer."""

_PARAMETER = Kind.PARAMETER
_WORDS = frozenset({NAME, KEYWORD})
_IN_POINTERS = POINTERS | QUALIFIERS | {"..."}
_NOT_IN_SIGNATURE = (QUALIFIERS | CLASS_KEYS | {"enum", "typename", "register", "::"}) - {"const"}


@dataclass(slots=True)
class Parameters:
    types: list[int] = field(default_factory=list)
    spellings: list[str] = field(default_factory=list)
    required: int = 0
    is_variadic: bool = False


class Types(Expressions):
    __slots__ = ()

    @abstractmethod
    def tagged_type(self, i: int, end: int) -> tuple[int, int]: ...

    def type_id(self, i: int, end: int) -> tuple[int, int]:
        node, i = self.base_type(i, end, [])
        return self.pointers(i, UNKNOWN if node == AUTO else node)

    def base_type(self, i: int, end: int, specifiers: list[str]) -> tuple[int, int]:
        """Reads one type and the keywords around it, which it adds to `specifiers`."""
        words, kinds = self.words, self.kinds
        node = None
        builtin: list[str] = []
        while i < end:
            word = words[i]
            if kinds[i] == NAME or word == "::":
                if node is not None or builtin:
                    break
                if kinds[i + 1] in _WORDS and self.is_decoration(i):
                    i = self.macro_use(i)
                else:
                    node, i = self.type_name(i)
            elif kinds[i] != KEYWORD:
                if word != "[" or words[i + 1] != "[":
                    break
                i = self.attributes(i)
            elif word in QUALIFIERS or word in SPECIFIERS:
                specifiers.append(word)
                i += 1
            elif word in TYPE_KEYWORDS:
                builtin.append(word)
                i += 1
                if word == "id" and words[i] == "<":
                    builtin.clear()
                    protocols, i = self.protocols(i)
                    node = protocols[0] if protocols else UNKNOWN
            elif word == "auto":
                node, i = AUTO, i + 1
            elif node is None and (word in CLASS_KEYS or word == "enum"):
                node, i = self.tagged_type(i, end)
            elif word in TYPE_OF and words[i + 1] == "(":
                close = self.closers[i + 1]
                node, i = [*self.expressions(i + 2, close), UNKNOWN][0], close + 1
                if words[i] == "::":
                    node, i = self.type_name(i + 1, Op.SCOPED, node)
            elif word in ATTRIBUTES:
                i = self.attributes(i)
            else:
                break
        if builtin:
            node = self._builtin(builtin)
        if node and node != AUTO and "const" in specifiers:
            node = self.node(Op.CONST, "", node)
        return node or UNKNOWN, i

    def _builtin(self, words: list[str]) -> int:
        if len(words) == 1 and words[0] in BUILTIN_TYPES:
            return self.node(Op.BUILTIN, words[0])
        if words == ["instancetype"]:
            return self.node(Op.THIS, "", self.context_index)
        if words == ["id"]:
            return UNKNOWN
        return self.node(Op.BUILTIN, " ".join([w for w in words if w != "int"]) or "int")

    def protocols(self, i: int) -> tuple[list[int], int]:
        """Reads Objective-C's `<A, B>`."""
        after = self.angle_end(i) or i + 1
        nodes = []
        for name in range(i, after):
            if self.kinds[name] == NAME:
                nodes.append(self.node(Op.GLOBAL, f"<{self.words[name]}>", UNKNOWN))
                self.ask(name, nodes[-1], REFERENCE)
        return nodes, after

    def type_name(
        self, i: int, op: int = Op.TYPE, node: int = UNKNOWN, stop: int = -1
    ) -> tuple[int, int]:
        """Reads a qualified name, or only the qualifiers before the token `stop`."""
        words, kinds = self.words, self.kinds
        if words[i] == "::":
            op, i = Op.GLOBAL, i + 1
        while kinds[i] == NAME and i != stop:
            local = self.locals.get(words[i]) if op == Op.TYPE else None
            if local and (local.is_type or self.in_macro or words[i + 1] in (",", ">")):
                node = local.node
                self.mark(i, local.target, REFERENCE)
            else:
                node = self.node(op, words[i], self.context_index if op == Op.TYPE else node)
                self.ask(i, node, REFERENCE)
            i += 1
            if words[i] == "<" and (after := self.angle_end(i)):
                node = self.node(Op.INSTANCE, "", node, *self.template_arguments(i, after))
                i = after
            if words[i] != "::":
                break
            op, i = Op.SCOPED, i + 1 + (words[i + 1] == "template")
        return node, i

    def pointers(self, i: int, node: int) -> tuple[int, int]:
        words = self.words
        while (word := words[i]) in _IN_POINTERS:
            if self.kinds[i] == NAME:
                break
            if word == "*" and node > UNKNOWN:
                node = self.node(Op.POINTER, "", node)
            i += 1
        return node, i

    def macro_use(self, i: int) -> int:
        if local := self.locals.get(self.words[i]):
            self.mark(i, local.target, REFERENCE)
        elif self.words[i + 1] == "(":
            return self.name(i, self.closers[i + 1] + 1)[1]
        else:
            self.ask(i, self.node(Op.NAME, self.words[i], self.context_index), REFERENCE)
        return i + 1

    def attributes(self, i: int) -> int:
        """Skips attributes. The names in them are left to the final sweep."""
        words = self.words
        while True:
            if words[i] == "[" and words[i + 1] == "[":
                i = self.closers[i] + 1
            elif words[i] in ATTRIBUTES:
                i = self.closers[i + 1] + 1 if words[i + 1] == "(" else i + 1
            else:
                return i

    def decorations(self, i: int) -> int:
        """Reads the attributes and macros that follow a declarator."""
        while True:
            i = self.attributes(i)
            if self.kinds[i] != NAME or not looks_like_macro(self.words[i]):
                return i
            i = self.macro_use(i)

    def declarator_start(self, i: int, node: int) -> tuple[int, int]:
        """Reads the pointers and macros between a type and the declared name."""
        words, kinds = self.words, self.kinds
        while True:
            if words[i] in _IN_POINTERS:
                node, i = self.pointers(i, node)
            if words[i] in ATTRIBUTES:
                i = self.attributes(i)
            elif kinds[i] != NAME:
                return node, i
            elif words[i + 1] == "::" and words[i + 2] == "*":
                i = self.type_name(i)[1]
            elif words[i + 1] == "*" or (kinds[i + 1] == NAME and looks_like_macro(words[i])):
                i = self.macro_use(i)
            else:
                return node, i

    def is_nested_declarator(self, i: int) -> bool:
        """Whether the parenthesis at i is that of `void (*f)()` or `int (A::*f)()`."""
        words = self.words
        if words[i] != "(":
            return False
        if self.kinds[i + 1] != NAME:
            return words[i + 1] in POINTERS
        return words[self.closers[i] + 1] == "(" and "*" in words[i + 2 : i + 4]

    def nested_declarator(self, i: int, node: int) -> tuple[int, int, int]:
        """Gives the type, the index of the name or 0, and the next index."""
        close = self.closers[i]
        _, name = self.declarator_start(i + 1, UNKNOWN)
        i = close + 1
        if self.words[i] == "(":
            node, i = self.node(Op.LAMBDA, "", max(node, UNKNOWN)), self.parameter_types(i)
        return node, name if self.kinds[name] == NAME else 0, i

    def array_bounds(self, i: int, node: int) -> tuple[int, int]:
        while self.words[i] == "[" and self.words[i + 1] != "[":
            node, i = self.node(Op.POINTER, "", max(node, UNKNOWN)), self.group(i)
        return node, i

    def parameter_types(self, i: int) -> int:
        """Reads the parameters of a function type, whose names nothing can see."""
        opened = len(self.shadowed)
        self.parameters(i)
        self.close_block(opened, self.closers[i])
        return self.closers[i] + 1

    def parameters(self, i: int) -> Parameters:
        """Reads the parenthesis at i, and binds the names in it."""
        words, close = self.words, self.closers[i]
        found = Parameters()
        i += 1
        if words[i] == "void" and i + 1 == close:
            return found
        while i < close:
            first, end = i, self.item_end(i, close)
            node, i = self.base_type(i, end, [])
            node, i = self.declarator_start(i, UNKNOWN if node == AUTO else node)
            is_pack = words[i - 1] == "..."
            name = 0
            if words[i] == "(" and self.is_nested_declarator(i):
                node, name, i = self.nested_declarator(i, node)
            elif self.kinds[i] == NAME and i < end:
                name, i = i, i + 1
            if words[i] == "[":
                node, i = self.array_bounds(i, node)
            if name:
                self.define_local(name, _PARAMETER, node)
            found.spellings.append(self._spelling(first, i if i < end else end, name))
            if is_pack:
                found.is_variadic = True
            else:
                found.types.append(node)
                if i == end or "=" not in words[i:end]:
                    found.required = len(found.types)
            if i < end:
                self.expressions(self.decorations(i), end)
            i = end + 1
        return found

    def _spelling(self, first: int, end: int, name: int) -> str:
        """A parameter's type in a form that its declaration and its definition agree on."""
        words = self.words
        parts = []
        is_const = False
        i = first - 1
        while (i := i + 1) < end:
            word = words[i]
            if i == name or word in _NOT_IN_SIGNATURE or words[i + 1] == "::":
                continue
            if word == "[":
                parts += ["*"] * (words[i + 1] != "[")
                i = self.closers[i]
            elif word == "const":
                is_const |= words[i - 1] != "*"
            elif self.role_at[i] == DEFINITION or self.kinds[i] == STRING:
                continue
            elif word != "int" or words[i - 1] not in ("unsigned", "long", "short"):
                parts.append(word)
        is_indirect = bool(parts) and parts[-1] in POINTERS
        return " ".join(["const", *parts] if is_const and is_indirect else parts)
