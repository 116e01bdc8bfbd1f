"""Moves what the grammar has found in expansions to the text that they came from.

A name stands at the argument that spells it. One that is pasted, or comes from the macro's body,
stands at the start of the use.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from indexer.languages.cpp.macros.definitions import UNWRITTEN, Flag, Token
from indexer.languages.cpp.macros.made import Made, MadeName, Section
from indexer.languages.cpp.macros.marks import Claim, Mark, apply_marks
from indexer.languages.cpp.macros.selection import Replacement
from indexer.languages.cpp.macros.uses import Use
from indexer.languages.cpp.read.recorder import Recorder
from indexer.languages.cpp.read.tokens import PUNCTUATION
from indexer.languages.cpp.records import IN_CONTEXT, NO_TREE, Op
from indexer.model.records import NOWHERE, Kind, Linkage, Role


class Placer:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._node_of = {target: node for node, target in recorder.target_of_node.items()}
        self._extras = defaultdict[int, list[tuple[int, int]]](list)
        for i, target, role in recorder.extra_spans:
            self._extras[i].append((target, role))
        self._marks: list[Mark] = []
        self._unwritten_locals: list[Mark] = []
        """Their definitions are shown only if written code uses them."""
        self.made = defaultdict[str, Made](Made)
        """What has been found in each fragment, by its path."""
        self.lent: set[int] = set()
        """The targets whose sites are in fragments. This file exports them all the same."""

    def place(self, replacements: list[tuple[int, Replacement]]) -> None:
        recorder, tokens = self._recorder, self._recorder.tokens
        for i, replacement in replacements:
            self._offer_sections(replacement, i)
            for use in replacement.uses:
                for token in use.tokens:
                    if recorder.target_at[i] != NOWHERE:
                        self._place_token(i, token, use, replacement)
                    i += 1
            if replacement.first < replacement.end:
                self._marks.append(self._mark_of_macro(replacement))
        for i in tokens.use_ends:
            tokens.kinds[i], recorder.target_at[i] = PUNCTUATION, NOWHERE
        recorder.extra_spans = [e for e in recorder.extra_spans if e[0] not in tokens.use_ends]
        written = {*recorder.target_at, *(mark.target for mark in self._marks)}
        self._marks += (mark for mark in self._unwritten_locals if mark.target in written)
        apply_marks(recorder, self._marks, range(tokens.code_end, len(tokens.words)))

    def _mark_of_macro(self, replacement: Replacement) -> Mark:
        """Only a call tells the linker that a macro with parameters is meant."""
        recorder, name = self._recorder, replacement.macro
        node = recorder.node(Op.NAME, name, 0)
        is_called = replacement.end > replacement.first + 1
        node = recorder.node(Op.CALL, "...", node) if is_called else node
        if node not in recorder.target_of_node:
            recorder.target_of_node[node] = recorder.add_target(name, Kind.UNKNOWN)
        role = Role.CALL if is_called else Role.REFERENCE
        target = recorder.target_of_node[node]
        return Mark(replacement.extent[0], Claim.SPELLS_USED, target, role, "macro")

    def _place_token(self, i: int, token: Token, use: Use, replacement: Replacement) -> None:
        recorder = self._recorder
        own, is_literal = (recorder.target_at[i], recorder.role_at[i]), token.flags & Flag.LITERAL
        for target, role in (own, *self._extras.get(i, ())):
            marks = self._marks_of(i, token, use, target, role)
            is_local = recorder.targets[target].linkage is Linkage.LOCAL
            if not use.fragment or token.flags & Flag.LISTED:
                for mark in marks:
                    self._keep(mark, use, is_local)
            elif not is_literal and not is_local:
                self._offer(marks, use.fragment, (use.start, use.end))
            elif is_literal and replacement.is_in_enum and role == Role.DEFINITION:
                self._offer(marks, use.fragment, None)  # The fragment reads all else by itself.

    def _marks_of(self, i: int, token: Token, use: Use, target: int, role: int) -> Iterator[Mark]:
        recorder, offset = self._recorder, token.offset
        is_pasted, about = token.flags & Flag.PASTED, recorder.targets[target]
        is_spelled = offset != UNWRITTEN and not is_pasted
        identity: Hashable = target
        if about.linkage is Linkage.LOCAL:  # An argument may be repeated, and its locals with it.
            identity = about.name
        elif role > Role.DECLARATION:
            identity = self._identity_of_use(i, target)
        if role > Role.DECLARATION:
            if offset != UNWRITTEN:
                claim = Claim.SPELLS_USED if is_spelled else Claim.PIECE_OF_USED
                yield Mark(offset, claim, target, role, identity)
            elif is_pasted:
                yield Mark(use.start, Claim.NONE, target, role, identity)
        elif is_spelled:
            yield Mark(offset, Claim.SPELLS_DECLARED, target, role, identity)
        else:
            yield Mark(use.start, Claim.NONE, target, role, identity)
            if offset != UNWRITTEN and about.linkage is not Linkage.LOCAL:
                yield Mark(offset, Claim.PIECE_OF_DECLARED, target, Role.TEXT, None)

    def _identity_of_use(self, i: int, target: int) -> str:
        """A name and its qualifier, with whether it is the token's own target or a further one."""
        recorder = self._recorder
        qualifier = recorder.words[i - 2] if recorder.words[i - 1] == "::" else ""
        return f"{qualifier} {recorder.targets[target].name} {target == recorder.target_at[i]}"

    def _keep(self, mark: Mark, use: Use, is_local: bool) -> None:
        is_hidden = is_local and mark.claim is Claim.NONE
        if is_hidden and mark.role == Role.DEFINITION:
            self._unwritten_locals.append(mark)
        elif not is_hidden and not (use.fragment and mark.claim is Claim.NONE):
            self._marks.append(mark)
        heading = None if use.fragment else self._recorder.headings.get(use.start)
        if heading and mark.claim is Claim.SPELLS_DECLARED and use.start < mark.offset:
            self._recorder.headings.setdefault(mark.offset, heading)

    def _offer(self, marks: Iterator[Mark], fragment: str, heading: tuple[int, int] | None) -> None:
        recorder = self._recorder
        for mark in marks:
            name, node = recorder.targets[mark.target].name, self._node_of.get(mark.target)
            where = mark.offset, heading, mark.claim, mark.role
            if declaration := recorder.declared.get(mark.target):
                self.lent.add(mark.target)
                made = MadeName(*where, name, declaration)
            elif node is not None and (tree := recorder.tree(node)) != NO_TREE:
                made = MadeName(*where, name, None, (str(mark.identity), self._context(node), tree))
            else:
                continue
            self.made[fragment].names.append(made)

    def _context(self, node: int) -> str:
        """The context of the name that the expression starts with."""
        recorder = self._recorder
        parts = recorder.node_list[node]
        while parts[0] not in IN_CONTEXT and len(parts) > 2:
            parts = recorder.node_list[parts[2]]
        return recorder.context_list[parts[2]] if parts[0] in IN_CONTEXT else ""

    def _offer_sections(self, replacement: Replacement, first: int) -> None:
        """Outside an enum, the replacement starts with a probe, which has found the context."""
        context = None
        if replacement.sections and not replacement.is_in_enum:
            context = self._context(self._node_of.get(self._recorder.target_at[first + 1], 0))
        for path, start, end in replacement.sections:
            self.made[path].sections.append(Section(start, end, context))
