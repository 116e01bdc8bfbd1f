"""Says what a file exports, which symbol each of its names is, and which symbols it generates."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from posixpath import basename, dirname

from msgspec import msgpack

from indexer.languages.linking.links import link_to
from indexer.languages.linking.table import Table, build_table
from indexer.languages.tablegen.evaluate import selection
from indexer.languages.tablegen.evaluate.catalog import (
    GENERATED,
    INCLUDE_NAMES,
    INCLUDED_BY,
    STATEMENTS,
    Catalog,
    decode_definitions,
    key_of,
)
from indexer.languages.tablegen.evaluate.classes import describe_too_large
from indexer.languages.tablegen.evaluate.expansion import Expander, Made
from indexer.languages.tablegen.link.resolving import Resolver
from indexer.languages.tablegen.names import CppNames
from indexer.languages.tablegen.tree import FILE_TARGET, NAME, Node, Op, Questions
from indexer.model.records import Analysis, Declared, Generated, Kind, Linked, Relation, Target

decode_questions = msgpack.Decoder(Questions).decode
_RECORD = Declared("", Kind.RECORD)


def exports_of(path: str, analysis: Analysis) -> dict[str, bytes]:
    """Adds the file, its includes, and the names that it generates without another file's help."""
    asked = decode_questions(analysis.questions)
    included = list(asked.included.values())
    exports = analysis.exports | {INCLUDED_BY + basename(each): each.encode() for each in included}
    exports[INCLUDE_NAMES.file(path)] = b""
    exports[INCLUDE_NAMES.includes(path)] = msgpack.encode(included)
    if not (statements := _generating(asked.statements)):
        return exports
    table = build_table([(path, exports)])
    with closing(Catalog(table, path)) as catalog, closing(Expander(catalog)) as expander:
        made = _named(expander.expand_file(statements))
    if made:
        exports[STATEMENTS + path] = msgpack.encode(statements)
    for name in dict.fromkeys(each.record.name for each in made if each.statement.definition):
        known = decode_definitions(exports[NAME + name]) if NAME + name in exports else []
        if all(each.kind is not Kind.RECORD for each in known):
            exports[NAME + name] = msgpack.encode([*known, GENERATED])
    return exports


def _named(made: list[Made]) -> list[Made]:
    return [each for each in made if each.record.has_name]


def _generating(statements: Sequence[Node], in_defset: bool = False) -> list[Node]:
    """Keeps the statements that take evaluating to make a name, and leaves out their positions."""
    kept = []
    for node in statements:
        if node.op in (Op.DEF, Op.DEFM):
            if in_defset or (node.definition and node.parts[0].op is not Op.UNKNOWN):
                kept.append(Node(node.op, "", node.parts, definition=node.definition))
        elif node.op in (Op.BLOCK, Op.DEFSET):
            parts = tuple(_generating(node.parts, in_defset or node.op is Op.DEFSET))
            kept += [Node(node.op, node.text, parts)] * bool(parts)
        elif node.op in (Op.FOREACH, Op.IF):
            head, *blocks = node.parts
            inner = [Node(Op.BLOCK, "", tuple(_generating(b.parts, in_defset))) for b in blocks]
            kept += [Node(node.op, node.text, (head, *inner))] * any(b.parts for b in inner)
        else:
            kept.append(node)
    return kept


def patterns_of(table: Table, path: str, questions: bytes) -> tuple[bytes, set[str]]:
    """Gives the file's encoded `Selection`, which takes longer than all its names do."""
    with (
        closing(Catalog(table, path)) as catalog,
        closing(Expander(catalog, selection.ANONYMOUS)) as expander,
    ):
        made = expander.expand_file(decode_questions(questions).statements)
        return selection.encoded(expander, made), catalog.looked_up


class Linker:
    """Links any number of files. They share only decoded exports, so their order cannot matter."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def link(self, path: str, targets: list[Target], questions: bytes) -> Linked:
        asked = decode_questions(questions)
        with (
            closing(Catalog(self._table, path)) as catalog,
            closing(Expander(catalog)) as expander,
        ):
            made = _named(expander.expand_file(asked.statements))
            names = CppNames(expander, made)
            generated = _generated(path, targets, made, names)
            for target, operands in names.of_operands(asked.operands).items():
                generated.setdefault(target, []).extend(operands)
            linked = Linked(
                generated=generated,
                edges=[*_base_edges(catalog, [targets[n] for n in asked.declared]), *names.edges],
                looked_up=catalog.looked_up,
                exports=names.exports(),
            )
            cuts = expander.cuts
            _link_declared(catalog, targets, asked, linked)
            records = {each.record.name: each.record for each in made if each.statement.definition}
            resolver = Resolver(catalog, records)
            _link_used(resolver, targets, asked, linked)
        too_large = expander.classes.too_large | resolver.too_large
        return replace(linked, problem=_problem(cuts, too_large))


def _problem(cuts: int, too_large: set[str]) -> str | None:
    problems = []
    if cuts:
        statements = "1 statement takes" if cuts == 1 else f"{cuts:,} statements take"
        problems.append(f"some generated names are missing: {statements} too long to expand")
    if too_large:
        problems.append(f"some fields and names are missing: {describe_too_large(too_large)}")
    return "; ".join(problems) or None


def _generated(
    path: str, targets: list[Target], made: list[Made], names: CppNames
) -> dict[int, list[Generated]]:
    generated: dict[int, list[Generated]] = {}
    seen = set()
    for statement, record in made:
        if (statement.target, record.name) in seen:
            continue
        seen.add((statement.target, record.name))
        symbols = names.of(record)
        earlier = generated.get(statement.target, [])
        if record.name == targets[statement.target].name:
            earlier[:0] = symbols
        else:
            key = key_of(path, Kind.RECORD, record.name)
            earlier.append(Generated(record.name, key, _RECORD, tuple(symbols)))
        if earlier:
            generated[statement.target] = earlier
    return generated


def _link_declared(
    catalog: Catalog, targets: list[Target], asked: Questions, linked: Linked
) -> None:
    path, folder = catalog.path, dirname(catalog.path)
    linked.links[FILE_TARGET] = link_to([key_of(path, Kind.FILE)])
    linked.declared[FILE_TARGET] = Declared(folder and folder + "/", Kind.FILE)
    for number, written in asked.included.items():
        files = catalog.resolve_include(written)
        linked.links[number] = link_to([key_of(file, Kind.FILE) for file in files])
    for number, owner in asked.declared.items():
        name, kind = targets[number].name, targets[number].kind
        linked.links[number] = link_to([key_of(path, kind, name, owner)])
        linked.declared[number] = Declared(owner and owner + "::", kind)


def _link_used(resolver: Resolver, targets: list[Target], asked: Questions, linked: Linked) -> None:
    for number, classes in asked.used.items():
        linked.links[number] = resolver.name(targets[number].name, targets[number].kind, classes)
    for number, owner in asked.members.items():
        linked.links[number] = resolver.member(targets[number].name, *owner)
    for number, records in asked.outer_lets.items():
        linked.links[number] = resolver.outer_let(targets[number].name, records)


def _base_edges(catalog: Catalog, declared: list[Target]) -> Iterator[tuple[int, Relation, int]]:
    return (
        (key_of(catalog.path, kind, name), Relation.BASE, key_of(home, parent.kind, base))
        for name, kind in dict.fromkeys((each.name, each.kind) for each in declared)
        if kind in (Kind.CLASS, Kind.MULTICLASS)
        for _, definition in catalog.find(name, kind)[:1]
        for base in dict.fromkeys(each.text for each in definition.bases)
        for home, parent in catalog.find(base, kind)[:1]
    )
