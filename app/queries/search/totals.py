"""How often the shapes of a query match: by folder, by type and by the values of constants."""

from collections import Counter, defaultdict
from posixpath import dirname

from app.queries.search.evaluation import Evaluation
from app.query_language import tree
from indexer.languages.shapes.match import constant_at
from indexer.languages.shapes.types import full_type_of
from indexer.store.parts import File


class ShapeTally:
    def __init__(self, query: tree.Node) -> None:
        self._query = query
        self.folders: Counter[str] = Counter()
        self.types: Counter[str] = Counter()
        self.constants: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add_file(self, evaluation: Evaluation, file: File) -> None:
        """An instruction that has several of the shapes counts once."""
        terms = [e for e in evaluation.shown_terms(self._query, file) if isinstance(e, tree.Shape)]
        matches = {e.extent: e for term in terms for e in evaluation.shape_matches(term, file)}
        for match in matches.values():
            flow = match.dataflow
            self.types[full_type_of(flow, match.root) or "void"] += 1
            for name in match.term.constants:
                operand = next(step.operand for step in match.steps if step.shape == name)
                self.constants[name.text][str(constant_at(flow, operand))] += 1
        if matches:
            self.folders[dirname(evaluation.project.path_of(file))] += len(matches)
