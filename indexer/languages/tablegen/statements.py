"""Reads statements and the bodies of records. A token that fits nowhere is passed over."""

from posixpath import basename

from indexer.languages.tablegen.tokens import Tokens
from indexer.languages.tablegen.tree import Definition, Node, Op
from indexer.languages.tablegen.values import STATEMENTS, UNKNOWN, ValueReader
from indexer.model import NOWHERE, Heading, Kind, Role, Style


class Parser(ValueReader):
    def __init__(self, tokens: Tokens) -> None:
        super().__init__(tokens)
        self.headings: dict[int, Heading] = {}
        self._lets: list[Node] = []
        self._in_multiclass = False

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
            case "defvar" if len(self.locals.maps) > 1:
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
                outer = len(self._lets)
                while self.style == Style.NAME:
                    self._lets.append(self._let())
                    self.accept(",")
                self.accept("in")
                block = self._block()
                del self._lets[outer:]
                return [block]
            case "assert" | "dump":
                self.values(";")
        return []

    def _block(self) -> Node:
        self.descend()
        self.locals = self.locals.new_child()
        statements: list[Node] = []
        if self.accept("{"):
            while self.word and not self.accept("}"):
                statements += self._statement()
        else:
            statements = self._statement()
        self.locals = self.locals.parents
        self.depth -= 1
        return Node(Op.BLOCK, "", tuple(statements))

    def _declare(self, first: int, at: int, name: str, kind: Kind, owner: str = "") -> int:
        """The heading runs from the token `first` to the last one read."""
        target, rows = self.add_target(name, kind), self.tokens.rows
        self.questions.declared[target] = owner
        self.mark(at, Role.DEFINITION, target)
        doc = self.tokens.docs.get(first, (0, 0))
        self.headings[rows[at][0]] = Heading(rows[first][0], rows[self.at - 1][1], *doc)
        return target

    def _export(self, name: str, definition: Definition) -> None:
        self.questions.definitions.setdefault(definition.kind, {})[name] = definition

    def _global(self, first: int) -> list[Node]:
        keyword = self.tokens.words[first]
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
        return [Node(Op.DEFSET, name, self._block().parts)] if keyword == "defset" else []

    def _variable(self) -> Node:
        name = self.define_local()
        return Node(Op.BIND, name, (self._initializer(),))

    def _initializer(self) -> Node:
        return self.value() if self.accept("=") else UNKNOWN

    def _foreach(self) -> Node:
        self.locals = self.locals.new_child()
        name = self.define_local()
        self.accept("=")
        values = Node(Op.LIST, "", self.values("}")) if self.accept("{") else self.piece()
        self.accept("in")
        body = self._block()
        self.locals = self.locals.parents
        return Node(Op.FOREACH, name, (values, body))

    def _let(self) -> Node:
        name = self.refer(Kind.FIELD, self.classes, Role.WRITE)
        if self.word in ("{", "<"):
            self.values("}" if self.take() == "{" else ">")
            self._initializer()
            return Node(Op.BIND, name, (UNKNOWN,))
        return Node(Op.BIND, name, (self._initializer(),))

    def _bases(self, kind: Kind) -> list[Node]:
        bases = []
        while self.accept(":") or self.accept(","):
            bases.append(self.instance(kind))
        return bases

    def _template(self, first: int, kind: Kind) -> None:
        at, name = self.at, self.take()
        definition = Definition(kind)
        self.locals = self.locals.new_child()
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
        self.locals = self.locals.parents

    def _record(self, first: int, op: Op) -> list[Node]:
        at, rows = self.at, self.tokens.rows
        name = UNKNOWN if self.word in (":", ";", "{") else self.value(is_name=True)
        written = "".join(self.tokens.words[at : self.at]).replace('"', "")
        # A name that begins with a variable keeps that link, and the keyword defines it.
        is_free = self.at > at and rows[at][2] and rows[at][4] == NOWHERE
        bases = self._bases(Kind.CLASS if op is Op.DEF else Kind.MULTICLASS)
        definition, target, owner = Definition(Kind.RECORD, bases=bases), NOWHERE, ""
        if not self._in_multiclass and name is not UNKNOWN:
            target = self._declare(first, at if is_free else first, written or "defm", Kind.RECORD)
            if name.op is Op.STRING and op is Op.DEF:
                owner = name.text
                self._export(owner, definition)
        self._body(owner, definition)
        overridden = [Node(Op.BIND, each.text) for each in definition.body if op is Op.DEF]
        parts = (name, *bases, *overridden)
        return [] if name is UNKNOWN else [Node(op, "", parts, target)]

    def _body(self, owner: str, definition: Definition) -> None:
        definition.body += self._lets[-32:]  # the innermost, so that the work stays linear
        if not self.accept("{"):
            self.accept(";")
            return
        self.locals = self.locals.new_child()
        self.classes = (owner,) if owner else tuple(base.text for base in definition.bases)
        while self.word and self.word not in STATEMENTS and not self.accept("}"):
            if self.word == "field" or self.style in (Style.NAME, Style.TYPE):
                self._field(owner, definition)
            elif (word := self.take()) == "let":
                definition.body.append(self._let())
            elif word == "defvar":
                definition.body.append(self._variable())
            elif word in ("assert", "dump"):
                self.values(";")
        self.classes, self.locals = (), self.locals.parents

    def _field(self, owner: str, definition: Definition) -> None:
        first = self.at
        self.accept("field")
        self.type()
        if not owner:
            self._variable()
        elif self.style == Style.NAME:
            at, name = self.at, self.take()
            definition.body.append(Node(Op.BIND, name, (self._initializer(),)))
            definition.fields.append(name)
            self._declare(first, at, name, Kind.FIELD, owner)
