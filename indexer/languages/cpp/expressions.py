"""Reads expressions. Each method takes a token's index, and gives a node and the next index."""

from abc import ABC, abstractmethod

from indexer.languages.cpp.lookahead import TYPE_KEYWORDS, Lookahead
from indexer.languages.cpp.recorder import CALL, READ, REFERENCE, UNKNOWN, WRITE
from indexer.languages.cpp.records import Op
from indexer.languages.cpp.tokens import KEYWORD, NAME, NUMBER, OPENER, STRING
from indexer.languages.cpp.vocabulary import (
    ARITHMETIC,
    ASSIGNMENTS,
    CASTS,
    COMPARISONS,
    PREFIXES,
    STARTS_TYPE,
    STATEMENTS,
    WRITES,
    looks_like_macro,
)

_BINARY = ARITHMETIC | ASSIGNMENTS | COMPARISONS | {"?"}
_POSTFIX = frozenset({".", "->", "(", "[", "++", "--", "..."})
_ENDS_EXPRESSION = frozenset(",);]}")
_MEMBER_OPS = {".": Op.MEMBER, "->": Op.ARROW}
_LITERAL_TYPES = {"true": "bool", "false": "bool", "nullptr": "nullptr", "nil": "nullptr"}


class Expressions(Lookahead, ABC):
    __slots__ = ()

    @abstractmethod
    def type_id(self, i: int, end: int) -> tuple[int, int]: ...
    @abstractmethod
    def statement(self, i: int, end: int) -> int: ...
    @abstractmethod
    def block(self, i: int) -> int: ...
    @abstractmethod
    def closure(self, i: int, end: int) -> tuple[int, int]: ...
    @abstractmethod
    def bracketed(self, i: int, end: int) -> tuple[int, int]: ...

    def expression(self, i: int, end: int) -> tuple[int, int]:
        """Reads up to a comma. Precedence is ignored: only the result's type is wanted."""
        words = self.words
        if i < end and self.kinds[i] == NAME and words[i + 1] in _ENDS_EXPRESSION:
            return self._lone_name(i), i + 1
        node, i = self.operand(i, end)
        is_settled = False
        while words[i] in _BINARY and i < end:
            operator = words[i]
            if operator == ">" and words[i + 1] == ">":
                operator, i = ">>", i + 1
            right, i = self.operand(i + 1, end) if operator != "?" else self._branches(i + 1, end)
            if is_settled:
                continue
            if operator == "?":
                node, is_settled = right, True
            elif operator in ASSIGNMENTS:
                is_settled = True
            elif operator in COMPARISONS:
                node = self.node(Op.BUILTIN, "bool")
            elif node and self.node_list[node][:2] != (Op.OPERATOR, operator):
                node = self.node(Op.OPERATOR, operator, node)
        return node, i

    def _lone_name(self, i: int) -> int:
        """A short cut for a name that is neither qualified, called nor assigned."""
        word = self.words[i]
        if (local := self.locals.get(word)) is not None:
            self.target_at[i] = local.target
            self.role_at[i] = REFERENCE if local.is_type else READ
            return local.node
        node = self.node(Op.NAME, word, self.context_index)
        self.ask(i, node, READ, word)
        return node

    def _branches(self, i: int, end: int) -> tuple[int, int]:
        chosen, i = self.expression(i, end)
        if self.words[i] != ":":
            return chosen, i
        other, i = self.operand(i + 1, end)
        return chosen if chosen and self.node_list[chosen][1] != "nullptr" else other, i

    def expressions(self, i: int, end: int) -> list[int]:
        """Reads a list up to `end`, whatever it holds."""
        words = self.words
        nodes = []
        while i < end:
            node, after = self.expression(i, end)
            while after < end and words[after] != ",":
                node, after = UNKNOWN, max(self.expression(after, end)[1], after + 1)
            nodes.append(node)
            i = after + 1
        return nodes

    def group(self, i: int) -> int:
        """Reads what the bracket at i holds, for its names alone."""
        close = self.closers[i]
        self.expressions(i + 1, close)
        return close + 1

    def operand(self, i: int, end: int) -> tuple[int, int]:
        words = self.words
        if i >= end:
            return UNKNOWN, i
        if self.kinds[i] == NAME:
            if words[i + 1] in _MEMBER_OPS:
                node, i = self._lone_name(i), i + 1
            else:
                node, i = self.name(i, end)
        elif words[i] in PREFIXES:
            return self._prefixed(i, end)
        else:
            node, i = self._primary(i, end)
        while (word := words[i]) in _POSTFIX and i < end:
            if word in _MEMBER_OPS:
                node, i = self.name(i + 1, end, _MEMBER_OPS[word], node)
            elif word == "(" or word == "[":
                node = node and self.node(Op.OPERATOR, "()" if word == "(" else "[]", node)
                i = self.group(i)
            else:
                i += 1
        return node, i

    def _prefixed(self, first: int, end: int) -> tuple[int, int]:
        words = self.words
        last = first
        while words[last] in PREFIXES:
            last += 3 if words[last] == "delete" and words[last + 1] == "[" else 1
        node, i = self.operand(last, end)
        for prefix in reversed(words[first:last]):
            if prefix == "!":
                node = self.node(Op.BUILTIN, "bool")
            elif prefix == "*" and node:
                node = self.node(Op.OPERATOR, "*", node)
            elif prefix == "&" and node:
                node = self.node(Op.POINTER, "", node)
        if words[last - 1] in WRITES and self.role_at[i - 1] == READ:
            self.role_at[i - 1] = WRITE
        elif words[last - 1] == "*" and self.role_at[i - 1] == WRITE:  # `*p = 1` only reads p
            self.role_at[i - 1] = READ
        return node, i

    def _primary(self, i: int, end: int) -> tuple[int, int]:
        words, kinds = self.words, self.kinds
        word, kind = words[i], kinds[i]
        if kind == NUMBER:
            return self.node(Op.BUILTIN, "double" if "." in word else "int"), i + 1
        if kind == STRING:
            while kinds[i] == STRING:
                i += 1
            if word[0] == "@":
                return self.node(Op.TYPE, "NSString", 0), i
            character = self.node(Op.BUILTIN, "char")
            return character if word[-1] == "'" else self.node(Op.POINTER, "", character), i
        if kind == KEYWORD:
            return self._keyword(i, end)
        if word == "(":
            return self._parenthesized(i, end)
        if word == "{":
            return UNKNOWN, self.group(i)
        if word == "[":
            return self.bracketed(i, end)
        if word == "^":
            return self.closure(i, end)
        if word == "::":
            if kinds[i + 1] != NAME:
                return UNKNOWN, i + 1
            return self.name(i + 1, end, Op.GLOBAL)
        return UNKNOWN, i

    def _parenthesized(self, i: int, end: int) -> tuple[int, int]:
        close = self.closers[i]
        if self.words[i + 1] == "{":
            self.block(i + 1)
            return UNKNOWN, close + 1
        if not self.is_cast(i):
            nodes = self.expressions(i + 1, close)
            return nodes[-1] if nodes else UNKNOWN, close + 1
        node, _ = self.type_id(i + 1, close)
        if self.words[close + 1] == "{":
            return node, self.initializer_list(close + 1, node)
        return node, self.operand(close + 1, end)[1]

    def _keyword(self, i: int, end: int) -> tuple[int, int]:
        words = self.words
        word = words[i]
        if word in _LITERAL_TYPES:
            return self.node(Op.BUILTIN, _LITERAL_TYPES[word]), i + 1
        if word in ("this", "self", "super"):
            node = self.node(Op.THIS, "", self.context_index)
            return self.node(Op.SUPER, "", node) if word == "super" else node, i + 1
        if word in CASTS and words[i + 1] == "<" and (after := self.angle_end(i + 1)):
            node, _ = self.type_id(i + 2, after - 1)
            return node, self.group(after) if words[after] == "(" else after
        if word == "new":
            node, i = self.type_id(self.group(i + 1) if words[i + 1] == "(" else i + 1, end)
            i = self.group(i) if self.kinds[i] == OPENER else i
            return self.node(Op.POINTER, "", node), i
        if word in ("sizeof", "alignof"):
            i += 1 + (words[i + 1] == "...")
            i = self.group(i) if words[i] == "(" else self.operand(i, end)[1]
            return self.node(Op.BUILTIN, "unsigned long"), i
        if word == "operator":
            return self.name(i, end)
        if word in STARTS_TYPE or word in TYPE_KEYWORDS:
            node, i = self.type_id(i, end)
            return node, self.group(i) if self.kinds[i] == OPENER else i
        if word in STATEMENTS:
            return UNKNOWN, self.statement(i, end)
        return UNKNOWN, i + 1

    def initializer_list(self, i: int, node: int) -> int:
        """Reads the braces at i, whose designators name the fields of the node's type."""
        words, close = self.words, self.closers[i]
        if words[i + 1] not in (".", "{"):
            return self.group(i)
        i += 1
        while i < close:
            after, field = i, UNKNOWN
            if words[i] == "." and self.kinds[i + 1] == NAME:
                field, after = self.name(i + 1, close, Op.MEMBER, node)
                after += words[after] == "="
            if words[after] == "{":
                after = self.initializer_list(after, field or self.node(Op.OPERATOR, "[]", node))
            else:
                after = self.expression(after, close)[1]
            i = max(after, i + 1) + (words[after] == "," and after > i)
        return close + 1

    def name(self, i: int, end: int, op: int = Op.NAME, owner: int = UNKNOWN) -> tuple[int, int]:
        """Reads a name, with its qualifiers, template arguments and call."""
        words, kinds = self.words, self.kinds
        while True:
            word, after = words[i], i + 1
            if kinds[i] != NAME:
                if word == "template" or word == "~":
                    i += 1
                    continue
                if word != "operator":
                    return UNKNOWN, i
                word, after = self.operator_name(i)
            elif op == Op.NAME and (local := self.locals.get(word)):
                following = words[after]
                if local.is_type or following != "::":
                    self.target_at[i] = local.target
                    if not local.is_type:
                        role = CALL if following == "(" else READ
                        self.role_at[i] = WRITE if following in WRITES else role
                        return local.node, after
                    self.role_at[i] = REFERENCE
                    if following != "::":
                        return local.node, self.group(after) if kinds[after] == OPENER else after
                    op, owner, i = Op.SCOPED, local.node, after + 1
                    continue

            arguments = None
            if words[after] == "<" and (close := self._template_call_end(after, end)):
                arguments, after = self.template_arguments(after, close), close
            following = words[after]
            if op == Op.NAME or (following == "::" and op in (Op.MEMBER, Op.ARROW)):
                named = self.node(Op.TYPE if following == "::" else op, word, self.context_index)
            else:
                named = self.node(op, word, owner)
            node = named if arguments is None else self.node(Op.INSTANCE, "", named, *arguments)
            if following == "::":
                self.ask(i, named, REFERENCE, word)
                op, owner, i = Op.SCOPED, node, after + 1
            elif following == "(":
                return self._call(i, word, node, after, op == Op.NAME)
            elif following == "{" and op != Op.MEMBER and op != Op.ARROW and not self._is_body(i):
                self.ask(i, named, REFERENCE, word)
                return node, self.initializer_list(after, node)
            else:
                self.ask(i, named, WRITE if following in WRITES else READ, word)
                return node, after

    def _is_body(self, i: int) -> bool:
        """Whether the brace after the name at i opens statements, as after a macro."""
        return self.words[i + 1] == "{" and self.words[self.closers[i + 1] - 1] == ";"

    def _call(self, i: int, word: str, callee: int, opener: int, is_bare: bool) -> tuple[int, int]:
        close = self.closers[opener]
        words = self.words
        if close == opener + 1:
            node = self.node(Op.CALL, "", callee)
            self.ask(i, node, CALL, word)
            return node, close + 1
        is_macro = is_bare and looks_like_macro(word)
        if is_macro and (";" in words[opener:close] or words[opener + 1] in STATEMENTS):
            self.block(opener)
            arguments = [UNKNOWN]
        else:
            arguments = self.expressions(opener + 1, close)
        spread = "..." if words[close - 1] == "..." else ""
        node = self.node(Op.CALL, spread, callee, *arguments)
        self.ask(i, node, CALL, word)
        return node, close + 1

    def _template_call_end(self, i: int, end: int) -> int:
        """Tells `f<a>(b)` from `f < a, c > b`: no operand follows template arguments."""
        close = self.angle_end(i, in_expression=True)
        if not close or close > end or self.kinds[close] in (NAME, NUMBER):
            return 0
        is_shift = self.words[close] == ">" and close < end
        return 0 if is_shift else close

    def template_arguments(self, i: int, after: int) -> list[int]:
        """Reads from the `<` at i to the `>` before `after`."""
        nodes = []
        i += 1
        while i < after - 1:
            end = self.item_end(i, after - 1)
            node = UNKNOWN
            if self.kinds[i] in (NAME, KEYWORD) and not self.is_variable(i):
                node, i = self.type_id(i, end)
            if self.words[i] == "(" and node:
                node = self.node(Op.LAMBDA, "", node)
                i = self.parameter_types(i)
            self.expressions(i, end)
            nodes.append(node)
            i = end + 1
        return nodes

    @abstractmethod
    def parameter_types(self, i: int) -> int: ...

    def operator_name(self, i: int) -> tuple[str, int]:
        words = self.words
        first = i + 1
        if self.kinds[first] in (NAME, KEYWORD) and words[first] not in ("new", "delete"):
            after = self.type_id(first, len(words))[1]
            return "operator " + " ".join(words[first:after]), after
        after = first + 1
        if words[first] == "(" or words[first] == "[" or words[after] == ">":
            after += 1
        elif words[after] == "[" or self.kinds[first] == STRING:
            after += 2 if words[after] == "[" else self.kinds[after] == NAME
        space = " " if words[first].isalpha() else ""
        return "operator" + space + "".join(words[first:after]), after
