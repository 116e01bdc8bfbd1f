"""Reads what holds other declarations: namespaces, classes, enums and templates."""

from indexer.languages.cpp.declarations import Declarations
from indexer.languages.cpp.recorder import UNKNOWN
from indexer.languages.cpp.records import NO_TREE, USING_NAMESPACE, Declaration, Frame, Op, Trait
from indexer.languages.cpp.tokens import KEYWORD, NAME, OPENER, STRING, Tokens
from indexer.languages.cpp.vocabulary import ACCESS, looks_like_macro
from indexer.model import Kind


class Definitions(Declarations):
    __slots__ = ("_template_block",)

    def __init__(self, text: str, tokens: Tokens) -> None:
        super().__init__(text, tokens)
        self._template_block: int | None = None

    def enclosing_block(self) -> int:
        """Where the locals of the current declaration begin, its template parameters included."""
        return len(self.shadowed) if self._template_block is None else self._template_block

    def declarations(self, i: int, end: int) -> None:
        outer, self._template_block = self._template_block, None
        while i < end:
            after = self.declaration(i, end, is_local=False)
            if after <= i:
                after = self.block(i) if self.kinds[i] == OPENER else i + 1
            i = after
        self._template_block = outer

    def declaration(self, i: int, end: int, is_local: bool) -> int:
        self.first, self.template = i, ()
        return self._declaration(i, end, is_local)

    def _declaration(self, i: int, end: int, is_local: bool) -> int:
        words = self.words
        word = words[i]
        if self.kinds[i] == KEYWORD:
            if word == "template":
                return self._template(i, end)
            if word == "using":
                return self._using(i + 1, end, is_local)
            if word == "namespace" or (word == "inline" and words[i + 1] == "namespace"):
                return self._namespace(i, end)
            if word in ACCESS:
                return i + 1 + (words[i + 1] == ":") + 2 * (words[i + 2] == ":")
            if word == "extern" and self.kinds[i + 1] == STRING:
                if words[i + 2] != "{":
                    return self.simple_declaration(i + 2, end, is_local)
                self.declarations(i + 3, self.closers[i + 2])
                return self.closers[i + 2] + 1
            if word in ("static_assert", "_Static_assert"):
                return self.expression(i, end)[1]
            if word == "concept" and self.kinds[i + 1] == NAME:
                concept = Declaration(Kind.TYPE, self.context, Trait.DEFINED)
                self.declare(i + 1, words[i + 1], concept, self.first, i + 2)
                return self.expression(i + 3, end)[1]
        return self.simple_declaration(i, end, is_local)

    def _template(self, i: int, end: int) -> int:
        if self.words[i + 1] != "<":  # an explicit instantiation declares nothing
            while i < end and self.words[i] != ";":
                i = max(self.expression(i, end)[1], i + 1)
            return i
        first, outer = self.first, self._template_block
        opened = self._template_block = len(self.shadowed)
        while self.words[i] == "template" and self.words[i + 1] == "<":
            i = self.template_parameters(i + 1)
        if self.words[i] == "requires":
            i = self.constraint(i + 1)
        self.first = first
        i = self._declaration(i, end, is_local=False)
        self.close_block(opened, i)
        self._template_block = outer
        return i

    def template_parameters(self, i: int) -> int:
        words = self.words
        after = self.angle_end(i) or i + 1
        parameters = []
        i += 1
        while i < after - 1:
            if words[i] == "template":
                i = self.angle_end(i + 1) or i
            end = self.item_end(i, after - 1)
            is_type = words[i] in ("class", "typename") and words[i + 2] not in ("::", "<")
            i = i + 1 + (words[i + 1] == "...") if is_type else self.type_id(i, end)[1]
            name, default = "", NO_TREE
            if self.kinds[i] == NAME:
                self.define_template_parameter(i, is_type)
                name, i = words[i], i + 1
            if words[i] == "=" and is_type:
                node, i = self.type_id(i + 1, end)
                default = self.tree(node)
            self.expressions(i, end)
            parameters.append((name, default))
            i = end + 1
        self.template = tuple(parameters)
        return after

    def _using(self, i: int, end: int, is_local: bool) -> int:
        words = self.words
        if words[i] == "namespace":
            node, i = self.type_name(i + 1)
            self.enter_function_frame(i)
            self._use_namespace(self.context, node)
            return i
        if self.kinds[i] == NAME and words[equals := self.decorations(i + 1)] == "=":
            return self._alias(i, equals, end, is_local)
        node, after = self.type_name(i + (words[i] in ("typename", "enum")))
        name = words[after - 1]
        if words[after] == "operator":
            name, after = self.operator_name(after)
            node = self.node(Op.SCOPED, name, node)
        if name != words[after - 3] and self.node_list[node][0] in (Op.SCOPED, Op.GLOBAL):
            self.enter_function_frame(i)
            self.export(name, Declaration(Kind.ALIAS, self.context, Trait.USING, self.tree(node)))
        return after

    def _alias(self, at: int, equals: int, end: int, is_local: bool) -> int:
        first, template = self.first, self.template
        node, i = self.type_id(equals + 1, end)
        if self.is_nested_declarator(i):
            node, _, i = self.nested_declarator(i, node)
        elif self.words[i] == "(":
            node, i = self.node(Op.LAMBDA, "", node), self.parameter_types(i)
        node, i = self.array_bounds(i, node)
        if is_local:
            self.define_local(at, Kind.TYPE, node, is_type=True)
        else:
            tree = self.tree(node)
            alias = Declaration(Kind.TYPE, self.context, Trait.DEFINED, tree, template=template)
            self.declare(at, self.words[at], alias, first, i)
        return i

    def _use_namespace(self, context: str, node: int) -> None:
        self.export(USING_NAMESPACE, Declaration(Kind.ALIAS, context, 0, self.tree(node)))

    def _namespace(self, i: int, end: int) -> int:
        words, first = self.words, i
        is_inline = words[i] == "inline"
        i = self.attributes(i + 1 + is_inline)
        if self.kinds[i] == NAME and words[i + 1] == "=":
            return self._alias(i, i + 1, end, is_local=bool(self.function_frame))
        outer = self.context, self.namespace_context
        if words[i] == "{":
            self.enter(self.context + Frame.ANONYMOUS, i)
        while self.kinds[i] == NAME:
            namespace = Declaration(Kind.NAMESPACE, self.context, Trait.DEFINED)
            self.declare(i, words[i], namespace, first, i + 1)
            if is_inline:
                self._use_namespace(self.context, self.node(Op.TYPE, words[i], self.context_index))
            self.enter(self.context + Frame.NAMESPACE + words[i], i)
            i = i + 2 if words[i + 1] == "::" else self.decorations(i + 1)
            if words[i - 1] != "::":
                break
        if words[i] == "{":
            self.namespace_context = self.context
            self.declarations(i + 1, self.closers[i])
            i = self.closers[i] + 1
        self.enter(outer[0], i)
        self.namespace_context = outer[1]
        return i

    def tagged_type(self, i: int, end: int) -> tuple[int, int]:
        """Reads from `class`, `struct`, `union` or `enum`: a use, a declaration or a definition."""
        words, kinds, keyword = self.words, self.kinds, i
        kind = Kind.ENUM if words[i] == "enum" else Kind.CLASS
        is_scoped = kind == Kind.ENUM and words[i + 1] in ("class", "struct")
        i = self._skip_class_macros(i + 1 + is_scoped)
        after = self.name_end(i)
        if words[after] == "final":
            self.mark_keyword(after)
            after += 1
        is_friend = words[keyword - 1] == "friend"
        if words[after] == ";" and after == i + 1 and words[keyword - 1] != "typedef":
            forward = Declaration(kind, self.context, Trait.SOUGHT * is_friend)
            self.declare(i, words[i], forward, self.first, after)
            return UNKNOWN, after
        if words[after] not in ("{", ":"):
            return self.type_name(i)

        first, template, self.template = self.first, self.template, ()
        self.enter_function_frame(i)
        outer = self.context
        at = self.enter_qualifiers(i)
        is_named = kinds[at] == NAME
        traits = Trait.DEFINED
        if is_named and words[at + 1] == "<" and (arguments_end := self.angle_end(at + 1)):
            self.template_arguments(at + 1, arguments_end)
            traits |= Trait.SPECIALIZATION
        bases, i = self._bases(after, end)
        if words[i] != "{":
            traits = 0
        name = words[at] if is_named else self._name_for_unnamed(i)
        trees = tuple(map(self.tree, bases)) if kind == Kind.CLASS else ()
        declaration = Declaration(kind, self.context, traits, template=template, bases=trees)
        if is_named:
            self.declare(at, name, declaration, min(first, keyword), i)
        elif name:
            self.export(name, declaration)
        node = self.node(Op.TYPE, name, self.context_index) if name else UNKNOWN
        if words[i] == "{":
            if kind == Kind.ENUM:
                self._enumerators(i, name if is_named else "", is_scoped, node)
            else:
                self.members(i, name)
            i = self.closers[i] + 1
        self.enter(outer, i)
        return node, i

    def _skip_class_macros(self, i: int) -> int:
        """Tells `class EXPORT A {` from `struct POINT p;`."""
        words = self.words
        while True:
            i = self.attributes(i)
            if self.kinds[i] != NAME or not looks_like_macro(words[i]):
                return i
            after = self.attributes(self.closers[i + 1] + 1 if words[i + 1] == "(" else i + 1)
            if self.kinds[after] != NAME or words[after] == "final":
                return i
            following = self.name_end(after)
            is_forward = words[following] == ";" and words[i - 1] == "class"
            if not (is_forward or words[following] in ("{", ":") or self.kinds[following] == NAME):
                return i
            i = self.macro_use(i)

    def _name_for_unnamed(self, brace: int) -> str:
        """An unnamed class takes after what it declares. With nothing, its members spill out."""
        if self.words[brace] != "{":
            return ""
        declared = self.pointers_end(self.closers[brace] + 1)
        return f"({self.words[declared]})" if self.kinds[declared] == NAME else ""

    def _bases(self, i: int, end: int) -> tuple[list[int], int]:
        words = self.words
        bases = []
        while words[i] in (":", ",") and i < end:
            i += 1
            while words[i] in ACCESS or words[i] == "virtual":
                i += 1
            node, i = self.type_id(i, end)
            bases.append(node)
            if words[i] == "(":
                i = self.group(i)
        return bases, i

    def members(self, brace: int, name: str) -> None:
        outer = self.context, self.class_name, self.function_frame
        opened = len(self.shadowed)
        if name:
            self.enter(self.context + Frame.CLASS + name, brace)
        self.class_name, self.function_frame = name, ""
        self.declarations(brace + 1, self.closers[brace])
        self.close_block(opened, self.closers[brace])
        self.enter(outer[0], self.closers[brace])
        self.class_name, self.function_frame = outer[1:]

    def _enumerators(self, i: int, name: str, is_scoped: bool, node: int) -> None:
        """Those of a plain enum belong to the scope around it, and the enum lends them out."""
        words, close = self.words, self.closers[i]
        if is_scoped:
            self.enter(self.context + Frame.CLASS + name, i)
        enumerator = Declaration(Kind.ENUMERATOR, self.context, Trait.DEFINED, self.tree(node))
        i += 1
        while i < close:
            if self.kinds[i] != NAME:
                i = max(self.expression(i, close)[1], i + 1)
            elif words[i + 1] == "(":
                i = self.macro_use(i)
            else:
                at, i = i, self.decorations(i + 1) if not self.starts_line(i + 1) else i + 1
                if words[i] == "=":
                    i = self.expression(i + 1, close)[1]
                self.declare(at, words[at], enumerator, at, i)
