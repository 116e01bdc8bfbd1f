"""What the name in a banner tells of its pass."""

import re

_CLASS = re.compile(r"(?:\d+-)?(?:[^<]*::)?(\w*)")
_DESCRIBED = re.compile(r"(.*) \(([\w.-]+)\)")
_WORKS_OUTSIDE_LOOP = re.compile(r"Rotat|Unswitch|IndVar|Unroll|Delet|Idiom|Strength|Flatten")
_MANAGES = re.compile(
    r"PassManager|PassAdaptor|AnalysisManagerProxy|DevirtSCCRepeatedPass|ModuleInlinerWrapperPass"
    r"|VerifierPass|Print(?:Module|MIR)\w*Pass"
)
_DELETES_FUNCTIONS = re.compile(
    r"Global(?:DCE|Opt)|Inlin|AvailableExternally|MergeFunc|Dead Global|IPSCCP|Attributor|OpenMP"
)
_CHANGES_CALLERS = re.compile(r"ArgumentPromotion|Promote 'by reference'|Attributor|OpenMPOptCGSCC")
_MOVES = re.compile(
    r"LICM|Invariant Code|(?i:sink)|InstCombine|Reassociate|LoopRotate|Inlin|Unroll|LoopSimplify"
    r"|LoopVectorize|Speculat"
)
_REBUILDS = re.compile(
    r"Combine|SROA|Reassociate|CodeGen ?Prepare|SimplifyCFG|IndVar|Peephole|Fixup"
)
_NEVER_CHOSEN = re.compile(
    r"Annotation2Metadata|ForceFunctionAttrs|AnnotationRemarks|(?:Require|Invalidate)Analysis"
    r"|WarnMissedTransformations|\((?:gc-lowering|stackmap-liveness|funclet-layout|fentry-insert)\)"
)
_ENDS_PIPELINE = re.compile(
    r"AnnotationRemarks|RelLookupTable|CGProfile|Verifier|Bitcode|PrintModule"
)


def works_outside_loop(name: str) -> bool:
    """Tells whether a loop pass commonly changes more than the blocks that it prints."""
    return bool(_WORKS_OUTSIDE_LOOP.search(name))


def is_manager(name: str) -> bool:
    """LLVM prints no dump for it."""
    return bool(_MANAGES.search(name.partition("<")[0]))


def is_inliner(name: str) -> bool:
    return "Inlin" in name


def selects_instructions(name: str) -> bool:
    """It makes the first machine code of a function."""
    return bool(re.search("Instruction Selection|IRTranslator", name))


def is_loop_pass(name: str) -> bool:
    return "Loop" in class_of(name)


def deletes_functions(name: str) -> bool:
    return bool(_DELETES_FUNCTIONS.search(name))


def changes_callers(name: str) -> bool:
    """Tells whether a pass on an SCC rewrites the calls of that, which its dump does not show."""
    return bool(_CHANGES_CALLERS.search(name))


def expands_expressions(name: str) -> bool:
    """It computes values afresh from its analysis, often just as they were."""
    return "Strength" in name


def rebuilds_calls(name: str) -> bool:
    """It makes a call anew where that gets other arguments."""
    return changes_callers(name) or bool(re.search("Dead ?Argument|SROA", name))


def computes_again(name: str) -> bool:
    return "Coalesc" in name


def rewrites_slots(name: str) -> bool:
    return "SROA" in name


def copies_loops(name: str) -> bool:
    """Which of the copies of a loop's body is the original cannot be told."""
    return bool(re.search("Unroll|Unswitch", name))


def moves_instructions(name: str) -> bool:
    """Another pass may well make a copy in the other block, and erase the original."""
    return bool(_MOVES.search(name))


def rebuilds_instructions(name: str) -> bool:
    """Tells whether it often makes a new instruction where it could have altered the old one."""
    return bool(_REBUILDS.search(name))


def is_never_chosen(name: str) -> bool:
    """It is in the default pipelines and does next to nothing, so nobody picks its dump."""
    return bool(_NEVER_CHOSEN.search(name))


def opens_pipeline(name: str) -> bool:
    return bool(re.search("Annotation2Metadata|ForceFunctionAttrs", name))


def opens_o0(name: str) -> bool:
    """Of LLVM's own pipelines, only that one starts with a pass on a function."""
    return bool(re.search("EntryExitInstrumenter|AddDiscriminators", name))


def is_late(name: str) -> bool:
    """It is among the last of a back end."""
    return bool(re.search("Live DEBUG_VALUE|Stack Frame Layout", name))


def is_last_on_function(name: str) -> bool:
    """It is that in each of LLVM's own pipelines."""
    return class_of(name) == "AnnotationRemarksPass"


def ends_pipeline(name: str) -> bool:
    return bool(_ENDS_PIPELINE.search(name))


def class_of(name: str) -> str:
    """It drops the namespace, any template arguments, and the number of -print-pass-numbers."""
    return found[1] if (found := _CLASS.match(name)) else ""


def description_of(name: str) -> str | None:
    """It is None for a pass of the new manager."""
    if found := _DESCRIBED.fullmatch(name):
        return found[1]
    return name if " " in name and "<" not in name and "::" not in name else None


def id_of(name: str) -> str | None:
    """Gives what a legacy pass is called on the command line."""
    return found[2] if (found := _DESCRIBED.fullmatch(name)) else None
