"""Collects what the parser finds: targets, locals, expressions and declarations."""

from bisect import bisect_right
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from indexer.languages.cpp.read.doc_comments import find_doc_comment
from indexer.languages.cpp.read.tokens import KEYWORD, Tokens
from indexer.languages.cpp.records import (
    IN_CONTEXT,
    NO_TREE,
    PACK_SUFFIX,
    USING_NAMESPACE,
    Declaration,
    Frame,
    Node,
    Op,
    Trait,
    Tree,
    constructor_name,
    definition_name,
)
from indexer.model.records import NOWHERE, Heading, Kind, Linkage, Role, Scope, Target

UNKNOWN = 0
"""The node of an expression whose type cannot be worked out."""

AUTO = -1
"""Stands in for a node where the type comes from the initializer."""

_MAX_CONTEXT = 2000
"""The most characters in a context. Each declaration repeats its own, which could be quadratic."""

_MAX_TREE_DEPTH = 7
_MAX_TREE_NODES = 64
_EXPORTED_ELSEWHERE = Trait.QUALIFIED | Trait.FRIEND_CLASS

# Reading a member of an enum costs as much as a call in Python 3.11.
DEFINITION, DECLARATION, REFERENCE = map(int, (Role.DEFINITION, Role.DECLARATION, Role.REFERENCE))
READ, WRITE, CALL = map(int, (Role.READ, Role.WRITE, Role.CALL))
_UNKNOWN_KIND, _LINKED, _LOCAL = Kind.UNKNOWN, Linkage.LINKED, Linkage.LOCAL
_IMPLICIT = Kind.IMPLICIT


class Local(Struct, frozen=True, gc=False):
    """A variable, parameter or type that only its own block can name."""

    target: int
    node: int
    is_type: bool


class Recorder:
    """The index `i` is always a token's. A node is an index into `node_list`."""

    # Beyond 30 attributes in a dict, Python 3.11 reads them and calls methods the slow way.
    __slots__ = (
        "_trees", "context", "context_changes", "context_index", "context_list",
        "contexts", "declared", "exports", "extra_spans", "function_frame", "headings", "in_macro",
        "included", "kinds", "local_changes", "locals", "node_list", "nodes", "role_at", "scope",
        "scopes", "shadowed", "starts", "target_at", "target_of_node", "targets", "text", "tokens",
        "words",
    )  # fmt: skip

    def __init__(self, text: str, tokens: Tokens) -> None:
        self.text = text
        self.tokens = tokens
        self.words, self.kinds, self.starts = tokens.words, tokens.kinds, tokens.starts
        self.target_at = [NOWHERE] * len(tokens.words)
        self.role_at: list[int] = [Role.TEXT.value] * len(tokens.words)
        self.extra_spans: list[tuple[int, int, int]] = []
        """A token, and a further target and role of it. Each becomes an empty span at its start."""
        self.targets = [Target("", Kind.FILE, Linkage.LINKED)]
        self.scopes: list[Scope] = []
        self.scope = NOWHERE
        self.headings: dict[int, Heading] = {}

        self.nodes: dict[Node, int] = {NO_TREE: UNKNOWN}
        self.node_list: list[Node] = [NO_TREE]
        self.target_of_node: dict[int, int] = {}
        self.declared: dict[int, Declaration] = {}
        self.included: dict[int, str] = {}
        self.exports: dict[str, list[Declaration]] = {}
        self._trees: dict[int, Tree] = {}

        self.context = ""
        self.context_index = 0
        self.contexts = {"": 0}
        self.context_list = [""]
        self.context_changes = [(0, 0)]
        """Each entry is an offset, and the index of the context that holds from there on."""
        self.function_frame = ""
        """This frame is added to the context once the current function declares a type."""
        self.in_macro = False

        self.locals: dict[str, Local] = {}
        self.shadowed: list[tuple[str, Local | None, int]] = []
        """For each binding in scope, this stack has its name, what it hides, and its token."""
        self.local_changes: list[tuple[str, Local | None, int]] = []
        """Each entry is a name, the local that it now means, and the token where that starts."""

    def node(self, *parts: object) -> int:
        """Takes an Op, a name and operands. Equal nodes get the same index."""
        index = self.nodes.get(parts)
        if index is None:
            index = self.nodes[parts] = len(self.node_list)
            self.node_list.append(parts)
        return index

    def tree(self, node: int) -> Tree:
        """Returns the node in a form that can be exported. A very large one is cut off."""
        if (tree := self._trees.get(node)) is None:
            tree = self._trees[node] = self._expand(node, _MAX_TREE_DEPTH, [])
        return tree

    def _expand(self, node: int, depth: int, visited: list[int]) -> Tree:
        parts = self.node_list[node]
        visited.append(node)
        if parts[0] in IN_CONTEXT:
            return parts[:2]
        if not depth or len(visited) > _MAX_TREE_NODES:
            return NO_TREE
        return (*parts[:2], *[self._expand(operand, depth - 1, visited) for operand in parts[2:]])

    def add_target(self, name: str, kind: Kind) -> int:
        self.targets.append(Target(name, kind, _LINKED))
        return len(self.targets) - 1

    def mark(self, i: int, target: int, role: int) -> None:
        self.target_at[i] = target
        self.role_at[i] = role

    def mark_keyword(self, i: int) -> None:
        """Marks a contextual keyword, such as `override`."""
        self.kinds[i] = KEYWORD

    def ask(self, i: int, node: int, role: int, name: str = "") -> None:
        """Leaves it to the linker to say what token i, which ends the node, refers to."""
        target = self.target_of_node.get(node)
        if target is None:
            target = self.target_of_node[node] = len(self.targets)
            self.targets.append(Target(name or self.words[i], _UNKNOWN_KIND, _LINKED))
        self.target_at[i] = target
        self.role_at[i] = role

    def imply(self, i: int, node: int, name: str) -> None:
        """Makes the punctuation at i a call, if the linker finds a function for the node."""
        self.target_at[i] = self._implicit_target(node, name)
        self.role_at[i] = CALL

    def imply_beside(self, i: int, node: int, name: str) -> None:
        """Does the same for a name, which keeps the target that it has."""
        self.extra_spans.append((i, self._implicit_target(node, name), CALL))

    def _implicit_target(self, node: int, name: str) -> int:
        target = self.target_of_node.get(node)
        if target is None:
            target = self.target_of_node[node] = len(self.targets)
            self.targets.append(Target(name, _IMPLICIT, _LINKED))
        return target

    def enter(self, context: str, i: int) -> None:
        """Makes this the current context, from token i on."""
        if context != self.context and len(context) <= _MAX_CONTEXT:
            self.context = context
            self.context_index = self.contexts.setdefault(context, len(self.contexts))
            if self.context_index == len(self.context_list):
                self.context_list.append(context)
            if not self.in_macro:
                self.context_changes.append((self.starts[i], self.context_index))

    def context_at(self, i: int) -> int:
        """Returns the index of the context that holds at the offset of token i."""
        changes = self.context_changes
        return changes[bisect_right(changes, self.starts[i], key=itemgetter(0)) - 1][1]

    def enter_function_frame(self, i: int) -> None:
        if self.function_frame:
            self.enter(self.context + self.function_frame, i)
            self.function_frame = ""

    def open_scope(self, first: int, name: str, target: int, opened: int) -> None:
        """Starts a function at token `first`, and gives it the locals bound since `opened`."""
        if self.in_macro:
            return
        self.scope = len(self.scopes)
        start = self.starts[first]
        if self.scopes and self.scopes[-1].start > start:  # The return type has methods.
            start = self.scopes[-1].end
        self.scopes.append(Scope(start, start, name, target))
        for _, _, at in self.shadowed[opened:]:
            if self.role_at[at] == DEFINITION and self.target_at[at] not in self.declared:
                parameter = self.target_at[at]
                self.targets[parameter] = replace(self.targets[parameter], scope=self.scope)

    def end_scope(self, last: int) -> None:
        """Makes token `last` the end of the current function."""
        if not self.in_macro:
            self.scopes[self.scope] = replace(self.scopes[self.scope], end=self.tokens.end(last))

    def define_local(self, i: int, kind: Kind, node: int = UNKNOWN, is_type: bool = False) -> None:
        name = self.words[i]
        target = self.target_at[i] = len(self.targets)
        self.role_at[i] = DEFINITION
        self.targets.append(Target(name, kind, _LOCAL, self.scope))
        self.bind(name, Local(target, node, is_type), i)

    def define_template_parameter(self, i: int, is_type: bool) -> str:
        """Returns the name that the linker knows it by."""
        name = self.words[i] + PACK_SUFFIX * (self.words[i - 1] == "...")
        self.define_local(i, Kind.PARAMETER, self.node(Op.PARAMETER, name), is_type)
        return name

    def retype_local(self, i: int, node: int) -> None:
        """`auto` learns its type only after its initializer, which can already see the name."""
        variable = node and self.node(Op.VARIABLE, "", node)
        self.locals[self.words[i]] = Local(self.target_at[i], variable, False)

    def bind(self, name: str, local: Local | None, i: int) -> None:
        self.shadowed.append((name, self.locals.get(name), i))
        self._rebind(name, local, i)

    def close_block(self, opened: int, i: int) -> None:
        """Unbinds the locals that were bound since `shadowed` had the length `opened`."""
        while len(self.shadowed) > opened:
            name, local, _ = self.shadowed.pop()
            self._rebind(name, local, i)

    def _rebind(self, name: str, local: Local | None, i: int) -> None:
        if local is not None:
            self.locals[name] = local
        else:
            self.locals.pop(name, None)
        if not self.in_macro:
            self.local_changes.append((name, local, i))

    def declare(self, i: int, name: str, declaration: Declaration, first: int, end: int) -> int:
        """Token i names a shared symbol, whose signature is the tokens from `first` to `end`."""
        if self.in_macro:
            if self.words[i] not in self.locals:
                self.define_local(i, Kind.LOCAL)
            self.target_at[i] = self.locals[self.words[i]].target
            return self.target_at[i]
        target = self.add_target(name, declaration.kind)
        is_defined = declaration.traits & Trait.DEFINED
        self.mark(i, target, DEFINITION if is_defined else DECLARATION)
        self.declared[target] = declaration
        last = end - 1 if end > i else i
        self.add_heading(self.starts[i], self.starts[first], self.tokens.end(last))
        if not declaration.traits & _EXPORTED_ELSEWHERE:
            is_constructor = declaration.traits & Trait.CONSTRUCTOR
            self.export(constructor_name(name) if is_constructor else name, declaration)
        elif is_defined:
            qualifier = declaration.context.rpartition(Frame.QUALIFIER)[2]
            if self._names_namespace(qualifier):
                self.export(definition_name(qualifier, name), Declaration(declaration.kind, ""))
        return target

    def _names_namespace(self, name: str) -> bool:
        """Tells whether the file has opened or used a namespace of that name."""
        if any(each.kind == Kind.NAMESPACE for each in self.exports.get(name, ())[:1]):
            return True
        return any(each.type[1] == name for each in self.exports.get(USING_NAMESPACE, ())[:16])

    def export(self, name: str, declaration: Declaration) -> None:
        if not self.in_macro:
            self.exports.setdefault(name, []).append(declaration)

    def add_heading(self, offset: int, start: int, end: int) -> None:
        """The name at the offset has its signature from `start` to `end`."""
        doc_start, doc_end = find_doc_comment(self.text, self.tokens, start, end)
        self.headings[offset] = Heading(start, end, doc_start, doc_end)
