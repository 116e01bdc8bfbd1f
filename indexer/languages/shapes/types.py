"""Types as they are written, and the one that an instruction is known by."""

import re
from functools import lru_cache

from indexer.languages.shapes import opcodes
from indexer.model.dataflow import Dataflow

_TYPED_POINTER = re.compile(r"(<(?:vscalex)?\d+x(?=.*\*>$))?.*?(addrspace\(\d+\))?\*(>?)")


@lru_cache(maxsize=4096)
def is_type(wanted: str, written: str) -> bool:
    """`ptr` also stands for the typed pointers of old IR."""
    wanted, written = "".join(wanted.split()), "".join(written.split())
    pointer = _TYPED_POINTER.fullmatch(written) if "ptr" in wanted else None
    return wanted in (written, pointer and "{}ptr{}{}".format(*pointer.groups("")))


def type_of(dataflow: Dataflow, instruction: int) -> str:
    """It is the first type written, but for a select's that of its arms and a call's its result."""
    words, opcode = dataflow.words, dataflow.words[dataflow.opcode[instruction]]
    if opcode == "select" and (operands := dataflow.operands_of(instruction)):
        return words[dataflow.value_type[operands[-1]]]
    type = words[dataflow.type[instruction]]
    return _result_of(type) if opcode in opcodes.CALLS else type


def full_type_of(dataflow: Dataflow, instruction: int) -> str:
    type, cast_type = (
        type_of(dataflow, instruction),
        dataflow.words[dataflow.cast_type[instruction]],
    )
    return " ".join((f"{type} to {cast_type}" if cast_type else type).split())


@lru_cache(maxsize=4096)
def _result_of(type: str) -> str:
    """A call may write the whole type of its callee."""
    if not type.endswith(")"):
        return type
    depth = 0
    for at in reversed(range(len(type))):
        depth += (type[at] == ")") - (type[at] == "(")
        if not depth:
            return type if type.endswith(("addrspace", "target"), 0, at) else type[:at].rstrip()
    return type
