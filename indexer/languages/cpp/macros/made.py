"""What the files that include a fragment have made of it, and how the fragment takes that in."""

from bisect import bisect_right
from collections.abc import Hashable
from operator import attrgetter

from msgspec import Struct, field, msgpack

from indexer.languages.cpp.macros.marks import Claim, Mark, apply_marks
from indexer.languages.cpp.macros.questions import MADE
from indexer.languages.cpp.read.grammar.definitions import read_declaration
from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import Recorder
from indexer.languages.cpp.records import Declaration, Frame, Tree
from indexer.model.records import Kind, Surroundings


class MadeName(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    offset: int
    heading: tuple[int, int] | None
    claim: Claim
    role: int
    name: str
    declaration: Declaration | None
    use: tuple[str, str, Tree] | None = None
    """Without a declaration: the use's identity, its context and its expression."""


class Section(Struct, frozen=True, array_like=True, gc=False):
    start: int
    end: int
    context: str | None
    """It is None for a part of an enum, whose names the includer has read."""


class Made(Struct, array_like=True):
    names: list[MadeName] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)


_encode = msgpack.Encoder().encode
_decode_offers = msgpack.Decoder(list[tuple[str, bytes]]).decode
_decode_made = msgpack.Decoder(Made).decode


class Includers:
    """What they say of one fragment. For any other file, there are none."""

    def __init__(self, surroundings: Surroundings | None) -> None:
        answer = surroundings.ask(MADE + surroundings.path) if surroundings else b""
        offers = _decode_offers(answer) if answer else []
        self._made = [(path, _decode_made(made)) for path, made in offers]
        self.declaring: dict[int, str] = {}
        self.using: list[tuple[int, str, str, Tree]] = []
        """These two become a part of the `Questions`."""

    def __bool__(self) -> bool:
        return bool(self._made)

    def read_code(self, p: Parser) -> None:
        """Reads each declaration in the scope that it is first included into."""
        by_start: dict[int, Section] = {}
        for section in (section for _, made in self._made for section in made.sections):
            by_start.setdefault(section.start, section)
        sections = sorted(by_start.values(), key=attrgetter("start"))
        usual = next((each.context for each in by_start.values()), "")
        i, end = 0, p.tokens.code_end
        while i < end:
            before = bisect_right(sections, p.starts[i], key=attrgetter("start")) - 1
            is_covered = before >= 0 and p.starts[i] < sections[before].end
            context = sections[before].context if is_covered else usual
            if context is not None:
                _enter(p, context, i)
            i = max(i if context is None else read_declaration(p, i, end, is_local=False), i + 1)

    def mark_names(self, recorder: Recorder) -> None:
        marks = []
        targets: dict[Hashable, int] = {}
        for path, name in ((path, name) for path, made in self._made for name in made.names):
            # A use counts once, however many includers have it.
            identity = name.use[0] if name.use else _encode((path, name.name, name.declaration))
            if identity not in targets:
                targets[identity] = self._add_target(recorder, path, name)
            marks.append(Mark(name.offset, name.claim, targets[identity], name.role, identity))
            if name.declaration and name.heading:
                recorder.add_heading(name.offset, *name.heading)
        apply_marks(recorder, marks, range(len(recorder.words)))

    def _add_target(self, recorder: Recorder, path: str, name: MadeName) -> int:
        declaration = name.declaration
        target = recorder.add_target(name.name, declaration.kind if declaration else Kind.UNKNOWN)
        if declaration:
            recorder.declared[target], self.declaring[target] = declaration, path
        elif name.use:
            self.using.append((target, path, *name.use[1:]))
        return target


def _enter(p: Parser, context: str, i: int) -> None:
    outer, _, frame = context.rpartition(Frame.SEPARATOR)
    is_class = (Frame.SEPARATOR + frame).startswith(Frame.CLASS)
    p.recorder.enter(context, i)
    p.class_name = frame[1:] if is_class else None
    p.namespace_context = outer.partition(Frame.CLASS)[0] if is_class else context
