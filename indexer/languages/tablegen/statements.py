"""Reads statements and the bodies of records. A token that fits nowhere is passed over."""

from posixpath import basename

from indexer.languages.tablegen.tokens import Tokens
from indexer.languages.tablegen.tree import Definition, Node, Op
from indexer.languages.tablegen.values import STATEMENTS, UNKNOWN, ValueReader
from indexer.model import NOWHERE, Heading, Kind, Role, Style

MAX_LETS = 32
"""Only this many of the innermost `let` bindings apply to a record, so the work stays linear."""


class Parser(ValueReader):
    def __init__(self, tokens: Tokens) -> None:
        super().__init__(tokens)
        self.headings: dict[int, Heading] = {}
        self.definitions: dict[tuple[str, Kind], Definition] = {}
        self._lets: dict[str, Node] = {}
        self._in_multiclass = self._in_defset = False

    def read_file(self) -> None:
        while self.word:
            self.questions.statements += self._statement()

    def _statement(self) -> list[Node]:
        first = self.at
        match self.take():
            case "include" if self.style == Style.STRING:
                written = self.word.strip('"')
                target = self.add_target(basename(written), Kind.FILE)
                self.questions.included[target] = written
                self.mark(self.at, Role.REFERENCE, target)
            case "class" if self.style == Style.NAME:
                self._template(first, Kind.CLASS)
            case "multiclass" if self.style == Style.NAME:
                self._template(first, Kind.MULTICLASS)
            case "def":
                return self._record(first, Op.DEF)
            case "defm":
                return self._record(first, Op.DEFM)
            case "defvar" if self.depth:
                return [self._variable()]
            case "defvar" | "defset" | "deftype":
                return self._global(first)
            case "foreach":
                return [self._foreach()]
            case "if":
                condition = self.value()
                self.accept("then")
                then = self._block()
                otherwise = self._block() if self.accept("else") else Node(Op.BLOCK)
                return [Node(Op.IF, "", (condition, then, otherwise))]
            case "let":
                outer = self._lets
                while self.style == Style.NAME:
                    self._lets = dict(list((self._lets | self._let()).items())[-MAX_LETS:])
                    self.accept(",")
                self.accept("in")
                block = self._block()
                self._lets = outer
                return [block] if block.parts else []
            case "assert" | "dump":
                self.skim()
        return []

    def _block(self) -> Node:
        self.descend()
        outside, self.locals = self.locals, self.locals.copy()
        statements: list[Node] = []
        if self.accept("{"):
            while self.word and not self.accept("}"):
                statements += self._statement()
        else:
            statements = self._statement()
        self.locals = outside
        self.depth -= 1
        return Node(Op.BLOCK, "", tuple(statements))

    def _declare(self, first: int, at: int, name: str, kind: Kind, owner: str = "") -> int:
        """The heading runs from the token `first` to the last one read."""
        target, tokens = self.add_target(name, kind), self.tokens
        self.questions.declared[target] = owner
        self.mark(at, Role.DEFINITION, target)
        heading = Heading(tokens.start(first), tokens.end(self.at - 1), *tokens.doc(first))
        self.headings[tokens.start(at)] = heading
        return target

    def _export(self, name: str, definition: Definition) -> None:
        self.definitions[name, definition.kind] = definition

    def _global(self, first: int) -> list[Node]:
        keyword = self.words[first]
        if keyword == "defset":
            self.type()
        if self.style != Style.NAME:
            return []
        at, name = self.at, self.take()
        definition = Definition(Kind.TYPE if keyword == "deftype" else Kind.GLOBAL)
        self.accept("=")
        if keyword == "deftype":
            self.type()
        elif keyword == "defvar":
            definition.body.append(self.value())
        self._declare(first, at, name, definition.kind)
        self._export(name, definition)
        if keyword != "defset":
            return []
        outer, self._in_defset = self._in_defset, True
        block = self._block()
        self._in_defset = outer
        return [Node(Op.DEFSET, name, block.parts)]

    def _variable(self) -> Node:
        name = self.define_local()
        return Node(Op.BIND, name, (self._initializer(),))

    def _initializer(self) -> Node:
        return self.value() if self.accept("=") else UNKNOWN

    def _foreach(self) -> Node:
        outside, self.locals = self.locals, self.locals.copy()
        name = self.define_local()
        self.accept("=")
        values = Node(Op.LIST, "", self.values("}")) if self.accept("{") else self.value_or_range()
        self.accept("in")
        body = self._block()
        self.locals = outside
        return Node(Op.FOREACH, name, (values, body))

    def _let(self, needs_value: bool = True) -> dict[str, Node]:
        if name := self.refer(Kind.FIELD, self.classes):
            self.tokens.roles[self.at - 1] = Role.WRITE
        if not needs_value:
            return {name: self.skim()}
        if self.word in ("{", "<"):
            self.values("}" if self.take() == "{" else ">")
            self._initializer()
            return {name: UNKNOWN}
        return {name: self._initializer()}

    def _bases(self, kind: Kind) -> list[Node]:
        bases = []
        while self.accept(":") or self.accept(","):
            bases.append(self.instance(kind))
        return bases

    def _template(self, first: int, kind: Kind) -> None:
        at, name = self.at, self.take()
        definition = Definition(kind)
        outside, self.locals = self.locals, self.locals.copy()
        while self.accept("<") or self.accept(","):
            self.type()
            parameter = self.define_local(Kind.PARAMETER)
            definition.parameters.append(Node(Op.BIND, parameter, (self._initializer(),)))
        self.accept(">")
        definition.bases = self._bases(kind)
        self._declare(first, at, name, kind)
        self._export(name, definition)
        if kind is Kind.CLASS:
            self._body(name, definition)
        elif self.word == "{":
            outer, self._in_multiclass = self._in_multiclass, True
            definition.body = list(self._block().parts)
            self._in_multiclass = outer
        self.locals = outside

    def _record(self, first: int, op: Op) -> list[Node]:
        at = self.at
        name = UNKNOWN if self.word in (":", ";", "{") else self.value(is_name=True)
        if name is UNKNOWN:
            self._anonymous(Kind.CLASS if op is Op.DEF else Kind.MULTICLASS)
            return []
        written = "".join(self.words[at : self.at]).replace('"', "")
        # If the name starts with a variable, that keeps its link, and `def` marks the definition.
        is_unlinked = self.at > at and self.styles[at] and self.tokens.targets[at] == NOWHERE
        bases = self._bases(Kind.CLASS if op is Op.DEF else Kind.MULTICLASS)
        definition, target, owner = Definition(Kind.RECORD, bases=bases), NOWHERE, ""
        if not self._in_multiclass:
            defining = at if is_unlinked else first
            target = self._declare(first, defining, written or "defm", Kind.RECORD)
            if name.op is Op.STRING and op is Op.DEF:
                owner = name.text
                self._export(owner, definition)
        self._body(owner, definition)
        if owner:
            return [Node(op, "", (name,), target)] if self._in_defset else []
        overridden = [Node(Op.BIND, field) for field in definition.values if op is Op.DEF]
        return [Node(op, "", (name, *bases, *overridden), target)]

    def _anonymous(self, kind: Kind) -> None:
        bases = []
        while self.accept(":") or self.accept(","):
            bases.append(Node(Op.INSTANCE, self.refer(kind)))
            if self.accept("<"):
                self.skim()
                self.accept(">")
        self._body("", Definition(Kind.RECORD, bases))

    def _body(self, owner: str, definition: Definition) -> None:
        """Nothing can read the values of a record without a fixed name, so they are skimmed."""
        definition.values.update(self._lets)
        if not self.accept("{"):
            self.accept(";")
            return
        outside, self.locals = self.locals, self.locals.copy()
        self.classes = (owner,) if owner else tuple(base.text for base in definition.bases)
        while self.word and self.word not in STATEMENTS and not self.accept("}"):
            if self.word == "field" or self.style in (Style.NAME, Style.TYPE):
                self._field(owner, definition)
            elif (word := self.take()) == "let":
                definition.values.update(self._let(needs_value=bool(owner)))
            elif word == "defvar":
                variable = self._variable()
                definition.values[variable.text] = variable.parts[0]
            elif word in ("assert", "dump"):
                self.skim()
        self.classes, self.locals = (), outside

    def _field(self, owner: str, definition: Definition) -> None:
        first = self.at
        self.accept("field")
        self.type()
        if not owner:
            self._variable()
        elif self.style == Style.NAME:
            at, name = self.at, self.take()
            definition.values[name] = self._initializer()
            definition.fields.append(name)
            self._declare(first, at, name, Kind.FIELD, owner)
