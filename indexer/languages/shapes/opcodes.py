"""What shapes need to know of IR's opcodes."""

from functools import lru_cache

from indexer.languages.ir import categories as c
from indexer.languages.ir.keywords import CATEGORY_OF_WORD


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _of_category(categories: str) -> frozenset[str]:
    return frozenset(word for word, each in CATEGORY_OF_WORD.items() if each in categories)


ALL = _of_category(c.OPCODES)
CALLS = _of_category(c.CALLS)
TERMINATORS = _of_category(c.TERMINATOR)
MAY_LACK_RESULT = CALLS | _of_category(c.WITHOUT_RESULT)
CASTS = _words(
    """trunc zext sext fptrunc fpext uitofp sitofp fptoui fptosi inttoptr ptrtoint ptrtoaddr bitcast
    addrspacecast"""
)
ON_FLOATS = _words("fadd fsub fmul fdiv frem fneg fcmp fptrunc fpext fptoui fptosi")

OPERAND_COUNTS = {
    **dict.fromkeys([*CASTS, "fneg", "freeze", "load", "resume", "va_arg"], 1),
    **dict.fromkeys([*_of_category(c.BINARY), "store", "extractelement", "atomicrmw"], 2),
    **dict.fromkeys(["select", "insertelement", "shufflevector", "cmpxchg"], 3),
}
"""Only the opcodes that always have as many are listed."""
LEAST_OPERANDS = OPERAND_COUNTS | {"extractvalue": 2, "insertvalue": 3, "switch": 2}

COMMUTATIVE = _words("add mul and or xor fadd fmul")
COMMUTATIVE_INTRINSICS = _words(
    """smax smin umax umin maxnum minnum maximum minimum maximumnum minimumnum fma fmuladd sadd_sat
    uadd_sat sadd_with_overflow uadd_with_overflow smul_with_overflow umul_with_overflow smul_fix
    umul_fix smul_fix_sat umul_fix_sat"""
)

WITH_FLAG_ARGUMENT = {"abs": 2, "ctlz": 2, "cttz": 2, "memcpy": 4, "memmove": 4, "memset": 4}
"""The arguments of the intrinsics whose last one people leave out."""

PREDICATES = {
    "icmp": _words("eq ne ugt uge ult ule sgt sge slt sle"),
    "fcmp": _words("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"),
    "atomicrmw": _words(
        """xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin fmaximum fminimum
        uinc_wrap udec_wrap usub_cond usub_sat"""
    ),
}
COMPARISONS = _words("icmp fcmp")

_FAST_MATH = _words("nnan ninf nsz arcp contract afn reassoc")
TAILS = _of_category(c.TAIL)
FLAGS = {
    **dict.fromkeys(["add", "sub", "mul", "shl", "trunc"], _words("nuw nsw")),
    **dict.fromkeys(["udiv", "sdiv", "lshr", "ashr"], _words("exact")),
    **dict.fromkeys(["zext", "uitofp"], _words("nneg")),
    **dict.fromkeys(["load", "store"], _words("atomic volatile")),
    **dict.fromkeys([*ON_FLOATS - {"fptoui", "fptosi"}, "select", "phi"], _FAST_MATH | {"fast"}),
    "call": _FAST_MATH | {"fast"} | TAILS,
    "or": _words("disjoint"),
    "icmp": _words("samesign"),
    "getelementptr": _words("inbounds nusw nuw"),
    "cmpxchg": _words("weak volatile"),
    "atomicrmw": _words("volatile"),
}


def swapped(predicate: str) -> str:
    """Gives the predicate that holds with the operands the other way round."""
    other = {"gt": "lt", "lt": "gt", "ge": "le", "le": "ge"}.get(predicate[1:])
    return predicate[0] + other if other else predicate


@lru_cache(maxsize=4096)
def implied_words(head: str) -> frozenset[str]:
    """Gives an instruction's flags and predicate, with the flags that those amount to."""
    words = _words(head)
    if "fast" in words or words >= _FAST_MATH:
        words |= _FAST_MATH | {"fast"}
    return words | {"nusw"} if "inbounds" in words else words
