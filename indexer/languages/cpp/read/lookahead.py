"""Decides between readings of the tokens ahead, from their shape. It records nothing."""

from collections.abc import Mapping
from itertools import pairwise

from indexer.languages.cpp.read.recorder import Local
from indexer.languages.cpp.read.tokens import (
    CLOSER,
    END,
    KEYWORD,
    NAME,
    NUMBER,
    OPENER,
    STRING,
    Tokens,
)
from indexer.languages.cpp.read.vocabulary import (
    ATTRIBUTE_KEYWORDS,
    ATTRIBUTES,
    BUILTIN_TYPES,
    POINTERS,
    QUALIFIERS,
    STARTS_DECLARATION,
    STARTS_TYPE,
    STATEMENTS,
    looks_like_macro,
)

_HORIZON = 32
"""How many qualifiers or pointers a guess may read. It keeps the parse linear."""

_NEVER_IN_ANGLES = frozenset({";", END, "<<=", ">>=", "+=", "-=", "|="})
_LOGICAL = frozenset({"&&", "||", "?", "="})
_AFTER_DECLARED_NAME = frozenset({"=", ";", ",", "(", "{", "[", ":", ")", "in"})
_STARTS_STATEMENT = STATEMENTS - {"else", "catch"}
_POINTERS_AND_QUALIFIERS = POINTERS | QUALIFIERS
_OBJC_TYPES = frozenset({"id", "instancetype", "SEL", "BOOL", "Class"})
TYPE_KEYWORDS = BUILTIN_TYPES | _OBJC_TYPES


class Lookahead:
    __slots__ = ("_angle_ends", "_locals", "_text", "closers", "kinds", "starts", "words")

    def __init__(self, text: str, tokens: Tokens, locals_in_scope: Mapping[str, Local]) -> None:
        """The recorder keeps `locals_in_scope` up to date as the parser advances."""
        self._text, self._locals = text, locals_in_scope
        self.words, self.kinds, self.starts = tokens.words, tokens.kinds, tokens.starts
        self.closers = tokens.closers
        self._angle_ends: tuple[dict[int, int], dict[int, int]] = ({}, {})

    def angle_end(self, i: int, in_expression: bool = False) -> int:
        """Returns the index after the `>` that closes the `<` at i, or 0."""
        ends = self._angle_ends[in_expression]
        if i not in ends and self.words[i] == "<":
            self._pair_angles(i, ends, in_expression)
        return ends.get(i, 0)

    def _pair_angles(self, i: int, ends: dict[int, int], in_expression: bool) -> None:
        """Pairs the nested angle brackets too, so that no token is scanned again for them."""
        words, kinds = self.words, self.kinds
        opened = [i]
        while opened:
            i += 1
            word = words[i]
            if word == "<" and kinds[i - 1] in (NAME, KEYWORD):
                opened.append(i)
            elif word == ">":
                ends[opened.pop()] = i + 1
            elif kinds[i] == OPENER:
                i = self.closers[i]
            elif kinds[i] == CLOSER or word in _NEVER_IN_ANGLES:
                break
            elif word == "<":
                ends[i] = 0
            elif in_expression and word in _LOGICAL and words[i + 1] not in (">", ",", "..."):
                break
        ends.update(dict.fromkeys(opened, 0))

    def launch_end(self, i: int, end: int) -> int:
        """Returns the index after the `>>>` that ends a kernel's configuration, or 0."""
        words, horizon = self.words, min(end, i + 4 * _HORIZON)
        while i < horizon and words[i] != ";":
            if words[i : i + 4] == [">", ">", ">", "("]:
                return i + 3
            i = self.closers[i] + 1 if self.kinds[i] == OPENER else i + 1
        return 0

    def name_end(self, i: int) -> int:
        """Returns the index after the qualified name at i, with its template arguments."""
        words, kinds = self.words, self.kinds
        i += words[i] == "::"
        for _ in range(_HORIZON):
            if kinds[i] != NAME:
                break
            i += 1
            if words[i] == "<":
                i = self.angle_end(i) or i
            if words[i] != "::":
                break
            after = i + 1 + (words[i + 1] == "template")
            if kinds[after] != NAME:
                break
            i = after
        return i

    def pointers_end(self, i: int) -> int:
        words, horizon = self.words, i + _HORIZON
        while words[i] in _POINTERS_AND_QUALIFIERS and i < horizon:
            i += 1
        return i

    def is_variable(self, i: int) -> bool:
        local = self._locals.get(self.words[i])
        return local is not None and not local.is_type and self.words[i + 1] != "::"

    def starts_declaration(self, i: int, in_condition: bool = False) -> bool:
        """Tells a declaration from an expression, inside a function."""
        words, kinds = self.words, self.kinds
        if kinds[i] != NAME and words[i] != "::":
            if words[i] in TYPE_KEYWORDS:
                return words[i + 1] != "(" or words[i + 2] in POINTERS
            return kinds[i] == KEYWORD and words[i] in STARTS_DECLARATION
        if words[i + 1] in (".", "->", "=") or (self.is_variable(i) and kinds[i + 1] != NAME):
            return False
        end = self.name_end(i)
        if kinds[end] == NAME:  # `if (a < b || c > d)` declares no d.
            is_compared = in_condition and words[end - 1] == ">"
            return not is_compared or words[end + 1] in ("=", ":", "{", "(", ";", ",")
        if kinds[end] == KEYWORD and words[end] in STARTS_DECLARATION:
            return True
        if words[end] == "(":
            is_pointer = words[end + 1] in ("*", "^") and words[end + 3] == ")"
            return is_pointer and words[end + 4] == "(" and not in_condition
        name = self.pointers_end(end)
        if name == end or kinds[name] != NAME:
            return False
        if in_condition:
            return words[name + 1] in ("=", ":", "{", "in")
        return words[name + 1] in _AFTER_DECLARED_NAME

    def is_cast(self, i: int) -> bool:
        """Tells whether the parenthesis at i holds a type."""
        words, kinds = self.words, self.kinds
        close = self.closers[i]
        if kinds[i + 1] == KEYWORD:
            is_type = words[i + 1] in STARTS_TYPE or words[i + 1] in TYPE_KEYWORDS
            return is_type and (words[i + 2] != "(" or words[i + 3] in POINTERS)
        if kinds[i + 1] != NAME or self.is_variable(i + 1):
            return False
        end = self.name_end(i + 1)
        if end != close:
            return self.pointers_end(end) == close
        return kinds[close + 1] in (NAME, NUMBER, STRING, KEYWORD) or words[close + 1] == "{"

    def holds_parameters(self, i: int) -> bool:
        """Tells `T f(A a)` from `T v(a + 1)` by the parenthesis at i."""
        words, kinds = self.words, self.kinds
        close = self.closers[i]
        if words[close + 1] not in (";", ","):
            return True
        i += 1
        while i < close:
            if kinds[i] == KEYWORD:
                return words[i] in STARTS_DECLARATION or words[i] in TYPE_KEYWORDS
            if kinds[i] != NAME and words[i] != "::":
                return words[i] in ("...", "[") and words[i + 1] in (")", "[")
            end = self.name_end(i)
            if words[end] == "(":
                return words[end + 1] in POINTERS and words[self.closers[end] + 1] in ("(", "[")
            if words[end] not in (",", ")"):
                is_declarator = words[end] in _POINTERS_AND_QUALIFIERS
                return kinds[end] == NAME or is_declarator or words[end] in ("=", "[", "...")
            i = end + 1
        return True

    def is_nested_declarator(self, i: int) -> bool:
        """Tells whether the parenthesis at i is that of `void (*f)()` or `int (A::*f)()`."""
        words = self.words
        if words[i] != "(":
            return False
        if self.kinds[i + 1] != NAME:
            return words[i + 1] in POINTERS
        return words[self.closers[i] + 1] == "(" and "*" in words[i + 2 : i + 4]

    def attributes_end(self, i: int) -> int:
        """Returns the index after the attributes that start at i."""
        words = self.words
        while True:
            if words[i] == "[" and words[i + 1] == "[":
                i = self.closers[i] + 1
            elif words[i] in ATTRIBUTES:
                i = self.closers[i + 1] + 1 if words[i + 1] == "(" else i + 1
            else:
                return i

    def starts_attribute(self, i: int) -> bool:
        """Tells an attribute from a statement, such as Objective-C's `[[a b] c]`."""
        words = self.words
        if words[i] == "[":
            return words[i + 1] == "[" and self.closers[i + 1] + 1 == self.closers[i]
        return words[i] in ATTRIBUTE_KEYWORDS and self.kinds[i] == KEYWORD and words[i + 1] == "("

    def is_statement_macro(self, i: int) -> bool:
        """Tells whether the name at i is a macro in front of a statement, as an attribute is."""
        words = self.words
        after = self.closers[i + 1] + 1 if words[i + 1] == "(" else i + 1
        # On the next line, a keyword more likely follows a macro that is a statement itself.
        is_followed = words[after] == "{" or (
            words[after] in _STARTS_STATEMENT and not self.starts_line(after)
        )
        return is_followed and bool(looks_like_macro(words[i]))

    def is_decoration(self, i: int) -> bool:
        """Tells whether the name at i, where a type could start, is a macro before the type."""
        words, kinds = self.words, self.kinds
        after = i + 1
        if kinds[after] == KEYWORD:
            if words[after] in QUALIFIERS:
                after = self.pointers_end(after)
                return words[after] in STARTS_TYPE or (
                    kinds[after] == NAME and self._is_followed_by_name(after)
                )
            is_type = words[after] in STARTS_DECLARATION and words[after] not in ATTRIBUTES
            return is_type and (words[after] in STARTS_TYPE or bool(looks_like_macro(words[i])))
        if not looks_like_macro(words[i]):
            return False
        if kinds[after] == NAME:
            return self._is_followed_by_name(after)
        return words[after] in ("~", "}", END)

    def is_macro_before_function(self, i: int) -> bool:
        """Tells `void __launch_bounds__(8) f()` from `void __f(int) ATTRIBUTE(1)`."""
        name = self.closers[i + 1] + 1
        if self.kinds[name] != NAME or self.words[self.name_end(name)] != "(":
            return False
        return bool(looks_like_macro(self.words[i])) and not looks_like_macro(self.words[name])

    def _is_followed_by_name(self, i: int) -> bool:
        end = self.pointers_end(self.name_end(i))
        return self.kinds[end] == NAME or self.words[end] == "operator"

    def has_designator(self, i: int) -> bool:
        """Tells whether a `.name` starts an element of the braces at i, at any depth."""
        words = self.words[i : self.closers[i]]
        if "." not in words:
            return False
        return any(word == "." and before in ("{", ",", "]") for before, word in pairwise(words))

    def starts_line(self, i: int) -> bool:
        return self._text.find("\n", self.starts[i - 1], self.starts[i]) >= 0

    def item_end(self, i: int, end: int) -> int:
        """Returns the index of the next comma outside brackets and template arguments, or `end`."""
        words, kinds = self.words, self.kinds
        while i < end and words[i] != ",":
            if kinds[i] == OPENER:
                i = self.closers[i]
            elif words[i] == "<" and kinds[i - 1] == NAME and not self.is_variable(i - 1):
                i = (self.angle_end(i) or i + 1) - 1
            i += 1
        return min(i, end)
