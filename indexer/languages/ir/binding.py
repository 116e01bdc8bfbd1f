"""Gives each token of one module its target, its role and its colour."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from indexer.languages.ir import categories as c
from indexer.languages.ir.grammar import Skeleton, Statement
from indexer.languages.ir.headings import find_headings
from indexer.languages.ir.locals import bind_locals
from indexer.languages.ir.names import Name
from indexer.languages.ir.positions import find_stored_addresses
from indexer.languages.ir.symbols import BUILTIN_CATEGORIES, Namespace, Symbols
from indexer.languages.ir.tokens import Indices, Tokens
from indexer.model.records import NOWHERE, Column, Kind, Role, Style

_STYLE_BY_CATEGORY = c.tabulate(
    {
        c.KEYWORDS: Style.KEYWORD,
        c.TYPES: Style.TYPE,
        c.ATTRIBUTES + c.GROUP: Style.ATTRIBUTE,
        c.COMDAT: Style.NAMESPACE,
        c.NODE + c.METADATA_NAME + c.SUMMARY: Style.METADATA,
        c.LABEL: Style.FIELD,
        c.STRING: Style.STRING,
        c.NUMBER: Style.NUMBER,
    }
)
_STYLES = {
    Kind.FUNCTION: Style.FUNCTION,
    Kind.IFUNC: Style.FUNCTION,
    Kind.TYPE: Style.CLASS,
    Kind.LABEL: Style.LABEL,
    Kind.LOCAL: Style.VARIABLE,
    Kind.PARAMETER: Style.VARIABLE,
}
_STYLE_BY_KIND = np.array([0, *(_STYLES.get(kind, Style.GLOBAL) for kind in Kind)], np.int32)
_STYLED_BY_KIND = c.among(c.LOCAL + c.GLOBAL + c.LABEL)
_ROLE_BY_CATEGORY = c.tabulate(
    {c.NUMBER + c.LABEL: Role.TEXT, c.STRING: Role.STRING}, default=Role.REFERENCE
)


@dataclass(frozen=True)
class Binding:
    """Columns beside those of Tokens. A token whose style is 0 needs no span."""

    style: Column
    role: Column
    target: Indices
    unnamed: Indices
    """A row of token and target for each definition without a written name."""


def bind(text: str, tokens: Tokens, skeleton: Skeleton, symbols: Symbols) -> Binding:
    first_target = len(symbols.targets)
    namespace = Namespace(symbols)
    target = _bind_module_names(tokens, skeleton, namespace, symbols)
    found = bind_locals(tokens, skeleton, target, symbols)
    used, named = _pairs(found.used), _pairs(found.named)
    target[used[:, 0]] = used[:, 1]
    target[named[:, 0]] = named[:, 1]
    _bind_types(tokens, target, namespace)
    symbols.headings.update(find_headings(text, tokens, skeleton))

    code = tokens.code[: len(tokens)]
    role = _ROLE_BY_CATEGORY.take(code)
    role[find_stored_addresses(tokens, skeleton)] = Role.WRITE.value
    role.put(skeleton.callees, Role.CALL.value)
    role[named[:, 0]] = Role.DEFINITION.value
    entities = [each for each in skeleton.statements if each.name != NOWHERE]
    role.put([each.name for each in entities], Role.DEFINITION.value)
    role.put([each.name for each in entities if each.declares], Role.DECLARATION.value)

    style = _STYLE_BY_CATEGORY.take(code)
    kinds = np.frombuffer(bytes(map(attrgetter("kind"), symbols.targets[first_target:])), np.uint8)
    at = (_STYLED_BY_KIND.take(code) & (target != NOWHERE)).nonzero()[0]
    style[at] = _STYLE_BY_KIND.take(kinds)[target[at] - first_target]
    return Binding(style, role, target, _pairs(found.unnamed))


def _pairs(flat: list[int]) -> Indices:
    return np.fromiter(flat, np.intp, len(flat)).reshape(-1, 2)


def _bind_module_names(
    tokens: Tokens, skeleton: Skeleton, namespace: Namespace, symbols: Symbols
) -> Indices:
    """The targets of the words that mean the same wherever they stand, and of definitions."""
    category = tokens.category
    placed = {
        each.name: namespace.target(category[each.name], name, each.kind, each.private)
        for each, name in _named_statements(tokens, skeleton)
    }
    # What a fragment calls without declaring it is a function.
    function = Kind.FUNCTION
    for word in dict.fromkeys(tokens.word.take(skeleton.callees).tolist()):
        if tokens.word_categories[word] == c.GLOBAL:
            namespace.target(c.GLOBAL, tokens.names[word], function)

    by_word = [
        symbols.builtin(spelling, category)
        if category in BUILTIN_CATEGORIES
        else namespace.target(category, name, c.KIND_BY_SIGIL[category])
        if category in c.MODULE_NAMES
        else NOWHERE
        for spelling, category, name in zip(
            tokens.spellings, tokens.word_categories, tokens.names, strict=True
        )
    ]
    target: Indices = np.fromiter(by_word, np.intp, len(by_word))[tokens.word]
    # A bare `comdat` names the comdat that is called like its function or variable.
    for keyword, owner in skeleton.bare_comdats:
        placed[keyword] = namespace.target(c.COMDAT, tokens.name(owner), Kind.COMDAT)
    for match in re.finditer(c.TARGET_TYPE, category):
        placed[match.start()] = symbols.builtin(tokens.spelling(match.start()), c.TARGET_TYPE)
    target.put(list(placed), list(placed.values()))
    return target


def _named_statements(tokens: Tokens, skeleton: Skeleton) -> Iterator[tuple[Statement, Name]]:
    """A global whose name is empty takes the next number."""
    next_number = 0
    for each in skeleton.statements:
        if each.name != NOWHERE:
            name = tokens.name(each.name)
            if tokens.category[each.name] == c.GLOBAL:
                name = next_number if name == "" else name
                next_number = name + 1 if type(name) is int else next_number
            yield each, name


def _bind_types(tokens: Tokens, target: Indices, namespace: Namespace) -> None:
    """Every `%` name that is still unbound."""
    at = ((tokens.code[: len(tokens)] == ord(c.LOCAL)) & (target == NOWHERE)).nonzero()[0]
    words, kind = tokens.word[at].tolist(), Kind.TYPE
    types = {
        word: namespace.target(c.LOCAL, tokens.names[word], kind) for word in dict.fromkeys(words)
    }
    target[at] = list(map(types.__getitem__, words))
