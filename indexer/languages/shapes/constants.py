"""The values of constants, however they are spelled."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

WORDS = "true", "false", "null", "none", "poison", "undef", "zeroinitializer"

_INTEGER = re.compile(r"[-+]?\d{1,4000}|[us]0x[0-9A-Fa-f]{1,3000}")
_DECIMAL = re.compile(r"[-+]?(?:\d+\.\d*(?:[eE][-+]?\d+)?|\d+e[-+]\d+|inf)")
_BITS = re.compile(r"(f?0x[HRKLM]?)([0-9A-Fa-f]{1,32})")
_LANE_TYPE = re.compile(r"<(?:vscale x )?\d+ x (.+)>")
_INTEGER_TYPE = re.compile(r"i(\d{1,7})")
_SPLAT = re.compile(
    r"splat ?\(\S+ (\S+?) ?\)"
    r"|shufflevector ?\(<[^>]+> insertelement ?\(<[^>]+> (?:undef|poison), \S+ (\S+), i\d+ 0\),"
    r" <[^>]+> (?:undef|poison), <[^>]+> zeroinitializer\)"
)
_FORMATS = {"half": (5, 10), "bfloat": (8, 7), "float": (8, 23), "double": (11, 52)}
_FORMATS |= {"x86_fp80": (15, 64), "fp128": (15, 112), "ppc_fp128": (11, 52)}
"""The bits of the exponent, and those after it."""
_TYPE_OF_PREFIX = {"0x": "double", "0xH": "half", "0xR": "bfloat", "0xK": "x86_fp80"}
_TYPE_OF_PREFIX |= {"0xL": "fp128", "0xM": "ppc_fp128"}


class Integer(NamedTuple):
    signed: int
    bits: int

    def equals(self, number: int) -> bool:
        """The number may be signed or unsigned."""
        return number in (self.signed, self.signed % (1 << self.bits))

    def __str__(self) -> str:
        return str(self.signed) if self.bits > 1 else "true" if self.signed else "false"


Constant = Integer | str
"""A float is its `repr`, so that the two zeros differ. What is not understood keeps its text."""


def is_integer(word: str) -> bool:
    return bool(_INTEGER.fullmatch(word))


def is_float(constant: Constant) -> bool:
    return isinstance(constant, str) and constant not in WORDS and is_literal(constant)


def is_literal(word: str) -> bool:
    return word in WORDS or any(each.fullmatch(word) for each in (_INTEGER, _DECIMAL, _BITS))


@lru_cache(maxsize=2**14)
def constant_of(text: str, type: str) -> Constant:
    """A vector whose lanes are all the same stands for one lane."""
    text, lane_type = " ".join(text.split()), _lane_type(type)
    if splat := _SPLAT.fullmatch(text):
        return _scalar(splat[1] or splat[2], lane_type)
    if text.startswith("<") and "(" not in text:
        lanes = {_scalar(e.strip().rpartition(" ")[2], lane_type) for e in text[1:-1].split(",")}
        return lanes.pop() if len(lanes) == 1 else text
    return _scalar(text, lane_type)


@lru_cache(maxsize=2**14)
def is_spelled_by(literal: str, text: str, type: str) -> bool:
    """Tells whether the constant of that text and type is the one that a shape writes."""
    constant = constant_of(text, type)
    if is_integer(literal):
        return isinstance(constant, Integer) and constant.equals(_number(literal))
    if isinstance(constant, Integer) and re.fullmatch(r"0x[0-9A-Fa-f]+", literal):
        return constant.equals(int(literal, 16))
    if literal == "zeroinitializer" and type[:1] not in "<[{%":
        return False
    return constant == _scalar(literal, _lane_type(type))


def _lane_type(type: str) -> str:
    vector = _LANE_TYPE.fullmatch(" ".join(type.split()))
    return vector[1].strip() if vector else type


def _number(word: str) -> int:
    return int(word[1:], 16) if "x" in word else int(word)


def _scalar(text: str, type: str) -> Constant:
    width = _INTEGER_TYPE.fullmatch(type)
    if text == "zeroinitializer":
        is_pointer = type.startswith("ptr") or type.endswith("*")
        text = "0" if width else "0.0" if type in _FORMATS else "null" if is_pointer else text
    if text in ("true", "false"):
        return Integer(-(text == "true"), 1)
    if is_integer(text):
        bits = max(int(width[1]), 1) if width else 64
        half = 1 << bits - 1
        return Integer((_number(text) + half) % (2 * half) - half, bits)
    if _DECIMAL.fullmatch(text):
        with np.errstate(over="ignore"):
            return repr(np.array(float(text), {"half": "f2", "float": "f4"}.get(type, "f8")).item())
    written = _BITS.fullmatch(text)
    return _float_of_bits(written[1], written[2], type) or text if written else text


def _float_of_bits(prefix: str, digits: str, type: str) -> str | None:
    """It is None for a NaN, and for a number that a double cannot hold."""
    type = _TYPE_OF_PREFIX.get(prefix, type)
    if prefix == "0xL":  # The low half is written first.
        digits = digits[16:] + digits[:16]
    elif prefix == "0xM" and not digits[16:].strip("0"):
        digits = digits[:16]
    exponent_bits, fraction_bits = _FORMATS.get(type, (0, 0))
    bits, most = int(digits, 16), 2**exponent_bits - 1
    sign, rest = divmod(bits, 1 << exponent_bits + fraction_bits)
    exponent, fraction = divmod(rest, 1 << fraction_bits)
    fraction_bits -= type == "x86_fp80"  # Its leading one is written.
    fraction %= 1 << fraction_bits
    if sign > 1 or not most or (exponent == most and fraction):
        return None
    whole = fraction + (bool(exponent) << fraction_bits)
    power = max(exponent, 1) - most // 2 - fraction_bits
    if exponent == most:
        return "-inf" if sign else "inf"
    if float(whole) != whole or (whole and not -1074 < power + whole.bit_length() <= 1024):
        return None
    return repr(math.copysign(math.ldexp(whole, power), -sign or 1))
