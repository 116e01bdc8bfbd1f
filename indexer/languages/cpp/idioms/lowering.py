"""The idioms by which a back end says what becomes of a node, and what a pattern requires."""

import re

from indexer.languages.cpp.idioms.excerpt import Excerpt, idiom
from indexer.model.records import Analyzed

MAX_STATEMENT = 1500
"""The most characters that are read of a statement, on each side of a name."""

_ACTION = re.compile(r"\b(?:set\w*Action|setOperationPromotedToType|AddPromotedToType)\s*\(")
_ARRAY = re.compile(r"\[\]\s*=\s*\{")
_CONSTRUCTOR = re.compile(r"(?:.*::)?(\w+Lowering\w*)::\1")
_LOWERS = re.compile(
    r"(?i)(?:.*::)?(?!(?-i:is|maybe|should|can)(?-i:[A-Z]))\w*(?:lower|legaliz|select(?!cc)"
    r"|replace\w*results|expand|promote|convertnode|widen|split|scalariz|soften)\w*"
)
_ENUM = re.compile(r"enum\s+(?:class\s+)?(\w*)\s*(?::[\w\s]+)?\{")
_NEGATED = idiom(r"! (?:\((?:[^()]|\([^()]*\))*\)|\w+(?: (?:->|\.|::) \w+| \( \))*)")
_GETTER = idiom(r"(\w+) \( \)(?! (?:->|\.|[=!<>]=?)(?: |$))")


def is_node_type(text: str, enumerator: int) -> bool:
    """An `ISD` namespace has condition codes and the like too, in named enums after the first."""
    names = _ENUM.findall(text, max(text.rfind("ISD {", 0, enumerator), 0), enumerator)
    return len(names) < 2 or not names[-1] or names[-1].startswith("Node")


def sets_action(file: Analyzed, offset: int, function: str) -> bool:
    """Tells whether the node is being declared legal, custom, promoted or expanded."""
    text, first = file.text, max(offset - MAX_STATEMENT, 0)
    start = max(text.rfind(";", first, offset), first)
    end = text.find(";", offset, offset + MAX_STATEMENT)
    if _CONSTRUCTOR.fullmatch(function) and _ARRAY.search(text, start, offset):
        return True
    return bool(_ACTION.search(text, start, max(end, offset)))


def lowers(function: str) -> bool:
    """Tells by its name whether a function's cases lower or select nodes, or only analyze them."""
    return bool(_LOWERS.fullmatch(function)) and "combine" not in function.lower()


def required_getters(condition: str) -> list[str]:
    """Gives the getters that must hold. There are none where the condition offers a choice."""
    positive = _NEGATED.sub("", Excerpt(condition).text)
    return [] if "||" in positive else _GETTER.findall(positive)
