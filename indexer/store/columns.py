"""A file's targets and links, stored as columns.

A page of results needs a few records of many files, and a large module has 100,000. So a record
is built when it is asked for, until so many are that building all of them is cheaper.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, count, pairwise
from operator import sub
from typing import overload

import msgspec
import numpy as np
from numpy.typing import NDArray

from indexer.caching import cached
from indexer.model.records import Column, Kind, Link, Linkage, Resolution, Target
from indexer.store.encoding import compress, decompress, from_planes, to_planes

_ONE_BY_ONE = 100
KINDS = {kind.value: kind for kind in Kind}
LINKAGES = {linkage.value: linkage for linkage in Linkage}
_RESOLUTIONS = {resolution.value: resolution for resolution in Resolution}
_SIGILS = ["", *map(chr, range(1, 128))]


def encode_targets(targets: Sequence[Target]) -> bytes:
    names = "".join([f"\0{each.name}" for each in targets]) + "\0"
    if names.count("\0") > len(targets) + 1:
        names = "".join("\0" + each.name.replace("\0", "\ufffd") for each in targets) + "\0"
    traits = bytes([each.kind for each in targets] + [each.linkage for each in targets])
    sigils = "".join([each.sigil or "\0" for each in targets]).encode()
    scopes = to_planes(np.array([each.scope + 1 for each in targets], dtype=np.int32))
    return msgspec.msgpack.encode([compress(names.encode()), compress(traits + sigils), scopes])


class Targets(Sequence[Target]):
    def __init__(self, blob: bytes) -> None:
        names, traits, scopes = msgspec.msgpack.decode(blob)
        self._names = decompress(names)
        self._traits = decompress(traits)
        self._scope_planes = scopes
        self._count = len(self._traits) // 3
        self._built: list[Target] | None = None
        self._asked = 0

    @cached
    def _breaks(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.frombuffer(self._names, dtype=np.uint8) == 0)

    @cached
    def _scopes(self) -> Column:
        return from_planes(self._scope_planes) - 1

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, number: int) -> Target: ...
    @overload
    def __getitem__(self, number: slice) -> list[Target]: ...
    def __getitem__(self, number: int | slice) -> Target | list[Target]:
        if self._built is not None:
            return self._built[number]
        self._asked += 1
        if isinstance(number, slice) or number < 0 or self._asked > _ONE_BY_ONE + self._count // 20:
            return self.as_list()[number]
        name = self._names[self._breaks[number] + 1 : self._breaks[number + 1]].decode()
        kind, linkage, sigil = self._traits[number :: self._count]
        return Target(
            name, KINDS[kind], LINKAGES[linkage], self._scopes.item(number), _SIGILS[sigil]
        )

    def __iter__(self) -> Iterator[Target]:
        return iter(self.as_list())

    def as_list(self) -> list[Target]:
        if self._built is None:
            count, traits = self._count, self._traits
            kinds = map(KINDS.__getitem__, traits[:count])
            linkages = map(LINKAGES.__getitem__, traits[count : 2 * count])
            sigils = map(_SIGILS.__getitem__, traits[2 * count :])
            columns = self.names(), kinds, linkages, self._scopes.tolist(), sigils
            self._built = list(map(Target, *columns))
        return self._built

    def names(self) -> list[str]:
        return self._names.decode().split("\0")[1:-1]

    def of_kind(self, kind: Kind) -> list[int]:
        """Returns the numbers of the targets of this kind."""
        kinds = np.frombuffer(self._traits, np.uint8, self._count)
        numbers: list[int] = np.flatnonzero(kinds == kind).tolist()
        return numbers

    def builtins(self) -> list[int]:
        """Returns the numbers of the targets that the language provides."""
        linkages = self._traits[self._count : 2 * self._count]
        if Linkage.BUILTIN not in linkages:
            return []
        numbers: list[int] = np.flatnonzero(
            np.frombuffer(linkages, np.uint8) == Linkage.BUILTIN
        ).tolist()
        return numbers

    def other_than(self, kinds: Iterable[Kind], linkages: Iterable[Linkage]) -> list[int]:
        """Returns the numbers of the targets that have none of these kinds or linkages."""
        own_kinds, own_linkages, _ = np.frombuffer(self._traits, np.uint8).reshape(3, self._count)
        is_left_out = np.isin(own_kinds, list(kinds)) | np.isin(own_linkages, list(linkages))
        numbers: list[int] = np.flatnonzero(~is_left_out).tolist()
        return numbers

    def in_scopes(self, scopes: list[int]) -> list[int]:
        """Returns the numbers of the targets that belong to one of these."""
        numbers: list[int] = np.flatnonzero(np.isin(self._scopes, scopes)).tolist()
        return numbers

    def named(self, name: str) -> list[int]:
        """Returns the numbers of the targets with exactly this name."""
        wanted, places = f"\0{name}\0".encode(), []
        place = -1 if "\0" in name else self._names.find(wanted)
        while place >= 0:
            places.append(place)
            place = self._names.find(wanted, place + 1)
        numbers: list[int] = self._breaks.searchsorted(places).tolist() if places else []
        return numbers


def encode_links(links: Mapping[int, Link]) -> bytes:
    """Each distinct key is stored once, since no compression shortens a hash."""
    targets = sorted(links)
    ordered = [links[target] for target in targets]
    all_keys = list(chain.from_iterable([link.symbols for link in ordered]))
    places = dict(zip(dict.fromkeys(all_keys), count(), strict=False))
    forms = [len(link.symbols) << 4 | link.open << 3 | link.resolution for link in ordered]
    columns = list(map(sub, targets, [0, *targets])), forms, list(map(places.__getitem__, all_keys))
    keys = np.fromiter(places, "<i8", len(places)).tobytes()
    return msgspec.msgpack.encode([keys, *(to_planes(np.array(c, np.int32)) for c in columns)])


class Links(Mapping[int, Link]):
    """Maps the number of each target to its link."""

    def __init__(self, blob: bytes) -> None:
        keys, *columns = msgspec.msgpack.decode(blob)
        steps, self._forms, choices = map(from_planes, columns)
        self._targets = np.cumsum(steps)
        self._keys = np.frombuffer(keys, dtype="<i8")[choices]
        self._ends = np.cumsum(self._forms >> 4)
        self._built: dict[int, Link] | None = None
        self._asked = 0

    def __len__(self) -> int:
        return len(self._targets)

    def __iter__(self) -> Iterator[int]:
        return map(int, self._targets.tolist())

    def __getitem__(self, target: int) -> Link:
        if (link := self.get(target)) is None:
            raise KeyError(target)
        return link

    def get(self, target: int) -> Link | None:  # type: ignore[override]
        if self._built is not None:
            return self._built.get(target)
        self._asked += 1
        if self._asked > _ONE_BY_ONE + len(self) // 10:
            return self.as_dict().get(target)
        row = int(self._targets.searchsorted(target))
        if row == len(self) or self._targets[row] != target:
            return None
        form, end = self._forms.item(row), self._ends.item(row)
        return _link(form, self._keys[end - (form >> 4) : end].tolist())

    def as_dict(self) -> dict[int, Link]:
        if self._built is None:
            keys, forms = self._keys.tolist(), self._forms.tolist()
            bounds = pairwise(accumulate((form >> 4 for form in forms), initial=0))
            links = map(_link, forms, (keys[start:end] for start, end in bounds))
            self._built = dict(zip(self, links, strict=True))
        return self._built

    def holding(self, key: int) -> list[int]:
        """Returns the targets that have this key among their symbols."""
        rows = self._ends.searchsorted(np.flatnonzero(self._keys == key), side="right")
        targets: list[int] = self._targets[rows].tolist()
        return targets


def _link(form: int, keys: list[int]) -> Link:
    return Link(_RESOLUTIONS[form & 7], tuple(keys), form & 8 != 0)
