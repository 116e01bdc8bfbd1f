"""Which language a file is in."""

import re
from functools import lru_cache
from posixpath import basename, splitext

from pygments.lexers import find_lexer_class_for_filename

BINARY = "binary"
TEXT = "text"
C_FAMILY = frozenset({"c", "cpp", "objc"})
ANALYZED = C_FAMILY | {"llvm", "tablegen"}

_CPP_SUFFIXES = ".cpp .cc .cxx .c++ .cppm .h .hh .hpp .hxx .h++ .inc .def .inl .ipp .tcc .cu .cuh"
_BY_SUFFIX = {
    ".ll": "llvm",
    ".c": "c",
    ".m": "objc",
    ".mm": "objc",
    ".td": "tablegen",
    **dict.fromkeys(_CPP_SUFFIXES.split(), "cpp"),
}
_OBJC_DECLARATION = re.compile(r"^@(?:interface|protocol)\b", re.MULTILINE)


def detect_language(path: str, text: str | None) -> str:
    if text is None:
        return BINARY
    name = basename(path)
    suffix = splitext(name)[1].lower()
    if suffix == ".h" and "\n@" in f"\n{text}" and _OBJC_DECLARATION.search(text):
        return "objc"
    return _BY_SUFFIX.get(suffix) or _known_to_pygments(name)


@lru_cache(maxsize=1024)
def _known_to_pygments(name: str) -> str:
    lexer = find_lexer_class_for_filename(name) or find_lexer_class_for_filename(name.lower())
    return lexer.aliases[0] if lexer and lexer.aliases else TEXT


def name_joiners(language: str) -> str:
    """The punctuation that a name can hold between its words, as in IR's `ptr.addr`."""
    return ".$-" if language == "llvm" else ""
