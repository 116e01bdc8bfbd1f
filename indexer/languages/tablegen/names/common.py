"""The names that `llvm-tblgen` writes for the IR, for options and for directives."""

import re
from collections.abc import Iterator
from posixpath import basename, dirname

from indexer.languages.tablegen.evaluate.values import Record
from indexer.languages.tablegen.names.declaring import Name, Where, namespace
from indexer.languages.tablegen.names.source import Source
from indexer.model.records import Kind

_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_OPTIONS_FILE = re.compile(r"(\w*?)(?:Opts|Options)?\.td")
_STRING_ATTRIBUTES = ("StrBoolAttr", "ComplexStrAttr")


def intrinsic(source: Source, record: Record) -> Iterator[Name]:
    if record.name.startswith("int_"):
        yield namespace("llvm", "Intrinsic").enumerator(record.name.removeprefix("int_"))


def attribute(source: Source, record: Record) -> Iterator[Name]:
    if not any(source.reader.derives(record, base) for base in _STRING_ATTRIBUTES):
        yield namespace("llvm").inside("Attribute").enumerator(record.name, "AttrKind")
        yield namespace("llvm", "lltok").enumerator(
            f"kw_{source.text(record, 'AttrString')}", "Kind"
        )


def value_type(source: Source, record: Record) -> Iterator[Name]:
    """A back end's own value types stand for those of the file that defines the class."""
    if source.catalog.defined_in(source.path, "ValueType"):
        name = source.text(record, "LLVMName") or record.name
        yield namespace("llvm").inside("MVT").enumerator(name, "SimpleValueType")


def option(source: Source, record: Record) -> Iterator[Name]:
    name = source.text(record, "EnumName") or record.name
    for prefix, where, enum in source.once(_option_enums):
        yield where.enumerator(prefix + name, enum)


def _option_enums(source: Source) -> list[tuple[str, Where, str]]:
    """Each tool includes its options after an enumerator such as `OPT_INVALID`.

    Tools that share a folder have prefixes of their own, which they take from their files' names.
    """
    found = []
    paths = [source.path]
    for path in paths:
        paths += [each for each in source.catalog.includers(path) if each not in paths]
        stem = _OPTIONS_FILE.fullmatch(basename(path))
        own = _WORD_START.sub("_", stem[1]).upper() if stem else ""
        enums = (
            (prefix, Where(each.context, includer), each.type[1])
            for prefix in ([f"{own}_", f"{own}_OPT_"] if own else []) + ["OPT_"]
            for includer, each in source.landmarks(
                f"{prefix}INVALID", dirname(path), Kind.ENUMERATOR
            )
        )
        if (enum := next(enums, None)) and enum not in found:
            found.append(enum)
    return found


def _language(source: Source) -> Record | None:
    return source.root("DirectiveLanguage")


def _language_namespace(source: Source, language: Record) -> Where:
    return namespace("llvm", source.text(language, "cppNamespace"))


def directive_language(source: Source, record: Record) -> Iterator[Name]:
    name = source.text(record, "name")
    for enum in ("Directive", "Clause"):
        yield from _language_namespace(source, record).code(f"""
            enum class {enum} {{}};
            constexpr std::size_t {enum}_enumSize = 0;
            {enum} get{name}{enum}Kind(llvm::StringRef) {{}}
            llvm::StringRef get{name}{enum}Name({enum}) {{}}
        """)
    yield from _language_namespace(source, record).code(
        "bool isAllowedClauseForDirective(Directive, Clause, unsigned) {}"
    )


def _in_language(source: Source, enum: str, name: str) -> Iterator[Name]:
    if language := source.once(_language):
        where = _language_namespace(source, language)
        if source.holds(language, "makeEnumAvailableInNamespace"):
            yield where.variable(name, enum)
        yield where.inside(enum).enumerator(name, enum)


def _prefixed(source: Source, record: Record, prefix_field: str) -> str:
    language = source.once(_language)
    prefix = source.text(language, prefix_field) if language else ""
    return prefix + source.text(record, "name").replace(" ", "_")


def directive(source: Source, record: Record) -> Iterator[Name]:
    return _in_language(source, "Directive", _prefixed(source, record, "directivePrefix"))


def clause(source: Source, record: Record) -> Iterator[Name]:
    yield from _in_language(source, "Clause", _prefixed(source, record, "clausePrefix"))
    if (enum := source.text(record, "enumClauseValue")) and (language := source.once(_language)):
        yield from _language_namespace(source, language).code(f"enum class {enum} {{}};")


def _enums_of_values(source: Source) -> dict[str, str]:
    return {
        value.name: source.text(each, "enumClauseValue")
        for each in source.derived("Clause")
        for value in source.members(each, "allowedClauseValues")
    }


def clause_value(source: Source, record: Record) -> Iterator[Name]:
    if enum := source.once(_enums_of_values).get(record.name):
        yield from _in_language(source, enum, record.name)
