"""Reads statements and the bodies of records. A token that fits nowhere is passed over."""

from posixpath import basename

from indexer.languages.tablegen.read.backward import opener_before
from indexer.languages.tablegen.read.tokens import Tokens
from indexer.languages.tablegen.read.values import STATEMENTS, UNKNOWN, UNSET, ValueReader
from indexer.languages.tablegen.tree import Definition, Node, Op
from indexer.model.records import NOWHERE, Heading, Kind, Linkage, Role, Style

MAX_LETS = 32
"""Only this many of the innermost `let` bindings apply to a record, so the work stays linear."""
MAX_KINDS_IN_LET = 8
"""The most lists of bases that are asked which field an outer `let` sets."""
MAX_ASSIGNMENTS = 256
"""The most parts in which one body may set a field."""

_AMENDING = frozenset({Op.AMEND, Op.SET_BITS})


def _plain_records(statements: tuple[Node, ...]) -> list[Node] | None:
    """Returns the records that the statements define, unless some take evaluating."""
    names = []
    for node in statements:
        if node.op is Op.DEF and node.definition is None:
            names.append(Node(Op.NAME, node.parts[0].text))
        elif node.op is Op.DEF and node.parts[0] is UNKNOWN and node.definition:
            if node.definition.values or len(node.definition.bases) != 1:
                return None
            names += node.definition.bases
        elif node.op in (Op.BLOCK, Op.DEFSET) and (inner := _plain_records(node.parts)) is not None:
            names += inner
        elif node.op is not Op.BIND:
            return None
    return names


class Parser(ValueReader):
    def __init__(self, tokens: Tokens) -> None:
        super().__init__(tokens)
        self.headings: dict[int, Heading] = {}
        self.definitions: dict[tuple[str, Kind], Definition] = {}
        self.has_dropped_lets = self.has_dropped_parts = False
        self._lets: list[tuple[str, Node, int]] = []
        """Each enclosing `let` has a field, a value and a target."""
        self._in_multiclass = False
        self._made_from_name: set[int] = set()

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
                return [self._record(first, Op.DEF)]
            case "defm":
                return [self._record(first, Op.DEFM)]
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
                return [self._outer_let()]
            case "assert" | "dump":
                self.skim()
        return []

    def _block(self) -> Node:
        self.descend()
        scope = self.open_scope()
        statements: list[Node] = []
        if self.accept("{"):
            while self.word and not self.accept("}"):
                statements += self._statement()
        else:
            statements = self._statement()
        self.close_scope(scope)
        self.depth -= 1
        return Node(Op.BLOCK, "", tuple(statements))

    def _declare(self, first: int, at: int, name: str, kind: Kind, owner: str = "") -> int:
        """The heading runs from the token `first` to the last one read."""
        target = self.add_target(name, kind)
        self.mark(at, Role.DEFINITION, target)
        self._add_heading(first, at, target, owner)
        return target

    def _add_heading(self, first: int, at: int, target: int, owner: str) -> None:
        tokens = self.tokens
        self.questions.declared[target] = owner
        heading = Heading(tokens.start(first), tokens.end(self.at - 1), *tokens.doc(first))
        self.headings[tokens.start(at)] = heading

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
        if typed := self.type_ending_at(at - 1 if keyword == "defset" else self.at - 1):
            definition.types += typed[1]
        self._declare(first, at, name, definition.kind)
        self._export(name, definition)
        if keyword != "defset":
            return []
        block = self._block()
        if (members := _plain_records(block.parts)) is not None:
            definition.body.append(Node(Op.LIST, "", tuple(members)))
        return [Node(Op.DEFSET, name, block.parts)]

    def _variable(self) -> Node:
        first, name, local = self.at, self.word, self.define_local()
        value = self._initializer()
        if self._in_multiclass and self._mentions_name(first + 1):
            self._made_from_name.add(local)
        self.give_type(local, self.at - 1)
        self.accept(";")
        return Node(Op.BIND, name, (value,))

    def _mentions_name(self, first: int) -> bool:
        """Tells whether the tokens from `first` on use NAME, directly or through a variable."""
        targets = self.tokens.targets[first : self.at]
        return "NAME" in self.words[first : self.at] or not self._made_from_name.isdisjoint(targets)

    def _initializer(self) -> Node:
        return self.value() if self.accept("=") else UNSET

    def _foreach(self) -> Node:
        scope = self.open_scope()
        name, local = self.word, self.define_local()
        self.accept("=")
        values = Node(Op.LIST, "", self.values("}")) if self.accept("{") else self.value_or_range()
        self.give_type(local, self.at - 1)
        self.accept("in")
        body = self._block()
        self.close_scope(scope)
        return Node(Op.FOREACH, name, (values, body))

    def _outer_let(self) -> Node:
        outer = self._lets
        while self.style == Style.NAME:
            mode = self._let_mode()
            target = self.add_target(self.word, Kind.FIELD)
            self.questions.outer_lets[target] = []
            self.has_dropped_lets |= len(self._lets) >= MAX_LETS
            self._lets = [*self._lets[1 - MAX_LETS :], (*self._let(mode, target), target)]
            self.accept(",")
        self.accept("in")
        block = self._block()
        self._lets = outer
        return block

    def _let_mode(self) -> str:
        """A field may be named `append` too."""
        if self.word not in ("append", "prepend") or self.styles[self.at + 1] != Style.NAME:
            return ""
        self.tokens.make_keyword(self.at)
        return self.take()

    def _let(self, mode: str, target: int, skims: bool = False) -> tuple[str, Node]:
        self.mark(self.at, Role.WRITE, target)
        field, positions = self.take(), None
        if self.word in ("{", "<"):
            positions = self.values("}" if self.take() == "{" else ">")
        value = Node(Op.UNREAD, self.skim()) if skims and self.accept("=") else self._initializer()
        if positions is not None:
            return field, Node(Op.SET_BITS, "", (value, *positions))
        return field, Node(Op.AMEND, mode, (value,)) if mode else value

    def _bases(self, kind: Kind, skims: bool = False) -> list[Node]:
        bases = []
        while self.accept(":") or self.accept(","):
            if skims and self.word and self.words[self.at + 1] == "<":
                name, _ = self.refer(kind), self.take()
                bases.append(Node(Op.INSTANCE, name, (Node(Op.UNREAD_ARGUMENTS, self.skim()),)))
                self.accept(">")
            else:
                bases.append(self.instance(kind))
        return bases

    def _template(self, first: int, kind: Kind) -> None:
        at, name = self.at, self.take()
        definition = Definition(kind)
        scope = self.open_scope()
        while self.accept("<") or self.accept(","):
            definition.parameters.append(self._parameter(name))
        self.accept(">")
        definition.bases = self._bases(kind)
        target = self._declare(first, at, name, kind)
        self._export(name, definition)
        if kind is Kind.CLASS:
            self._body(name, definition)
        elif self.word == "{":
            outer, self._in_multiclass = self._in_multiclass, True
            definition.body = list(self._block().parts)
            self._in_multiclass = outer
        self.close_scope(scope)
        self._note_operands(at, target)

    def _parameter(self, template: str) -> Node:
        """One that has a default is a shared symbol, since other files may give it by name."""
        first, type_, at, name = self.at, self.type(), self.at, self.word
        is_shared = self.style == Style.NAME and self.words[at + 1] == "="
        linkage = Linkage.LINKED if is_shared else Linkage.LOCAL
        target = self.parameters[template, name] = self.define_local(
            Kind.PARAMETER, linkage, like=at - 1
        )
        default = self._initializer()
        if is_shared:
            self._add_heading(first, at, target, template)
        return Node(Op.BIND, name, (default if is_shared else UNKNOWN, Node(Op.STRING, type_)))

    def _note_operands(self, first: int, template: int) -> None:
        words, operands = self.words, self.questions.operands
        if not {"ins", "outs"}.isdisjoint(words[first : self.at]):
            for at in range(first, self.at):
                is_new = self.styles[at] == Style.LABEL and words[at][1:] not in operands
                if is_new and words[opener_before(self.tokens, at) + 1] in ("ins", "outs"):
                    operands[words[at][1:]] = template

    def _record(self, first: int, op: Op) -> Node:
        at = self.at
        name = UNKNOWN if self.word in (":", ";", "{") else self.value(is_name=True)
        if self._in_multiclass and name is not UNKNOWN and not self._mentions_name(at):
            name = Node(Op.PASTE, "", (Node(Op.NAME, "NAME"), name))
        written = "".join(self.words[at : self.at]).replace('"', "")
        # If the name starts with a variable, that keeps its link, and `def` marks the definition.
        is_unlinked = self.at > at and self.styles[at] and self.tokens.targets[at] == NOWHERE
        bases = self._bases(Kind.CLASS if op is Op.DEF else Kind.MULTICLASS, name is UNKNOWN)
        definition, target, owner = Definition(Kind.RECORD, bases=bases), NOWHERE, ""
        if not self._in_multiclass and name is not UNKNOWN:
            defining = at if is_unlinked else first
            target = self._declare(first, defining, written or "defm", Kind.RECORD)
            if name.op is Op.STRING and op is Op.DEF:
                owner = name.text
                self._export(owner, definition)
        self._body(owner, definition)
        start = NOWHERE if self._in_multiclass else self.tokens.start(first)
        return Node(op, "", (name,), target, None if owner else definition, start)

    def _body(self, owner: str, definition: Definition) -> None:
        """Few values of a record without a fixed name are ever read, so they are skimmed."""
        classes = (owner,) if owner else tuple(base.text for base in definition.bases)
        for field, value, target in self._lets:
            self._assign(definition, field, value)
            within = self.questions.outer_lets[target]
            if len(within) < MAX_KINDS_IN_LET and classes not in within:
                within.append(classes)
        if not self.accept("{"):
            self.accept(";")
            return
        scope, self.classes = self.open_scope(), classes
        while self.word and self.word not in STATEMENTS and not self.accept("}"):
            if self.word == "field" or self.style in (Style.NAME, Style.TYPE):
                self._field(owner, definition)
            elif (word := self.take()) == "let" and self.style == Style.NAME:
                mode = self._let_mode()
                target = self.use(self.word, Kind.FIELD, classes)
                self._assign(definition, *self._let(mode, target, skims=not owner))
            elif word == "defvar":
                definition.body.append(self._variable())
            elif word in ("assert", "dump"):
                self.skim()
        self.classes = ()
        self.close_scope(scope)

    def _assign(self, definition: Definition, field: str, value: Node) -> None:
        if value.op in _AMENDING:
            steps: tuple[Node, ...] = ()
            if earlier := definition.values.get(field):
                steps = earlier.parts if earlier.op is Op.STEPS else (earlier,)
            if len(steps) < MAX_ASSIGNMENTS:
                value = Node(Op.STEPS, "", (*steps, value))
            else:
                value, self.has_dropped_parts = UNKNOWN, True
        definition.values[field] = value

    def _field(self, owner: str, definition: Definition) -> None:
        first = self.at
        self.accept("field")
        type_, at, name = self.type(), self.at, self.word
        if self.style != Style.NAME:
            return
        if owner:
            self.take()
        else:
            self.define_local(like=at - 1)
        definition.values[name] = self._initializer()
        definition.fields.append(name)
        definition.types.append(type_)
        if owner:
            self._declare(first, at, name, Kind.FIELD, owner)
