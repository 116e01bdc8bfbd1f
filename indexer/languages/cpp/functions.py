"""Reads a function from its parameters to the end of its body."""

from abc import abstractmethod

from msgspec.structs import replace

from indexer.languages.cpp.recorder import DEFINITION, UNKNOWN
from indexer.languages.cpp.records import Declaration, Frame, Op, Trait, Tree
from indexer.languages.cpp.statements import Statements
from indexer.languages.cpp.tokens import NAME, OPENER, Tokens
from indexer.languages.cpp.vocabulary import QUALIFIERS, looks_like_macro
from indexer.model import Kind, Role, Scope


class Functions(Statements):
    __slots__ = (
        "_function_counts",
        "_internal",
        "class_name",
        "first",
        "namespace_context",
        "template",
    )

    def __init__(self, text: str, tokens: Tokens) -> None:
        super().__init__(text, tokens)
        self.class_name: str | None = None
        """Set while the members of a class are read."""
        self.template: tuple[tuple[str, Tree], ...] = ()
        """The template parameters that await their declaration."""
        self.first = 0
        """The token that the current declaration starts with."""
        self.namespace_context = ""
        self._internal: set[tuple[str, str, str]] = set()
        self._function_counts: dict[str, int] = {}

    @abstractmethod
    def enclosing_block(self) -> int: ...

    def function(
        self, at: int, name: str, i: int, end: int, node: int, specifiers: list[str], outer: str
    ) -> tuple[int, bool]:
        words, first, context = self.words, self.first, self.context
        template, self.template = self.template, ()
        opened = len(self.shadowed)
        visible = self.enclosing_block()
        parameters = self.parameters(i)
        traits, trailing, i = self._function_suffix(self.closers[i] + 1, end)
        if trailing and node == UNKNOWN and words[i] == ";":  # a deduction guide
            self.ask(at, self.node(Op.TYPE, name, self.context_index), Role.REFERENCE)
            self.close_block(opened, i)
            return i, False
        signature = ",".join(parameters.spellings) + " const" * bool(traits & Trait.CONST)
        is_member = self.class_name is not None and "friend" not in specifiers
        if context != outer:
            traits |= Trait.QUALIFIED
        elif "friend" in specifiers:
            context = self.namespace_context
        has_body = words[i] in ("{", ":", "try")
        if has_body or (words[i] == "=" and words[i + 1] in ("default", "delete")):
            traits |= Trait.DEFINED
        if "static" in specifiers and not is_member:
            self._internal.add((context, name, signature))
        traits |= Trait.STATIC * ((context, name, signature) in self._internal)
        traits |= Trait.VIRTUAL * ("virtual" in specifiers)
        traits |= Trait.VARIADIC * parameters.is_variadic
        if context.endswith((Frame.CLASS + name, Frame.QUALIFIER + name)) and node == UNKNOWN:
            traits |= Trait.CONSTRUCTOR
        declaration = Declaration(
            Kind.METHOD if is_member else Kind.FUNCTION,
            context,
            traits,
            self.tree(trailing or max(node, UNKNOWN)),
            signature,
            tuple(map(self.tree, parameters.types)),
            parameters.required,
            template,
        )
        target = self.declare(at, name, declaration, first, i)
        if has_body:
            if traits & Trait.CONST:
                self.enter(self.context + Frame.CONST, i)
            i = self.function_body(i, first, name, target, min(visible, opened))
        elif words[i] == "=":
            i += 2
        self.close_block(opened, i)
        return i, has_body

    def _function_suffix(self, i: int, end: int) -> tuple[int, int, int]:
        """Gives the traits, the trailing result type and the next index."""
        words = self.words
        traits, result = 0, UNKNOWN
        while words[i] != ";" and words[i] != "{":
            i = self.attributes(i)
            word = words[i]
            if word in QUALIFIERS or word in ("&", "&&"):
                traits |= Trait.CONST * (word == "const")
                i += 1
            elif word in ("override", "final"):
                self.mark_keyword(i)
                traits, i = traits | Trait.VIRTUAL | Trait.OVERRIDE * (word == "override"), i + 1
            elif word in ("noexcept", "throw"):
                i = self.group(i + 1) if words[i + 1] == "(" else i + 1
            elif word == "->":
                result, i = self.type_id(i + 1, end)
            elif word == "requires":
                i = self.constraint(i + 1)
            elif self.kinds[i] == NAME and looks_like_macro(word):
                i = self.macro_use(i)
            else:
                break
        return traits, result, i

    def constraint(self, i: int) -> int:
        """Reads what follows `requires`."""
        while True:
            i = self.group(i) if self.words[i] == "(" else self.type_name(i)[1]
            if self.words[i] not in ("&&", "||"):
                return i
            i += 1

    def function_body(self, i: int, first: int, name: str, target: int, opened: int) -> int:
        """Reads from a `{` or `:`. The locals bound since `opened` belong to the function."""
        words = self.words
        outer = (self.scope, self.class_name, self.labels, self.function_frame, self.returned)
        context = self.context
        if not self.in_macro:
            self.scope = len(self.scopes)
            start = self.starts[first]
            if self.scopes and self.scopes[-1].start > start:  # The return type has methods.
                start = self.scopes[-1].end
            self.scopes.append(Scope(start, start, name, target))
            for _, _, at in self.shadowed[opened:]:
                if self.role_at[at] == DEFINITION and self.target_at[at] not in self.declared:
                    parameter = self.target_at[at]
                    self.targets[parameter] = replace(self.targets[parameter], scope=self.scope)
        count = self._function_counts[name] = self._function_counts.get(name, 0) + 1
        self.function_frame = f"{Frame.FUNCTION}{name}#{count}"
        self.class_name, self.labels = None, {}
        i += words[i] == "try"
        if words[i] == ":":
            i = self._member_initializers(i)
        if words[i] == "{":
            i = self.block(i)
        while words[i] == "catch":
            i = self.statement(i, len(words))
        if not self.in_macro:
            end = self.starts[i - 1] + len(words[i - 1])
            self.scopes[self.scope] = replace(self.scopes[self.scope], end=end)
        self.scope, self.class_name, self.labels, self.function_frame, self.returned = outer
        self.enter(context, i)
        return i

    def _member_initializers(self, i: int) -> int:
        words = self.words
        while words[i] in (":", ","):
            i += 1
            local = self.locals.get(words[i])
            if (
                self.kinds[i] == NAME
                and self.kinds[i + 1] == OPENER
                and not (local and local.is_type)
            ):
                self.ask(i, self.node(Op.NAME, words[i], self.context_index), Role.WRITE)
                i += 1
            else:
                i = self.type_name(i)[1]
            if self.kinds[i] == OPENER:
                i = self.group(i)
            i = self.decorations(i + (words[i] == "..."))
        return i
