"""What the grammar needs to know of a token, in one character.

A module's categories form a string, which plain indexing, `re` and NumPy all read quickly.
Brackets, `,`, `=` and `*` are their own categories.
"""

import numpy as np
from numpy.typing import NDArray

from indexer.model.records import Column, Kind

LOCAL = "%"  # a value, a block or a type
GLOBAL = "@"
COMDAT = "$"
NODE = "!"  # !12
METADATA_NAME = "m"  # !dbg, !DILocation, !llvm.ident
GROUP = "#"
SUMMARY = "^"
LABEL = ":"  # of a block or of a field

COMMENT = ";"
STRING = '"'
NUMBER = "0"
ELLIPSIS = "."
STRAY = "?"
END = " "

TYPE = "t"
VOID = "v"
TARGET_TYPE = "g"
METADATA_TYPE = "M"
ATTRIBUTE = "a"
ADDRSPACE = "s"

KEYWORD = "k"
BEFORE_TYPE = "x"  # x, to
BEFORE_PAD = "w"  # within, from: a value follows without its type
BLOCK_ADDRESS = "B"
USE_LIST = "U"
DEBUG_RECORD = "r"
COMDAT_KEYWORD = "C"
TAIL = "T"
DEFINE = "D"
DECLARE = "d"
TYPE_DEFINITION = "y"
DIRECTIVE = "e"  # starts a top-level entity that is not a function and starts with no name

BINARY = "b"  # its second operand has no type
OPERATOR = "o"  # like BINARY, it may also start a constant expression
PRODUCER = "p"
ATOMIC_UPDATE = "u"
CALL = "c"
INVOKE = "i"
STORE = "S"
FENCE = "f"
TERMINATOR = "j"
CATCH_SWITCH = "h"

OPENING = "([{<"
CLOSING = ")]}>"
CALLS = CALL + INVOKE
TERMINATORS = TERMINATOR + INVOKE + CATCH_SWITCH
WITHOUT_RESULT = STORE + FENCE + TERMINATOR
OPCODES = BINARY + OPERATOR + PRODUCER + ATOMIC_UPDATE + CALL + STORE + FENCE + TERMINATORS
KEYWORDS = OPCODES + KEYWORD + BEFORE_TYPE + BEFORE_PAD + BLOCK_ADDRESS + USE_LIST + DEBUG_RECORD
KEYWORDS += TAIL + DEFINE + DECLARE + TYPE_DEFINITION + DIRECTIVE + COMDAT_KEYWORD
TYPES = TYPE + VOID + TARGET_TYPE + METADATA_TYPE
ATTRIBUTES = ATTRIBUTE + ADDRSPACE
MODULE_NAMES = GLOBAL + COMDAT + NODE + GROUP + SUMMARY
NAMES = MODULE_NAMES + LOCAL + LABEL + METADATA_NAME

KIND_BY_SIGIL = {
    LOCAL: Kind.TYPE,
    GLOBAL: Kind.GLOBAL,
    COMDAT: Kind.COMDAT,
    NODE: Kind.METADATA,
    METADATA_NAME: Kind.METADATA,
    GROUP: Kind.ATTRIBUTE_GROUP,
    SUMMARY: Kind.SUMMARY,
}
"""Outside functions, and unless a definition says more."""


def tabulate(values: dict[str, int], default: int = 0) -> Column:
    """A table by categories' codes, from a value for each group of categories."""
    table = np.full(128, default, np.int32)
    for categories, value in values.items():
        table[among(categories)] = value
    return table


def among(categories: str) -> NDArray[np.bool_]:
    """A table that tells, by a category's code, whether it is one of these."""
    table = np.zeros(128, dtype=np.bool_)
    table[list(categories.encode())] = True
    return table
