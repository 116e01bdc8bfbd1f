"""Moves through the tokens, and points names at targets."""

from indexer.languages.tablegen.read.backward import opener_before, path_ending_at
from indexer.languages.tablegen.read.tokens import Tokens
from indexer.languages.tablegen.tree import Path, Questions
from indexer.model.records import NOWHERE, Kind, Linkage, Role, Style, Target

MAX_PATH = 12

Typed = tuple[tuple[str, ...], Path]
"""The classes whose fields are in scope, and a path that starts there."""

_WORD = Style.NAME


class NameReader:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.words, self.styles = tokens.words, tokens.styles
        self.seek(0)
        self.targets = [Target("", Kind.FILE, Linkage.LINKED)]
        self.questions = Questions()
        self.locals: dict[str, int] = {}
        self._hidden: list[tuple[str, int | None]] = []
        """The name of each local that is in scope, with the target that it hides."""
        self.parameters: dict[tuple[str, str], int] = {}
        """The target of each parameter so far, by its template and its name."""
        self.classes: tuple[str, ...] = ()
        self._uses: dict[tuple[str, Kind, tuple[str, ...]], int] = {}
        self._members: dict[tuple[str, Typed | None], int] = {}
        self._typed_by: dict[int, int] = {}
        """For a local's target, the last token of its type or its value."""

    def seek(self, at: int) -> None:
        self.at, self.word, self.style = at, self.words[at], self.styles[at]

    def take(self) -> str:
        word = self.word
        if word:
            self.at = at = self.at + 1
            self.word, self.style = self.words[at], self.styles[at]
        return word

    def accept(self, word: str) -> bool:
        return self.word == word and bool(self.take())

    def add_target(self, name: str, kind: Kind, linkage: Linkage = Linkage.LINKED) -> int:
        self.targets.append(Target(name, kind, linkage))
        return len(self.targets) - 1

    def mark(self, at: int, role: Role, target: int) -> None:
        self.tokens.targets[at], self.tokens.roles[at] = target, role

    def define_local(
        self, kind: Kind = Kind.LOCAL, linkage: Linkage = Linkage.LOCAL, like: int = NOWHERE
    ) -> int:
        """`like` is the last token of its type. Returns NOWHERE if no name stands here."""
        if self.style != _WORD:
            return NOWHERE
        self._hidden.append((self.word, self.locals.get(self.word)))
        self.locals[self.word] = target = self.add_target(self.word, kind, linkage)
        self.mark(self.at, Role.DEFINITION, target)
        self.give_type(target, like)
        self.take()
        return target

    def open_scope(self) -> int:
        """Returns the mark that `close_scope` takes."""
        return len(self._hidden)

    def close_scope(self, mark: int) -> None:
        """Forgets the locals that have been defined since the mark."""
        while len(self._hidden) > mark:
            name, hidden = self._hidden.pop()
            if hidden is None:
                del self.locals[name]
            else:
                self.locals[name] = hidden

    def give_type(self, local: int, last_token: int) -> None:
        if NOWHERE not in (local, last_token):
            self._typed_by[local] = last_token

    def use(self, name: str, kind: Kind, classes: tuple[str, ...] = ()) -> int:
        if not (target := self._uses.get((name, kind, classes))):
            self._uses[name, kind, classes] = target = self.add_target(name, kind)
            self.questions.used[target] = classes
        return target

    def refer(self, kind: Kind, classes: tuple[str, ...] = ()) -> str:
        if self.style != _WORD:
            return ""
        self.tokens.targets[self.at] = self.use(self.word, kind, classes)
        return self.take()

    def member(self, at: int) -> int:
        """Returns the target of the field in `value.Field`."""
        name, owner = self.words[at], self.type_ending_at(at - 2)
        if not (target := self._members.get((name, owner))):
            self._members[name, owner] = target = self.add_target(name, Kind.FIELD)
            self.questions.members[target] = owner or ((), ())
        return target

    def named_argument(self, at: int) -> int:
        """Returns the target of the parameter in `Class<..., Parameter = value>`."""
        name, opener = self.words[at], opener_before(self.tokens, at)
        if self.words[opener] != "<":
            return NOWHERE
        template = self.words[opener - 1]
        return self.parameters.get((template, name)) or self.use(name, Kind.PARAMETER, (template,))

    def type_ending_at(self, at: int) -> Typed | None:
        """Follows locals back to a declared type, a field or a global."""
        fields: Path = ()
        for _ in range(MAX_PATH):
            if not (found := path_ending_at(self.tokens, at)):
                break
            at, fields = found[0], found[1] + fields
            target = self.tokens.targets[at]
            if target in self.questions.used:
                return self.questions.used[target], (self.words[at], *fields)
            if (at := self._typed_by.get(target, NOWHERE)) == NOWHERE:
                break
        return None
