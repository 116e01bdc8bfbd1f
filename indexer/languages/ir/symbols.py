"""The targets of a file, and those among them that a whole module shares."""

from dataclasses import dataclass, field
from functools import lru_cache

from indexer.languages.ir import shapes as s
from indexer.languages.ir.names import Name
from indexer.model import NOWHERE, Heading, Kind, Reach, Scope, Target

_BUILTIN_KINDS = (
    dict.fromkeys(s.KEYWORDS, Kind.KEYWORD)
    | dict.fromkeys(s.TYPES, Kind.TYPE)
    | dict.fromkeys(s.ATTRIBUTES, Kind.ATTRIBUTE)
    | {s.METADATA_NAME: Kind.METADATA}
)
BUILTIN_SHAPES = frozenset(_BUILTIN_KINDS)

_LOCAL, _FILE, _EXTERNAL = Reach.LOCAL, Reach.FILE, Reach.EXTERNAL  # Enums are slow to read.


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

    def builtin(self, spelling: str, shape: str) -> int:
        target = self.builtins.setdefault((spelling, shape), len(self.targets))
        if target == len(self.targets):
            self.targets.append(_builtin_target(spelling, shape))
        return target


class Namespace:
    """The names of one module that belong to no function."""

    def __init__(self, symbols: Symbols) -> None:
        self._targets = symbols.targets
        self._names: dict[tuple[str, Name], int] = {}

    def target(self, shape: str, name: Name, kind: Kind, private: bool = False) -> int:
        """The first mention of a name settles its kind and reach."""
        target = self._names.setdefault((shape, name), len(self._targets))
        if target == len(self._targets):
            if shape == s.GLOBAL:
                reach = _FILE if private or type(name) is int else _EXTERNAL
            elif shape == s.COMDAT or (shape == s.LOCAL and type(name) is str):
                reach = _FILE
            else:
                reach = _LOCAL
            sigil = "!" if shape == s.METADATA_NAME else shape
            self._targets.append(Target(str(name), kind, reach, NOWHERE, sigil))
        return target


@lru_cache(maxsize=4096)
def _builtin_target(spelling: str, shape: str) -> Target:
    sigil = spelling[0] if shape in (s.METADATA_NAME, s.DEBUG_RECORD) else ""
    name = spelling.removeprefix(sigil)
    return Target(name, _BUILTIN_KINDS[shape], Reach.BUILTIN, NOWHERE, sigil)
