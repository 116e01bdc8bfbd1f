"""The state that the functions of the grammar share while they read one file."""

from typing import NamedTuple

from indexer.languages.cpp.read.generic_lambdas import GenericLambdas
from indexer.languages.cpp.read.linkage import find_c_linkage
from indexer.languages.cpp.read.lookahead import Lookahead
from indexer.languages.cpp.read.recorder import UNKNOWN, Recorder
from indexer.languages.cpp.read.tokens import Tokens
from indexer.languages.cpp.records import Tree


class Constraint(NamedTuple):
    """A `requires` clause, or the `A` of `template <A B>`, which may be the type of a value."""

    parameter: str
    """It is empty where this is certainly a constraint."""
    spelling: str
    tree: Tree


class Parser:
    __slots__ = (
        "c_linkage", "called", "class_name", "closers", "constraints", "declaration_start",
        "fields", "function_counts", "has_overloads", "in_constant", "kinds", "labels", "lambdas",
        "lookahead", "module", "namespace_context", "recorder", "result", "returned", "starts",
        "static_functions", "template", "template_block", "template_types", "tokens", "words",
    )  # fmt: skip

    def __init__(self, text: str, language: str, tokens: Tokens) -> None:
        self.tokens = tokens
        self.words, self.kinds, self.starts = tokens.words, tokens.kinds, tokens.starts
        self.closers = tokens.closers
        self.recorder = Recorder(text, tokens)
        self.lookahead = Lookahead(text, tokens, self.recorder.locals)
        self.c_linkage = find_c_linkage(text, language, tokens)
        self.has_overloads = language not in ("c", "opencl")

        self.module = ""
        """The C++20 module that the file belongs to, without its partition."""
        self.namespace_context = ""
        """The context of the innermost namespace, which is where a friend function belongs."""
        self.class_name: str | None = None
        """The class whose members are being read. It is None inside a function's body."""
        self.fields: list[Tree] = []
        """The types of that class's fields so far."""

        self.declaration_start = 0
        """The token that the current declaration starts with."""
        self.template: tuple[tuple[str, Tree], ...] = ()
        """The template parameters that the next declared name will take."""
        self.template_types: tuple[Tree | None, ...] = ()
        self.constraints: tuple[Constraint, ...] = ()
        """What those parameters must satisfy."""
        self.template_block: int | None = None
        """How many locals were bound before the current template's parameters."""
        self.in_constant = False
        """Whether a constant is being read whose value may choose a specialization."""

        self.labels: dict[str, int] = {}
        """The target of each label of the current function."""
        self.result = UNKNOWN
        """The declared result of the innermost function or lambda."""
        self.returned: list[tuple[int, str]] = []
        """Each returned expression of the innermost function or lambda, with its context."""
        self.called: list[tuple[int, list[int], str]] = []
        """Each value that the innermost function calls, with the arguments and the context."""
        self.lambdas = GenericLambdas(self.recorder)

        self.static_functions: set[tuple[str, str, str]] = set()
        """The context, name and signature of each, since a definition need not repeat `static`."""
        self.function_counts: dict[str, int] = {}
        """How many bodies each name has had. The count tells the local types of overloads apart."""
