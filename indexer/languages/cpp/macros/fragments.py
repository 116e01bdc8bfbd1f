"""Runs a `.def` or `.inc` file as the preprocessor would, under the macros of its includer.

The code calls such a file a fragment. Its declarations belong to the enum, class or namespace
around the include, but stand in the fragment: the line `TOKEN(Comma)` defines `Kind::Comma`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Final

from msgspec import msgpack

from indexer.languages.cpp.macros.conditions import holds
from indexer.languages.cpp.macros.definitions import Effect, Flag, Token, lex, read_macro
from indexer.languages.cpp.macros.environment import Environment
from indexer.languages.cpp.macros.expansion import CutError
from indexer.languages.cpp.macros.questions import FRAGMENT, Fragment, is_fragment
from indexer.languages.cpp.macros.uses import Use, use_end
from indexer.languages.cpp.read.tokens import COMMENT, DIRECTIVE, NAME, RESERVED, cut

MAX_INCLUDE_DEPTH: Final = 8


@dataclass(frozen=True)
class _Directive:
    name: str
    operands: list[Token]
    text: str


@dataclass(frozen=True)
class _Code:
    """The tokens between two directives."""

    tokens: list[Token] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    closers: dict[int, int] = field(default_factory=dict)
    """The partner of each opening parenthesis."""

    def extent(self, first: int, end: int) -> tuple[int, int]:
        return self.tokens[first].offset, self.tokens[end - 1].offset + len(self.words[end - 1])


@dataclass(frozen=True)
class Program:
    path: str
    steps: list[_Directive | _Code] | None
    """It is None if the fragment is too large to be run."""
    words: frozenset[str] = frozenset()
    defines: frozenset[str] = frozenset()


def find_program(environment: Environment, includer: str, written: str) -> Program | None:
    if not environment.surroundings or not is_fragment(written):
        return None
    answer = environment.surroundings.ask(f"{FRAGMENT}{includer}\n{written}")
    return _read_program(answer, environment.language) if answer else None


@lru_cache(maxsize=32)
def _read_program(answer: bytes, language: str) -> Program:
    fragment = msgpack.decode(answer, type=Fragment)
    if fragment.text is None:
        return Program(fragment.path, None)
    steps: list[_Directive | _Code] = []
    code, opened, all_words = _Code(), list[int](), set[str]()
    columns = (column.tolist() for column in cut(fragment.text, RESERVED[language]))
    for word, kind, length, end in zip(*columns, strict=True):
        if kind == DIRECTIVE:
            _, *tokens = lex(word, language)
            steps += code, _Directive(tokens[0].word if tokens else "", tokens[1:], word)
            all_words.update(code.words, (token.word for token in tokens))
            code, opened = _Code(), []
        elif length and kind != COMMENT:
            if word == "(":
                opened.append(len(code.words))
            elif word == ")" and opened:
                code.closers[opened.pop()] = len(code.words)
            code.words.append(word)
            code.tokens.append(Token(word, kind, end - length, Flag.LITERAL))
    steps = [step for step in (*steps, code) if isinstance(step, _Directive) or step.words]
    directives = (step for step in steps if isinstance(step, _Directive) and step.name == "define")
    defines = frozenset(token.word for each in directives for token in each.operands[:1])
    return Program(fragment.path, steps, frozenset(all_words.union(code.words)), defines)


class Inclusion:
    """One run of a fragment, and of those that it includes. Each method may raise CutError."""

    def __init__(self, environment: Environment, wanted: Effect | None) -> None:
        """Only macros with the `wanted` effect are expanded. With None, just directives are run."""
        self._environment, self._wanted = environment, wanted
        self.uses: list[Use] = []
        self.has_expansions = False
        self.sections: list[tuple[str, int, int]] = []
        """The path and the extent of each stretch of code that no condition leaves out."""

    def run(self, program: Program, depth: int = 0) -> None:
        environment = self._environment
        if program.steps is None or depth > MAX_INCLUDE_DEPTH:
            raise CutError
        environment.expander.spend(len(program.steps))
        for step in _chosen(program.steps, environment):
            if isinstance(step, _Code):
                self.sections.append((program.path, *step.extent(0, len(step.words))))
                if self._wanted is not None:
                    self._expand(program.path, step, self._wanted)
            elif step.name == "define" and (macro := read_macro(step.text, environment.language)):
                environment.define(macro)
            elif step.name == "undef" and step.operands:
                environment.undefine(step.operands[0].word)
            elif step.name == "include":
                written = "".join(token.word for token in step.operands).strip('"<>')
                if inner := find_program(environment, program.path, written):
                    self.run(inner, depth + 1)

    def _expand(self, path: str, code: _Code, wanted: Effect) -> None:
        environment, tokens = self._environment, code.tokens
        environment.expander.spend(len(tokens) // 8)  # Most are passed over.
        i = literal_start = 0
        while i < len(tokens):
            macro = environment.find(code.words[i]) if tokens[i].kind == NAME else None
            if not macro or not (end := use_end(macro, i, code.words, code.closers)):
                i += 1
                continue
            self._keep_literal(path, code, literal_start, i)
            if macro.parts and environment.effect(macro) >= wanted:
                use = [Token(token.word, token.kind, token.offset) for token in tokens[i:end]]
                if expansion := environment.expander.expand(use):
                    self.uses.append(Use(path, *code.extent(i, end), expansion))
                    self.has_expansions |= macro.parameters is not None
            i = literal_start = end
        self._keep_literal(path, code, literal_start, i)

    def _keep_literal(self, path: str, code: _Code, first: int, end: int) -> None:
        if first < end:
            self._environment.expander.spend(end - first)
            self.uses.append(Use(path, *code.extent(first, end), code.tokens[first:end]))


def _chosen(
    steps: list[_Directive | _Code], environment: Environment
) -> Iterator[_Directive | _Code]:
    """Yields the steps that the conditions let through, and tests each when its turn comes."""
    is_chosen, is_settled = True, False
    outer: list[tuple[bool, bool]] = []
    for step in steps:
        name = step.name if isinstance(step, _Directive) else ""
        if name.startswith("if"):
            outer.append((is_chosen, is_settled))
            is_settled = not is_chosen
        if name == "endif" and outer:
            is_chosen, is_settled = outer.pop()
        elif isinstance(step, _Directive) and name.startswith(("if", "el")):
            is_chosen = not is_settled and _is_met(step, environment)
            is_settled |= is_chosen
        elif is_chosen:
            yield step


def _is_met(directive: _Directive, environment: Environment) -> bool:
    if directive.name.endswith("def"):
        is_defined = any(environment.find(token.word) for token in directive.operands[:1])
        return is_defined != directive.name.endswith("ndef")
    return directive.name == "else" or holds(directive.operands, environment)
