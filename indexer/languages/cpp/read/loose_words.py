"""Brackets and variables in C++ that is only a list of words, and is never parsed."""

_NESTING = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
_NO_TYPES = frozenset({"return", "else", "case", "new", "delete", "goto", "throw", "do"})
_ENDS_DECLARATOR = frozenset("=,);:{]")
_MAX_MARKS = 4


def partners_of(words: list[str]) -> dict[int, int]:
    """Maps each opening bracket to its closer."""
    partners, opened = {}, []
    for at, word in enumerate(words):
        if (step := _NESTING.get(word)) == 1:
            opened.append(at)
        elif step and opened:
            partners[opened.pop()] = at
    return partners


def end_of_statement(words: list[str], partners: dict[int, int], at: int) -> int:
    while at < len(words) and words[at] not in (";", "{"):
        at = partners.get(at, at) + 1
    return partners.get(at, at)


def with_distinct_variables(words: list[str], *, at_assignments: bool = False) -> list[str]:
    """Gives each variable that the words declare a name of its own, within its scope.

    With `at_assignments`, a variable that gets a new value counts as a new one too.
    """
    partners, distinct = partners_of(words), words.copy()
    opened: list[int] = []
    scopes: dict[str, list[tuple[int, str]]] = {}  # The last word of each, and the name in it.
    ends = {-1: len(words)}  # By the bracket that holds the declaration.
    for at, word in enumerate(words):
        while opened and partners[opened[-1]] < at:
            opened.pop()
        if at in partners:
            opened.append(at)
        if not word.isidentifier() or (at and words[at - 1] in (".", "->", "::")):
            continue
        bracket, around = opened[-1] if opened else -1, scopes.setdefault(word, [])
        is_binding = bracket > 0 and words[bracket] == "[" and _follows_auto(words, bracket)
        if is_binding:
            bracket = opened[-2] if opened[1:] else -1
        is_assigned = at_assignments and words[at + 1 : at + 2] == ["="]
        in_block = bracket < 0 or words[bracket] == "{"
        if is_binding or is_assigned or _is_declared(words, at, in_block):
            if (
                bracket not in ends
            ):  # A parameter, or a condition's variable, lasts through the body.
                closer = partners[bracket]
                ends[bracket] = (
                    closer if in_block else end_of_statement(words, partners, closer + 1)
                )
            around.append((ends[bracket], f"{word}__{at}"))
        while around and around[-1][0] < at:
            around.pop()
        if around:
            distinct[at] = around[-1][1]
    return distinct


def _follows_auto(words: list[str], at: int) -> bool:
    return words[at - 1 - (words[at - 1] in ("&", "&&"))] == "auto"


def _is_declared(words: list[str], at: int, in_block: bool) -> bool:
    """A product such as `(A * B)` looks the same, and only makes its B a stranger."""
    after = words[at + 1] if at + 1 < len(words) else ""
    first = at
    while first > max(at - _MAX_MARKS, 0) and words[first - 1] in ("*", "&", "const"):
        first -= 1
    if not first or (after not in _ENDS_DECLARATOR and (after != "(" or first < at)):
        return False
    before = words[first - 1]
    if before == "&&":
        return after == "=" or _follows_auto(words, first)
    if before == ">":
        return first < at or after in ("=", ":")
    if before == ",":
        return in_block and first < at
    return before.isidentifier() and before not in _NO_TYPES
