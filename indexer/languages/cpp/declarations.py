"""Reads declarations that start with a type: of variables, functions and typedefs."""

from indexer.languages.cpp.functions import Functions
from indexer.languages.cpp.recorder import UNKNOWN
from indexer.languages.cpp.records import Declaration, Frame, Op, Trait
from indexer.languages.cpp.tokens import KEYWORD, NAME
from indexer.languages.cpp.types import AUTO
from indexer.languages.cpp.vocabulary import SPECIFIERS, looks_like_macro
from indexer.model import NOWHERE, Kind, Role


class Declarations(Functions):
    __slots__ = ()

    def simple_declaration(self, i: int, end: int, is_local: bool) -> int:
        words, first = self.words, self.first
        specifiers: list[str] = []
        base = UNKNOWN
        if not is_local:
            i = self._leading_specifiers(i, specifiers)
            if words[i + 1] == "(" and self.kinds[i] == NAME and self._is_macro_call(i):
                return self._macro_call(i)
        if is_local or not self._is_typeless_function(i):
            base, i = self.base_type(i, end, specifiers)
        while i < end:
            self.first = first
            i, is_finished = self._declarator(i, end, base, specifiers, is_local)
            if is_finished or words[i] != ",":
                break
            i += 1
        return i + (words[i] == ";")

    def _leading_specifiers(self, i: int, specifiers: list[str]) -> int:
        words = self.words
        while True:
            i = self.attributes(i)
            if words[i] in SPECIFIERS and self.kinds[i] == KEYWORD:
                specifiers.append(words[i])
                i = self.group(i + 1) if words[i : i + 2] == ["explicit", "("] else i + 1
            elif self.kinds[i] != NAME or not looks_like_macro(words[i]):
                return i
            elif self.is_decoration(i) or words[i + 1 : i + 3] == [self.class_name, "("]:
                i = self.macro_use(i)
            else:
                return i

    def _is_macro_call(self, i: int) -> bool:
        if self.words[i] == self.class_name:
            return False
        after = self.closers[i + 1] + 1
        return not (self.is_nested_declarator(i + 1) and self.words[after] in ("(", "["))

    def _macro_call(self, i: int) -> int:
        """Reads `MACRO(...)` where a declaration should stand. A body makes it a function."""
        after = self.macro_use(i)
        if self.words[after] == "{":
            name = "".join(self.words[i:after]) if after - i < 12 else self.words[i]
            return self.function_body(after, i, name, NOWHERE, len(self.shadowed))
        return after

    def _is_typeless_function(self, i: int) -> bool:
        """Constructors, destructors and conversions start with their names."""
        words = self.words
        if self.kinds[i] != NAME:
            return words[i] in ("~", "operator")
        if words[i + 1] not in ("(", "::", "<"):
            return False
        end = self.name_end(i)
        if words[end] == "::":
            return words[end + 1] in ("~", "operator")
        return words[end] == "(" and not self.is_nested_declarator(end)

    def _declarator(
        self, i: int, end: int, node: int, specifiers: list[str], is_local: bool
    ) -> tuple[int, bool]:
        """Gives the next index, and whether a function's body has ended the declaration."""
        words, kinds = self.words, self.kinds
        node, i = self.declarator_start(i, node)
        if is_local and kinds[i] == NAME and words[i + 1] in ("=", ";", ":") and not specifiers:
            return self._local(i, i + 1, end, node, False), False  # the commonest, made short
        if words[i] == "[" and node == AUTO:
            return self._structured_binding(i, end), False
        outer = self.context
        if self.is_nested_declarator(i):
            node, at, i = self.nested_declarator(i, node)
            if not at:
                return i, False
            name = words[at]
        else:
            if words[i] == "(" and kinds[i + 1] == NAME and words[i + 2] == ")":
                i += 1
            at = i = self.enter_qualifiers(i) if not is_local else i
            if words[i] == "operator" and kinds[i] == KEYWORD:
                name, i = self.operator_name(i)
            elif words[i] == "~" and kinds[i + 1] == NAME:
                at, name, i = i + 1, "~" + words[i + 1], i + 2
            elif kinds[i] == NAME:
                name, i = words[i], i + 1
            else:
                self.enter(outer, i)
                return self.expression(i + 1, end)[1] if words[i] == ":" else i, False
            if words[i] == "<" and (after := self.angle_end(i)):
                self.template_arguments(i, after)
                i = after
            i += words[i] == ")" and words[at - 1] == "("
            if words[i] == "(" and "typedef" in specifiers:
                node, i = self.node(Op.LAMBDA, "", max(node, UNKNOWN)), self.parameter_types(i)
            elif words[i] == "(" and self._is_function(i, specifiers, is_local):
                i, has_body = self.function(at, name, i, end, node, specifiers, outer)
                self.enter(outer, i)
                return i, has_body
        node, i = self.array_bounds(i, node)
        if is_local and "extern" not in specifiers:
            return self._local(at, self.decorations(i), end, node, "typedef" in specifiers), False
        i = self._variable(at, self.decorations(i), end, node, specifiers, self.context != outer)
        self.enter(outer, i)
        return i, False

    def _is_function(self, i: int, specifiers: list[str], is_local: bool) -> bool:
        if is_local:
            has_body = self.in_macro and self.words[self.closers[i] + 1] in ("{", "const")
            return has_body or "extern" in specifiers
        return self.class_name is not None or self.holds_parameters(i)

    def enter_qualifiers(self, i: int) -> int:
        """Reads the `A::B::` of a declared name, and continues in that context."""
        words = self.words
        frames = ""
        name = i + (words[i] == "::")
        while self.kinds[name] == NAME:
            after = self.angle_end(name + 1) if words[name + 1] == "<" else name + 1
            if not after or words[after] != "::":
                break
            frames += Frame.QUALIFIER + words[name]
            name = after + 1
        if frames:
            self.type_name(i, stop=name)
            self.enter(self.context + frames, name)
        return name

    def _initializer(self, i: int, end: int, node: int) -> tuple[int, int]:
        words = self.words
        word = words[i]
        if word == "=":
            if words[i + 1] == "{":
                return UNKNOWN, self.initializer_list(i + 1, max(node, UNKNOWN))
            return self.expression(i + 1, end)
        if word == "{" and node != AUTO:
            return UNKNOWN, self.initializer_list(i, node)
        if word == "(" or word == "{":
            close = self.closers[i]
            return [*self.expressions(i + 1, close), UNKNOWN][0], close + 1
        if word == ":" or word == "in":
            if word == "in":
                self.mark_keyword(i)
            sequence, i = self.expression(i + 1, end)
            return sequence and self.node(Op.ELEMENT, "", sequence), i
        return UNKNOWN, i

    def _local(self, at: int, i: int, end: int, node: int, is_alias: bool) -> int:
        kind = Kind.TYPE if is_alias else Kind.LOCAL
        if self.in_macro and (parameter := self.locals.get(self.words[at])):
            self.mark(at, parameter.target, Role.REFERENCE)
            return self._initializer(i, end, node)[1]
        if self.words[i] == ":":  # a loop's range cannot see its variable
            value, i = self._initializer(i, end, node)
            self.define_local(at, kind, value if node == AUTO else node)
            return i
        self.define_local(at, kind, UNKNOWN if node == AUTO else node, is_alias)
        value, i = self._initializer(i, end, node)
        if node == AUTO:
            self.retype_local(at, value)
        return i

    def _structured_binding(self, i: int, end: int) -> int:
        close = self.closers[i]
        value, after = self._initializer(close + 1, end, AUTO)
        for position, at in enumerate(range(i + 1, close, 2)):
            if self.kinds[at] == NAME:
                self.define_local(at, Kind.LOCAL, self.node(Op.BINDING, str(position), value))
        return after

    def _variable(
        self, at: int, i: int, end: int, node: int, specifiers: list[str], is_qualified: bool
    ) -> int:
        words, first, name, context = self.words, self.first, self.words[at], self.context
        is_member = self.class_name is not None
        template, self.template = self.template, ()
        signature_end = i
        if words[i] == ":":
            i = self.expression(i + 1, end)[1]
        has_value = words[i] in ("=", "{", "(")
        value, i = self._initializer(i, end, node)
        is_static = "static" in specifiers
        is_elsewhere = "extern" in specifiers or (is_member and is_static)
        traits = Trait.DEFINED if has_value or not is_elsewhere or "inline" in specifiers else 0
        if "typedef" in specifiers:
            kind = Kind.TYPE
        elif is_member:
            kind = Kind.FIELD
            if name in self.locals:
                self.bind(name, None, at)
        else:
            kind = Kind.GLOBAL
            traits |= Trait.QUALIFIED if is_qualified else Trait.STATIC * is_static
        tree = self.tree(value if node == AUTO else node)
        declaration = Declaration(kind, context, traits, tree, template=template)
        self.declare(at, name, declaration, first, signature_end)
        return i
