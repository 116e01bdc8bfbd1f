"""The tables in LLVM's own sources that list its opcodes, its passes and its targets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from indexer.languages.cpp.idioms.excerpt import Excerpt, idiom
from indexer.model.records import Analyzed

_INSTRUCTION = idiom(r"HANDLE_\w+_INST \( \d+ , (\w+) , (\w+) \)")
_PRINTED_OPCODE = idiom(r'case (\w+) : return "(\w+)" ;')
_PASS = idiom(r'[A-Z_]*(?:PASS|ANALYSIS)[A-Z_]* \( "([^" ]+)" , "?(?:\w+ ?:: ?)*(\w+)[^ ]*')
_REGISTRATION = idiom(r'RegisterTarget < (?:llvm :: )?Triple :: (\w+)[^;"]*"([\w-]+)"')
_REGISTRATION_BY_NAME = idiom(r'RegisterTarget \( [^;"]*"([\w-]+)"')
_ARCHITECTURE_CASE = idiom(r"\. (?:Cases?|StartsWith) \( ([^()]*?)Triple :: (\w+) \)")
_INITIALIZED = re.compile(
    r'^INITIALIZE_\w*PASS(?:_BEGIN)?\(\s*(\w+),((?:"[^"\n]*"|[^")])*)', re.MULTILINE
)
_DEFINED_STRING = re.compile(r'^#define\s+(\w+)[\s\\]+("[^"\n]*")', re.MULTILINE)
_STRING = re.compile(r'"([\w.]+)"')


@dataclass(frozen=True)
class Registration:
    architecture: str
    """The enumerator of `Triple`, or the name again where no triple selects it."""
    name: str
    """What `-march` takes."""
    start: int


def instruction_classes(instruction_def: str) -> list[tuple[str, str]]:
    """Each opcode's enumerator, and its class."""
    return _INSTRUCTION.findall(Excerpt(instruction_def).text)


def opcode_spellings(instruction_cpp: str) -> dict[str, str]:
    """By enumerator, as IR has them."""
    return dict(_PRINTED_OPCODE.findall(Excerpt(instruction_cpp).text))


def registered_passes(pass_registry_def: str) -> list[tuple[str, str]]:
    """Each pass's name, and its class."""
    return _PASS.findall(Excerpt(pass_registry_def).text)


def described_pass(text: str, literal: str) -> str | None:
    """Gives the class that INITIALIZE_PASS registers with that description or id."""
    macros = {name for name, value in _DEFINED_STRING.findall(text) if value == f'"{literal}"'}
    for cls, rest in _INITIALIZED.findall(text):
        if f'"{literal}"' in rest or not macros.isdisjoint(re.findall(r"\w+", rest)):
            return str(cls)
    return None


def only_pass(text: str) -> str | None:
    classes = {cls for cls, _ in _INITIALIZED.findall(text)}
    return classes.pop() if len(classes) == 1 else None


def registered_targets(target_info_cpp: str) -> Iterator[Registration]:
    excerpt = Excerpt(target_info_cpp)
    for each in excerpt.find(_REGISTRATION):
        yield Registration(each[1], each[2], excerpt.offset(each.start(1)))
    for each in excerpt.find(_REGISTRATION_BY_NAME):
        yield Registration(each[1], each[1], excerpt.offset(each.start(1)))


def architecture_spellings(triple_cpp: Analyzed) -> Iterator[tuple[str, str]]:
    """Each spelling that `parseArch` takes, and its enumerator."""
    for scope in triple_cpp.scopes:
        if scope.name == "parseArch":
            for each in Excerpt(triple_cpp.text, scope.start, scope.end).find(_ARCHITECTURE_CASE):
                yield from ((spelling, each[2]) for spelling in _STRING.findall(each[1]))
