"""The names that `clang-tblgen` writes for an attribute: its kinds, its class and its members."""

from collections.abc import Iterator

from indexer.languages.tablegen.evaluate.records import bases_of
from indexer.languages.tablegen.evaluate.values import Record
from indexer.languages.tablegen.names.clang import visits
from indexer.languages.tablegen.names.declaring import Name, namespace
from indexer.languages.tablegen.names.source import Source

_CLANG = namespace("clang")
_STAND_INS = {"DeclOrTypeAttr": "InheritableAttr"}
"""These classes of records have no class in C++."""
_ARGUMENT_TYPES = {
    "BoolArgument": "bool",
    "ExprArgument": "Expr *",
    "IdentifierArgument": "IdentifierInfo *",
    "IntArgument": "int",
    "OMPTraitInfoArgument": "OMPTraitInfo *",
    "ParamIdxArgument": "ParamIdx",
    "StringArgument": "llvm::StringRef",
    "TypeArgument": "QualType",
    "UnsignedArgument": "unsigned",
    "VersionArgument": "VersionTuple",
    "WrappedAttr": "Attr *",
}
_ITEM_TYPES = {
    "VariadicExprArgument": "Expr *",
    "VariadicIdentifierArgument": "IdentifierInfo *",
    "VariadicOMPInteropInfoArgument": "OMPInteropInfo",
    "VariadicParamIdxArgument": "ParamIdx",
    "VariadicParamOrParamIdxArgument": "int",
    "VariadicStringArgument": "StringRef",
    "VariadicUnsignedArgument": "unsigned",
}
_IN_ALL_SYNTAXES = {"GCC": "gnu", "Clang": "clang"}


def attribute(source: Source, record: Record) -> Iterator[Name]:
    name = record.name
    if source.holds(record, "ASTNode"):
        yield from _class(source, record)
        yield namespace("clang", "attr").enumerator(name, "Kind")
        yield from visits(f"{name}Attr", "attrvisitor::Base")
    if source.holds(record, "SemaHandler"):
        kind = source.text(record, "ParseKind") or name
        yield _CLANG.inside("AttributeCommonInfo").enumerator(f"AT_{kind}", "Kind")


def _class(source: Source, record: Record) -> list[Name]:
    """The factories take any arguments here, since their overloads are many and all alike."""
    name = f"{record.name}Attr"
    base = next((each for each in bases_of(record)[::-1] if each != "TargetSpecificAttr"), "Attr")
    members = [f"static {name} *{each}(...) {{}}" for each in ("Create", "CreateImplicit")]
    members += _spellings(source, record)
    for argument in source.members(record, "Args"):
        members += _argument(source, argument)
    for accessor in source.members(record, "Accessors"):
        members.append(f"bool {source.text(accessor, 'Name')}() const {{}}")
    members.append(source.text(record, "AdditionalMembers"))
    body = "\n".join(members)
    names = _CLANG.code(f"struct {name} : {_STAND_INS.get(base, base)} {{ {body}\n}};")
    return sorted(names, key=lambda each: each.name != name)


def _spellings(source: Source, record: Record) -> Iterator[str]:
    names, words = [], set()
    for spelling in source.members(record, "Spellings"):
        variety, word = source.text(spelling, "Variety"), source.text(spelling, "Name").strip("_")
        words.add(word)
        if scope := _IN_ALL_SYNTAXES.get(variety):
            names += [f"GNU_{word}", f"CXX11_{scope}_{word}"]
            names += [f"C23_{scope}_{word}"] * source.holds(spelling, "AllowInC")
        else:
            scope = source.text(spelling, "Namespace").strip("_")
            names.append("_".join(filter(None, (variety, scope, word))))
    if len(names) > 1:
        yield f"enum Spelling {{ {', '.join(dict.fromkeys(names))}, SpellingNotCalculated }};"
    if len(words) > 1:
        yield "Spelling getSemanticSpelling() const {}"


def _argument(source: Source, argument: Record) -> Iterator[str]:
    def is_a(base: str) -> bool:
        return source.reader.derives(argument, base)

    name = source.text(argument, "Name")
    upper, lower = name[:1].upper() + name[1:], name[:1].lower() + name[1:]
    single = next((type_ for base, type_ in _ARGUMENT_TYPES.items() if is_a(base)), "")
    item = next((type_ for base, type_ in _ITEM_TYPES.items() if is_a(base)), "")
    if is_a("EnumArgument") or is_a("VariadicEnumArgument"):
        enum = source.text(argument, "Type")
        single, item = (enum, "") if is_a("EnumArgument") else ("", enum)
        if not source.holds(argument, "IsExternalType"):
            yield f"enum {enum} {{ {', '.join(dict.fromkeys(source.texts(argument, 'Enums')))} }};"
        if not source.holds(argument, "Fake"):
            short = enum.rpartition("::")[2]
            yield f"static bool ConvertStrTo{short}(StringRef, {enum} &) {{}}"
            yield f"static const char *Convert{short}ToStr({enum}) {{}}"
    elif is_a("DeclArgument"):
        single = "".join(f"{kind.name}Decl *" for kind in source.members(argument, "Kind"))
    elif is_a("AlignedArgument"):
        yield f"unsigned get{upper}(ASTContext &) const {{}}"
        yield from (f"bool is{upper}{each}() const {{}}" for each in ("Expr", "Dependent"))
        yield f"Expr *get{upper}Expr() const {{}} TypeSourceInfo *get{upper}Type() const {{}}"
    if single:
        yield f"{single} get{upper}() const {{}}"
    if is_a("StringArgument"):
        yield f"unsigned get{upper}Length() const {{}}"
    if is_a("TypeArgument"):
        yield f"TypeSourceInfo *get{upper}Loc() const {{}}"
    if item:
        yield f"typedef {item} *{lower}_iterator; unsigned {lower}_size() const {{}}"
        yield from (f"{lower}_iterator {lower}_{end}() const {{}}" for end in ("begin", "end"))
        yield f"llvm::iterator_range<{lower}_iterator> {lower}() const {{}}"
