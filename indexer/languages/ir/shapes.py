"""What the grammar needs to know of a token, in one character.

A module's shapes form a string, which plain indexing, `re` and NumPy all read quickly.
Brackets, `,`, `=` and `*` are their own shapes.
"""

import numpy as np
from numpy.typing import NDArray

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
METADATA_TYPE = "M"
ATTRIBUTE = "a"
ADDRSPACE = "s"

KEYWORD = "k"
BEFORE_TYPE = "x"  # x, to
BEFORE_PAD = "w"  # within, from: a value follows without its type
BLOCK_ADDRESS = "B"
USE_LIST = "U"
DEBUG_RECORD = "r"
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
MODULE_NAMES = GLOBAL + COMDAT + NODE + GROUP + SUMMARY
NAMES = MODULE_NAMES + LOCAL + LABEL + METADATA_NAME


def among(shapes: str) -> NDArray[np.bool_]:
    """A table that tells, by a shape's code, whether it is one of these."""
    table = np.zeros(128, dtype=np.bool_)
    table[list(shapes.encode())] = True
    return table
