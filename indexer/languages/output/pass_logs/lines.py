"""A function as lines, read lightly enough to do it for every step of a log, for IR and MIR."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from indexer.languages.ir import categories
from indexer.languages.ir.keywords import CATEGORY_OF_WORD
from indexer.languages.mir.body import FLAGS
from indexer.languages.output.pass_logs.banners import MACHINE_MARK
from indexer.languages.output.pass_logs.definitions import UNKNOWN, Definitions

LABEL = "label"
"""It stands in place of an opcode."""

_TOKEN = re.compile(r'(%(?:[-\w$.]++|"[^"]*+")|[!#]\d++|"[^"]*+"|;.*)')
_MACHINE_TOKEN = re.compile(r'(%bb\.\d++|!\d++|"[^"]*+"|;.*)')
_LABEL = re.compile(r'([-\w$.]++|"[^"]*+"|\w[^;]*(?=: ++; preds))():(?= *+(?:;|$))')
_MACHINE_LABEL = re.compile(r"(bb\.\d++)([^;]*):")
_SLOT = re.compile(r" ?(\d+)B\t")
_WORD = re.compile(r"#?[A-Za-z_][\w.-]*")
_TYPE = re.compile(r"\b(?:i\d+|ptr|float|double|label|void)\b|[<\[]\d+ x")
_CALLS = "call", "invoke"
_CALLEE = re.compile(r"@[^(]+")
_BEFORE_OPCODE = FLAGS | {"tail", "musttail", "notail"}
_OPCODES = {word for word, sort in CATEGORY_OF_WORD.items() if sort in categories.OPCODES}
_COUNTED = re.compile(
    r"\n(?:\d+B\t|\t)?  (?![ \];}]|successors:|liveins:|\w+#|DBG_|(?:tail )?call void @llvm\.dbg)"
)


@dataclass(eq=False, slots=True)
class Line:
    start: int
    end: int
    shape: str
    """Its code, with a bare `%` for each name, and without the numbers of nodes.

    In machine code only blocks are renumbered, so its registers stay as they are written.
    """
    opcode: str
    """It is empty where the line is no instruction, or only goes on with one."""
    name: str
    """The value or the block that it defines, with a `%`."""
    operands: list["Line | str"]
    """A name stands for what these lines do not define, such as an argument or a type."""
    block: "Line | None"
    code: str = ""
    slot: int | None = None
    """The index that machine code has around register allocation."""
    users: list["Line"] = field(default_factory=list)

    @property
    def kind(self) -> tuple[str, ...]:
        """LLVM changes an instruction's operands and flags in place, but not these."""
        return _kind(self.opcode, self.shape)

    @property
    def is_numbered(self) -> bool:
        return is_numbered(self.name)

    @property
    def is_call(self) -> bool:
        return self.opcode in _CALLS

    @property
    def is_instruction(self) -> bool:
        return self.opcode not in ("", LABEL)


@lru_cache(maxsize=4096)
def _kind(opcode: str, shape: str) -> tuple[str, ...]:
    if not opcode:
        return (shape[:8],)
    rest = shape.partition(opcode)[2]
    if opcode not in _OPCODES:  # It is machine code.
        return (opcode,)
    if opcode in _CALLS:
        return opcode, *_CALLEE.findall(rest)[:1]
    constant = rest.rpartition(", ")[2] if opcode == "icmp" else ""
    return opcode, *_TYPE.findall(rest.partition(",")[0]), constant.strip("%!")


def is_numbered(name: str) -> bool:
    return name[1:].removeprefix("bb.").isdigit()


def is_machine_code(lines: Sequence[Line]) -> bool:
    return bool(lines) and lines[0].shape.startswith(MACHINE_MARK)


def count_instructions(text: str) -> int:
    """Takes what LLVM has printed. Debug info does not count."""
    return len(_COUNTED.findall("\n" + text))


def read_lines(texts: Iterable[tuple[int, str]], definitions: Definitions = UNKNOWN) -> list[Line]:
    """Takes the start and the text of each. Comments and blank lines are left out."""
    lines: list[Line] = []
    block, is_machine = None, False
    for start, text in texts:
        slot = _SLOT.match(text) if is_machine else None
        code = text[slot.end() :].strip() if slot else text.strip()
        if not code or (code[0] == ";" and not code.startswith("; Function Attrs")):
            continue
        end, is_machine = start + len(text), is_machine or code.startswith(MACHINE_MARK)
        if label := (_MACHINE_LABEL if is_machine else _LABEL).match(code):
            end = start + text.index(code) + label.end()
            block = Line(start, end, LABEL + label[2], LABEL, f"%{label[1]}", [], None, label[0])
            lines.append(block)
        elif code[0] == ";" or (is_machine and not block):
            lines.append(Line(start, end, code, "", "", [], None, code))
        else:
            shape, opcode, name, operands = _read(code, is_machine)
            if definitions is not UNKNOWN:
                shape = _shape_and_names(code, is_machine, definitions)[0]
            index = int(slot[1]) if slot else None
            lines.append(Line(start, end, shape, opcode, name, list(operands), block, code, index))
    _resolve(lines, definitions)
    return lines


@lru_cache(maxsize=2**15)
def _read(code: str, is_machine_code: bool) -> tuple[str, str, str, tuple[str, ...]]:
    shape, names = _shape_and_names(code, is_machine_code, UNKNOWN)
    opcode, has_result = _opcode(shape, is_machine_code)
    return shape, opcode, names.pop(0) if has_result and names else "", tuple(names)


def _shape_and_names(
    code: str, is_machine_code: bool, definitions: Definitions
) -> tuple[str, list[str]]:
    pieces, names = (_MACHINE_TOKEN if is_machine_code else _TOKEN).split(code), []
    for place in range(1, len(pieces), 2):
        piece = pieces[place]
        if piece[0] == "%":
            names.append(piece)
            pieces[place] = "%"
        elif piece[0] != '"':
            pieces[place] = definitions.of(piece) or piece[0].strip(";")
    return "".join(pieces).rstrip(), names


@lru_cache(maxsize=8192)
def _opcode(shape: str, is_machine_code: bool) -> tuple[str, bool]:
    """Also tells whether the first name is a result."""
    results, equals, rest = shape.partition(" = ")
    has_result = bool(equals) and results == "%"
    words = (e[0] for e in _WORD.finditer(rest if equals and results[-1] != '"' else shape))
    word = next((each for each in words if each not in _BEFORE_OPCODE), "")
    if is_machine_code:
        is_instruction = not shape.startswith(("successors:", "liveins:", "#", "}"))
    else:
        is_instruction = has_result or word in _OPCODES or word.startswith("#dbg")
    return word if is_instruction else "", has_result


def _resolve(lines: list[Line], definitions: Definitions) -> None:
    """Under a `define`, the arguments and the entry block are numbered as LLVM would print them."""
    defined = {line.name: line for line in reversed(lines) if line.name}
    is_whole = any(line.shape.startswith("define ") for line in lines[:2])
    outer: dict[str, str] = {}
    for line in lines:
        for place, name in enumerate(map(str, line.operands)):
            if found := defined.get(name):
                line.operands[place] = found
                found.users.append(line)
            elif is_whole and is_numbered(name) and name not in definitions.numbered_types:
                line.operands[place] = outer.setdefault(name, f"%{len(outer)}")
