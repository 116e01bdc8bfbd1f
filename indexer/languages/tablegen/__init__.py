"""Reads TableGen, one file at a time."""

from msgspec import msgpack

from indexer.languages.tablegen.statements import Parser
from indexer.languages.tablegen.tokens import Tokens
from indexer.languages.tablegen.tree import FIELD, NAME, Definition
from indexer.languages.tablegen.values import MAX_DEPTH, TooDeepError
from indexer.model import Analysis, Kind, Linkage, Role, Style

_STYLES = {
    Kind.CLASS: Style.CLASS,
    Kind.MULTICLASS: Style.CLASS,
    Kind.TYPE: Style.TYPE,
    Kind.FIELD: Style.FIELD,
    Kind.RECORD: Style.CONSTANT,
    Kind.GLOBAL: Style.GLOBAL,
    Kind.PARAMETER: Style.VARIABLE,
    Kind.LOCAL: Style.VARIABLE,
}
_ROLES = {Linkage.LOCAL: Role.READ, Linkage.LINKED: Role.REFERENCE}


def analyze(text: str) -> Analysis:
    tokens = Tokens(text)
    parser, problem = Parser(tokens), None
    try:
        parser.read_file()
    except TooDeepError:
        problem = f"nested more than {MAX_DEPTH} deep"
    styles = [_STYLES.get(target.kind, Style.NAME) for target in parser.targets]
    return Analysis(
        tokens.spans(styles, [_ROLES[target.linkage] for target in parser.targets]),
        parser.targets,
        headings=parser.headings,
        exports=_exports(parser.definitions),
        questions=msgpack.encode(parser.questions),
        problem=problem,
    )


def _exports(definitions: dict[tuple[str, Kind], Definition]) -> dict[str, bytes]:
    named: dict[str, list[Definition | str]] = {}
    for (name, _), definition in definitions.items():
        named.setdefault(NAME + name, []).append(definition)
        for field in definition.fields:
            named.setdefault(FIELD + field, []).append(name)
    return {name: msgpack.encode(each) for name, each in named.items()}
