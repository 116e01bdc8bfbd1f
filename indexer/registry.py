"""One record for each language. To add a language, write its folder and add its record here."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from posixpath import basename, splitext
from typing import Protocol

from pygments.lexers import get_all_lexers

from indexer.languages import markdown, plain
from indexer.languages.cpp import analysis as cpp
from indexer.languages.cpp import link as cpp_linking
from indexer.languages.cpp import recognition
from indexer.languages.cpp.idioms import qualified
from indexer.languages.cpp.link import files as cpp_files
from indexer.languages.cpp.link import preprocessing as cpp_preprocessing
from indexer.languages.cpp.syntax import CppSyntax
from indexer.languages.ir.fragments import is_flex
from indexer.languages.ir.modules import Module
from indexer.languages.linking.includes import IncludeGraph, IncludeNames
from indexer.languages.linking.surroundings import Oracle
from indexer.languages.linking.table import Table
from indexer.languages.markdown.syntax import MarkdownSyntax
from indexer.languages.mir import documents as mir
from indexer.languages.mir.syntax import MirSyntax
from indexer.languages.output.pass_logs import analysis as log
from indexer.languages.output.pass_logs.syntax import LogSyntax, is_ir_or_log
from indexer.languages.shapes.checks import checked_dataflow
from indexer.languages.syntax import Syntax
from indexer.languages.tablegen import link as tablegen_linking
from indexer.languages.tablegen.evaluate import catalog as tablegen_catalog
from indexer.languages.tablegen.read import analysis as tablegen
from indexer.languages.tablegen.recognition import is_tablegen_excerpt
from indexer.languages.tablegen.syntax import TableGenSyntax
from indexer.model.dataflow import Dataflow
from indexer.model.records import Analysis, Linked, Repeat, Target


class Linker(Protocol):
    def link(self, path: str, targets: list[Target], questions: bytes) -> Linked: ...


@dataclass(frozen=True)
class Linking:
    """How a language's names are resolved across files."""

    title: str
    exports_of: Callable[[str, Analysis], dict[str, bytes]]
    linker: Callable[[Table], Linker]
    include_names: IncludeNames
    borrows: Callable[[str], bool] | None = None
    """It picks the names that the linker's table also takes from other languages' analyses."""
    patterns_of: Callable[[Table, str, bytes], tuple[bytes, set[str]]] | None = None
    """Given a path and its questions, it gives what joins need and no linker waits for, and the
    names that it has looked up."""

    def include_graph(self, table: Table) -> IncludeGraph:
        return IncludeGraph(table, self.include_names)


@dataclass(frozen=True)
class Preprocessing:
    """How the analysis of a file learns from other files. See `linking.surroundings`."""

    offers_of: Callable[[str, str], dict[str, bytes]]
    """Given a path and a text, it is far quicker than the analysis."""
    oracle: Callable[[Table], Oracle]
    is_fragment: Callable[[str], bool]
    """A fragment is analyzed after the files that include it, which tell it what it declares."""
    affected_by: Callable[[Table, Collection[str]], tuple[set[str], set[str]]]
    """Given names whose offers have changed, it gives the paths and questions that may care."""


@dataclass(frozen=True)
class Language:
    name: str
    """It is stored, and the API shows it."""
    aliases: tuple[str, ...] = ()
    """What else `lang:` takes for it."""
    suffixes: tuple[str, ...] = ()
    claims: Callable[[str, str | None], bool] | None = None
    """Given a file's suffix and its text, or None if it is binary. It outranks `suffixes`."""
    is_content_of: Callable[..., bool] | None = None
    """It is asked last, with the text and `has_other_language`: whether Pygments knows the name."""
    holds: str = ""
    """The language that its files may embed. Its symbols count as that language's."""

    fences_of: Callable[[str], list[Module]] | None = None
    """It finds the modules of IR that a text quotes, which are verified if the text is pasted."""
    repeats_of: Callable[[str], list[Repeat]] | None = None
    """It finds the parts of a text that are stored once, and that `analyze` passes over."""
    analyze: Callable[..., Analysis] | None = None
    """It takes the text. Without it, Pygments colours the file when it is shown."""
    preprocessing: Preprocessing | None = None
    """With it, `analyze` also takes `surroundings`."""
    checked: Callable[[str], Dataflow | None] | None = None
    """It takes the text of a file that may be a test, and reads the IR that its CHECKs expect."""
    linking: Linking | None = None
    """Without it, a file settles all its names alone."""
    keeps_questions: bool = False
    """Queries read what its analysis leaves for the linker, so that is always stored."""
    generates: str = ""
    """The language in which its records have further names."""
    is_verified: bool = False
    """LLVM judges its files, and disassembles those that are binary."""
    is_compiled: bool = False
    """With --compile-commands, libclang's answers replace the linker's."""

    is_kept_if_ignored: bool = False
    """Its files are indexed though git ignores them, as it does most of what compilers write."""

    version: int = 1
    """Raise it when the records change, and the next run makes them again. A test guards it."""
    libraries: tuple[str, ...] = ()
    """A new version of one of these distributions outdates the records too."""

    sigils: str = ""
    name_joiners: str = ""
    """The punctuation that a name can hold between its words, as in IR's `ptr.addr`."""
    qualified_spellings: Callable[[str, Sequence[str]], Iterator[tuple[int, int]]] | None = None
    """Given a text and the parts of `Q::name`, it finds where the text spells that."""
    syntax: type[Syntax] = Syntax
    """What it offers beside an outline: folds, control flow, embedded languages."""

    def is_fragment(self, path: str) -> bool:
        return bool(self.preprocessing and self.preprocessing.is_fragment(path))


def _is_meant_as_bitcode(suffix: str, text: str | None) -> bool:
    """A `.bc` file that is text is a script for the calculator."""
    return text is None and suffix in (".ll", ".bc")


IR = Language(
    "llvm",
    aliases=("ir", "ll"),
    suffixes=(".ll",),
    claims=_is_meant_as_bitcode,
    is_content_of=is_ir_or_log,
    repeats_of=log.repeats_of,
    analyze=log.analyze,
    checked=checked_dataflow,
    is_verified=True,
    is_kept_if_ignored=True,
    version=2,
    libraries=("pycxxfilt",),
    sigils="@%!#$^",
    name_joiners=".$-",
    syntax=LogSyntax,
)
MIR = Language(
    "llvm-mir",
    aliases=("mir",),
    suffixes=(".mir",),
    is_content_of=mir.is_mir,
    holds=IR.name,
    analyze=mir.analyze,
    version=2,
    is_kept_if_ignored=True,
    libraries=IR.libraries,
    name_joiners=IR.name_joiners,
    syntax=MirSyntax,
)
MARKDOWN = Language(
    "markdown",
    aliases=("md",),
    suffixes=(".md", ".markdown"),
    holds=IR.name,
    fences_of=markdown.modules_in,
    analyze=markdown.analyze,
    libraries=(*IR.libraries, "markdown-it-py"),
    syntax=MarkdownSyntax,
)
RUST_MIR = Language("rust", claims=mir.is_of_rustc)
FLEX = Language("flex", claims=lambda suffix, text: suffix == ".ll" and is_flex(text or ""))
C = Language(
    "c",
    suffixes=(".c",),
    claims=recognition.is_preprocessed_c,
    analyze=partial(cpp.analyze, language="c"),
    checked=checked_dataflow,
    preprocessing=Preprocessing(
        cpp_preprocessing.offers_of,
        cpp_preprocessing.Oracle,
        cpp_preprocessing.is_fragment,
        cpp_preprocessing.affected_by,
    ),
    linking=Linking("C++", cpp_linking.exports_of, cpp_linking.Linker, cpp_files.INCLUDE_NAMES),
    is_compiled=True,
    is_kept_if_ignored=True,
    version=9,
    syntax=CppSyntax,
    qualified_spellings=qualified.spellings,
)
CPP = replace(
    C,
    name="cpp",
    aliases=("cxx", "c++"),
    suffixes=(
        *(".cpp", ".cc", ".cxx", ".c++", ".cu", ".cuh", ".hip", ".ii"),
        *(".cppm", ".ccm", ".cxxm", ".c++m", ".ixx", ".mpp"),
        *(".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".def", ".inl", ".ipp", ".tcc"),
    ),
    claims=recognition.is_unmarked_cpp,
    analyze=partial(cpp.analyze, language="cpp"),
)
OBJC = replace(
    C,
    name="objc",
    suffixes=(".m", ".mm"),
    claims=recognition.is_objc_header,
    analyze=partial(cpp.analyze, language="objc"),
)
OPENCL = replace(
    C,
    name="opencl",
    aliases=("cl",),
    suffixes=(),
    claims=recognition.is_opencl,
    analyze=partial(cpp.analyze, language="opencl"),
)
OPENCL_CPP = replace(
    C,
    name="clcpp",
    suffixes=(".clcpp",),
    claims=None,
    analyze=partial(cpp.analyze, language="clcpp"),
)
TABLEGEN = Language(
    "tablegen",
    aliases=("td",),
    suffixes=(".td",),
    keeps_questions=True,
    generates=CPP.name,
    analyze=tablegen.analyze,
    syntax=TableGenSyntax,
    is_kept_if_ignored=True,
    linking=Linking(
        "TableGen",
        tablegen_linking.exports_of,
        tablegen_linking.Linker,
        tablegen_catalog.INCLUDE_NAMES,
        tablegen_linking.is_landmark,
        tablegen_linking.patterns_of,
    ),
    version=4,
)
TEXT = Language("text", aliases=("plain",))
BINARY = Language("binary")

LANGUAGES = [
    IR, MIR, RUST_MIR, MARKDOWN, FLEX, C, CPP, OBJC, OPENCL, OPENCL_CPP, TABLEGEN, TEXT, BINARY,
]  # fmt: skip

_BY_NAME = {language.name: language for language in LANGUAGES}

LINKINGS = [each.linking for each in (TABLEGEN, C) if each.linking]
"""They take turns in this order, since C++ looks up the names that TableGen generates."""

C_FAMILY = (CPP.name, C.name, OBJC.name, OPENCL.name, OPENCL_CPP.name)
SIGILS = "".join(language.sigils for language in LANGUAGES)


def recognize(path: str, text: str | None) -> Language:
    """`text` is None for a binary file."""
    name = basename(path)
    suffix = splitext(name)[1].lower()
    for language in LANGUAGES:
        if language.claims and language.claims(suffix, text):
            return language
    if text is None:
        return BINARY
    by_suffix = (language for language in LANGUAGES if suffix in language.suffixes)
    if known := next(by_suffix, None):
        return known
    return _by_content(text, language_named(plain.language_of(name, text) or TEXT.name))


def recognize_pasted(text: str) -> Language:
    """The text has no name, and may be only a piece of a file. By default it is IR."""
    if (language := recognize("paste", text)) in (IR, MIR):
        return language
    if markdown.has_fence(text):
        return MARKDOWN
    if is_tablegen_excerpt(text):
        return TABLEGEN
    return CPP if language is CPP or recognition.is_excerpt(text) else IR


def _by_content(text: str, named: Language) -> Language:
    for language in LANGUAGES:
        if language.is_content_of and language.is_content_of(
            text, has_other_language=named is not TEXT
        ):
            return language
    return named


def language_named(name: str) -> Language:
    """Any other name than those registered stands for a language that only Pygments knows."""
    return _BY_NAME.get(name) or Language(name)


def language_of_symbols(name: str) -> str:
    """Takes the language of a file."""
    return language_named(name).holds or name


def language_called(word: str) -> Language:
    """Finds a language by its name or an alias, in any case."""
    word = word.lower()
    if own := next((each for each in LANGUAGES if word in (each.name, *each.aliases)), None):
        return own
    names = (aliases[0] for _, aliases, *_ in get_all_lexers(plugins=False) if word in aliases)
    return language_named(next(names, word))
