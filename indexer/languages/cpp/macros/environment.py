"""The macros that are in force at a point of a file.

A file sees its own from their `#define` on, and those of the headers that it reaches from its first
line. Of several headers the nearest wins, and a default under `#ifndef` gives way.
"""

from indexer.languages.cpp.macros.branches import Branches
from indexer.languages.cpp.macros.definitions import Effect, Macro, read_macro
from indexer.languages.cpp.macros.expansion import Expander
from indexer.model.records import Surroundings

_PRAGMAS = {name: f"#define {name}(text)" for name in ("_Pragma", "__pragma")}


class Environment:
    """A header's macro holds from the start of the file, and the file's own from its `#define`."""

    def __init__(self, language: str, surroundings: Surroundings | None) -> None:
        self.language = language
        self.surroundings = surroundings
        self.branches = Branches[Macro]()
        """What the file, or a fragment in it, has defined and undefined."""
        self.expander = Expander(self.find, language)
        self._own = self.branches.values
        self._offered: dict[str, Macro | None] = {}
        self._effects: dict[Macro, Effect] = {}

    def close(self) -> None:
        """Breaks the cycle through the expander, which the garbage collector is slow to free."""
        del self.expander

    def find(self, name: str) -> Macro | None:
        if name in self._own:
            return self._own[name]
        if name not in self._offered:
            offered = self.surroundings.ask(name).decode() if self.surroundings else ""
            directive = offered or _PRAGMAS.get(name)
            self._offered[name] = read_macro(directive, self.language) if directive else None
        return self._offered[name]

    def defines_any(self, names: frozenset[str]) -> bool:
        """Headers do not count."""
        return any(map(self._own.get, self._own.keys() & names))

    def define(self, macro: Macro) -> None:
        self.branches.set(macro.name, macro)
        self._effects.clear()

    def undefine(self, name: str) -> None:
        self.branches.set(name, None)
        self._effects.clear()

    def follow_condition(self, directive: str) -> None:
        self.branches.follow(directive)
        self._effects.clear()

    def effect(self, macro: Macro) -> Effect:
        """The strongest of its own, and those of the macros that it leads to."""
        if macro not in self._effects:
            reached, seen = [macro], {macro.name}
            for each in reached:
                self.expander.spend(len(each.mentions))
                reached += filter(None, map(self.find, each.mentions - seen))
                seen |= each.mentions
            self._effects[macro] = max(each.effect for each in reached)
        return self._effects[macro]
