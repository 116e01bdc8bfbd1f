"""Finds a module's entities and instructions, and numbers what has no name as LLVM would.

Only the tokens that can start something are visited, and each is judged by its neighbours. So line
breaks mean nothing, and a mistake spoils little beyond its own instruction.
Positions here are indices of tokens.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from indexer.caching import cached
from indexer.languages.ir import categories as c
from indexer.languages.ir.brackets import skip_brackets, split_arguments
from indexer.languages.ir.keywords import DECLARING_LINKAGES, PRIVATE_LINKAGES
from indexer.languages.ir.names import Name
from indexer.languages.ir.tokens import Tokens
from indexer.model.records import NOWHERE, Kind

Definition = tuple[int, Name, Kind, bool]
"""A local's token, name and kind, and whether the name is written there. Millions are made."""

_STARTERS = c.among(
    c.OPCODES + c.DEFINE + c.DECLARE + c.DIRECTIVE + c.LABEL + "=}" + c.COMDAT_KEYWORD + c.USE_LIST
)
_FUNCTION_NAME = re.compile(f"[^{c.GLOBAL}{c.DEFINE}{c.DECLARE}=]*+{c.GLOBAL}")
_BEFORE_RETURN_TYPE = c.KEYWORD + c.ATTRIBUTE + c.NUMBER + c.STRING + c.ADDRSPACE + "("
_OPENERS = c.among(c.OPCODES + c.TAIL)
_MAYBE_CONSTANT = c.BINARY + c.OPERATOR
_KIND_BY_KEYWORD = {
    "global": Kind.GLOBAL,
    "constant": Kind.GLOBAL,
    "alias": Kind.ALIAS,
    "ifunc": Kind.IFUNC,
}
_LOCAL, _LABEL, _PARAMETER = Kind.LOCAL, Kind.LABEL, Kind.PARAMETER  # Enums are slow to read.


@dataclass(slots=True)
class Statement:
    """A top-level entity. It runs up to the next one."""

    first: int
    name: int = NOWHERE
    kind: Kind = Kind.UNKNOWN
    declares: bool = False
    private: bool = False


@dataclass(slots=True)
class Body:
    """A namespace of locals: a function's, or that of instructions outside any function."""

    function: Statement | None
    first: int
    """The parenthesis before the arguments, or the first loose instruction or label."""
    code: int = NOWHERE
    """The first instruction or label."""
    stop: int = NOWHERE
    closed: bool = False
    """Its last token is the closing brace."""
    definitions: list[Definition] = field(default_factory=list)


@dataclass(slots=True)
class Skeleton:
    length: int
    statements: list[Statement] = field(default_factory=list)
    bodies: list[Body] = field(default_factory=list)
    opcodes: list[int] = field(default_factory=list)
    return_types: list[int] = field(default_factory=list)
    """The return types of calls that start with a `%` name."""
    callees: list[int] = field(default_factory=list)
    bare_comdats: list[tuple[int, int]] = field(default_factory=list)
    """Each `comdat` that no name follows, and the name of the entity that it stands in."""

    def extents(self) -> Iterator[tuple[Statement, int]]:
        """Each statement, and the token after it."""
        stops = [statement.first for statement in self.statements[1:]]
        return zip(self.statements, [*stops, self.length], strict=False)


def parse(tokens: Tokens) -> Skeleton:
    return _Parser(tokens).run()


def instruction_start(category: str, opcode: int) -> int:
    first = opcode - 1 if category[opcode - 1] == c.TAIL else opcode
    return first - 2 if category[first - 1] == "=" and category[first - 2] == c.LOCAL else first


class _Parser:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.category = tokens.category
        self.names, self.word = tokens.names, tokens.word.item
        self.skeleton = Skeleton(len(tokens))
        self.body: Body | None = None
        self.next_number = 0
        self.in_block = False
        self.last_opcode = NOWHERE

    def run(self) -> Skeleton:
        category = self.category
        code = self.tokens.code
        # The `=` of an instruction is left to its opcode.
        visited = _STARTERS.take(code[:-1]) & ~((code[:-1] == ord("=")) & _OPENERS.take(code[1:]))
        for at in visited.nonzero()[0].tolist():
            mark, before = category[at], category[at - 1]
            if mark == "=":
                if before != c.LOCAL or category[at + 1] == c.TYPE_DEFINITION:
                    self._assignment(at - 1)
                elif category[at + 1] == c.KEYWORD:
                    self._instruction(at + 1)  # A newer or a misspelled opcode.
                else:
                    self._define(self._enter(at - 1), at - 1, _LOCAL)
            elif mark in c.OPCODES:
                if before == "=" or mark not in _MAYBE_CONSTANT or self._is_instruction(at):
                    self._instruction(at)
            elif mark == c.LABEL:
                if before not in "(,=":
                    self._define(self._enter(at), at, _LABEL)
                    self.in_block = True
            elif mark == "}":
                depth = self.tokens.depth
                if self.last_opcode != NOWHERE and depth[at] < depth[self.last_opcode]:
                    self._leave(at + 1, closed=True)
            elif mark == c.DIRECTIVE:
                self._directive(at)
            elif mark == c.COMDAT_KEYWORD:
                self._comdat(at)
            elif mark == c.USE_LIST:
                if self.last_opcode == NOWHERE:
                    self._begin(Statement(at))
            else:
                self._function(at)
        self._leave(len(self.tokens))
        return self.skeleton

    def _begin(self, statement: Statement) -> None:
        if self.body:
            self._leave(statement.first)
        self.skeleton.statements.append(statement)

    def _directive(self, at: int) -> None:
        if self.category[at + 1] == c.GROUP:
            self._begin(Statement(at, at + 1, Kind.ATTRIBUTE_GROUP))
        elif self.category[at + 1] in (c.KEYWORD, "="):
            self._begin(Statement(at))

    def _comdat(self, at: int) -> None:
        if self.category[at + 1] != "(" and self.skeleton.statements:
            owner = self.skeleton.statements[-1]
            if owner.kind in (Kind.FUNCTION, Kind.GLOBAL):
                self.skeleton.bare_comdats.append((at, owner.name))

    def _assignment(self, name: int) -> None:
        sigil = self.category[name]
        if sigil == c.GLOBAL:
            self._begin(self._global(name))
        elif sigil in c.KIND_BY_SIGIL and sigil != c.GROUP:
            self._begin(Statement(name, name, c.KIND_BY_SIGIL[sigil]))

    def _global(self, name: int) -> Statement:
        statement = Statement(name, name, Kind.GLOBAL)
        at = name + 2
        while self.category[at] in (c.KEYWORD, c.ADDRSPACE, c.NUMBER, c.STRING, "(", ")"):
            word = self.tokens.spelling(at)
            if word in _KIND_BY_KEYWORD:
                statement.kind = _KIND_BY_KEYWORD[word]
                # Before LLVM 3.6, an alias had its linkage here.
                statement.private |= self.tokens.spelling(at + 1) in PRIVATE_LINKAGES
                break
            statement.private |= word in PRIVATE_LINKAGES
            statement.declares |= word in DECLARING_LINKAGES
            at += 1
        statement.declares &= statement.kind is Kind.GLOBAL
        return statement

    def _function(self, at: int) -> None:
        category = self.category
        heading = _FUNCTION_NAME.match(category, at + 1)
        if not heading or category[heading.end()] == "=":
            self._begin(Statement(at))
            return
        opening = heading.end()
        declares = category[at] == c.DECLARE
        private = self.tokens.spelling(at + 1) in PRIVATE_LINKAGES
        function = Statement(at, opening - 1, Kind.FUNCTION, declares, private)
        self._begin(function)
        body = self._open(function, opening)
        if category[opening] == "(":
            for first, last in split_arguments(category, opening):
                if last > first and category[last] == c.LOCAL:
                    self._define(body, last, _PARAMETER)
                elif not declares:
                    self._number(body, first, _PARAMETER)

    def _open(self, function: Statement | None, first: int) -> Body:
        self.body = Body(function, first)
        self.skeleton.bodies.append(self.body)
        self.next_number = 0
        self.in_block = False
        return self.body

    def _enter(self, at: int) -> Body:
        """The body of the instruction or label that starts here."""
        body = self.body
        if body is None or (body.function and body.function.declares):
            self._begin(Statement(at))
            body = self._open(None, at)
            self.in_block = True  # A fragment may start anywhere in a block.
        if body.code == NOWHERE:
            body.code = at
        return body

    def _leave(self, stop: int, closed: bool = False) -> None:
        if self.body:
            self.body.stop, self.body.closed = stop, closed
        self.body = None
        self.last_opcode = NOWHERE

    def _define(self, body: Body, at: int, kind: Kind) -> None:
        name = self.names[self.word(at)]
        if name == "":
            name = self.next_number
        if type(name) is int:
            self.next_number = name + 1
        body.definitions.append((at, name, kind, True))

    def _number(self, body: Body, at: int, kind: Kind) -> None:
        body.definitions.append((at, self.next_number, kind, False))
        self.next_number += 1

    def _is_instruction(self, at: int) -> bool:
        """The same word may also be the operation of an `atomicrmw`, or a constant expression."""
        category = self.category
        if c.ATOMIC_UPDATE in (category[at - 1], category[at - 2]):
            return False
        at += 1
        while category[at] == c.KEYWORD:
            at += 1
        return category[at] != "("

    def _instruction(self, opcode: int) -> None:
        category = self.category
        mark = category[opcode]
        first = instruction_start(category, opcode)
        body = self._enter(first) if self.last_opcode == NOWHERE or not self.body else self.body
        if not self.in_block:
            self._number(body, first, _LABEL)
        has_result = self._call(opcode) if mark in c.CALLS else mark not in c.WITHOUT_RESULT
        if category[first] == c.LOCAL:
            self._define(body, first, _LOCAL)
        elif has_result:
            self._number(body, first, _LOCAL)
        self.in_block = mark not in c.TERMINATORS
        self.last_opcode = opcode
        self.skeleton.opcodes.append(opcode)

    def _call(self, opcode: int) -> bool:
        """Notes the callee, and tells whether the call has a result."""
        category = self.category
        at = opcode + 1
        while category[at] in _BEFORE_RETURN_TYPE:
            at = skip_brackets(category, at) if category[at] == "(" else at + 1
        returned = category[at]
        if returned == c.LOCAL:
            self.skeleton.return_types.append(at)
        at = skip_brackets(category, at) if returned in c.OPENING else at + 1
        pointers = 0
        while category[at] in ("*", "(", c.ADDRSPACE):
            pointers += category[at] == "*"
            at = skip_brackets(category, at) if category[at] == "(" else at + 1
        if category[at] in (c.GLOBAL, c.LOCAL):
            self.skeleton.callees.append(at)
        if returned != c.VOID:
            return True
        # Before LLVM 3.7, `void (...)*` was the type of the callee and not of its result.
        if pointers == 1 and category[at] == c.GLOBAL:
            return self.tokens.name(at) not in self._void_functions
        return pointers > 0

    @cached
    def _void_functions(self) -> set[Name]:
        matches = re.finditer(c.VOID + c.GLOBAL, self.category)
        return {self.tokens.name(match.start() + 1) for match in matches}
