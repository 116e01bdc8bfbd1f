"""A `.mir` file: YAML documents, of which the first may be IR and each other is a function."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from indexer.languages.ir.analysis import Builder
from indexer.languages.ir.modules import Module, Nature
from indexer.languages.mir.body import BodyReader, open_function
from indexer.model.records import NOWHERE, Analysis, Linkage, Role, Style

_DIVIDER = re.compile(r"^(?:---|\.\.\.)(?!\S)", re.MULTILINE)
_LITERAL = r"[ \t]*+\|[ \t]*+\n((?:[ \t][^\n]*+\n?|\n)*+)"
_MODULE = re.compile(rf"^---{_LITERAL}", re.MULTILINE)
_BODY = re.compile(rf"^body:{_LITERAL}", re.MULTILINE)
_NAME = re.compile(r"""^name:[ \t]*+["']?([^\s"']+)""", re.MULTILINE)
_YAML = re.compile(
    r"""(?P<comment>(?<!\S)\#.*) | (?P<divider>^---|^\.\.\.) | (?P<string>'[^'\n]*+'|"[^"\n]*+")
    | (?P<key>(?<![\w-])[\w-]++(?=:)) | (?P<number>(?<![\w-])-?\d++\b)""",
    re.VERBOSE | re.MULTILINE,
)
_YAML_SPANS = {
    "comment": (Style.COMMENT, Role.COMMENT),
    "divider": (Style.HEADING, Role.TEXT),
    "string": (Style.STRING, Role.STRING),
    "key": (Style.FIELD, Role.TEXT),
    "number": (Style.NUMBER, Role.TEXT),
}
_NAMED_BY_ID = {
    "registers": "",
    "stack": "stack.",
    "fixedStack": "fixed-stack.",
    "constants": "const.",
    "jumpTable": "jump-table.",
}
_ID = re.compile(r"(?<![\w-])id:\s+\Z")
_STARTS_RUST = re.compile(r"(?:\s++|//[^\n]*+)*+(?:fn|const|static|promoted\[|alloc\d|\|)")
_STARTS_MIR = re.compile(r"(?:\s++|#[^\n]*+)*+---(?: \||\s+name:)")


def is_mir(text: str, *, has_other_language: bool) -> bool:
    body = None if has_other_language or not _STARTS_MIR.match(text) else _BODY.search(text)
    return bool(body and "bb.0" in body[1])


def is_of_rustc(suffix: str, text: str | None) -> bool:
    """Rust has a MIR too, which has nothing to do with LLVM's."""
    return suffix == ".mir" and bool(text and _STARTS_RUST.match(text))


def modules_in(text: str) -> list[Module]:
    return [Module(*each.span(1), Nature.MEMBER) for each in _MODULE.finditer(text)]


def analyze(text: str) -> Analysis:
    builder = Builder(text)
    names: defaultdict[str | None, dict[str, int]] = defaultdict(dict)
    for start, end in _documents(text):
        if module := _MODULE.match(text, start, end):
            _add_yaml(builder, start, module.start(1))
            names = _add_module(builder, *module.span(1))
            start = module.end()
        elif name := _NAME.search(text, start, end):
            body = _BODY.search(text, name.end(), end)
            last = body.start(1) + len(body[1].rstrip()) if body else name.end()
            _add_yaml(builder, start, name.start(1) - (text[name.start(1) - 1] in "'\""))
            scope = open_function(builder, name[1], name.span(1), name.start(), last)
            start = name.end() + text.startswith(("'", '"'), name.end())
            if body:
                reader = BodyReader(builder, scope, ChainMap(names[name[1]], names[None]))
                _add_lists(builder, reader, start, body.start(1))
                reader.read(*body.span(1))
                start = body.end()
        _add_yaml(builder, start, end)
    return builder.finish()


def _documents(text: str) -> Iterator[tuple[int, int]]:
    return pairwise([0, *(each.start() for each in _DIVIDER.finditer(text)), len(text)])


def _add_module(builder: Builder, start: int, end: int) -> defaultdict[str | None, dict[str, int]]:
    """Gives the targets of its names, by their function, or else under None."""
    symbols, names = builder.symbols, defaultdict[str | None, dict[str, int]](dict)
    first = len(symbols.targets)
    builder.add_module(start, end)
    for number, target in enumerate(symbols.targets[first:], first):
        if target.linkage is not Linkage.BUILTIN:
            function = None if target.scope == NOWHERE else symbols.scopes[target.scope].name
            names[function][target.sigil + target.name] = number
    return names


def _add_lists(builder: Builder, reader: BodyReader, start: int, end: int) -> None:
    """Reads the YAML above a function's body, whose lists name its registers and its slots."""
    prefix = None
    for token in _YAML.finditer(builder.text, start, end):
        sort, (first, last) = token.lastgroup or "", token.span()
        if sort == "key" and builder.text[first - 1] == "\n":
            prefix = _NAMED_BY_ID.get(token[0])
        if sort == "number" and prefix is not None and _ID.search(builder.text, first - 40, first):
            reader.declare(prefix + token[0], first, last)
        elif sort == "string" and token[0][1] in "$%":
            reader.read_operands(first + 1, last - 1)
        else:
            builder.add_span(first, last, *_YAML_SPANS[sort])


def _add_yaml(builder: Builder, start: int, end: int) -> None:
    for token in _YAML.finditer(builder.text, start, end):
        builder.add_span(*token.span(), *_YAML_SPANS[token.lastgroup or ""])
