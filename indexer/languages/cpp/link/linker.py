"""Answers one file's questions: which symbol each of its names is."""

import posixpath
from itertools import accumulate

from msgspec import msgpack

from indexer.languages.cpp.link.candidates import guess
from indexer.languages.cpp.link.declarations import link_declaration
from indexer.languages.cpp.link.deduction import Foresight
from indexer.languages.cpp.link.edges import instance_edges
from indexer.languages.cpp.link.entities import Meaning, Place
from indexer.languages.cpp.link.explicit_arguments import doubt_about
from indexer.languages.cpp.link.inference import meaning_of_name, meaning_of_node, meaning_of_tree
from indexer.languages.cpp.link.places import place_of
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.link.sight import link_in_sight
from indexer.languages.cpp.records import FILE_TARGET, IN_CONTEXT, Op, Questions
from indexer.languages.linking.links import OUTSIDE_TREE, UNRESOLVED, link_to
from indexer.languages.linking.table import Table
from indexer.model.records import Declared, Kind, Link, Linked, Resolution, Target, symbol_key

_decode = msgpack.Decoder(Questions).decode
_EXACT, _INFERRED = Resolution.EXACT, Resolution.INFERRED


class Linker:
    """Links any number of files. Its answers do not depend on their order."""

    def __init__(self, table: Table) -> None:
        self._program = Program(table)

    def link(self, path: str, targets: list[Target], questions: bytes) -> Linked:
        program, decoded, linked = self._program, _decode(questions), Linked()
        program.memo.start_file(path)
        _link_files(program, path, decoded.included, linked)
        for target, declaration in decoded.declared.items():
            home = decoded.includers.get(target, path)
            link_declaration(program, home, target, targets[target].name, declaration, linked)
        _link_uses(program, path, decoded, linked)
        _link_included_uses(program, decoded, linked)
        linked.edges[:] = dict.fromkeys(linked.edges)
        names = program.memo.names_used()
        linked.looked_up.update(names, program.files.names_behind(names))
        return linked


def _file_key(path: str) -> int:
    return symbol_key("cpp", "#include", path)


def _link_files(program: Program, path: str, included: dict[int, str], linked: Linked) -> None:
    folder = posixpath.dirname(path)
    linked.links[FILE_TARGET] = link_to([_file_key(path)])
    linked.declared[FILE_TARGET] = Declared(folder and folder + "/", Kind.FILE)
    for target, written in included.items():
        keys = [_file_key(header) for header in program.files.resolve(path, written)]
        linked.links[target] = link_to(keys) if keys else OUTSIDE_TREE


def _link_uses(program: Program, path: str, questions: Questions, linked: Linked) -> None:
    places = [place_of(program, path, context) for context in questions.contexts]
    meanings = _evaluate_nodes(program, path, places, questions)
    for node, meaning in zip(questions.nodes, meanings, strict=True):
        if node[0] == Op.INSTANCE:
            linked.edges.extend(instance_edges(program, meaning.type))
    is_unseen = program.files.reachable(path).isdisjoint
    for target, index in zip(*map(accumulate, questions.uses), strict=True):
        meaning = meanings[index]
        entities = meaning.entities
        # The commonest case is inlined.
        if len(entities) == 1 and not (is_unseen(entities[0].paths) or entities[0].rivals):
            link = Link(_INFERRED if meaning.is_inferred else _EXACT, (entities[0].key,))
        elif entities and (in_sight := link_in_sight(program, path, meaning)):
            link = in_sight
        elif meaning.is_outside:
            link = OUTSIDE_TREE
        else:
            link = guess(program, path, places, questions.nodes, meanings, index)
        if entities and entities[0].declaration.template and link.resolution in (_EXACT, _INFERRED):
            doubt = doubt_about(program, path, questions.nodes, meanings, index)
            link = Link(doubt, link.symbols) if doubt else link
        linked.links[target] = link


def _link_included_uses(program: Program, questions: Questions, linked: Linked) -> None:
    for target, includer, context, tree in questions.included_uses:
        meaning = meaning_of_tree(program, tree, place_of(program, includer, context))
        linked.links[target] = link_in_sight(program, includer, meaning) or UNRESOLVED


def _evaluate_nodes(
    program: Program, path: str, places: list[Place], questions: Questions
) -> list[Meaning]:
    """One pass is enough, because a node comes after its operands, unless it is AGREED."""
    meanings: list[Meaning] = []
    foresight = Foresight(program, places, questions.nodes, meanings)
    for node in questions.nodes:
        if node[0] in IN_CONTEXT:
            meanings.append(meaning_of_name(program, node[0], node[1], places[node[2]]))
        elif node[0] == Op.AGREED:
            meanings.append(foresight.meaning_of(len(meanings)))
        else:
            operands = [meanings[node[2]]] if len(node) == 3 else [meanings[i] for i in node[2:]]
            meanings.append(meaning_of_node(program, node[0], node[1], operands, path))
    return meanings
