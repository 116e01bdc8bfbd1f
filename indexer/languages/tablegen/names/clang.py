"""The names that `clang-tblgen` writes for diagnostics, builtins and the nodes of trees."""

import re
from collections.abc import Iterator
from posixpath import basename

from indexer.languages.tablegen.evaluate.values import Record
from indexer.languages.tablegen.names.declaring import Name, namespace
from indexer.languages.tablegen.names.source import Source

_CLANG = namespace("clang")
_BUILTINS_OF_TARGET = re.compile(r"Builtins([A-Za-z0-9]+)\w*\.td")


def diagnostic(source: Source, record: Record) -> Iterator[Name]:
    yield namespace("clang", "diag").enumerator(record.name)


def builtin(source: Source, record: Record) -> Iterator[Name]:
    """A template has one name for each affix. A target's builtins are in a file named after it."""
    target = _BUILTINS_OF_TARGET.fullmatch(basename(source.path))
    where, enum = (
        (namespace("clang", target[1]), "") if target else (namespace("clang::Builtin"), "ID")
    )
    is_prefix = source.holds(record, "AsPrefix")
    for affix in source.texts(record, "Affixes") or [""]:
        for spelling in source.texts(record, "Spellings"):
            name = affix + spelling if is_prefix else spelling + affix
            if source.holds(record, "AddBuiltinPrefixedAlias"):
                yield where.enumerator(f"BI__builtin_{name}", enum)
            yield where.enumerator(f"BI{name}", enum)
            if source.reader.derives(record, "AtomicBuiltin"):
                yield _CLANG.inside("AtomicExpr").enumerator(f"AO{name}", "AtomicOp")


def _parents(source: Source) -> set[str]:
    return {base.name for record in source.records for base in source.members(record, "Base")}


def _kinds(source: Source, record: Record, own: str, *bounds: str) -> list[str]:
    """A concrete node has its own kind, and one that others derive from has their range."""
    names = [] if source.holds(record, "Abstract") else [own]
    names += bounds if record.name in source.once(_parents) else ()
    return [name.format(record.name) for name in names]


def visits(node: str, visitor: str) -> Iterator[Name]:
    """Yields the methods that a class of node has in its visitor, and in the recursive one."""
    scope, _, name = visitor.rpartition("::")
    parameter = node if node.endswith("TypeLoc") else f"{node} *"
    yield from namespace("clang", scope).methods(name, f"RetTy Visit{node}({parameter}, ...) {{}}")
    queue = ", DataRecursionQueue * = nullptr" if name == "StmtVisitorBase" else ""
    yield from _CLANG.methods(
        "RecursiveASTVisitor",
        f"""
        bool Visit{node}({parameter}) {{}}
        bool WalkUpFrom{node}({parameter}) {{}}
        bool Traverse{node}({parameter}{queue}) {{}}
        """,
    )


def statement(source: Source, record: Record) -> Iterator[Name]:
    names = _kinds(source, record, "{}Class", "first{}Constant", "last{}Constant")
    yield from (_CLANG.inside("Stmt").enumerator(name, "StmtClass") for name in names)
    if source.members(record, "Base"):
        yield from visits(record.name, "StmtVisitorBase")


def declaration(source: Source, record: Record) -> Iterator[Name]:
    names = _kinds(source, record, "{}", "first{}", "last{}")
    yield from (_CLANG.inside("Decl").enumerator(name, "Kind") for name in names)
    if source.members(record, "Base"):
        yield from visits(f"{record.name}Decl", "declvisitor::Base")


def type_(source: Source, record: Record) -> Iterator[Name]:
    if not source.holds(record, "Abstract"):
        for owner in ("Type", "TypeLoc"):
            yield _CLANG.inside(owner).enumerator(record.name.removesuffix("Type"), f"{owner}Class")
    if source.members(record, "Base"):
        yield from visits(record.name, "TypeVisitor")
        yield from visits(f"{record.name}Loc", "TypeLocVisitor")


def comment(source: Source, record: Record) -> Iterator[Name]:
    where = namespace("clang", "comments").inside("CommentKind")
    names = _kinds(source, record, "{}", "First{}Constant", "Last{}Constant")
    yield from (where.enumerator(name, "CommentKind") for name in names)
    if source.members(record, "Base"):
        visit = f"RetTy visit{record.name}({record.name} *, ...) {{}}"
        yield from namespace("clang", "comments").methods("CommentVisitorBase", visit)


def _syntax_parents(source: Source) -> set[str]:
    return {base.name for record in source.records for base in source.members(record, "base")}


def syntax_node(source: Source, record: Record) -> Iterator[Name]:
    """An external node's class is written by hand."""
    name, where = record.name, namespace("clang", "syntax")
    for base in source.members(record, "base"):
        if name not in source.once(_syntax_parents):
            yield where.inside("NodeKind").enumerator(name, "NodeKind")
        if not source.reader.derives(record, "External"):
            roles = (source.text(each, "role") for each in source.members(record, "children"))
            getters = "".join(f"Node *get{role}() {{}}" for role in roles)
            yield from where.code(f"struct {name} : {base.name} {{ {getters} }};")
