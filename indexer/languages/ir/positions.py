"""What a name is, from where it stands in an instruction. Types and values share the `%` sigil."""

import re

import numpy as np
from numpy.typing import NDArray

from indexer.languages.ir import categories as c
from indexer.languages.ir.grammar import Skeleton
from indexer.languages.ir.tokens import Indices, Tokens

_ENDS_TYPE = c.among(c.TYPE + c.VOID + c.LOCAL + c.BEFORE_PAD + "*>]})")
_ENDS_ATTRIBUTE = c.among(c.ATTRIBUTE + c.NUMBER + c.STRING)
_ADDRESSES = c.among(c.LOCAL + c.GLOBAL)
_FOREIGN_BLOCK = re.compile(rf"(?:{c.BLOCK_ADDRESS}\(|{c.USE_LIST}){c.GLOBAL},{c.LOCAL}")


def find_values(tokens: Tokens, skeleton: Skeleton) -> Indices:
    """The `%` tokens that stand where a value or a block must. The others are types."""
    code = tokens.code
    at = (code == ord(c.LOCAL)).nonzero()[0]
    before, after = code[at - 1], code[at + 1]
    after_comma = before == ord(",")
    value = _ENDS_TYPE.take(before)
    # `ptr noundef %x`, but not `alloca inalloca %T`.
    value |= _ENDS_ATTRIBUTE.take(before) & (code[at - 2] != ord(c.PRODUCER))
    # An attribute that is newer than the list of them: `ptr novel %x`.
    value |= (before == ord(c.KEYWORD)) & (code[at - 2] == ord(c.TYPE))
    # `phi i32 [ %x, %block ]`
    value |= (before == ord("[")) & (after == ord(",")) | after_comma & (after == ord("]"))
    if skeleton.opcodes:
        opcode, direct = _instructions_of(tokens, np.array(skeleton.opcodes), at)
        # An opcode that is a mere keyword is unknown, as Alive2's `smin` is.
        is_binary = (code[opcode] == ord(c.BINARY)) | (code[opcode] == ord(c.KEYWORD))
        value |= after_comma & direct & is_binary
    value &= (after != ord("*")) & (after != ord("="))
    if skeleton.return_types:
        value[at.searchsorted(skeleton.return_types)] = False
    values: Indices = at[value]
    return values


def find_stored_addresses(tokens: Tokens, skeleton: Skeleton) -> Indices:
    """The names that are the second operand of a `store`."""
    if c.STORE not in tokens.category:
        return np.empty(0, np.intp)
    code, opcodes = tokens.code, np.array(skeleton.opcodes)
    at = (_ADDRESSES.take(code) | (code == ord(","))).nonzero()[0]
    opcode, direct = _instructions_of(tokens, opcodes, at)
    at = at[direct & (code[opcode] == ord(c.STORE))]
    # Of those names and commas, the last name after a comma; any before it is its type.
    is_comma = code[at] == ord(",")
    commas, names = at[is_comma], at[~is_comma]
    if not len(commas):
        return np.empty(0, np.intp)
    opcode, _ = _instructions_of(tokens, opcodes, names)
    comma = commas[commas.searchsorted(names) - 1]
    is_last = (code[names + 1] != ord("*")) & (code[names + 1] != ord(c.ADDRSPACE))
    addresses: Indices = names[(opcode < comma) & (comma < names) & is_last]
    return addresses


def find_foreign_blocks(tokens: Tokens) -> list[tuple[int, int]]:
    """The function and the block of each `blockaddress` and `uselistorder_bb`."""
    if c.BLOCK_ADDRESS not in tokens.category and c.USE_LIST not in tokens.category:
        return []
    return [(use.end() - 3, use.end() - 1) for use in _FOREIGN_BLOCK.finditer(tokens.category)]


def _instructions_of(
    tokens: Tokens, opcodes: Indices, at: Indices
) -> tuple[Indices, NDArray[np.bool_]]:
    """The last opcode before each token, and whether no bracket is open between the two."""
    opcode = opcodes[opcodes.searchsorted(at) - 1]
    return opcode, (opcode < at) & (tokens.depth[opcode] == tokens.depth[at])
