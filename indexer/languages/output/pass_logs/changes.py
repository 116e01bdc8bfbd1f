"""Tells whether a function has changed from one dump to the next, whatever its numbering."""

import re

from indexer.languages.ir.dumps import Form
from indexer.languages.output.pass_logs.definitions import REFERENCE, Definitions
from indexer.languages.output.pass_logs.passes import works_outside_loop
from indexer.languages.output.pass_logs.views import View

# A label is the number of its block without the sigil.
_NUMBERED = re.compile(
    r'("[^"\n]*+"|[%!#]\d++|\n\d++(?=:)|\bbb\.\d++|\n\d++B\t|\n\t|(?<! ) ++(?=;))'
)
_BLOCK_START = re.compile(r"\n\n|\{\n")
_COMMENT = re.compile(r"^;.*\n|\n\}|(?<! ) *+; preds.*", re.MULTILINE)
_LABEL = re.compile(r"^[^\s;:]++:", re.MULTILINE)
_DIGITS = re.compile(r"(?<=[%!#])\d+|^\d+(?=:)", re.MULTILINE)


def canonical(text: str) -> str:
    """Numbers each value, block, node and group by its first appearance, and drops slot indexes."""
    pieces = _NUMBERED.split("\n" + text.strip())
    numbers: dict[str, str] = {}
    forms = {}
    for piece in dict.fromkeys(pieces[1::2]):
        if piece[0] == '"':
            forms[piece] = piece
        elif piece[-1] in " \t":
            forms[piece] = piece[0]
        else:
            forms[piece] = piece[0] + numbers.setdefault(
                piece.replace("\n", "%"), str(len(numbers))
            )
    pieces[1::2] = map(forms.__getitem__, pieces[1::2])
    return "".join(pieces)


def _blocks(text: str) -> list[str]:
    """Gives each block's text without numbers, which tell nothing when only a loop is shown."""
    blocks = _BLOCK_START.split(_DIGITS.sub("", _COMMENT.sub("", text)))
    return [each for each in map(str.strip, blocks) if each]


def _labels(text: str) -> list[str]:
    return _LABEL.findall(text)


class Changes:
    """It is shown the views of one function in order.

    A loop pass may also change blocks that it does not print. Those show up in a later dump, whose
    own pass is then taken to have changed nothing, as a guess, unless it altered the loop too.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._whole: View | None = None
        self._loop: View | None = None
        self._known: set[str] | None = None
        """The blocks that were seen since the last whole view, and in it."""
        self._may_have_spilled = False
        self._canonical: dict[str, str] = {}
        self._definitions: dict[int, Definitions] = {}

    def note_unseen_change(self) -> None:
        self._may_have_spilled = True

    def see(self, view: View) -> tuple[bool, bool]:
        """Gives whether the function has changed, and whether that is a guess."""
        answer = self._see_loop(view) if view.is_loop else self._see_whole(view)
        self._may_have_spilled = view.is_loop and (self._may_have_spilled or answer[0])
        self._whole, self._loop = (self._whole, view) if view.is_loop else (view, None)
        self._known = self._known if view.is_loop else None
        return answer

    def _see_loop(self, view: View) -> tuple[bool, bool]:
        text, last = view.text(self._text), self._loop.text(self._text) if self._loop else None
        if text == last:
            return False, False
        if self._known is None:
            self._known = set(_blocks(self._whole.text(self._text)) if self._whole else ())
            self._known = self._known or set(_blocks(text))
        blocks = _blocks(text)
        is_new = not self._known.issuperset(blocks) or self._has_other_operands(text, last)
        self._known.update(blocks)
        banner = view.dump.banner
        is_other_loop = bool(self._loop and self._loop.dump.banner.unit != banner.unit)
        if last and not works_outside_loop(banner.pass_name):  # Loops need not have names.
            is_other_loop |= len(blocks) > len(_blocks(last))
        return is_new, is_new and is_other_loop and self._may_have_spilled

    def _has_other_operands(self, text: str, last: str | None) -> bool:
        """Blocks that are equal without their numbers may still use other values."""
        if last and self._may_have_spilled:
            return _labels(text) == _labels(last) and canonical(text) != canonical(last)
        if not self._whole or self._may_have_spilled:
            return False
        whole = self._whole.text(self._text)
        own, known = (set(REFERENCE.sub("", e).split("\n")) for e in (text, whole))
        is_numbered_alike = set(_labels(text)) <= set(_labels(whole))
        return is_numbered_alike and any(line.startswith(" ") for line in own - known)

    def _see_whole(self, view: View) -> tuple[bool, bool]:
        if view.dump.form is Form.DIFF:
            return self._differ(view.old_side, view), False
        if not self._whole:
            return False, False
        if not self._differ(self._whole, view):
            return False, False
        if not (self._may_have_spilled and self._loop):
            return True, False
        blocks = set(_blocks(view.text(self._text)))
        if not blocks.issuperset(_blocks(self._loop.text(self._text))):
            return True, False
        return False, not blocks.issubset(self._known or ())

    def _differ(self, old: View, new: View) -> bool:
        before, after = old.text(self._text), new.text(self._text)
        if before != after and self._canonical_of(before) != self._canonical_of(after):
            return True
        if old.dump.original == new.dump.original or {old.dump.form, new.dump.form} != {
            Form.MODULE
        }:
            return False
        return self._definitions_of(old).used_in(before) != self._definitions_of(new).used_in(after)

    def _canonical_of(self, text: str) -> str:
        if text not in self._canonical:
            self._canonical = dict(list(self._canonical.items())[-1:]) | {text: canonical(text)}
        return self._canonical[text]

    def _definitions_of(self, view: View) -> Definitions:
        dump = view.dump
        if dump.original not in self._definitions:
            self._definitions[dump.original] = Definitions(self._text, dump.start, dump.end)
        return self._definitions[dump.original]
