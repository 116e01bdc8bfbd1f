"""The state that the functions of the grammar share while they read one file."""

from indexer.languages.cpp.read.linkage import find_c_linkage
from indexer.languages.cpp.read.lookahead import Lookahead
from indexer.languages.cpp.read.recorder import UNKNOWN, Recorder
from indexer.languages.cpp.read.tokens import Tokens
from indexer.languages.cpp.records import Tree


class Parser:
    __slots__ = (
        "c_linkage", "class_name", "closers", "declaration_start", "fields", "function_counts",
        "has_overloads", "in_constant", "kinds", "labels", "lookahead", "namespace_context",
        "recorder", "result", "returned", "starts", "static_functions", "template",
        "template_block", "tokens", "words",
    )  # fmt: skip

    def __init__(self, text: str, language: str, tokens: Tokens) -> None:
        self.tokens = tokens
        self.words, self.kinds, self.starts = tokens.words, tokens.kinds, tokens.starts
        self.closers = tokens.closers
        self.recorder = Recorder(text, tokens)
        self.lookahead = Lookahead(text, tokens, self.recorder.locals)
        self.c_linkage = find_c_linkage(text, language, tokens)
        self.has_overloads = language not in ("c", "opencl")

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
        self.template_block: int | None = None
        """How many locals were bound before the current template's parameters."""
        self.in_constant = False
        """Whether a constant is being read whose value may choose a specialization."""

        self.labels: dict[str, int] = {}
        """The target of each label of the current function."""
        self.result = UNKNOWN
        """The declared result of the innermost function or lambda."""
        self.returned = UNKNOWN
        """The first returned expression of the innermost function or lambda that has a node."""

        self.static_functions: set[tuple[str, str, str]] = set()
        """The context, name and signature of each, since a definition need not repeat `static`."""
        self.function_counts: dict[str, int] = {}
        """How many bodies each name has had. The count tells the local types of overloads apart."""
