"""The shapes that LLVM's `PatternMatch` expressions look for, going by their names."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice, product

from indexer.languages.cpp.read.tokens import words_between
from indexer.languages.shapes import opcodes
from indexer.languages.shapes.constants import is_literal
from indexer.languages.shapes.pattern import ANYTHING, MAX_DEPTH, Instruction, Literal, Name, Shape

PREFIX = "m_"
MAX_CHARACTERS = 2000
MAX_ALTERNATIVES = 16

_START = re.compile(rf"\b{PREFIX}(?:c_)?[A-Z]\w*\s*[(<]")
_MATCHER = re.compile(
    rf"{PREFIX}(?:c_)?(?:Specific(?=[IF]Cmp))?(NSW|NUW|Disjoint|NNeg|)(\w+?)(?:Like)?"
)
_OTHER_LIBRARIES = re.compile(r"\b(?:sd_match|SDPatternMatch|VPlanPatternMatch)\b")
_OPCODES = {
    **{opcode: [opcode] for opcode in (*opcodes.OPERAND_COUNTS, "extractvalue", "insertvalue")},
    "extractelt": ["extractelement"],
    "insertelt": ["insertelement"],
    "br": ["br"],
    "shuffle": ["shufflevector"],
    "gep": ["getelementptr"],
    "ptradd": ["getelementptr"],
    "shr": ["lshr", "ashr"],
    "logicalshift": ["shl", "lshr"],
    "shift": ["shl", "lshr", "ashr"],
    "idiv": ["udiv", "sdiv"],
    "irem": ["urem", "srem"],
    "bitwiselogic": ["and", "or", "xor"],
    "zextorsext": ["zext", "sext"],
    "zextorsextorself": ["zext", "sext"],
    "cmp": ["icmp", "fcmp"],
    "zextorself": ["zext"],
    "sextorself": ["sext"],
    "truncorself": ["trunc"],
    "logicaland": ["and"],
    "logicalor": ["or"],
    "logicalop": ["and", "or"],
}
_INTRINSICS = {
    **{name: name for name in ("smax", "smin", "umax", "umin", "fabs", "sqrt", "bswap")},
    **{name: name for name in ("bitreverse", "copysign", "fshl", "fshr")},
    "fmax": "maxnum",
    "fmin": "minnum",
    "fcanonicalize": "canonicalize",
}
_LITERALS = {"zero": "0", "zeroint": "0", "one": "1", "allones": "-1", "poison": "poison"}
_LITERALS |= {"undefvalue": "undef", "fpone": "1.0", "negzerofp": "-0.0"}
_LITERALS |= {"poszerofp": "0.0", "anyzerofp": "0.0"}
_VALUES = "value", "specific", "deferred", "instruction"
_SOME_CONSTANT = re.compile(
    "apint|apfloat|constantfp|constantint|(imm)?constant$|specificint|checkedint|.*power2|.*mask(orzero)?$"
    "|(non)?negative|.*positive|maxsigned"
)


@dataclass(frozen=True)
class Expression:
    extents: tuple[tuple[int, int], ...]
    """The start and end of each of its parts. One that is put together has several."""
    shapes: list[Instruction]
    """A matcher such as `m_Shr` has several."""

    def holds(self, other: "Expression") -> bool:
        """Tells whether each part of the other lies in one of its own."""
        return all(
            any(first <= start and end <= last for first, last in self.extents)
            for start, end in other.extents
        )


@dataclass(frozen=True)
class Call:
    name: str
    template: list[str]
    arguments: list["Call | str"]


def is_of_other_library(text: str) -> bool:
    return bool(_OTHER_LIBRARIES.search(text))


def expressions_in(text: str) -> Iterator[Expression]:
    """Yields the outermost ones, those in comments too. Other libraries' namesakes are left out."""
    position = len(text) if is_of_other_library(text) else 0
    while found := _START.search(text, position):
        expression = expression_at(text, found.start())
        position = expression.extents[0][1] if expression else found.end()
        if expression:
            yield expression


def expression_at(text: str, start: int) -> Expression | None:
    if not _START.match(text, start):
        return None
    end = text.find(";", start, start + MAX_CHARACTERS)
    tokens = words_between(text, start, end if end >= 0 else min(start + MAX_CHARACTERS, len(text)))
    call, stop = _call([word for word, _ in tokens], 0, 0)
    shapes = [e for e in Translator().shapes(call) if isinstance(e, Instruction)] if call else []
    return Expression(((start, tokens[stop - 1][1] + 1),), shapes) if shapes else None


def matcher_in(words: list[str]) -> Call | None:
    return _call(words, 2 * (words[:2] == ["PatternMatch", "::"]), 0)[0]


def _call(words: list[str], at: int, depth: int) -> tuple[Call | None, int]:
    """Reads a matcher, and gives the word after it. The parameters of a declaration are none."""
    opening = words.index("(", at) if "(" in words[at:] else 0
    is_matcher = opening > at and words[at].startswith(PREFIX) and words[at + 1] in "(<"
    if not is_matcher or depth > MAX_DEPTH or words[opening + 1 : opening + 2] == ["const"]:
        return None, at
    arguments: list[Call | str] = []
    first, nesting = opening + 1, 0
    for place in range(first, len(words)):
        if not nesting and words[place] in ",)":
            first += 2 * (words[first : first + 2] == ["PatternMatch", "::"])
            if own := words[first:place]:
                arguments.append(_call(own, 0, depth + 1)[0] or "".join(own))
            if words[place] == ")":
                return Call(words[at], words[at + 2 : opening - 1], arguments), place + 1
            first = place + 1
        nesting += (words[place] in "([{") - (words[place] in ")]}")
    return None, at


class Translator:
    def __init__(self, aliases: Mapping[str, str] | None = None) -> None:
        """`aliases` give one spelling to the variables that hold the same value."""
        self._aliases = aliases or {}
        self._names: dict[str, Name] = {}

    def name_of(self, variable: str) -> Name:
        variable = self._aliases.get(variable, variable)
        is_fit = variable.isidentifier() and variable[0].isupper() and variable.isascii()
        own = Name(variable if is_fit else f"%{len(self._names)}")
        return self._names.setdefault(variable, Name(f"%{own}") if own.is_constant else own)

    def shapes(self, call: Call | str) -> list[Shape]:
        """Gives its alternatives. What is not understood matches anything."""
        if isinstance(call, str) or not (parts := _MATCHER.fullmatch(call.name)):
            return [ANYTHING]
        flag, name = parts[1].lower(), parts[2].lower().removesuffix("forbidpoison")
        if name == "undef":
            return [Literal("poison"), Literal("undef")]
        if leaf := self._leaf(name, call.arguments[-1] if call.arguments else ""):
            return [leaf]
        predicate, arguments = "", call.arguments
        if name.endswith("cmp") and len(arguments) == 3:
            predicate, arguments = str(arguments[0]).rpartition("CMP_")[2].lower(), arguments[1:]
        operands = [self.shapes(each) for each in arguments]
        if name == "combineor":
            return [each for alternatives in operands for each in alternatives]
        choices = islice(product(*operands), MAX_ALTERNATIVES)
        made = (each for own in choices for each in _made(name, call.template, own))
        return [_marked(each, flag, predicate) for each in islice(made, MAX_ALTERNATIVES)]

    def _leaf(self, name: str, argument: Call | str) -> Shape | None:
        variable = argument if isinstance(argument, str) else ""
        if name == "mask":  # That of a shuffle.
            return ANYTHING
        if name in _LITERALS:
            return Literal(_LITERALS[name])
        if name.startswith("specific") and is_literal(variable):
            return Literal(variable)
        if _SOME_CONSTANT.match(name):
            number = sum(each.is_constant for each in self._names.values()) + 1
            own = self._names.setdefault(variable or f"#{number}", Name(f"C{number}"))
            return replace(own, matcher=name)
        return self.name_of(variable) if name in _VALUES and variable else None


def _made(name: str, template: list[str], operands: tuple[Shape, ...]) -> Iterator[Shape]:
    inner = next((each for each in operands if isinstance(each, Instruction)), None)
    if name == "oneuse" and inner:
        yield replace(inner, has_one_use=True)
    elif name == "exact" and inner:
        yield _marked(inner, "exact", "")
    elif name in ("oneuse", "combineand", "allowreassoc") and operands:
        yield inner or operands[0]
    elif name == "neg":
        yield instruction_of("sub", Literal("0"), *operands)
    elif name == "not":
        yield instruction_of("xor", *operands, Literal("-1"))
    elif name in _INTRINSICS or (name == "intrinsic" and template):
        id = _INTRINSICS.get(name) or template[-1]
        yield Instruction("call", (Literal(f"@llvm.{id.replace('_', '.')}"), *operands), True)
    elif name in _OPCODES:
        indices = [Literal(each) for each in template if is_literal(each)]
        yield from (instruction_of(opcode, *operands, *indices) for opcode in _OPCODES[name])
        if name in ("logicaland", "logicalop") and len(operands) == 2:
            yield instruction_of("select", *operands, Literal("false"))
        if name in ("logicalor", "logicalop") and len(operands) == 2:
            yield instruction_of("select", operands[0], Literal("true"), operands[1])
    else:
        yield ANYTHING


def instruction_of(opcode: str, *operands: Shape) -> Instruction:
    count = opcodes.OPERAND_COUNTS.get(opcode)
    if opcode in opcodes.ON_FLOATS:
        operands = tuple(Literal("0.0") if each == Literal("0") else each for each in operands)
    return Instruction(opcode, operands[:count], is_open=count is None or len(operands) < count)


def _marked(shape: Shape, flag: str, predicate: str) -> Shape:
    if not isinstance(shape, Instruction):
        return shape
    flags = (flag,) if flag in opcodes.FLAGS.get(shape.opcode, ()) else shape.flags
    is_known = predicate in opcodes.PREDICATES.get(shape.opcode, ())
    return replace(shape, flags=flags, predicate=predicate if is_known else shape.predicate)
