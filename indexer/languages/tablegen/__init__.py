"""Reads TableGen, one file at a time."""

from msgspec import msgpack

from indexer.languages.tablegen.statements import Parser
from indexer.languages.tablegen.tokens import Tokens
from indexer.languages.tablegen.tree import FILE_TARGET
from indexer.languages.tablegen.values import MAX_DEPTH, TooDeepError
from indexer.model import Analysis, Role, Spans, Style


def analyze(text: str) -> Analysis:
    tokens = Tokens(text)
    parser, problem = Parser(tokens), None
    try:
        parser.read_file()
    except TooDeepError:
        problem = f"nested more than {MAX_DEPTH} deep"
    flat: list[int] = [0, 0, Style.NAME, Role.DEFINITION, FILE_TARGET]
    flat += [value for row in tokens.rows + tokens.skipped if row[2] for value in row]
    return Analysis(
        Spans.from_flat(flat),
        parser.targets,
        headings=parser.headings,
        questions=msgpack.encode(parser.questions),
        problem=problem,
    )
