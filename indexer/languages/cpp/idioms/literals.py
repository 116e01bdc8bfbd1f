"""What a string literal names in IR, as far as the call that takes it tells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto


class Named(Enum):
    BLOCK = auto()
    VALUE = auto()
    GLOBAL = auto()
    TYPE = auto()
    ATTRIBUTE = auto()
    METADATA_KIND = auto()
    METADATA_STRING = auto()


@dataclass(frozen=True)
class Naming:
    named: frozenset[Named]
    """What the literal may name. It is empty if the literal is compared, printed or looked up."""
    callee: str = ""
    """The function that takes it. It is empty if the literal is only stored under a name."""
    is_default: bool = False
    """It is a parameter's default, and so serves every caller that gives no name."""


_CALLEES = {
    Named.BLOCK: r"(?:\w+::)*BasicBlock::Create|\w*BasicBlock\w*|getJumpDest\w*"
    r"|(?:[Cc]reate|[Ss]plit)\w*(?:Block|BB)\w*|splitBB\w*",
    Named.GLOBAL: r"(?:\w+::)*(?:Function::[Cc]reate\w*|Global\w+(?:::create)?)"
    r"|LLVMAdd(?:Function|Global)"
    r"|getOrInsert(?:Function|Global)\w*|(?:[Cc]reate|[Gg]etOrCreate|[Gg]etAddrOf|[Dd]eclare)\w*"
    r"(?:Runtime|Global|Function|MetadataVar|CString|Variable)\w*",
    Named.TYPE: r"(?:\w+::)*StructType::create|LLVMStructCreateNamed",
    Named.ATTRIBUTE: r"(?:add|set)\w*Attr(?:ibute)?(?:AtIndex)?|(?:\w+::)*Attribute::get",
    Named.METADATA_KIND: r"(?:set|add)Metadata|getOrInsertNamedMetadata|\w*FIXED_MD_KIND",
    Named.METADATA_STRING: r"(?:\w+::)*MDString::get|createString|(?:add|set)ModuleFlag"
    r"|add\w+Metadata\w*",
    Named.VALUE: r"(?:Create|Emit|LLVMBuild)[A-Z]\w*"
    r"|(?:\w+::)*(?:\w+Inst|PHINode|\w+Operator)(?:::Create\w*)?",
}
_MAKERS = [(named, re.compile(callees)) for named, callees in _CALLEES.items()]
_RENAMED = frozenset({Named.BLOCK, Named.VALUE, Named.GLOBAL, Named.TYPE})
_NOTHING = Naming(frozenset())

_STATEMENT_CHARACTERS = 600
_ASSIGNMENT_CHARACTERS = 120
_FUNCTION_CHARACTERS = 4000
_ASSIGNED = re.compile(r"\b(\w++)(?:\[\])?\s*=(?!=)(?:[^=;]*[?:])?$")
_NAME_LIKE = re.compile(r'"([\w.$-]+)"')
_NO_CODE = re.compile(r'"(?:[^"\\\n]|\\.)*"|//.*|/\*.*?\*/')
_BRACKET = re.compile(r"[();{}]")
_CALLEE = re.compile(r"\s*(?:>[^<>()]*<)?([\w:]*)")  # It reads backwards.
_WRAPPERS = re.compile(r"(?:llvm::|std::)?(?:Twine|StringRef|string)|")
_STORED = re.compile(r"[Nn]ame\d*(?:\[\])?\s*=\s*(?:[^=]*[?:]\s*)?$")
_DEFAULT = re.compile(r"(?:Twine ?&|StringRef |char ?\*) ?\w*[Nn]ame =$")
_CONSTRUCTED = re.compile(r"(?:String<\d+>|StringRef|string|Twine) \w*[Nn]ame\($")
_IS_BLOCK = re.compile(r"(?:BB|Block)\w*(?:\(\))?->setName\($")
_BUILDS_IR = ("Builder", "BasicBlock", "LLVMContext", "GlobalVariable", "StructType")


def naming(text: str, start: int, end: int) -> Naming:
    """The range is that of the literal, with its quotes."""
    before = _code_before(text, start)
    if (found := _naming_in_place(text, before, end)).named:
        return found
    assigned = _ASSIGNED.search(before[-_ASSIGNMENT_CHARACTERS:])
    return _naming_by_variable(text, assigned[1], end) if assigned else _NOTHING


def _code_before(text: str, start: int) -> str:
    return _NO_CODE.sub(" ", text[max(start - _STATEMENT_CHARACTERS, 0) : start]).rstrip()


def _naming_by_variable(text: str, variable: str, start: int) -> Naming:
    """Follows a variable to the first call in the rest of its function that takes it as a name."""
    rest = text[start : start + _FUNCTION_CHARACTERS].partition("\n}")[0]
    for use in re.finditer(rf"[(,]\s*({variable})\s*[,)+]", rest):
        before = _code_before(text, start + use.start(1))
        if (found := _naming_in_place(text, before, start + use.end(1))).callee:
            return found
    return _NOTHING


def _naming_in_place(text: str, before: str, end: int) -> Naming:
    if before.endswith(("+", "<<", "==", "!=")) or text[end : end + 9].lstrip()[:2] in ("==", "!="):
        return _NOTHING
    callee, inside = _enclosing_call(before)
    if callee == "setName":
        return Naming(frozenset({Named.BLOCK}) if _IS_BLOCK.search(before) else _RENAMED, callee)
    if _DEFAULT.search(inside) and text[end : end + 1] in (",", ")") and callee:
        return Naming(_RENAMED, callee, is_default=True)
    if made := next((named for named, pattern in _MAKERS if pattern.fullmatch(callee)), None):
        return Naming(frozenset({made}), callee)
    if _STORED.search(inside) or _CONSTRUCTED.search(before[-80:]):
        return Naming(_RENAMED) if _builds_ir(text) else _NOTHING
    is_sole_member = callee == "{" and not inside.strip() and "]" not in before[-40:]
    return Naming(frozenset({Named.GLOBAL})) if is_sole_member and _builds_ir(text) else _NOTHING


def names_given(text: str, *sorts: Named) -> Iterator[str]:
    """Yields the literals with which the file names things of these sorts."""
    for found in _NAME_LIKE.finditer(text) if _builds_ir(text) else ():
        if not naming(text, *found.span()).named.isdisjoint(sorts):
            yield found[1]


def _builds_ir(text: str) -> bool:
    return any(word in text for word in _BUILDS_IR)


def _enclosing_call(before: str) -> tuple[str, str]:
    """Gives the callee, and what follows its bracket. An initializer list's callee is a brace."""
    backwards, depth = before[::-1], 0
    for bracket in _BRACKET.finditer(backwards):
        inside = before[len(before) - bracket.start() :]
        if bracket[0] == ")" or (bracket[0] == "}" and (depth or inside.lstrip()[:1] == ",")):
            depth += 1
        elif depth:
            depth -= bracket[0] != ";"
        elif bracket[0] != "(":
            is_list = bracket[0] == "{" and backwards[bracket.end() :].lstrip()[:1] == "="
            return "{" if is_list else "", inside
        elif name := _CALLEE.match(backwards, bracket.end()):
            callee = name[1][::-1]
            if not _WRAPPERS.fullmatch(callee):
                return callee, inside
    return "", before
