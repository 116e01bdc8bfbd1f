"""What an operand is, from where it stands. Types and values share the `%` sigil."""

import re

import numpy as np
from numpy.typing import NDArray

from indexer.languages.ir import shapes as s
from indexer.languages.ir.grammar import Outline
from indexer.languages.ir.tokens import Indices, Tokens

_ENDS_TYPE = s.among(s.TYPE + s.VOID + s.LOCAL + s.BEFORE_PAD + "*>]})")
_ENDS_ATTRIBUTE = s.among(s.ATTRIBUTE + s.NUMBER + s.STRING)
_ADDRESSES = s.among(s.LOCAL + s.GLOBAL)
_FOREIGN_BLOCK = re.compile(rf"(?:{s.BLOCK_ADDRESS}\(|{s.USE_LIST}){s.GLOBAL},{s.LOCAL}")


def find_values(tokens: Tokens, outline: Outline) -> Indices:
    """The `%` tokens that stand where a value or a block must. The others are types."""
    code = tokens.code
    at = (code == ord(s.LOCAL)).nonzero()[0]
    before, after = code[at - 1], code[at + 1]
    after_comma = before == ord(",")
    value = _ENDS_TYPE.take(before)
    # `ptr noundef %x`, but not `alloca inalloca %T`.
    value |= _ENDS_ATTRIBUTE.take(before) & (code[at - 2] != ord(s.PRODUCER))
    # An attribute that is newer than the list of them: `ptr novel %x`.
    value |= (before == ord(s.KEYWORD)) & (code[at - 2] == ord(s.TYPE))
    # `phi i32 [ %x, %block ]`
    value |= (before == ord("[")) & (after == ord(",")) | after_comma & (after == ord("]"))
    if outline.opcodes:
        opcode, direct = _instructions_of(tokens, np.array(outline.opcodes), at)
        value |= after_comma & direct & (code[opcode] == ord(s.BINARY))
    value &= (after != ord("*")) & (after != ord("="))
    if outline.return_types:
        value[at.searchsorted(outline.return_types)] = False
    values: Indices = at[value]
    return values


def find_stored_addresses(tokens: Tokens, outline: Outline) -> Indices:
    """The names that are the second operand of a `store`."""
    if s.STORE not in tokens.shape:
        return np.empty(0, np.intp)
    code, opcodes = tokens.code, np.array(outline.opcodes)
    at = (_ADDRESSES.take(code) | (code == ord(","))).nonzero()[0]
    opcode, direct = _instructions_of(tokens, opcodes, at)
    at = at[direct & (code[opcode] == ord(s.STORE))]
    # Of those names and commas, the last name after a comma; any before it is its type.
    is_comma = code[at] == ord(",")
    commas, names = at[is_comma], at[~is_comma]
    if not len(commas):
        return np.empty(0, np.intp)
    opcode, _ = _instructions_of(tokens, opcodes, names)
    comma = commas[commas.searchsorted(names) - 1]
    is_last = (code[names + 1] != ord("*")) & (code[names + 1] != ord(s.ADDRSPACE))
    addresses: Indices = names[(opcode < comma) & (comma < names) & is_last]
    return addresses


def find_foreign_blocks(tokens: Tokens) -> list[tuple[int, int]]:
    """The function and the block of each `blockaddress` and `uselistorder_bb`."""
    if s.BLOCK_ADDRESS not in tokens.shape and s.USE_LIST not in tokens.shape:
        return []
    return [(use.end() - 3, use.end() - 1) for use in _FOREIGN_BLOCK.finditer(tokens.shape)]


def _instructions_of(
    tokens: Tokens, opcodes: Indices, at: Indices
) -> tuple[Indices, NDArray[np.bool_]]:
    """The last opcode before each token, and whether no bracket is open between the two."""
    opcode = opcodes[opcodes.searchsorted(at) - 1]
    return opcode, (opcode < at) & (tokens.depth[opcode] == tokens.depth[at])
