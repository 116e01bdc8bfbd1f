"""One record for each rule. To add a rule, write its function and add its record here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from app.queries.joins import (
    banners,
    builtins,
    checks,
    debug_info,
    flags,
    generated,
    hierarchy,
    intrinsics,
    lowerings,
    opcodes,
    origins,
    passes,
    patterns,
    spellings,
    triples,
)
from app.queries.joins.rule import Join
from app.queries.symbols.subject import Subject


@dataclass(frozen=True)
class Rule:
    find: Callable[[Subject], Iterator[Join]]
    relations: set[str]
    """All that it can give. Where only another is wanted, it does not run."""
    is_costly: bool = False
    """It reads every use of a node, so it does not run for each record that a `defm` makes."""
    crosses_projects: bool = False
    """It leads from IR or a test to LLVM's sources, which may be in a project that is only used."""
    is_in_card: bool = True
    """A card leaves out what would crowd it, and leads to a symbol's or a chain's page instead."""


RULES = (
    Rule(hierarchy.related, {"base", "derived", "overrides", "overridden_by"}, is_in_card=False),
    Rule(generated.generated_by, {"generated_by"}, is_in_card=False),
    Rule(generated.generates, {"generates"}, is_in_card=False),
    Rule(intrinsics.declared_by, {"declared_by"}, crosses_projects=True),
    Rule(generated.declared_by, {"declared_by"}),
    Rule(opcodes.from_opcode, {"declared_by", "handled_by"}, crosses_projects=True),
    Rule(opcodes.to_opcodes, {"declares", "handles"}),
    Rule(intrinsics.compiled_to, {"compiled_to"}, crosses_projects=True),
    Rule(intrinsics.source_of_node, {"source"}, is_costly=True),
    Rule(intrinsics.handled_by, {"handled_by"}, crosses_projects=True),
    Rule(intrinsics.in_ir, {"declares", "handles"}),
    Rule(origins.source, {"source"}),
    Rule(origins.compiled_to, {"compiled_to"}),
    Rule(generated.declares, {"declares"}),
    Rule(passes.tests, {"tests"}, crosses_projects=True),
    Rule(passes.tested_by, {"tested_by"}),
    Rule(triples.tests, {"tests"}, crosses_projects=True),
    Rule(triples.tested_by, {"tested_by"}),
    Rule(flags.tests, {"tests"}, crosses_projects=True),
    Rule(flags.tested_by, {"tested_by"}),
    Rule(spellings.emitted_by, {"emitted_by"}),
    Rule(spellings.emits, {"emits"}),
    Rule(checks.triggers, {"triggers"}),
    Rule(checks.triggered_by, {"triggered_by"}),
    Rule(debug_info.related, {"source", "compiled_to"}),
    Rule(banners.declared_by, {"declared_by"}),
    Rule(builtins.emitted_by, {"emitted_by"}),
    Rule(builtins.emits, {"emits"}),
    Rule(patterns.declared_by, {"declared_by"}),
    Rule(patterns.declares, {"declares"}),
    Rule(patterns.selected_by, {"selected_by"}),
    Rule(patterns.selects, {"selects"}),
    Rule(patterns.of_statement, {"matches", "emits"}),
    Rule(patterns.emitted_by, {"emitted_by"}),
    Rule(patterns.requires, {"requires"}),
    Rule(patterns.required_by, {"required_by"}),
    Rule(lowerings.handles, {"handles"}, is_in_card=False),
    Rule(lowerings.handled_by, {"handled_by"}, is_in_card=False),
    Rule(lowerings.compiled_to, {"compiled_to"}, is_in_card=False),
    Rule(lowerings.source, {"source"}, is_in_card=False),
    Rule(patterns.matched_by, {"matched_by"}, is_in_card=False),
    Rule(patterns.folded_into, {"folded_into"}, is_in_card=False),
    Rule(patterns.folds, {"folds"}, is_in_card=False),
    Rule(patterns.selects_through_nodes, {"selects"}, is_costly=True, is_in_card=False),
    Rule(intrinsics.tests, {"tests"}, is_in_card=False),
    Rule(intrinsics.tested_by, {"tested_by"}, is_in_card=False),
)
"""Answers come in this order."""
