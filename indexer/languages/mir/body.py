"""The blocks and instructions of a machine function, in a `.mir` file or as a pass prints them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from indexer.languages.ir.analysis import Builder
from indexer.languages.ir.names import read_name
from indexer.model.records import NOWHERE, Kind, Linkage, Role, Scope, Style, Target

FLAGS = frozenset(
    """
    frame-setup frame-destroy nnan ninf nsz arcp contract afn reassoc nuw nsw exact nofpexcept
    nomerge unpredictable noconvergent nneg disjoint nusw samesign inbounds
    implicit implicit-def def dead killed undef internal early-clobber debug-use renamable
    """.split()  # noqa: SIM905
)
"""The words that may stand before an opcode."""
LABEL = re.compile(r"(?: *+\d+B)?[ \t]*+(bb\.(\d+)[-\w$.]*)")
"""It matches at the start of a line, where a log may print a slot index."""

_NAME = r'(?:[-\w$.]++|"[^"\n]*+")'
_TOKEN = re.compile(
    rf"""(?P<comment>;.*|^[ \t]*+\#.*|/\*.*?(?:\*/|$)) | (?P<string>"[^"\n]*+")
    | (?P<slot>^\d+B\b) | (?P<label>(?<![%\w.])bb\.(?P<defined>\d+)[-\w$.]*)
    | %bb\.(?P<block>\d+)[-\w$.]* | %subreg\.(?P<index>\w+) | %ir(?:-block)?\.(?P<value>{_NAME})
    | %(?P<frame>(?:stack|fixed-stack|const|jump-table)\.\d++)[-\w$.]*+
    | (?P<listed>(?<=[ ]{{2}})(?:fi|cp)\#-?\d+(?=:))
    | %(?P<virtual>\d++|[-\w$]++)(?:\.(?P<part>\w+))?(?::(?P<class>\w+))?
    | \$(?P<physical>\w+) | @(?P<global>{_NAME}) | !(?P<node>\d+)
    | (?P<field>![\w.]+|(?<![\w-])[\w-]++(?=:\s))
    | (?P<number>-?\d[\w.+-]*) | (?P<word>[A-Za-z_][\w.-]*)""",
    re.VERBOSE | re.MULTILINE,
)
_RESULTS = re.compile(r"(?:\d+B)?[ \t]*+(?:[a-z-]++ )*+[%$][^=;\n]*+(?<= )= ")
_NO_INSTRUCTION = re.compile(
    r"(?: *+\d+B)?[ \t]*+(?:bb\.\d|[a-z]+:|$)| *+[A-Z][a-z][A-Za-z ]++:|%jump-table|[ \t]+\w+#"
)
_LOW_LEVEL_TYPE = re.compile(r"[spif]\d+")
_PLAIN = {
    "comment": (Style.COMMENT, Role.COMMENT),
    "string": (Style.STRING, Role.STRING),
    "slot": (Style.COMMENT, Role.TEXT),
    "field": (Style.FIELD, Role.TEXT),
    "number": (Style.NUMBER, Role.TEXT),
}


def is_instruction(line: str) -> bool:
    return not _NO_INSTRUCTION.match(line) and line.lstrip()[:1] not in ";#}"


def open_function(builder: Builder, name: str, at: tuple[int, int], start: int, end: int) -> int:
    """Defines a machine function whose name is written `at` that range, and gives its scope."""
    symbols = builder.symbols
    target = symbols.add(Target(name, Kind.FUNCTION, Linkage.FILE))
    builder.add_span(*at, Style.FUNCTION, Role.DEFINITION, target)
    symbols.scopes.append(Scope(start, end, name, target))
    return len(symbols.scopes) - 1


@dataclass
class BodyReader:
    """An opcode, a register or a class is a builtin of the kind RECORD, which TableGen defines."""

    builder: Builder
    scope: int
    module: Mapping[str, int] = field(default_factory=dict)
    """The targets of the IR's names, with their sigils: the module's, and this function's."""
    _own: dict[str, int] = field(default_factory=dict)
    _defined: set[int] = field(default_factory=set)
    _fixed_objects: int = 0

    def read(self, start: int, end: int) -> None:
        self._fixed_objects = self.builder.text.count("  fi#-", start, end)
        for line in self.builder.text[start:end].split("\n"):
            self._read_line(line, start, lacks_opcode=is_instruction(line))
            start += len(line) + 1

    def read_operands(self, start: int, end: int) -> None:
        """Reads what YAML quotes, as in `reg: '$edi'`."""
        self._read_line(self.builder.text[start:end], start, lacks_opcode=False)

    def declare(self, name: str, start: int, end: int) -> None:
        """Takes the `id` of an entry in YAML, as `stack.0` or the number of a register."""
        style, role = (
            (Style.VARIABLE, Role.REFERENCE) if name.isdigit() else (Style.FIELD, Role.DEFINITION)
        )
        self.builder.add_span(start, end, style, role, self._local(name, Kind.LOCAL))

    def _read_line(self, line: str, offset: int, *, lacks_opcode: bool) -> None:
        add = self.builder.add_span
        results = _RESULTS.match(line)
        results_end = results.end() if results else 0
        for token in _TOKEN.finditer(line):
            sort, start, end = token.lastgroup or "", offset + token.start(), offset + token.end()
            if sort in _PLAIN:
                add(start, end, *_PLAIN[sort])
            elif token["virtual"]:
                self._virtual(token, offset, is_result=token.start() < results_end)
            elif sort == "physical":
                role = Role.WRITE if token.start() < results_end else Role.REFERENCE
                add(start, end, Style.GLOBAL, role, self._record(token[sort], "$"))
            elif sort != "word":
                add(start, end, *self._name(sort, token))
            elif lacks_opcode and token.start() >= results_end and token[0] not in FLAGS:
                add(start, end, Style.KEYWORD, Role.REFERENCE, self._record(token[0]))
                lacks_opcode = False
            else:
                is_type = _LOW_LEVEL_TYPE.fullmatch(token[0])
                add(start, end, Style.TYPE if is_type else Style.ATTRIBUTE, Role.TEXT)

    def _virtual(self, token: re.Match[str], offset: int, *, is_result: bool) -> None:
        """Outside SSA a register is written many times, and the first defines it."""
        add, target = self.builder.add_span, self._local(token["virtual"], Kind.LOCAL)
        role = Role.REFERENCE
        if is_result:
            role = Role.WRITE if target in self._defined else Role.DEFINITION
            self._defined.add(target)
        add(offset + token.start(), offset + token.end("virtual"), Style.VARIABLE, role, target)
        for group in ("part", "class"):
            if token[group] not in (None, "_"):
                start, end = (offset + each for each in token.span(group))
                add(start, end, Style.TYPE, Role.REFERENCE, self._record(token[group]))

    def _name(self, sort: str, token: re.Match[str]) -> tuple[Style, Role, int]:
        if sort in ("label", "block"):
            role = Role.DEFINITION if sort == "label" else Role.REFERENCE
            number = token["defined"] or token["block"]
            return Style.LABEL, role, self._local(f"bb.{number}", Kind.LABEL)
        if sort == "frame":
            is_listed = token.start() == 0 and token.string.startswith(":", token.end())
            role = Role.DEFINITION if is_listed else Role.REFERENCE
            return Style.FIELD, role, self._local(token[sort], Kind.LOCAL)
        if sort == "listed":
            return Style.FIELD, Role.DEFINITION, self._local(self._object(token[0]), Kind.LOCAL)
        if sort == "index":
            return Style.TYPE, Role.REFERENCE, self._record(token[sort])
        name = str(read_name(token[sort]))
        if sort == "global":
            if (target := self.module.get(f"@{name}", self._own.get(f"@{name}"))) is None:
                imported = Target(name, Kind.GLOBAL, Linkage.EXTERNAL, NOWHERE, "@")
                target = self._own[f"@{name}"] = self.builder.symbols.add(imported)
            return Style.GLOBAL, Role.REFERENCE, target
        style, sigil = (Style.METADATA, "!") if sort == "node" else (Style.VARIABLE, "%")
        target = self.module.get(sigil + name, NOWHERE)
        return style, Role.TEXT if target == NOWHERE else Role.REFERENCE, target

    def _object(self, listed: str) -> str:
        """A log lists `fi#-1` for the last `%fixed-stack`, and `cp#0` for `%const.0`."""
        sort, _, number = listed.partition("#")
        if number.startswith("-"):
            return f"fixed-stack.{int(number[:9]) + self._fixed_objects}"
        return f"{'stack' if sort == 'fi' else 'const'}.{number}"

    def _local(self, name: str, kind: Kind) -> int:
        if name not in self._own:
            target = Target(name, kind, Linkage.LOCAL, self.scope, "%")
            self._own[name] = self.builder.symbols.add(target)
        return self._own[name]

    def _record(self, name: str, sigil: str = "") -> int:
        if name == "noreg":
            return NOWHERE
        symbols = self.builder.symbols
        target = symbols.builtins.setdefault((sigil + name, Kind.RECORD.name), len(symbols.targets))
        if target == len(symbols.targets):
            symbols.add(Target(name, Kind.RECORD, Linkage.BUILTIN, NOWHERE, sigil))
        return target
