"""From tokens to a tree. NOT binds tightest, then AND, which may be left out, then OR."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from app.errors import BadQueryError
from app.query_language import tree
from app.query_language.patterns import compile_regex
from app.query_language.shapes import read_shape
from app.query_language.tokens import Form, Token, escaped, position_in_query, tokenize
from app.query_language.tree import Node
from app.query_language.words import canonical_language, member_named
from indexer.model.records import Kind, Role

MAX_LENGTH = 1000
MAX_DEPTH = 20
MAX_TERMS = 50

_IN_GLOB = re.compile(r"\{(?P<choices>[^{}]+)\}|(?P<set>\[\w[\w-]*\])|\*\*/|.")


def parse(query: str) -> Node:
    if len(query) > MAX_LENGTH:
        raise BadQueryError(f"a query may have {MAX_LENGTH:,} characters", MAX_LENGTH)
    tokens = list(tokenize(query.encode(errors="replace").decode()))
    terms = [token for token in tokens if token.form is not Form.OPERATOR]
    if len(terms) > MAX_TERMS:
        raise BadQueryError(f"a query may have {MAX_TERMS} terms", terms[MAX_TERMS].position)
    cases = [_case(token) for token in terms if token.field == "case"]
    parser = _Parser(_without_cases(tokens), query)
    node = _conditioned(parser.whole())
    if not cases:
        return node
    return _with_case(node, cases[-1])


def _with_case(node: Node, match_case: bool) -> Node:
    match node:
        case tree.And() | tree.Or():
            return replace(node, children=tuple(_with_case(c, match_case) for c in node.children))
        case tree.Not():
            return tree.Not(_with_case(node.child, match_case))
        case tree.InPath() if not match_case:
            return tree.InPath(replace(node.text, match_case=match_case))
    return replace(node, match_case=match_case) if isinstance(node, tree.Text) else node


def _without_cases(tokens: list[Token]) -> list[Token]:
    """`case:` holds for the whole query, so it drops out, with the AND that joins it."""
    dropped: set[int] = set()
    operators = {n: token.value for n, token in enumerate(tokens) if token.form is Form.OPERATOR}
    for place in (n for n, token in enumerate(tokens) if token.field == "case"):
        if operators.get(place - 1) == "NOT":
            raise BadQueryError("case: cannot be negated", tokens[place].position)
        joins = [
            n for n in (place - 1, place + 1) if operators.get(n) == "AND" and n not in dropped
        ]
        dropped.update([place, *joins[:1]])
    return [token for place, token in enumerate(tokens) if place not in dropped]


def _case(token: Token) -> bool:
    if token.value not in ("yes", "no"):
        raise BadQueryError("case: takes yes or no", token.position)
    return token.value == "yes"


class _Parser:
    def __init__(self, tokens: list[Token], query: str) -> None:
        self._tokens = deque(tokens)
        self._query = query

    def whole(self) -> Node:
        if not self._tokens:
            raise BadQueryError("the query is empty")
        node = self._alternatives(0)
        if self._tokens:
            raise BadQueryError("this parenthesis closes nothing", self._tokens[0].position)
        return node

    def _at(self, *operators: str) -> bool:
        tokens = self._tokens
        return bool(tokens) and tokens[0].form is Form.OPERATOR and tokens[0].value in operators

    def _take(self, operator: str) -> bool:
        return self._at(operator) and bool(self._tokens.popleft())

    def _alternatives(self, depth: int) -> Node:
        children = [self._sequence(depth)]
        while self._take("OR"):
            children.append(self._sequence(depth))
        return tree.Or(tuple(children)) if children[1:] else children[0]

    def _sequence(self, depth: int) -> Node:
        children = [self._operand(depth)]
        while self._tokens and not self._at("OR", ")"):
            self._take("AND")
            children.append(self._operand(depth))
        return tree.And(tuple(children)) if children[1:] else children[0]

    def _operand(self, depth: int) -> Node:
        position = self._tokens[0].position if self._tokens else len(self._query)
        if depth > MAX_DEPTH:
            raise BadQueryError(f"a query may nest {MAX_DEPTH} deep", position)
        if self._take("NOT"):
            return tree.Not(self._operand(depth + 1))
        if self._take("("):
            node = self._alternatives(depth + 1)
            if not self._take(")"):
                raise BadQueryError(
                    "this parenthesis is never closed; quote it to find it", position
                )
            return node
        if not self._tokens or self._tokens[0].form is Form.OPERATOR:
            raise BadQueryError("a term is missing here", position)
        token = self._tokens.popleft()
        try:
            return _leaf(token)
        except BadQueryError as error:
            if token.field == "shape" and error.position is not None:
                position = position_in_query(self._query, token, error.position)
            raise BadQueryError(error.cause, position) from error


def _leaf(token: Token) -> Node:
    field, value = token.field, token.value
    if not value:
        raise BadQueryError(f"{field}: needs a value" if field else "these quotes are empty")
    if token.form is Form.REGEX:
        compile_regex(value, match_case=True)
    text = tree.Text(value, token.form is Form.REGEX)
    match field:
        case "defs" | "refs":
            return tree.Name(value, defining=field == "defs")
        case "shape":
            return tree.Shape(read_shape(value))
        case "path" if token.form is Form.WORD and ("*" in value or "?" in value):
            compile_regex(regex := _regex_of_glob(value), match_case=True)
            return tree.InPath(tree.Text(regex, is_regex=True))
        case "path":
            return tree.InPath(text)
        case "lang" | "type":
            return tree.InLanguage(canonical_language(value))
        case "project":
            return tree.InProject(value)
        case "finding":
            return tree.HasFinding(value)
        case "hist" if text.is_regex:
            raise BadQueryError("hist: takes a part of a message, and no regex")
        case "hist":
            return tree.InHistory(value)
        case "kind":
            return tree.IsKind(member_named(Kind, value))
        case "role":
            return tree.IsRole(member_named(Role, value))
    return text


def _regex_of_glob(glob: str) -> str:
    """It matches whole steps of a path, anywhere in it. `*` also matches `/`."""

    def translated(piece: re.Match[str]) -> str:
        if piece["choices"]:
            return f"({'|'.join(map(escaped, piece['choices'].split(',')))})"
        wildcards = {"**/": "(.*/)?", "*": ".*", "?": "."}
        return piece["set"] or wildcards.get(piece[0]) or escaped(piece[0])

    return "(^|/)" + _IN_GLOB.sub(translated, glob.strip("/")) + "(/|$)"


def _conditioned(node: Node) -> Node:
    """Moves `kind:` and `role:` into the terms beside them. With none, they pick among names."""
    if tree.is_condition(node):
        return tree.Name("*", defining=False, conditions=(node,))
    if isinstance(node, tree.Not):
        return tree.Not(_conditioned(node.child))
    if isinstance(node, tree.Or):
        return tree.Or(tuple(map(_conditioned, node.children)))
    if not isinstance(node, tree.And):
        return node
    children = _flattened(node)
    conditions = tuple(filter(tree.is_condition, children))
    rest = tree.And(tuple(_conditioned(each) for each in children if each not in conditions))
    if conditions and not tree.wanted_terms(rest):
        rest = tree.And((*rest.children, tree.Name("*", defining=False)))
    return _each_term(rest, lambda term: replace(term, conditions=term.conditions + conditions))


def _flattened(node: Node) -> list[Node]:
    if isinstance(node, tree.And):
        return [each for child in node.children for each in _flattened(child)]
    return [node]


def _each_term(node: Node, change: Callable[[tree.Term], tree.Term]) -> Node:
    if isinstance(node, tree.And | tree.Or):
        return replace(node, children=tuple(_each_term(child, change) for child in node.children))
    if isinstance(node, tree.Not):
        return tree.Not(_each_term(node.child, change))
    return change(node) if isinstance(node, tree.Term) else node
