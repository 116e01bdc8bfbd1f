"""Answers one file's questions: which symbol each of its names is."""

import posixpath
from itertools import accumulate

from msgspec import msgpack

from indexer.languages.cpp.records import (
    FILE_TARGET,
    IN_CONTEXT,
    Declaration,
    Op,
    Questions,
    Trait,
    constructor_name,
)
from indexer.linking.cpp.edges import Edges, has_shape_of, most_alike
from indexer.linking.cpp.entities import ALIAS, FUNCTION_KINDS, NAMESPACE, Entity, Scope, key_of
from indexer.linking.cpp.files import is_fragment, nearness
from indexer.linking.cpp.inference import Meaning
from indexer.linking.cpp.memo import remembered
from indexer.linking.cpp.overloads import accepts
from indexer.model import Declared, Kind, Link, Linked, Resolution, Target, symbol_key

MAX_CANDIDATES = 8

_decode = msgpack.Decoder(Questions).decode
_EXACT, _INFERRED = Resolution.EXACT, Resolution.INFERRED
_AS_MEMBER = {Kind.FUNCTION: Kind.METHOD, Kind.GLOBAL: Kind.FIELD}
_NEVER_DEFINED_LATER = frozenset({Kind.ALIAS, Kind.TYPE, Kind.CLASS, Kind.ENUM})
_OUTSIDE = Link(Resolution.NONE)
_UNKNOWN = Link(Resolution.NONE, open=True)


def _file_key(path: str) -> int:
    return symbol_key("cpp", "#include", path)


def _candidates(keys: list[int]) -> Link:
    if not keys:
        return _UNKNOWN
    return Link(Resolution.CANDIDATES, tuple(keys[:MAX_CANDIDATES]), len(keys) > MAX_CANDIDATES)


class Linker(Edges):
    """Serves any number of files. Its answers do not depend on their order."""

    def link(self, path: str, targets: list[Target], questions: bytes) -> Linked:
        self.start_file(path)
        asked = _decode(questions)
        linked = Linked()
        self._link_files(path, asked.included, linked)
        for target, declaration in asked.declared.items():
            self._link_declaration(path, target, targets[target].name, declaration, linked)

        places = [self.place(path, context) for context in asked.contexts]
        meanings: list[Meaning] = []
        for node in asked.nodes:
            if node[0] in IN_CONTEXT:
                meanings.append(self.in_place(node[0], node[1], places[node[2]]))
            elif len(node) == 3:
                meanings.append(self.step(node[0], node[1], [meanings[node[2]]], path))
            else:
                meanings.append(self.step(node[0], node[1], [meanings[i] for i in node[2:]], path))
        for target, index in zip(*map(accumulate, asked.asked), strict=True):
            meaning = meanings[index]
            if len(meaning.entities) == 1:
                resolution = _INFERRED if meaning.is_inferred else _EXACT
                link = Link(resolution, (meaning.entities[0].key,))
            elif meaning.entities:
                link = _candidates([entity.key for entity in meaning.entities])
            else:
                link = _OUTSIDE if meaning.is_outside else self._guess(path, asked, meanings, index)
            linked.links[target] = link
        linked.edges[:] = dict.fromkeys(linked.edges)
        linked.looked_up.update(self.names_used())
        return linked

    def _link_files(self, path: str, included: dict[int, str], linked: Linked) -> None:
        folder = posixpath.dirname(path)
        linked.links[FILE_TARGET] = Link(_EXACT, (_file_key(path),))
        linked.declared[FILE_TARGET] = Declared(folder and folder + "/", Kind.FILE)
        for target, written in included.items():
            keys = [_file_key(header) for header in self.headers(folder, written)]
            if len(keys) == 1:
                linked.links[target] = Link(_EXACT, tuple(keys))
            else:
                linked.links[target] = _candidates(keys) if keys else _OUTSIDE

    def _link_declaration(
        self, path: str, target: int, name: str, declaration: Declaration, linked: Linked
    ) -> None:
        place = self.place(path, declaration.context)
        owner, kind = place.scopes[0], declaration.kind
        home = self.home_of(path, declaration, place)
        if declaration.traits & Trait.CONSTRUCTOR:
            name = constructor_name(name)
        known = None
        if declaration.traits & Trait.SOUGHT:
            classes = self.unqualified(place, name, True).entities
            known = classes[0] if classes else None
            owner = next(scope for scope in place.scopes if not scope.is_class)
        elif declaration.traits & Trait.QUALIFIED:
            known = self._declared_earlier(owner, name, declaration)
        if known:
            owner, kind, key = known.owner, known.kind, known.key
        else:
            key = key_of(owner, name, kind, declaration.signature, home)
            if owner.is_class:
                kind = _AS_MEMBER.get(kind, kind)
        linked.links[target] = Link(_EXACT, (key,))
        linked.declared[target] = Declared(owner.prefix, kind)
        if known:
            return
        if kind in FUNCTION_KINDS:
            linked.edges.extend(self.function_edges(key, name, declaration, place))
        elif declaration.bases:
            linked.edges.extend(self.class_edges(key, owner.child(name, True, home)))

    def _declared_earlier(self, owner: Scope, name: str, definition: Declaration) -> Entity | None:
        """What `A::name` defines, even if its parameters are spelled through other aliases."""
        is_function = definition.kind in FUNCTION_KINDS
        entities = [
            entity
            for entity in self.own(owner, name)
            if (entity.kind in FUNCTION_KINDS) == is_function
            and entity.kind not in _NEVER_DEFINED_LATER
        ]
        for entity in entities:
            if entity.declaration.signature == definition.signature:
                return entity
        undefined = [e for e in entities if not e.declaration.traits & Trait.DEFINED]
        alike = [entity for entity in undefined if has_shape_of(entity, definition)]
        return most_alike(alike, definition.signature)

    def _guess(self, path: str, asked: Questions, meanings: list[Meaning], index: int) -> Link:
        """Lookup has failed, so whatever has the name and the right shape is a candidate."""
        nodes = asked.nodes
        node, count = nodes[index], -1
        if node[0] == Op.CALL:
            count = -1 if node[1] else len(node) - 3
            node = nodes[node[2]]
        if node[0] == Op.INSTANCE:
            node = nodes[node[2]]
        if node[0] == Op.UNKNOWN or not self.sites(node[1]):
            return _UNKNOWN
        if node[0] == Op.SCOPED and (owner := meanings[node[2]].type) and owner.scope:
            # A fragment's names land wherever it is included. Failing those, a macro made it.
            strays = self.own(self.root, node[1])
            return _candidates([e.key for e in strays if is_fragment(e.sites[0][0])])
        return self._ranked(path, node[1], node[0] in (Op.MEMBER, Op.ARROW), count)

    @remembered(_UNKNOWN)
    def _ranked(self, path: str, name: str, is_member: bool, count: int) -> Link:
        """The file's own first, then those that it includes, then the nearest."""
        by_path = self._namesakes(name, is_member, count)
        if not by_path:
            return _UNKNOWN
        seen = by_path.keys() & self.reachable(path)
        paths = seen or [p for p, entities in by_path.items() if entities[0].is_shared] or by_path
        ranked = sorted(paths, key=lambda other: (other != path, -nearness(path, other), other))
        link = _candidates(list({entity.key: 0 for other in ranked for entity in by_path[other]}))
        return Link(link.resolution, link.symbols, link.open or len(ranked) < len(by_path))

    @remembered({})
    def _namesakes(self, name: str, is_member: bool, count: int) -> dict[str, list[Entity]]:
        by_path: dict[str, list[Entity]] = {}
        for owner_name in self.sites(name):
            for owner, entities in self.owned(owner_name, name).items():
                for entity in entities if owner.is_class or not is_member else ():
                    kind = entity.kind
                    fits = count < 0 or kind not in FUNCTION_KINDS or accepts(entity, count)
                    if fits and kind != ALIAS and (count < 0 or kind != NAMESPACE):
                        by_path.setdefault(entity.sites[0][0], []).append(entity)
        return by_path
