"""A query that is still being typed: the word to complete, and the filters around it."""

from dataclasses import dataclass

from app.query_language import tree
from app.query_language.parse import parse
from app.query_language.tokens import Form, Token, quoted, tokenize
from indexer.model.records import Kind

_WORD_FIELDS = (None, "full", "defs", "refs")


@dataclass(frozen=True)
class Unfinished:
    text: str
    word: Token | None
    """The last word that is sought."""
    word_end: int
    path: str
    """What the paths that are offered must hold. If it is empty, none is offered."""
    filters: list[tree.Node]
    """Each must hold of a file."""
    kind: Kind | None

    def defining(self, name: str) -> str:
        """Gives the query with the definitions of a name in the place of its word."""
        assert self.word
        before, after = self.text[: self.word.position], self.text[self.word_end :]
        return f"{before}defs:{quoted(name)} {after}".strip()


def read_unfinished(typed: str) -> Unfinished | None:
    """A field at the end may lack its value. Any other fault raises, as in a finished query."""
    tokens = list(tokenize(typed))
    if tokens and tokens[-1].field and not tokens[-1].value:
        typed = typed[: tokens.pop().position].removesuffix("-")
        tokens = list(tokenize(typed))
    if not tokens:
        return None
    query = parse(typed)
    word, word_end, path = None, 0, ""
    previous = [None, *tokens]
    ends = [*(each.position for each in tokens[1:]), len(typed)]
    for before, token, end in zip(previous, tokens, ends, strict=False):
        is_negated = before and (before.form, before.value) == (Form.OPERATOR, "NOT")
        if is_negated or token.form in (Form.OPERATOR, Form.REGEX):
            continue
        if token.field in _WORD_FIELDS:
            word, word_end = token, end
            path = "" if token.field in ("defs", "refs") else token.value
        elif token.field == "path" and (not word or token is tokens[-1]):
            path = token.value
    conditions = (each for term in tree.wanted_terms(query) for each in term.conditions)
    kind = next((each.kind for each in conditions if isinstance(each, tree.IsKind)), None)
    parts = query.children if isinstance(query, tree.And) else (query,)
    filters = [each for each in parts if _is_filter(each)]
    return Unfinished(typed, word, word_end, "" if kind else path, filters, kind)


def _is_filter(node: tree.Node) -> bool:
    """Git is too slow to be asked for each key, so `hist:` does not count."""
    leaves = [leaf for leaf, _ in tree.leaves(node)]
    return all(isinstance(e, tree.Filter) and not isinstance(e, tree.InHistory) for e in leaves)
