"""The C++ names that TableGen's back ends would write for a file's records.

It knows how C++ keys its symbols, but not tblgen itself, which it never runs.
"""

from msgspec import msgpack

from indexer.languages.cpp.records import Declaration
from indexer.languages.tablegen.evaluate.expansion import Expander, Made
from indexer.languages.tablegen.evaluate.records import bases_of
from indexer.languages.tablegen.evaluate.values import CHARACTERS_PER_STEP, LimitError, Record
from indexer.languages.tablegen.names import targets
from indexer.languages.tablegen.names.declaring import Name, namespaces_of, symbol_of
from indexer.languages.tablegen.names.rules import RULES, Rule
from indexer.languages.tablegen.names.source import Source
from indexer.model.records import Generated, Kind, Relation

MAX_STEPS = 20_000
"""The most steps that the names of one record may take."""

_encode = msgpack.Encoder().encode


class CppNames:
    """Ask it about each record in turn, and then for the exports and the edges."""

    def __init__(self, expander: Expander, made: list[Made]) -> None:
        self._expander = expander
        self._source = Source(expander, [each.record for each in made])
        self._rules: dict[str, list[Rule]] = {}
        self._declarations: dict[str, list[Declaration]] = {}
        self.edges: list[tuple[int, Relation, int]] = []

    def of(self, record: Record) -> list[Generated]:
        expander = self._expander
        rules = [rule for base in bases_of(record) for rule in self._rules_of(base)]
        if not rules:
            return []
        names: list[Name] = []
        allowed = min(MAX_STEPS, expander.steps_left)
        expander.allow(allowed)
        try:
            for rule in dict.fromkeys(rules):
                for name in rule.names(self._source, record):
                    expander.spend(1 + len(name.name) // CHARACTERS_PER_STEP)
                    names.append(name)
        except LimitError:
            expander.cuts += 1
        expander.steps_left -= allowed - expander.steps
        return self._declare(names)

    def of_operands(self, operands: dict[str, int]) -> dict[int, list[Generated]]:
        """An operand's name has no record, so it stands at the first template that spells it."""
        found: dict[int, list[Generated]] = {}
        for target, name in targets.operand_names(self._source, operands):
            found.setdefault(target, []).extend(self._declare([name]))
        return found

    def exports(self) -> dict[str, bytes]:
        declared = self._declarations
        for context in sorted({each.context for some in declared.values() for each in some}):
            for name, declaration in namespaces_of(context):
                if declaration not in declared.setdefault(name, []):
                    declared[name].append(declaration)
        return {name: _encode(declarations) for name, declarations in declared.items()}

    def _rules_of(self, base: str) -> list[Rule]:
        if base not in self._rules:
            classes = self._expander.classes
            ancestors = classes.ancestors(base)
            self._rules[base] = [
                rule
                for rule in RULES
                if rule.base in ancestors
                and (not rule.field or classes.type_in(rule.base, rule.field) is not None)
            ]
        return self._rules[base]

    def _declare(self, names: list[Name]) -> list[Generated]:
        symbols: dict[int, Generated] = {}
        for name, declaration in names:
            if not name.isidentifier():
                continue
            symbol = symbol_of(self._source.path, name, declaration)
            symbols[symbol.key] = symbol
            if declaration not in (known := self._declarations.setdefault(name, [])):
                known.append(declaration)
            for base in declaration.bases:  # Each is a plain name, in the same scope.
                parent = Declaration(Kind.CLASS, declaration.context)
                self.edges.append((symbol.key, Relation.BASE, symbol_of("", base[1], parent).key))
        return list(symbols.values())
