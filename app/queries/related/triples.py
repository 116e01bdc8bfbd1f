"""A target triple, and the folder of the back end that registers its architecture."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from posixpath import dirname

from app.queries.project import Project, once_per_project
from app.queries.related.subject import IN_IR, Found, Related, Subject, regex
from app.queries.symbols import Location

_TRIPLE = re.compile(
    r"""(?:^target triple = "|-m?triple[= ]["']?|-march[= ])([\w.]+(?:-64\b)?)[\w.-]*"""
)
_REGISTRATION = re.compile(r'RegisterTarget<\s*(?:llvm::)?Triple::(\w+)[^;"]*"([\w-]+)"')
_PARSE_ARCH = re.compile(r"ArchType parseArch\(.*?\n\}", re.DOTALL)
_SPELLINGS = re.compile(r"\.(?:Cases?|StartsWith)\(([^()]*?)Triple::(\w+)\)")


@dataclass(frozen=True)
class _BackEnd:
    folder: str
    registered_at: Location


@once_per_project
def _back_ends(project: Project) -> dict[str, _BackEnd]:
    """By each spelling of an architecture."""
    found: dict[str, _BackEnd] = {}
    spellings: list[tuple[str, str]] = []
    for file in project.index.files:
        if file.path.endswith("TargetInfo.cpp") and dirname(file.path).endswith("/TargetInfo"):
            document = project.document(file)
            for each in _REGISTRATION.finditer(document.text):
                location = Found(project, document, *each.span(1)).location()
                back_end = _BackEnd(dirname(dirname(file.path)), location)
                found |= {name: back_end for name in each.groups() if name not in found}
        elif file.path.rpartition("/")[2] == "Triple.cpp":
            for function in _PARSE_ARCH.findall(project.document(file).text):
                spellings += _SPELLINGS.findall(function)
    for names, arch in spellings:
        if arch in found:
            found |= {n: found[arch] for n in re.findall(r'"([\w.]+)"', names) if n not in found}
    return found


def _back_end_of(project: Project, arch: str) -> _BackEnd | None:
    """A version may follow the name, as in `armv7`."""
    back_ends = _back_ends(project)
    return back_ends.get(arch) or back_ends.get(re.sub(r"(?<=.)v\d[\w.]*$", "", arch))


def tests(subject: Subject) -> Iterator[Related]:
    if (at := subject.at) and at.file.language == "llvm":
        for triple in _TRIPLE.finditer(at.document.line_text(at.line)):
            back_end = _back_end_of(subject.project, triple[1])
            if back_end and triple.start() < at.column <= triple.end() + 1:
                folder = f"{subject.project.name}/{back_end.folder}"
                yield Related("tests", back_end.registered_at, label="back end", folder=folder)
                yield Related("tests", back_end.registered_at, label="its registration")


def tested_by(subject: Subject) -> Iterator[Related]:
    """From the folder, or from a line that registers one of its architectures."""
    project, at = subject.project, subject.at
    names = {
        name
        for name, each in _back_ends(project).items()
        if each.folder == subject.folder
        or (at and (at.file, at.line) == (each.registered_at.file, each.registered_at.line))
    }
    if not names:
        return
    meant = {_back_ends(project)[name] for name in names}
    last = None
    pattern = f"^.*(?:triple|-march)[= ]+[\"']?(?:{'|'.join(map(re.escape, sorted(names)))}).*"
    for line in subject.find(regex(pattern), IN_IR):
        for triple in _TRIPLE.finditer(line.text):
            if line.document.file is not last and _back_end_of(project, triple[1]) in meant:
                last = line.document.file
                yield Related("tested_by", line.location(triple.start(1)), label=triple[1])
