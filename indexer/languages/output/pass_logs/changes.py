"""Tells whether a function has changed from one dump to the next, whatever its numbering."""

import re

from indexer.languages.output.pass_logs.banners import MACHINE_MARK
from indexer.languages.output.pass_logs.definitions import REFERENCE, Definitions
from indexer.languages.output.pass_logs.dumps import Form
from indexer.languages.output.pass_logs.passes import works_outside_loop
from indexer.languages.output.pass_logs.views import View, body_of

# A label is the number of its block without the sigil.
_NUMBERED = re.compile(
    r'("[^"\n]*+"|[%!#]\d++|\n\d++(?=:)|\bbb\.\d++|\n\d++B\t|\n\t|(?<! ) ++(?=;))'
)
# A virtual register keeps its number from pass to pass, so another number is another register.
_NUMBERED_IN_MACHINE_CODE = re.compile(
    r'("[^"\n]*+"|!\d++|\bbb\.\d++|\n\d++B\t|\n\t|(?<! ) ++(?=;))'
)
_BRANCH_OR_LABEL = re.compile(
    r'^([-\w$.]++|"[^"\n]*+"):|label %([-\w$.]++|"[^"\n]*+")', re.MULTILINE
)
_ARGUMENT = re.compile(r'%(?:[-\w$.]++|"[^"\n]*+")(?=[,)])')
_HEADING = re.compile(r"^define .*", re.MULTILINE)
_BLOCK_START = re.compile(r"\n\n|\{\n")
_COMMENT = re.compile(r"^;.*\n|\n\}|(?<! ) *+; preds.*", re.MULTILINE)
_LABEL = re.compile(r"^[^\s;:]++:", re.MULTILINE)
_DIGITS = re.compile(r"(?<=[%!#])\d+|^\d+(?=:)", re.MULTILINE)


def canonical(text: str) -> str:
    """Numbers each value, block, node and group by its first appearance, and drops slot indexes."""
    text = "\n" + text.strip()
    is_machine_code = text.startswith(MACHINE_MARK, 1)
    pieces = (_NUMBERED_IN_MACHINE_CODE if is_machine_code else _NUMBERED).split(text)
    numbers: dict[str, str] = {}
    forms = {}
    for piece in dict.fromkeys(pieces[1::2]):
        if piece[0] == '"':
            forms[piece] = piece
        elif piece[-1] in " \t":
            forms[piece] = piece[0]
        elif is_machine_code and piece[0] == "!":  # The order of first uses is all that it tells.
            forms[piece] = "!"
        else:
            forms[piece] = piece[0] + numbers.setdefault(
                piece.replace("\n", "%"), str(len(numbers))
            )
    pieces[1::2] = map(forms.__getitem__, pieces[1::2])
    return "".join(pieces)


def backward_branches(text: str) -> int:
    """Counts the branches to the same block or an earlier one. Every loop has one."""
    seen, count = set(), 0
    for label, target in _BRANCH_OR_LABEL.findall(text):
        seen.add(label)
        count += bool(target) and target in seen
    return count


def is_other_function(
    text: str, first: View, last: View, view: View, *, by_heading_alone: bool
) -> bool:
    """Tells whether a view is of a namesake, where the pass of the `first` has come again.

    No pass on a function changes its arguments, rewrites most of it, or takes it back to its start.
    """
    old, new = last.text(text), view.text(text)
    headings = [found[0] for each in (old, new) if (found := _HEADING.search(each))]
    if len({tuple(_ARGUMENT.findall(each)) for each in headings}) > 1:
        return True
    if by_heading_alone or view.other_sign or canonical(old) == canonical(new):
        return False
    before, after = (set(body_of(_DIGITS.sub("", each)).split("\n")) for each in (old, new))
    is_unlike = len(after - before) > len(after & before)
    return is_unlike or canonical(first.text(text)) == canonical(new)


def _blocks(text: str) -> list[str]:
    """Gives each block's text without numbers, which tell nothing when only a loop is shown."""
    blocks = _BLOCK_START.split(_DIGITS.sub("", _COMMENT.sub("", text)))
    return [each for each in map(str.strip, blocks) if each]


def _labels(text: str) -> list[str]:
    return _LABEL.findall(text)


def _lines_and_labels(text: str) -> tuple[set[str], set[str]]:
    return set(REFERENCE.sub("", text).split("\n")), set(_labels(text))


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
        self._whole_lines: tuple[set[str], set[str]] | None = None
        self._may_have_spilled = False
        self._canonical: dict[str, str] = {}
        self._definitions: dict[int, Definitions] = {}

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
            self._whole_lines = None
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
        if self._whole_lines is None:
            self._whole_lines = _lines_and_labels(self._whole.text(self._text))
        (own, own_labels), (known, labels) = _lines_and_labels(text), self._whole_lines
        return own_labels <= labels and any(line.startswith(" ") for line in own - known)

    def _see_whole(self, view: View) -> tuple[bool, bool]:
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
        if old.dump is not new.dump and Form.DIFF in (old.dump.form, new.dump.form):
            return before != after and body_of(before) != body_of(after)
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
