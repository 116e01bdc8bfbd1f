"""Gives each token of one module its target, its role and its colour."""

import re
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from indexer.languages.ir import shapes as s
from indexer.languages.ir.grammar import Outline
from indexer.languages.ir.headings import find_headings
from indexer.languages.ir.locals import bind_locals
from indexer.languages.ir.operands import find_stored_addresses
from indexer.languages.ir.symbols import BUILTIN_SHAPES, Namespace, Symbols
from indexer.languages.ir.tokens import Indices, Tokens
from indexer.model import NOWHERE, Column, Kind, Role, Style

_STYLE_BY_SHAPE = s.tabulate(
    {
        s.KEYWORDS: Style.KEYWORD,
        s.TYPES: Style.TYPE,
        s.ATTRIBUTES + s.GROUP: Style.ATTRIBUTE,
        s.COMDAT: Style.NAMESPACE,
        s.NODE + s.METADATA_NAME + s.SUMMARY: Style.METADATA,
        s.LABEL: Style.FIELD,
        s.STRING: Style.STRING,
        s.NUMBER: Style.NUMBER,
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
_STYLED_BY_KIND = s.among(s.LOCAL + s.GLOBAL + s.LABEL)
_ROLE_BY_SHAPE = s.tabulate(
    {s.NUMBER + s.LABEL: Role.TEXT, s.STRING: Role.STRING}, default=Role.REFERENCE
)


@dataclass(frozen=True)
class Binding:
    """Columns beside those of Tokens. A token whose style is 0 needs no span."""

    style: Column
    role: Column
    target: Indices
    unnamed: Indices
    """A row of token and target for each definition without a written name."""


def bind(text: str, tokens: Tokens, outline: Outline, symbols: Symbols) -> Binding:
    first_target = len(symbols.targets)
    namespace = Namespace(symbols)
    target = _bind_module_names(tokens, outline, namespace, symbols)
    found = bind_locals(tokens, outline, target, symbols)
    used, named = _pairs(found.used), _pairs(found.named)
    target[used[:, 0]] = used[:, 1]
    target[named[:, 0]] = named[:, 1]
    _bind_types(tokens, target, namespace)
    symbols.headings.update(find_headings(text, tokens, outline))

    code = tokens.code[: len(tokens)]
    role = _ROLE_BY_SHAPE.take(code)
    role[find_stored_addresses(tokens, outline)] = Role.WRITE.value
    role.put(outline.callees, Role.CALL.value)
    role[named[:, 0]] = Role.DEFINITION.value
    entities = [each for each in outline.statements if each.name != NOWHERE]
    role.put([each.name for each in entities], Role.DEFINITION.value)
    role.put([each.name for each in entities if each.declares], Role.DECLARATION.value)

    style = _STYLE_BY_SHAPE.take(code)
    kinds = np.frombuffer(bytes(map(attrgetter("kind"), symbols.targets[first_target:])), np.uint8)
    at = (_STYLED_BY_KIND.take(code) & (target != NOWHERE)).nonzero()[0]
    style[at] = _STYLE_BY_KIND.take(kinds)[target[at] - first_target]
    return Binding(style, role, target, _pairs(found.unnamed))


def _pairs(flat: list[int]) -> Indices:
    return np.fromiter(flat, np.intp, len(flat)).reshape(-1, 2)


def _bind_module_names(
    tokens: Tokens, outline: Outline, namespace: Namespace, symbols: Symbols
) -> Indices:
    """The targets of the words that mean the same wherever they stand, and of definitions."""
    shape = tokens.shape
    placed = {
        each.name: namespace.target(
            shape[each.name], tokens.name(each.name), each.kind, each.private
        )
        for each in outline.statements
        if each.name != NOWHERE
    }
    # What a fragment calls without declaring it is a function.
    function = Kind.FUNCTION
    for word in dict.fromkeys(tokens.word.take(outline.callees).tolist()):
        if tokens.word_shapes[word] == s.GLOBAL:
            namespace.target(s.GLOBAL, tokens.names[word], function)

    by_word = [
        symbols.builtin(spelling, shape)
        if shape in BUILTIN_SHAPES
        else namespace.target(shape, name, s.KIND_BY_SIGIL[shape])
        if shape in s.MODULE_NAMES
        else NOWHERE
        for spelling, shape, name in zip(
            tokens.spellings, tokens.word_shapes, tokens.names, strict=True
        )
    ]
    target: Indices = np.fromiter(by_word, np.intp, len(by_word))[tokens.word]
    # A bare `comdat` names the comdat that is called like its function or variable.
    for keyword, owner in outline.bare_comdats:
        placed[keyword] = namespace.target(s.COMDAT, tokens.name(owner), Kind.COMDAT)
    for match in re.finditer(s.TARGET_TYPE, shape):
        placed[match.start()] = symbols.builtin(tokens.spelling(match.start()), s.TARGET_TYPE)
    target.put(list(placed), list(placed.values()))
    return target


def _bind_types(tokens: Tokens, target: Indices, namespace: Namespace) -> None:
    """Every `%` name that is still unbound."""
    at = ((tokens.code[: len(tokens)] == ord(s.LOCAL)) & (target == NOWHERE)).nonzero()[0]
    words, kind = tokens.word[at].tolist(), Kind.TYPE
    types = {
        word: namespace.target(s.LOCAL, tokens.names[word], kind) for word in dict.fromkeys(words)
    }
    target[at] = list(map(types.__getitem__, words))
