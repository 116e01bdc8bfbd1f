"""What became of each instruction in LLVM's memory, and which of them each line of a log shows.

Logs are read here with patterns of their own, so that the truth shares no fault with LLXR.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

_BANNER = re.compile(r"(?:[;#] )?\*\*\* IR (?:Dump|Deleted) (After|Before|At Start) ?(.*) ?\*\*\*")
_PASS = re.compile(r"(.*?)(?: \([\w.-]*\))?(?: on (.*?))?(?: \(invalidated\))? ?")
_HEAD = re.compile(r'define [^@]*@"?([^("]+)|# Machine code for function (.*):')
_LABEL = re.compile(r'([-\w$.]+|"[^"]*"):|(bb\.\d+)')
_INSTRUCTION = re.compile(r"  (?!successors:|liveins:|\w+#)[^ ;\]}]")
_NOISE = re.compile(r"^\d*B?\t|(?<=[!#])\d+| *;.*")
_LOCAL = re.compile(r'%(?:bb\.\d+|[-\w$.]+|"[^"]*")')
_SUFFIXED = re.compile(r"%(?!bb\.|stack\.)[A-Za-z_.][-\w$.]*")

Blocks = dict[str, list[tuple[int, str]]]
"""For each label, the instructions' texts, each with its identity or the number of its line."""


@dataclass(eq=False)
class State:
    blocks: Blocks = field(default_factory=dict)
    block_ids: dict[str, int] = field(default_factory=dict)
    earlier: "State | None" = None

    def ids(self) -> list[int]:
        return [id for block in self.blocks.values() for id, _ in block]

    def is_shown_by(self, shown: Blocks) -> bool:
        return bool(shown) and all(
            [_stem(text) for _, text in lines] == [_stem(e) for _, e in self.blocks.get(label, [])]
            for label, lines in shown.items()
        )


@lru_cache(maxsize=2**16)
def _stem(text: str) -> str:
    """The number that makes a name unique depends on all that one process has done before."""
    return _SUFFIXED.sub(lambda name: re.sub(r"\d", "", name[0]), text)


@cache
def meanings(state: State) -> dict[int, tuple[int, str]]:
    """Gives each instruction's block, and its text with identities for numbers and beside names."""
    names = {f"%{label}": id for label, id in state.block_ids.items()}
    is_ir = not any(label.startswith("bb.") for label in state.blocks)
    for block in state.blocks.values() if is_ir else ():
        names |= {text.split()[0]: id for id, text in block if text.startswith("  %")}

    def identified(name: re.Match[str]) -> str:
        if name[0] not in names:
            return name[0]
        return f"{name[0] if _SUFFIXED.fullmatch(name[0]) else ''}={names[name[0]]}"

    return {
        id: (state.block_ids[label], _LOCAL.sub(identified, text))
        for label, block in state.blocks.items()
        for id, text in block
    }


class Shown(NamedTuple):
    function: str
    id: int
    state: State


class Truth:
    """It takes what the programs in `identities` print: one, or one after the other."""

    def __init__(self, *listings: str) -> None:
        self.passes: list[tuple[str, str]] = []
        """Each run of a pass, with its function. The first stands for the start."""
        self._states: defaultdict[str, list[tuple[int, State]]] = defaultdict(list)
        for listing in listings:
            self._read(listing)
        self.created: dict[tuple[str, int], int] = {}
        self.removed: dict[tuple[str, int], int] = {}
        for function, states in self._states.items():
            for (_, old), (run, new) in pairwise([(0, State()), *states]):
                new.earlier = old
                before, after = set(old.ids()), set(new.ids())
                self.created |= {(function, id): run for id in after - before}
                self.removed |= {(function, id): run for id in before - after}
        self._runs: defaultdict[str, list[int]] = defaultdict(list)
        for run, (name, _) in enumerate(self.passes):
            self._runs[name].append(run)

    def _read(self, listing: str) -> None:
        """A later listing starts from the module that the earlier has ended with."""
        first, renumbered = len(self.passes), dict[int, int]()
        for piece in listing.split("PASS ")[1:]:
            head, *functions = piece.split("\nFUNCTION ")
            name, _, unit = head.partition("\n")[0].partition("\t")
            self.passes.append((name, unit))
            for each in functions:
                function, numbers, *lines = each.split("\n")
                ids = [int(word.lstrip("b")) + first * 10**7 for word in numbers.split()]
                if first and not name and self._states[function]:
                    last = self._states[function][-1][1]
                    own = (
                        e for e, word in zip(ids, numbers.split(), strict=True) if word[0] != "b"
                    )
                    renumbered.update(zip(own, last.ids(), strict=False))
                state = _state(lines, [renumbered.get(id, id) for id in ids])
                self._states[function].append((len(self.passes) - 1, state))

    def _state_after(self, function: str, run: int) -> State:
        states = self._states.get(function, [])
        count = bisect_right(states, run, key=lambda each: each[0])
        return states[count - 1][1] if count else State()

    def shown_in(self, log: list[str]) -> dict[int, Shown]:
        """Maps the index of each line that shows an instruction. Some dumps cannot be placed."""
        shown: dict[int, Shown] = {}
        done = 0
        for moment, name, unit, lines in _dumps(log):
            is_diff = any(line[:1] in "+-" for _, line in lines if line)
            views = [(function, blocks, 0) for function, blocks in _views(lines, "-" * is_diff)]
            views += [(function, blocks, 1) for function, blocks in _views(lines, "+") if is_diff]
            if not views:
                continue
            later = self._runs[name][bisect_right(self._runs[name], done - 1) :]
            for run in later if name in self._runs else range(done, len(self.passes)):
                is_repeat = run == done and moment == "After" and name in self._runs and done
                at = run - (moment == "Before" and name in self._runs)
                own = self.passes[run][1]
                if own and unit in self._states and own != unit:
                    continue
                states = [
                    (f or own, b, self._state_after(f or own, at - old)) for f, b, old in views
                ]
                if not is_repeat and all(state.is_shown_by(blocks) for _, blocks, state in states):
                    done = at
                    for function, blocks, state in reversed(states):
                        shown.update(_placed(function, blocks, state))
                    break
        return shown


def _placed(function: str, blocks: Blocks, state: State) -> Iterator[tuple[int, Shown]]:
    for label, lines in blocks.items():
        for (number, _), (id, _) in zip(lines, state.blocks.get(label, []), strict=True):
            yield number, Shown(function, id, state)


def _state(lines: list[str], ids: list[int]) -> State:
    state, numbers = State(), iter(ids)
    for _, blocks in _views(list(enumerate(lines)), ""):
        for label, instructions in blocks.items():
            state.block_ids[label] = next(numbers)
            state.blocks[label] = [(next(numbers), text) for _, text in instructions]
    assert next(numbers, None) is None, f"a line was not understood among {lines[:3]}"
    return state


def _dumps(log: list[str]) -> Iterator[tuple[str, str, str, list[tuple[int, str]]]]:
    """Yields each moment, pass and unit with its lines, but for the diffs of whole modules."""
    marks = [number for number, line in enumerate(log) if "*** IR " in line]
    for start, stop in pairwise([*marks, len(log)]):
        if (banner := _BANNER.match(log[start])) and (words := _PASS.fullmatch(banner[2])):
            yield banner[1], words[1], words[2], list(enumerate(log[start + 1 : stop], start + 1))


def _views(lines: list[tuple[int, str]], other_sign: str) -> list[tuple[str, Blocks]]:
    """A loop or a diff names no function."""
    views: list[tuple[str, Blocks]] = []
    blocks: Blocks | None = None
    label, is_repeat = "", False
    for number, written in lines:
        if other_sign and written.startswith(other_sign):
            continue
        line = _NOISE.sub("", written[1:] if other_sign else written)
        if head := _HEAD.match(line):
            views.append((head[1] or head[2], blocks := {}))
            label, is_repeat = "", False
        elif (found := _LABEL.match(line)) or _INSTRUCTION.match(line):
            if blocks is None:
                views.append(("", blocks := {}))
            if found:  # A loop's exit block is printed once for each edge.
                label = found[1] or found[2]
                is_repeat = label in blocks
            blocks.setdefault(label, []).extend([] if found or is_repeat else [(number, line)])
    return [(function, blocks) for function, blocks in views if blocks]
