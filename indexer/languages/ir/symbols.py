"""Binds each token of one module to its target, and gives it a role and a colour."""

from functools import lru_cache

import numpy as np

from indexer.languages.ir import shapes as s
from indexer.languages.ir.grammar import Body, Outline, Statement
from indexer.languages.ir.headings import heading
from indexer.languages.ir.names import Name
from indexer.languages.ir.operands import find_foreign_blocks, find_stored_addresses, find_values
from indexer.languages.ir.tokens import Indices, Tokens
from indexer.model import NOWHERE, Heading, Kind, Reach, Role, Scope, Style, Target

_LOOKS = {
    s.TYPE + s.VOID + s.METADATA_TYPE: (Style.TYPE, Kind.TYPE),
    s.ATTRIBUTE + s.ADDRSPACE: (Style.ATTRIBUTE, Kind.ATTRIBUTE),
    s.OPCODES + s.KEYWORD + s.BEFORE_TYPE + s.BEFORE_PAD: (Style.KEYWORD, Kind.KEYWORD),
    s.BLOCK_ADDRESS + s.USE_LIST + s.DEBUG_RECORD + s.TAIL: (Style.KEYWORD, Kind.KEYWORD),
    s.DEFINE + s.DECLARE + s.TYPE_DEFINITION + s.DIRECTIVE: (Style.KEYWORD, Kind.KEYWORD),
    s.LOCAL: (Style.CLASS, Kind.TYPE),
    s.GLOBAL: (Style.GLOBAL, Kind.GLOBAL),
    s.COMDAT: (Style.NAMESPACE, Kind.COMDAT),
    s.NODE + s.METADATA_NAME: (Style.METADATA, Kind.METADATA),
    s.GROUP: (Style.ATTRIBUTE, Kind.ATTRIBUTE_GROUP),
    s.SUMMARY: (Style.METADATA, Kind.SUMMARY),
    s.LABEL: (Style.FIELD, Kind.UNKNOWN),
    s.STRING: (Style.STRING, Kind.UNKNOWN),
    s.NUMBER: (Style.NUMBER, Kind.UNKNOWN),
}
_KIND = {shape: kind for group, (_, kind) in _LOOKS.items() for shape in group}
_BUILTIN = frozenset(_KIND) - set(s.MODULE_NAMES + s.LOCAL + s.LABEL + s.STRING + s.NUMBER)
_STYLE = np.zeros(128, np.int32)
for _group, (_style, _) in _LOOKS.items():
    _STYLE[s.among(_group)] = _style
_ROLE = np.full(128, Role.REFERENCE, np.int32)
_ROLE[s.among(s.NUMBER + s.LABEL)] = Role.TEXT
_ROLE[s.among(s.STRING)] = Role.STRING
_LOCAL, _LABEL = Reach.LOCAL, Kind.LABEL  # Enums are slow to read.


class Symbols:
    """What the modules of one file add to."""

    def __init__(self) -> None:
        self.targets: list[Target] = []
        self.scopes: list[Scope] = []
        self.headings: dict[int, Heading] = {}
        self.builtins: dict[str, int] = {}

    def add(self, target: Target) -> int:
        self.targets.append(target)
        return len(self.targets) - 1


class Binding:
    """The columns of one module's tokens. A token whose style is 0 needs no span."""

    def __init__(self, text: str, tokens: Tokens, outline: Outline, symbols: Symbols) -> None:
        self._tokens = tokens
        self._symbols = symbols
        self._names: dict[tuple[str, Name], int] = {}
        self._blocks: dict[Name, tuple[dict[Name, int], int]] = {}
        code = tokens.code[: len(tokens)]
        self.style = _STYLE.take(code)
        self.role = _ROLE.take(code)
        self.unnamed: list[tuple[int, int]] = []
        """The token and the target of each definition without a written name."""
        self.named: list[int] = []

        defined = self._define_entities(outline)
        self.target = self._bind_words()[tokens.word]
        self.role[find_stored_addresses(tokens, outline)] = Role.WRITE
        self.role[outline.callees] = Role.CALL
        self._mark_entities(text, outline, defined)
        self._bind_locals(outline)
        self._bind_types()
        self._mark_target_types()

    def _name(self, shape: str, name: Name, kind: Kind, private: bool = False) -> int:
        """The target of a name that the whole module shares. Its first mention settles its kind."""
        key = shape, name
        if key not in self._names:
            if shape == s.GLOBAL:
                reach = Reach.FILE if private or type(name) is int else Reach.EXTERNAL
            elif shape == s.COMDAT or (shape == s.LOCAL and type(name) is str):
                reach = Reach.FILE
            else:
                reach = _LOCAL
            sigil = "!" if shape == s.METADATA_NAME else shape
            self._names[key] = self._symbols.add(Target(str(name), kind, reach, NOWHERE, sigil))
        return self._names[key]

    def _define_entities(self, outline: Outline) -> list[int]:
        """The target of each statement."""
        tokens = self._tokens
        defined = [
            self._name(tokens.shape[each.name], tokens.name(each.name), each.kind, each.private)
            if each.name != NOWHERE
            else NOWHERE
            for each in outline.statements
        ]
        for callee in outline.callees:
            if tokens.shape[callee] == s.GLOBAL:
                self._name(s.GLOBAL, tokens.name(callee), Kind.FUNCTION)
        return defined

    def _bind_words(self) -> Indices:
        """The target of each distinct word that means the same wherever it stands."""
        tokens = self._tokens
        return np.array(
            [
                self._builtin(spelling, shape)
                if shape in _BUILTIN
                else self._name(shape, name, _KIND[shape])
                if shape in s.MODULE_NAMES
                else NOWHERE
                for spelling, shape, name in zip(
                    tokens.spellings, tokens.word_shapes, tokens.names, strict=True
                )
            ],
            np.intp,
        )

    def _builtin(self, spelling: str, shape: str) -> int:
        builtins = self._symbols.builtins
        if spelling not in builtins:
            builtins[spelling] = self._symbols.add(_builtin_target(spelling, shape))
        return builtins[spelling]

    def _mark_entities(self, text: str, outline: Outline, defined: list[int]) -> None:
        tokens, symbols = self._tokens, self._symbols
        code_starts = {body.first - 1: body.code for body in outline.bodies if body.function}
        stops = [each.first for each in outline.statements[1:]] + [len(tokens)]
        definition = Role.DEFINITION.value
        for each, target, stop in zip(outline.statements, defined, stops, strict=False):
            if target == NOWHERE:
                continue
            self.target[each.name] = target
            self.role[each.name] = Role.DECLARATION if each.declares else definition
            if symbols.targets[target].reach is not _LOCAL:
                last = _signature_end(tokens.shape, each, code_starts.get(each.name, NOWHERE), stop)
                start = tokens.start.item(each.name)
                symbols.headings[start] = heading(text, tokens, each.first, last)
        at = (tokens.code == ord(s.GLOBAL)).nonzero()[0]
        targets, function = symbols.targets, Kind.FUNCTION
        is_function = [targets[each].kind is function for each in self.target[at].tolist()]
        self.style[at[is_function]] = Style.FUNCTION

    def _bind_locals(self, outline: Outline) -> None:
        tokens = self._tokens
        uses = find_values(tokens, outline)
        names = list(map(tokens.names.__getitem__, tokens.word[uses].tolist()))
        bounds = uses.searchsorted([(body.first, body.stop) for body in outline.bodies]).tolist()
        at, targets = uses.tolist(), self._symbols.targets
        bound: list[int] = []
        bound_to: list[int] = []
        for body, (low, high) in zip(outline.bodies, bounds, strict=True):
            scope = self._open_scope(body)
            table: dict[Name, int] = {}
            for token, name, kind, written in body.definitions:
                if name not in table:
                    table[name] = len(targets)
                    targets.append(Target(str(name), kind, _LOCAL, scope, "%"))
                if written:
                    self.named.append(token)
                    bound.append(token)
                    bound_to.append(table[name])
                else:
                    self.unnamed.append((token, table[name]))
            for token, name in zip(at[low:high], names[low:high], strict=True):
                if name not in table:
                    table[name] = self._undefined(token, name, scope)
                bound.append(token)
                bound_to.append(table[name])
            if body.function:
                self._blocks.setdefault(tokens.name(body.function.name), (table, scope))
        for function, block in find_foreign_blocks(tokens):
            table, scope = self._blocks.setdefault(tokens.name(function), ({}, NOWHERE))
            name = tokens.name(block)
            if name not in table:
                table[name] = self._symbols.add(Target(str(name), _LABEL, _LOCAL, scope, "%"))
            bound.append(block)
            bound_to.append(table[name])

        bound_at = np.array(bound, np.intp)
        self.target[bound_at] = bound_to
        label, variable = Style.LABEL.value, Style.VARIABLE.value
        self.style[bound_at] = [label if targets[t].kind is _LABEL else variable for t in bound_to]
        self.role[self.named] = Role.DEFINITION

    def _open_scope(self, body: Body) -> int:
        function, tokens, scopes = body.function, self._tokens, self._symbols.scopes
        if function is None or function.declares:
            return NOWHERE
        target = self.target.item(function.name)
        start, end = tokens.start.item(function.first), tokens.end.item(body.stop - 1)
        scopes.append(Scope(start, end, self._symbols.targets[target].name, target))
        return len(scopes) - 1

    def _undefined(self, token: int, name: Name, scope: int) -> int:
        tokens = self._tokens
        is_block = tokens.spelling(token - 1) == "label" or tokens.shape[token - 1 : token + 2] == (
            f",{s.LOCAL}]"
        )
        kind = Kind.LABEL if is_block else Kind.LOCAL
        return self._symbols.add(Target(str(name), kind, _LOCAL, scope, "%"))

    def _bind_types(self) -> None:
        """Every `%` name that is still unbound."""
        tokens = self._tokens
        is_local = tokens.code[: len(tokens)] == ord(s.LOCAL)
        at = (is_local & (self.target == NOWHERE)).nonzero()[0]
        words = tokens.word[at].tolist()
        types = {w: self._name(s.LOCAL, tokens.names[w], Kind.TYPE) for w in dict.fromkeys(words)}
        self.target[at] = list(map(types.__getitem__, words))

    def _mark_target_types(self) -> None:
        """`target("name")` is a type, though `target triple` is a directive."""
        at = NOWHERE
        while (at := self._tokens.shape.find(s.DIRECTIVE + "(", at + 1)) != NOWHERE:
            self.style[at] = Style.TYPE


@lru_cache(maxsize=4096)
def _builtin_target(spelling: str, shape: str) -> Target:
    sigil = spelling[0] if shape in (s.METADATA_NAME, s.DEBUG_RECORD) else ""
    return Target(spelling.removeprefix(sigil), _KIND[shape], Reach.BUILTIN, NOWHERE, sigil)


def _signature_end(shape: str, statement: Statement, code: int, stop: int) -> int:
    """The last token before a function's body, or the last of any other entity."""
    if statement.kind is Kind.FUNCTION and not statement.declares:
        brace = shape.rfind("{", statement.name, stop if code == NOWHERE else code)
        if brace != NOWHERE:
            return brace - 1
    return max(statement.name, (stop if code == NOWHERE else code) - 1)
