"""The targets of a file, and those among them that a whole module shares."""

from dataclasses import dataclass, field
from functools import lru_cache

from indexer.languages.ir import categories as c
from indexer.languages.ir.names import Name
from indexer.model.records import NOWHERE, Heading, Kind, Linkage, Scope, Target

_BUILTIN_KINDS = (
    dict.fromkeys(c.KEYWORDS, Kind.KEYWORD)
    | dict.fromkeys(c.TYPES, Kind.TYPE)
    | dict.fromkeys(c.ATTRIBUTES, Kind.ATTRIBUTE)
    | {c.METADATA_NAME: Kind.METADATA}
)
BUILTIN_CATEGORIES = frozenset(_BUILTIN_KINDS)

_LOCAL, _FILE, _EXTERNAL = Linkage.LOCAL, Linkage.FILE, Linkage.EXTERNAL  # Enums are slow to read.


@dataclass
class Symbols:
    """What the modules of one file add to."""

    targets: list[Target] = field(default_factory=list)
    scopes: list[Scope] = field(default_factory=list)
    headings: dict[int, Heading] = field(default_factory=dict)
    builtins: dict[tuple[str, str], int] = field(default_factory=dict)

    def add(self, target: Target) -> int:
        self.targets.append(target)
        return len(self.targets) - 1

    def builtin(self, spelling: str, category: str) -> int:
        target = self.builtins.setdefault((spelling, category), len(self.targets))
        if target == len(self.targets):
            self.targets.append(_builtin_target(spelling, category))
        return target


class Namespace:
    """The names of one module that belong to no function."""

    def __init__(self, symbols: Symbols) -> None:
        self._targets = symbols.targets
        self._names: dict[tuple[str, Name], int] = {}

    def target(self, category: str, name: Name, kind: Kind, private: bool = False) -> int:
        """The first mention of a name settles its kind and linkage."""
        target = self._names.setdefault((category, name), len(self._targets))
        if target == len(self._targets):
            if category == c.GLOBAL:
                linkage = _FILE if private or type(name) is int else _EXTERNAL
            elif category == c.COMDAT or (category == c.LOCAL and type(name) is str):
                linkage = _FILE
            else:
                linkage = _LOCAL
            sigil = "!" if category == c.METADATA_NAME else category
            self._targets.append(Target(str(name), kind, linkage, NOWHERE, sigil))
        return target


@lru_cache(maxsize=4096)
def _builtin_target(spelling: str, category: str) -> Target:
    sigil = spelling[0] if category in (c.METADATA_NAME, c.DEBUG_RECORD) else ""
    name = spelling.removeprefix(sigil)
    return Target(name, _BUILTIN_KINDS[category], Linkage.BUILTIN, NOWHERE, sigil)
