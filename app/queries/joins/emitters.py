"""Choosing, among the literals that spell a name in IR, those that are likely to have made it.

A literal counts only if its call names that sort of thing. That may be enough for a rare name like
`arrayidx`, but a test's author may write `%val` by chance. So an everyday word also needs
witnesses: other blocks and values of the same function whose names come from the literal's folder
too. Of several folders, the one with the most witnesses is kept.

A global, a type or a metadata string needs punctuation in its name, since `@main` and `@exit` come
from the program and not from the compiler.
"""

from collections import Counter
from dataclasses import dataclass
from posixpath import dirname

import numpy as np

from app.queries.workspace.document import Document
from app.queries.workspace.positions import TextRange
from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.cpp.idioms.literals import Named, Naming, names_given, naming
from indexer.languages.ir import names
from indexer.languages.ir.builders import OPCODES, opcode_after, opcodes_made_by
from indexer.model.records import NOWHERE, Kind, Role
from indexer.registry import C_FAMILY

NAMED_OF_KIND = {
    Kind.LABEL: Named.BLOCK,
    Kind.LOCAL: Named.VALUE,
    Kind.PARAMETER: Named.VALUE,
    Kind.TYPE: Named.TYPE,
    Kind.FUNCTION: Named.GLOBAL,
    Kind.GLOBAL: Named.GLOBAL,
    Kind.METADATA: Named.METADATA_KIND,
}
MAX_NAMESAKES = 3
"""A word is an everyday one if more C++ files than this use it as a name."""
MIN_WITNESSES = 2
MIN_SHARE = 0.4
"""So many other names of a function, and this share of all, must come from the same folder."""
MAX_SPANS = 5000
"""The most tokens of a function that are read for its names."""

_LOCALS = Named.BLOCK, Named.VALUE


@dataclass(frozen=True)
class Literal:
    at: TextRange
    stem: str
    naming: Naming

    @staticmethod
    def of(at: TextRange) -> "Literal":
        return Literal(at, at.text[1:-1], naming(at.document.text, at.start, at.end))

    @property
    def folder(self) -> str:
        return dirname(self.at.document.file.path)


@dataclass(frozen=True)
class IrName:
    text: str
    named: Named
    opcode: str = ""
    """That of the instruction that defines it, if it is a value."""
    neighbours: frozenset[str] = frozenset()
    """The stems of the values and blocks of its function."""

    @staticmethod
    def of_target(document: Document, target: int) -> "IrName | None":
        about, spans = document.targets[target], document.spans
        if not about.sigil or not (named := NAMED_OF_KIND.get(about.kind)):
            return None
        if named not in _LOCALS or about.scope == NOWHERE:
            return IrName(about.name, named)
        scope = document.scope_numbered(about.scope)
        within = spans.within(scope.start, scope.end)
        targets, is_defining = spans.target[within], spans.role[within] == Role.DEFINITION
        ends = spans.end[within][is_defining & (targets == target)].tolist()
        defined = np.unique(targets[:MAX_SPANS][is_defining[:MAX_SPANS]]).tolist()
        locals_ = (document.targets[each] for each in defined if each != NOWHERE)
        stems = (names.stems(e.name)[-1] for e in locals_ if e.kind in (Kind.LOCAL, Kind.LABEL))
        opcode = opcode_after(document.text, ends[0]) if ends else ""
        return IrName(about.name, named, opcode, frozenset(filter(None, stems)))


def emitters(project: Project, name: IrName, literals: list[Literal]) -> list[Literal]:
    """The likeliest come first. Those of a block or a value all lie in one folder."""
    found = [each for each in literals if _may_name(each, name)]
    if name.named in _LOCALS:
        found = [each for each in found if _is_borne_out(project, each, name, found)]
        found = _in_likeliest_folder(project, name, found)
    if not found[1:]:
        return found
    given = {each: _given_in(each.at.document, name.named) for each in found}
    in_file = Counter(each.at.document.file for each in literals)
    in_function = Counter((each.at.document.file, each.at.scope) for each in found)

    def likelihood(literal: Literal) -> tuple[int, ...]:
        """The general case is mostly where much is named, and where this name is spelled most."""
        file = literal.at.document.file
        return (
            literal.naming.is_default,
            name.opcode in opcodes_made_by(literal.naming.callee),
            bool(literal.naming.callee),
            max(len(given[each]) for each in found if each.folder == literal.folder),
            in_file[file],
            in_function[file, literal.at.scope] if name.named is Named.VALUE else 0,
            len(name.neighbours & given[literal]),
            len(given[literal]),
        )

    return sorted(found, key=likelihood, reverse=True)


def _in_likeliest_folder(project: Project, name: IrName, found: list[Literal]) -> list[Literal]:
    """That is the one that names most of the function, or else the one that names most of all."""
    folders = list(dict.fromkeys(each.folder for each in found))
    if not folders[1:]:
        return found
    given = {folder: _given_under(project, folder) for folder in folders}
    best = max(folders, key=lambda each: (len(name.neighbours & given[each]), len(given[each])))
    return [each for each in found if each.folder == best]


def _may_name(literal: Literal, name: IrName) -> bool:
    """People give plain words to their own globals and types, and no rule can tell them apart."""
    if name.named not in literal.naming.named:
        return False
    match name.named:
        case Named.GLOBAL if literal.naming.named != {Named.GLOBAL} or not literal.naming.callee:
            return names.is_reserved(literal.stem)
        case Named.GLOBAL | Named.TYPE | Named.METADATA_STRING:
            return not literal.stem.isalnum()
    return True


def _is_borne_out(project: Project, literal: Literal, name: IrName, rivals: list[Literal]) -> bool:
    """A name that a person might have chosen needs witnesses: other names from the same folder."""
    stem, made = literal.stem, opcodes_made_by(literal.naming.callee)
    if stem.isalnum() and made and name.opcode not in made:
        return False
    if not _is_everyday(project, stem.partition(".")[0]):
        return True
    others = name.neighbours - {names.stems(stem)[-1]}
    witnesses = others & _given_under(project, literal.folder)
    telling = {each for each in witnesses if "." in each or not _is_everyday(project, each)}
    if "." in stem:
        return bool(telling) or len(others) < MIN_WITNESSES
    if name.named is Named.BLOCK:
        # A block has no opcode to agree with, so a witness must come from the same file.
        telling &= _given_in(literal.at.document, name.named)
    elif not made and name.opcode not in opcodes_made_by(stem):
        # Where the folder is seen to give the word to other instructions, this is none of them.
        near = (each for each in rivals if each.folder == literal.folder)
        if not name.opcode or any(opcodes_made_by(each.naming.callee) for each in near):
            return False
    return bool(telling) and len(witnesses) >= max(MIN_WITNESSES, MIN_SHARE * len(others))


def _is_everyday(project: Project, word: str) -> bool:
    index = project.index
    files = (id for each in {word, word.capitalize()} for id in index.names.files_naming(each))
    in_cpp = sum(index.file_by_id[id].language in C_FAMILY for id in files)
    return word in OPCODES or in_cpp > MAX_NAMESAKES


def _given_in(document: Document, named: Named) -> set[str]:
    """The names that the file gives to such things. Blocks and values count as one sort."""
    return _given_to(document, *(_LOCALS if named in _LOCALS else (named,)))


@cached
def _given_to(document: Document, *sorts: Named) -> set[str]:
    return set(names_given(document.text, *sorts))


@cached
def _given_under(project: Project, folder: str) -> set[str]:
    """The names that the files of the folder give to blocks and values."""
    index, ids = project.index, project.paths.ids_by_folder[f"{project.name}/{folder}".rstrip("/")]
    files = (index.file_by_id[id] for id in ids)
    texts = (index.texts.text(file) for file in files if file.language in C_FAMILY)
    return {name for text in texts for name in names_given(text, *_LOCALS)}
