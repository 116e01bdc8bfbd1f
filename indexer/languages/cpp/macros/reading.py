"""The steps that macros add before and after a file is parsed."""

from msgspec import msgpack
from msgspec.structs import replace

from indexer.languages.cpp.macros.made import Includers
from indexer.languages.cpp.macros.placing import Placer
from indexer.languages.cpp.macros.pruning import prune
from indexer.languages.cpp.macros.questions import MADE, is_fragment
from indexer.languages.cpp.macros.selection import select
from indexer.languages.cpp.macros.splicing import splice
from indexer.languages.cpp.read.recorder import Recorder
from indexer.languages.cpp.read.tokens import Tokens
from indexer.languages.cpp.records import Questions
from indexer.model.records import NOWHERE, Surroundings


class Expanded:
    """Parse its `tokens`, and then call `finish`."""

    def __init__(
        self, text: str, language: str, tokens: Tokens, surroundings: Surroundings | None
    ) -> None:
        selection = select(text, language, tokens, surroundings)
        self._spliced = splice(text, tokens, selection.replacements)
        self.tokens = self._spliced.tokens
        self.problem = _describe_cuts(text, selection.cut) if selection.cut else None
        is_included = surroundings and is_fragment(surroundings.path)
        self.includers = Includers(surroundings if is_included else None)
        self.offers: dict[str, bytes] = {}
        self._numbers: list[int] = []

    def finish(self, recorder: Recorder) -> None:
        """Leaves the recorder as if it had read only what is written."""
        if not self._spliced.replacements and not self.includers:
            return
        placer = Placer(recorder)
        placer.place(self._spliced.replacements)
        self.offers = {MADE + path: msgpack.encode(made) for path, made in placer.made.items()}
        if self.includers:
            self.includers.mark_names(recorder)
        self._numbers = prune(recorder, placer.lent, self.includers.declaring)

    def complete(self, questions: Questions) -> Questions:
        new, declaring, using = self._numbers, self.includers.declaring, self.includers.using
        return replace(
            questions,
            includers={new[t]: path for t, path in declaring.items() if new[t] != NOWHERE},
            included_uses=[(new[use[0]], *use[1:]) for use in using if new[use[0]] != NOWHERE],
        )


def _describe_cuts(text: str, cut: list[tuple[str, int]]) -> str:
    name, offset = cut[0]
    line, others = text.count("\n", 0, offset) + 1, f" and {len(cut) - 1:,} more" * (len(cut) > 1)
    return f"{name[:80]} on line {line:,}{others} would expand too far, so names may be missing"
