"""Walks through a file, and expands the macros and fragments that are worth it.

Expanding everything would multiply the text, and hide the names that were written. So a macro that
pastes, qualifies or declares an argument, ends as a type does or leaves a bracket open is expanded
anywhere. Others that may declare something are expanded outside function bodies and initializers.
An empty macro, an attribute and a constant never are.
"""

from bisect import bisect_left
from dataclasses import dataclass, field
from heapq import merge

from indexer.languages.cpp.macros.braces import Braces, Content
from indexer.languages.cpp.macros.definitions import Effect, Macro, Token, read_macro
from indexer.languages.cpp.macros.environment import Environment
from indexer.languages.cpp.macros.expansion import CutError
from indexer.languages.cpp.macros.fragments import Inclusion, Program, find_program
from indexer.languages.cpp.macros.questions import is_fragment
from indexer.languages.cpp.macros.uses import Use, use_end
from indexer.languages.cpp.read.tokens import END, NAME, PUNCTUATION, Directive, Tokens
from indexer.model.records import Surroundings

_BEFORE_DECLARATION = frozenset({END, ";", "{", "}", ":", ")"})
_PROBE = [Token(";", PUNCTUATION), Token("probe", NAME), Token(";", PUNCTUATION)]
"""The grammar asks about this name in the context that holds where a fragment is included."""


@dataclass(frozen=True)
class Replacement:
    """The uses stand in place of the tokens from `first` to `end`. An include replaces none."""

    first: int
    end: int
    extent: tuple[int, int]
    uses: list[Use]
    macro: str = ""
    is_in_enum: bool = False
    sections: list[tuple[str, int, int]] = field(default_factory=list)
    """The parts of fragments that hold declarations of the scope around the include."""


@dataclass
class Selection:
    replacements: list[Replacement] = field(default_factory=list)
    cut: list[tuple[str, int]] = field(default_factory=list)
    """The name and the offset of each macro or fragment that has passed a bound."""


def select(
    text: str, language: str, tokens: Tokens, surroundings: Surroundings | None
) -> Selection:
    environment = Environment(language, surroundings)
    try:
        return _Walk(text, tokens, environment).run()
    finally:
        environment.close()


class _Walk:
    def __init__(self, text: str, tokens: Tokens, environment: Environment) -> None:
        self._text, self._tokens, self._environment = text, tokens, environment
        self._path = environment.surroundings.path if environment.surroundings else ""
        self._braces = Braces(tokens)
        self._selection = Selection()
        self._next = 0
        """The tokens before this one have been replaced or passed over."""

    def run(self) -> Selection:
        tokens = self._tokens
        directives = ((each.start, -1, each) for each in tokens.directives)
        for offset, i, directive in merge(directives, self._possible_uses()):
            try:
                if directive:
                    self._follow(directive)
                elif i >= self._next and (macro := self._environment.find(tokens.words[i])):
                    self._expand(macro, i)
            except CutError:
                name = self._header(directive) if directive else tokens.words[i]
                self._selection.cut.append((name, offset))
        return self._selection

    def _possible_uses(self) -> list[tuple[int, int, Directive | None]]:
        tokens, surroundings = self._tokens, self._environment.surroundings
        words = tokens.words[: tokens.code_end]
        distinct = set(words)
        names = surroundings.offered(distinct) if surroundings else set()
        for directive in tokens.directives:
            if directive.name == "define":
                names.add(tokens.words[directive.operands.start])
            elif program := self._program(directive):
                names |= program.defines
        if not (names := names & distinct):
            return []
        found = [i for i, word in enumerate(words) if word in names]
        return [(tokens.starts[i], i, None) for i in found if tokens.kinds[i] == NAME]

    def _header(self, directive: Directive) -> str:
        start, end = directive.header or (0, 0)
        return self._text[start:end][1:-1]

    def _program(self, directive: Directive) -> Program | None:
        """A fragment leaves what it includes to its own includers, which are analyzed before it."""
        if not directive.header or is_fragment(self._path):
            return None
        return find_program(self._environment, self._path, self._header(directive))

    def _follow(self, directive: Directive) -> None:
        name = directive.name
        if name.startswith(("if", "el", "endif")):
            self._environment.follow_condition(self._text[directive.start : directive.end])
        elif name == "define":
            self._define(directive)
        elif name == "undef":
            self._environment.undefine(self._tokens.words[directive.operands.start])
        elif program := self._program(directive):
            self._include(directive, program)

    def _define(self, directive: Directive) -> None:
        environment, start = self._environment, directive.start
        name = self._tokens.words[directive.operands.start]
        if environment.branches.is_default(name) and environment.find(name):
            return
        if environment.branches.depth and is_fragment(self._path):  # The includer decides.
            return
        if macro := read_macro(self._text[start : directive.end], environment.language, start):
            environment.define(macro)

    def _expand(self, macro: Macro, i: int) -> None:
        tokens = self._tokens
        end = use_end(macro, i, tokens.words, tokens.closers)
        if end is None or not self._is_worth_expanding(macro, i):
            return
        self._next = end
        use = list(map(Token, tokens.words[i:end], tokens.kinds[i:end], tokens.starts[i:end]))
        extent = tokens.starts[i], tokens.end(end - 1)
        expansion = Use("", *extent, self._environment.expander.expand(use))
        self._selection.replacements.append(Replacement(i, end, extent, [expansion], macro.name))

    def _is_worth_expanding(self, macro: Macro, i: int) -> bool:
        words, effect = self._tokens.words, self._environment.effect(macro)
        names_scope = words[i - 1] == "namespace" or words[i + 1] == "::"
        if effect is Effect.NAMES or (names_scope and macro.parts):
            return True
        return effect is Effect.DECLARES and self._braces.content_at(i) is not Content.CODE

    def _include(self, directive: Directive, program: Program) -> None:
        i = bisect_left(self._tokens.starts, directive.start, 0, self._tokens.code_end)
        content = self._braces.content_at(i)
        is_tailored = self._environment.defines_any(program.words)
        is_generated = program.steps is None and not self._header(directive).endswith(".def")
        if content in (Content.FILE, Content.CODE) and is_generated:
            return  # It needs no scope from here.
        if i < self._next or (content in (Content.FILE, Content.CODE) and not is_tailored):
            wanted = None
        else:
            wanted = Effect.NAMES if content is Content.CODE else Effect.NONE
        inclusion = Inclusion(self._environment, wanted)
        inclusion.run(program)
        is_in_enum = content is Content.ENUMERATORS
        uses = inclusion.uses if inclusion.has_expansions or is_in_enum else []
        extent, sections = (directive.start, directive.end), inclusion.sections
        if content is not Content.CODE and self._tokens.words[i - 1] in _BEFORE_DECLARATION:
            uses = uses if is_in_enum else [Use("", *extent, _PROBE), *uses]
        elif not is_in_enum:
            sections = []
        if i >= self._next and (uses or sections):
            replacement = Replacement(i, i, extent, uses, "", is_in_enum, sections)
            self._selection.replacements.append(replacement)
