"""Reads TableGen, one file at a time."""

from msgspec import msgpack

from indexer.languages.tablegen.read.statements import MAX_ASSIGNMENTS, MAX_LETS, Parser
from indexer.languages.tablegen.read.tokens import Tokens
from indexer.languages.tablegen.read.values import MAX_DEPTH, TooDeepError
from indexer.languages.tablegen.tree import (
    DERIVED,
    FIELD,
    NAME,
    OPERANDS,
    SETS,
    TELLING_FIELDS,
    Definition,
    Op,
)
from indexer.model.records import Analysis, Kind, Role, Style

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
_VARIABLES = frozenset({Kind.PARAMETER, Kind.LOCAL})


def analyze(text: str) -> Analysis:
    tokens = Tokens(text)
    parser, problem = Parser(tokens), None
    try:
        parser.read_file()
        if parser.has_dropped_lets:
            problem = f"more than {MAX_LETS} `let` bindings nest, so fields may lack the outer ones"
        elif parser.has_dropped_parts:
            problem = f"a field is set in more than {MAX_ASSIGNMENTS} parts, so it is unknown"
    except TooDeepError:
        problem = f"nested more than {MAX_DEPTH} deep"
    styles = [_STYLES.get(target.kind, Style.NAME) for target in parser.targets]
    roles = [Role.READ if each.kind in _VARIABLES else Role.REFERENCE for each in parser.targets]
    return Analysis(
        tokens.spans(styles, roles),
        parser.targets,
        headings=parser.headings,
        exports=_exports(parser.definitions, list(parser.questions.operands)),
        questions=msgpack.encode(parser.questions),
        problem=problem,
    )


def _exports(
    definitions: dict[tuple[str, Kind], Definition], operands: list[str]
) -> dict[str, bytes]:
    named: dict[str, list[Definition | str]] = {OPERANDS: [*operands]} if operands else {}
    for (name, _), definition in definitions.items():
        named.setdefault(NAME + name, []).append(definition)
        for field in definition.fields:
            named.setdefault(FIELD + field, []).append(name)
        for base in definition.bases if definition.kind is Kind.RECORD else ():
            named.setdefault(DERIVED + base.text, []).append(name)
        for field in TELLING_FIELDS if definition.kind is Kind.CLASS else ():
            value = definition.values.get(field)
            if value and value.op in (Op.STRING, Op.NUMBER) and value.text not in ("", "0"):
                named.setdefault(SETS + field, []).append(value.text)
    return {name: msgpack.encode(each) for name, each in named.items()}
