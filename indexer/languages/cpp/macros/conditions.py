"""Works out the condition of an `#if`."""

import operator
import re
from collections.abc import Callable

from indexer.languages.cpp.macros.definitions import Token
from indexer.languages.cpp.macros.environment import Environment
from indexer.languages.cpp.macros.expansion import CutError
from indexer.languages.cpp.read.tokens import NUMBER


def _divide(a: int, b: int) -> int:
    """C rounds towards zero."""
    return b and abs(a) // abs(b) * (-1 if a * b < 0 else 1)


_LEVELS: list[dict[str, Callable[[int, int], int]]] = [
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge},
    {"<<": lambda a, b: a << b % 64, ">>": lambda a, b: a >> b % 64},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": _divide, "%": lambda a, b: b and a - b * _divide(a, b)},
]
_BINARY = {word: (level, do) for level, each in enumerate(_LEVELS) for word, do in each.items()}
_UNARY: dict[str, Callable[[int], int]] = {
    "!": operator.not_,
    "+": operator.pos,
    "-": operator.neg,
    "~": operator.inv,
}
_INTEGER = re.compile(r"0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|(0[0-7]{0,22})|[0-9]{1,20}")
_CHARACTER = re.compile(r"'(.)'")
_MAX_TOKENS = 250
"""A longer condition could nest deeper than Python's stack."""


def holds(condition: list[Token], environment: Environment) -> bool:
    """A name that is no macro counts as 0, as it does for a compiler. Raises CutError."""
    words = [each.word for each in environment.expander.expand(_tested(condition, environment))]
    # For the sake of templates, `>>` comes as two tokens.
    words = "\n".join(words).replace(">\n>", ">>").split("\n")
    if len(words) > _MAX_TOKENS:
        raise CutError
    return bool(_choice(["", *reversed(words)]))


def _tested(condition: list[Token], environment: Environment) -> list[Token]:
    """Replaces the name after each `defined` by 1 or 0, and leaves the word out."""
    tokens, is_tested = [], False
    for token in condition:
        if token.word == "defined":
            is_tested = True
        elif is_tested and token.word != "(":
            tokens.append(Token("1" if environment.find(token.word) else "0", NUMBER))
            is_tested = False
        else:
            tokens.append(token)
    return tokens


def _choice(words: list[str]) -> int:
    """Takes words from the end of the list, whose first is empty and stays."""
    value = _value(words, 0)
    if words[-1] != "?":
        return value
    words.pop()
    first = _choice(words)
    second = _choice(words) if words[-1] == ":" and words.pop() else 0
    return first if value else second


def _value(words: list[str], lowest: int) -> int:
    value = _operand(words)
    while words[-1] in _BINARY and _BINARY[words[-1]][0] >= lowest:
        level, do = _BINARY[words.pop()]
        value = int(do(value, _value(words, level + 1)))
    return value


def _operand(words: list[str]) -> int:
    word = words.pop() if words[-1] else ""
    if word in _UNARY:
        return int(_UNARY[word](_operand(words)))
    if word == "(":
        value = _choice(words)
        while words[-1] and words.pop() != ")":
            pass
        return value
    if words[-1] == "(":  # such as `__has_feature(x)`
        return _operand(words) * 0
    if character := _CHARACTER.fullmatch(word):
        return ord(character[1])
    if number := _INTEGER.match(word.replace("'", "")):
        return int(number[0], 8 if number[1] else 0)
    return word == "true"
