"""Binds arguments, values and blocks, each within its own function."""

from dataclasses import dataclass, field

from indexer.languages.ir import categories as c
from indexer.languages.ir.grammar import Body, Skeleton
from indexer.languages.ir.names import Name
from indexer.languages.ir.positions import find_foreign_blocks, find_values
from indexer.languages.ir.symbols import Symbols
from indexer.languages.ir.tokens import Indices, Tokens
from indexer.model.records import NOWHERE, Kind, Linkage, Scope, Target


@dataclass
class Locals:
    """Each list holds a token and its target, then the next token and its target, and so on."""

    named: list[int] = field(default_factory=list)
    unnamed: list[int] = field(default_factory=list)
    """Definitions without a written name, by the first token of their argument or instruction."""
    used: list[int] = field(default_factory=list)


def bind_locals(tokens: Tokens, skeleton: Skeleton, bound: Indices, symbols: Symbols) -> Locals:
    """`bound` has the targets of the functions' names."""
    found = Locals()
    values = find_values(tokens, skeleton)
    uses = values.tolist()
    names = list(map(tokens.names.__getitem__, tokens.word[values].tolist()))
    lows = values.searchsorted([body.first for body in skeleton.bodies]).tolist()
    highs = values.searchsorted([body.stop for body in skeleton.bodies]).tolist()
    targets, linkage = symbols.targets, Linkage.LOCAL
    named, unnamed, used = found.named, found.unnamed, found.used
    functions: dict[int, tuple[dict[Name, int], int]] = {}

    for body, low, high in zip(skeleton.bodies, lows, highs, strict=True):
        scope = _open_scope(tokens, body, bound, symbols)
        table: dict[Name, int] = {}
        for token, name, kind, written in body.definitions:
            if name not in table:
                table[name] = len(targets)
                targets.append(Target(str(name), kind, linkage, scope, "%"))
            (named if written else unnamed).extend((token, table[name]))
        for at in range(low, high):
            token, name = uses[at], names[at]
            if name not in table:
                kind = _undefined_kind(tokens, token)
                table[name] = symbols.add(Target(str(name), kind, linkage, scope, "%"))
            used += token, table[name]
        if scope != NOWHERE:
            functions.setdefault(symbols.scopes[scope].target, (table, scope))

    for function, block in find_foreign_blocks(tokens):
        table, scope = functions.setdefault(bound.item(function), ({}, NOWHERE))
        name = tokens.name(block)
        if name not in table:
            table[name] = symbols.add(Target(str(name), Kind.LABEL, linkage, scope, "%"))
        used += block, table[name]
    return found


def _open_scope(tokens: Tokens, body: Body, bound: Indices, symbols: Symbols) -> int:
    function = body.function
    if function is None or function.declares:
        return NOWHERE
    target = bound.item(function.name)
    start, end = tokens.start.item(function.first), tokens.end.item(body.stop - 1)
    symbols.scopes.append(Scope(start, end, symbols.targets[target].name, target))
    return len(symbols.scopes) - 1


def _undefined_kind(tokens: Tokens, token: int) -> Kind:
    ends_phi_entry = tokens.category.startswith(f",{c.LOCAL}]", token - 1)
    return Kind.LABEL if ends_phi_entry or tokens.spelling(token - 1) == "label" else Kind.LOCAL
