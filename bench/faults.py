"""Faults to plant in valid IR. They are found by patterns, not by the reader under test."""

import re
from dataclasses import dataclass
from random import Random

_NAME = r"%[\w.]+"
_ARITHMETIC = rf"^ +({_NAME}) = (?:add|sub|mul|and|or|xor|shl)(?: nuw| nsw)* (i\d+) "
_INCOMING = r"\[[^][\n]*\]"


@dataclass(frozen=True)
class Fault:
    kind: str
    pattern: str
    """Matches within one line."""
    replacement: str
    lines_down: int = 0
    """From the match to the fault."""

    def plant(self, text: str, random: Random) -> tuple[str, int] | None:
        """The broken text and the line at fault, or None if the fault fits nowhere."""
        sites = list(re.finditer(self.pattern, text, re.MULTILINE))
        if not sites:
            return None
        site = random.choice(sites)
        broken = text[: site.start()] + site.expand(self.replacement) + text[site.end() :]
        return broken, text.count("\n", 0, site.start()) + 1 + self.lines_down


FAULTS = (
    Fault("dominance", _ARITHMETIC, r"  %planted = xor \2 \1, 1\n\g<0>"),
    Fault("self-reference", rf"({_ARITHMETIC}){_NAME},", r"\1\2,"),
    Fault(
        "misplaced PHI",
        # Only the last PHI of a block, and not before an exception pad, so as to make one fault.
        rf"^ +{_NAME} = phi .*\n(?= +(?:{_NAME} = (?!phi|\w+pad|catchswitch)|br |ret |store ))",
        r"  %planted = add i8 0, 0\n\g<0>",
        lines_down=1,
    ),
    Fault("incomplete PHI", rf"^( +{_NAME} = phi .*\]), {_INCOMING}$", r"\1"),
    Fault("wrong return", r"^ +ret void\b", "  ret i8 0"),
    Fault("parameter attribute", rf"^(define [^;\n]*[( ]i\d+) (?={_NAME}[,)])", r"\1 nonnull "),
    Fault(
        "argument attribute",
        rf"^( +(?:{_NAME} = )?(?:tail )?call [^;\n]*@(?!llvm)[\w.]+\(i\d+) ",
        r"\1 nonnull ",
    ),
    Fault(
        "atomic of one bit",
        r"^ +store ",
        r"  store atomic i1 0, i1* null monotonic, align 1\n\g<0>",
    ),
    Fault("debug node's tag", r"^(!\d+ = !DIDerivedType\(tag: )\w+", r"\1DW_TAG_label"),
    Fault("debug node's operand", r"^(!\d+ = !DILocalVariable\(.*type: )!\d+", r"\1!{}"),
    Fault("metadata tuple", r'^(!\d+ = !\{!"branch_weights").*\}', r"\1}"),
    Fault(
        "global's linkage",
        r"^(@[\w.]+ = )(?:internal |dso_local )?(?=global i\d+ )",
        r"\1appending ",
    ),
    Fault("undefined value", rf"({_ARITHMETIC}){_NAME},", r"\1%planted,"),
    Fault("unknown opcode", rf"^( +{_NAME} = )load ", r"\1lode "),
)
