"""Reads a whole file: its code, then its directives, then every name that is still unclaimed."""

from bisect import bisect_right
from operator import itemgetter

from indexer.languages.cpp.objc import ObjectiveC
from indexer.languages.cpp.recorder import CALL, READ, REFERENCE, UNKNOWN, Local
from indexer.languages.cpp.records import Declaration, Op, Trait
from indexer.languages.cpp.tokens import NAME, Directive
from indexer.model import NOWHERE, Kind

_offset = itemgetter(0)


class Parser(ObjectiveC):
    __slots__ = ()

    def read_code(self) -> None:
        self.declarations(0, self.tokens.code_end)

    def read_directives(self) -> None:
        self.locals, self.shadowed, self.scope, self.class_name = {}, [], NOWHERE, None
        directives = self.tokens.directives
        undefined = {self.words[d.operands.start]: d.start for d in directives if d.name == "undef"}
        for directive in directives:
            if directive.name == "define" and self.kinds[directive.operands.start] == NAME:
                name = self.words[directive.operands.start]
                self._define(directive, undefined.get(name, 0) > directive.start)
            elif directive.name in ("if", "elif"):
                for i in directive.operands:
                    if self.words[i] == "defined":
                        self.mark_keyword(i)

    def _define(self, directive: Directive, is_withdrawn: bool) -> None:
        words, at, end = self.words, directive.operands.start, directive.operands.stop
        i = at + 1
        is_function = words[i] == "(" and self.starts[i] == self.starts[at] + len(words[at])
        self.in_macro = False
        traits = Trait.DEFINED | Trait.FUNCTION_LIKE * is_function | Trait.WITHDRAWN * is_withdrawn
        self.declare(at, words[at], Declaration(Kind.MACRO, "", traits), at, end)
        self.add_heading(at, directive.start, directive.end)
        self.in_macro = True
        self.enter(self.context_list[self._context_at(at)], at)
        if is_function:
            for parameter in range(i, self.closers[i]):
                if self.kinds[parameter] == NAME:
                    self.define_local(parameter, Kind.PARAMETER)
            i = self.closers[i] + 1
        parameters = dict(self.locals)
        self.statements(i, end)
        for name in range(i, end):
            if self.kinds[name] != NAME:
                continue
            if parameter_local := parameters.get(words[name]):
                if self.target_at[name] != parameter_local.target:
                    self.mark(name, parameter_local.target, READ)
            elif "##" in (words[name - 1], words[name + 1]):  # only a piece of a name
                self.ask(name, self.node(Op.UNKNOWN, words[name]), REFERENCE)
        self.close_block(0, end)

    def _context_at(self, i: int) -> int:
        changes = self.context_changes
        return changes[bisect_right(changes, self.starts[i], key=_offset) - 1][1]

    def sweep(self, unclaimed: list[int]) -> None:
        """Gives names that no rule has read the meaning that they have at their offset."""
        words = self.words
        history: dict[str, list[tuple[int, Local | None]]] = {words[i]: [] for i in unclaimed}
        for name, bound, i in self.local_changes if unclaimed else ():
            if name in history:
                history[name].append((self.starts[i], bound))
        for i in unclaimed:
            word, before = words[i], words[i - 1]
            changes = history[word]
            latest = bisect_right(changes, self.starts[i], key=_offset)
            if before in (".", "->"):
                self.ask(i, self.node(Op.MEMBER, word, UNKNOWN), READ)
            elif before == "::" and self.kinds[i - 2] == NAME:
                owner = self.node(Op.TYPE, words[i - 2], self._context_at(i))
                self.ask(i, self.node(Op.SCOPED, word, owner), REFERENCE)
            elif latest and (local := changes[latest - 1][1]):
                self.mark(i, local.target, READ)
            else:
                op = Op.TYPE if words[i + 1] == "::" else Op.NAME
                role = CALL if words[i + 1] == "(" else REFERENCE
                self.ask(i, self.node(op, word, self._context_at(i)), role)
