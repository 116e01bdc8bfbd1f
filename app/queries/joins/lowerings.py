"""A node, the places that legalize or lower it, and the back ends' own nodes that it becomes."""

from collections.abc import Iterator

from app.queries.joins import nodes
from app.queries.joins.rule import Join, cpp_token
from app.queries.symbols.resolve import meaning_at
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import Symbol
from indexer.model.records import Resolution


def handled_by(subject: Subject) -> Iterator[Join]:
    if (node := subject.symbol) and nodes.opcode_of(node):
        for use in filter(nodes.is_lowering, nodes.uses(subject, node)):
            yield Join("handled_by", use.position, None, Resolution.INFERRED, use.scope)


def handles(subject: Subject) -> Iterator[Join]:
    token, node = cpp_token(subject), subject.symbol
    if token and node and nodes.opcode_of(node) and nodes.is_lowering(token):
        yield Join.to("handles", node, Resolution.INFERRED)


def compiled_to(subject: Subject) -> Iterator[Join]:
    if (node := subject.symbol) and nodes.opcode_of(node) and nodes.is_generic(node):
        labels = filter(nodes.is_lowering, nodes.uses(subject, node))
        made = {each.id: each for label in labels for each in nodes.lowered_to(label, node)}
        yield from (Join.to("compiled_to", each, Resolution.INFERRED) for each in made.values())


def sources_of(subject: Subject, node: Symbol) -> Iterator[Symbol]:
    """Yields the generic nodes that are lowered to a back end's own."""
    seen = set()
    for label in () if nodes.is_generic(node) else nodes.possible_origins(subject, node, "ISD"):
        spelled = meaning_at(label.project, label.document, label.start).best
        for origin in nodes.pasted_nodes(label) or ([spelled] if spelled else []):
            is_new = origin.id not in seen and nodes.is_lowering(label)
            if is_new and any(each.id == node.id for each in nodes.lowered_to(label, origin)):
                seen.add(origin.id)
                yield origin


def source(subject: Subject) -> Iterator[Join]:
    if (node := subject.symbol) and nodes.opcode_of(node):
        yield from (Join.to("source", e, Resolution.INFERRED) for e in sources_of(subject, node))
