"""Drops the targets that only the hidden tokens of expansions pointed to."""

from collections.abc import Collection

import numpy as np
from msgspec.structs import replace

from indexer.languages.cpp.read.recorder import Recorder
from indexer.languages.cpp.records import FILE_TARGET, Trait, constructor_name
from indexer.model.records import NOWHERE


def prune(recorder: Recorder, lent: Collection[int], borrowed: Collection[int]) -> list[int]:
    """Gives each target's new number, or NOWHERE.

    The export of a dropped target goes with it, unless the target is lent to a fragment. A borrowed
    one has no export here.
    """
    used = {FILE_TARGET, *recorder.target_at, *(target for _, target, _ in recorder.extra_spans)}
    kept = sorted(used - {NOWHERE})
    for target in recorder.declared.keys() - used:
        if target not in lent and target not in borrowed:
            _withdraw_export(recorder, target)
    numbers = np.full(len(recorder.targets) + 1, NOWHERE)  # NOWHERE indexes the extra one.
    numbers[kept] = range(len(kept))
    recorder.target_at = numbers[recorder.target_at].tolist()
    new: list[int] = numbers.tolist()
    recorder.targets = [recorder.targets[target] for target in kept]
    recorder.extra_spans = [(i, new[target], role) for i, target, role in recorder.extra_spans]
    recorder.declared = {new[t]: each for t, each in recorder.declared.items() if t in used}
    recorder.target_of_node = {n: new[t] for n, t in recorder.target_of_node.items() if t in used}
    _prune_scopes(recorder, new)
    return new


def _withdraw_export(recorder: Recorder, target: int) -> None:
    declaration, name = recorder.declared[target], recorder.targets[target].name
    name = constructor_name(name) if declaration.traits & Trait.CONSTRUCTOR else name
    if declaration in (exports := recorder.exports.get(name, [])):
        exports.remove(declaration)
        if not exports:
            del recorder.exports[name]


def _prune_scopes(recorder: Recorder, new: list[int]) -> None:
    """A function goes with its name."""
    kept = [n for n, s in enumerate(recorder.scopes) if s.target == NOWHERE or new[s.target] >= 0]
    if len(kept) < len(recorder.scopes):
        numbers = {old: number for number, old in enumerate(kept)}
        recorder.targets = [
            replace(each, scope=numbers.get(each.scope, NOWHERE)) for each in recorder.targets
        ]
    scopes = (recorder.scopes[number] for number in kept)
    recorder.scopes = [replace(scope, target=new[scope.target]) for scope in scopes]
