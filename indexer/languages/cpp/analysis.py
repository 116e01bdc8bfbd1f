"""The analyzer for C, C++ and Objective-C. It needs no build, and reads each file alone."""

import logging
from collections.abc import Callable, Collection
from itertools import chain
from operator import sub

import numpy as np
from msgspec import msgpack

from indexer.languages.cpp.library import included_path
from indexer.languages.cpp.macros.reading import Expanded
from indexer.languages.cpp.read.grammar.definitions import read_declarations
from indexer.languages.cpp.read.grammar.directives import read_directives
from indexer.languages.cpp.read.grammar.leftovers import resolve_leftovers
from indexer.languages.cpp.read.method_lists import method_lists
from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import Recorder
from indexer.languages.cpp.read.tokens import KEYWORD, MAX_NESTING, NAME, NUMBER, STRING, tokenize
from indexer.languages.cpp.read.vocabulary import BUILTIN_TYPES
from indexer.languages.cpp.records import FILE_TARGET, INCLUDES, Questions
from indexer.model.records import (
    NOWHERE,
    STYLE_OF_KIND,
    Analysis,
    Kind,
    Role,
    Spans,
    Style,
    Surroundings,
)

_log = logging.getLogger(__name__)
_encode = msgpack.Encoder().encode
_DIRECTIVE_HEAD = Style.PREPROCESSOR, Role.TEXT, NOWHERE
_HEADER = Style.STRING, Role.REFERENCE


def analyze(text: str, language: str, surroundings: Surroundings | None = None) -> Analysis:
    """Reads any text as "c", "cpp" or "objc"."""
    expanded = Expanded(text, language, tokenize(text, language), surroundings)
    tokens, includers = expanded.tokens, expanded.includers
    parser = Parser(text, language, tokens)
    recorder = parser.recorder
    problem = f"brackets nest more than {MAX_NESTING} deep" if tokens.too_deep else expanded.problem
    for read in (includers.read_code if includers else _read_code, read_directives):
        problem = _run_pass(read, parser) or problem
    kinds, targets = _columns(recorder)
    resolve_leftovers(parser, np.flatnonzero((kinds == NAME) & (targets == NOWHERE)).tolist())
    expanded.finish(recorder)

    token_rows = _token_rows(recorder, *_columns(recorder))
    rows = np.concatenate([token_rows, _other_rows(recorder)], dtype=np.int32)
    rows = rows[np.argsort(rows[:, 0].astype(np.int64) << 32 | rows[:, 1], kind="stable")]
    exports = {
        name: _encode(list(dict.fromkeys(declarations)) if declarations[1:] else declarations)
        for name, declarations in (recorder.exports | method_lists(recorder.exports)).items()
    }
    exports[INCLUDES] = _encode(sorted(set(recorder.included.values())))
    return Analysis(
        Spans(*np.ascontiguousarray(rows.T)),
        recorder.targets,
        recorder.scopes,
        recorder.headings,
        exports,
        _encode(expanded.complete(_questions(recorder))),
        problem,
        offers=expanded.offers,
    )


def _columns(recorder: Recorder) -> tuple[np.ndarray, np.ndarray]:
    """Returns each token's kind and target."""
    kinds = np.frombuffer(bytes(recorder.kinds), np.int8)
    return kinds, np.fromiter(recorder.target_at, np.int32, len(kinds))


def _run_pass(read: Callable[[Parser], None], parser: Parser) -> str | None:
    """Returns why the pass stopped early, if it did. What it has recorded is kept."""
    try:
        read(parser)
    except RecursionError:
        return "the code nests too deeply to be read to its end"
    except MemoryError:
        raise
    except Exception as error:  # The grammar accepts any text, so the input is not to blame.
        _log.exception("The C++ parser failed")
        return f"read only in part: LLXR's parser failed with {type(error).__name__}"
    return None


def _read_code(parser: Parser) -> None:
    read_declarations(parser, 0, parser.tokens.code_end)


def _token_rows(recorder: Recorder, kinds: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Returns a span for each name, keyword and literal: start, end, style, role and target."""
    code_end = recorder.tokens.code_end
    other_starts = np.array(recorder.starts[code_end:])
    other_ends = other_starts + np.fromiter(map(len, recorder.words[code_end:]), np.int32)
    starts, ends = np.hstack([recorder.tokens.code_extents, [other_starts, other_ends]])
    roles = np.frombuffer(bytearray(recorder.role_at), np.int8)
    has_target = targets != NOWHERE
    target_styles = [STYLE_OF_KIND.get(target.kind, 0) for target in recorder.targets]
    styles = np.frombuffer(bytes(target_styles), np.int8)[targets]
    unknown = styles == 0
    styles[unknown] = np.where(roles[unknown] == Role.CALL, Style.FUNCTION, Style.NAME)
    keywords = np.flatnonzero((kinds == KEYWORD) & ~has_target)
    is_type = [recorder.words[i] in BUILTIN_TYPES for i in keywords.tolist()]
    styles[keywords] = np.where(is_type, Style.TYPE, Style.KEYWORD)
    styles[kinds == NUMBER] = Style.NUMBER
    styles[kinds == STRING] = Style.STRING
    roles[kinds == STRING] = Role.STRING
    shown = np.flatnonzero((kinds >= NAME) & (kinds <= STRING) | has_target)
    return np.column_stack([column[shown] for column in (starts, ends, styles, roles, targets)])


def _other_rows(recorder: Recorder) -> np.ndarray:
    """Returns the spans of the file itself, of its comments, and of its directives' heads."""
    comments = np.empty((len(recorder.tokens.comments), 5), np.int32)
    comments[:, :2] = np.fromiter(chain(*recorder.tokens.comments), np.int32).reshape(-1, 2)
    comments[:, 2:] = Style.COMMENT, Role.COMMENT, NOWHERE
    rows = [0, 0, Style.NAME, Role.DEFINITION, FILE_TARGET]
    for i, target, role in recorder.extra_spans:
        rows += recorder.starts[i], recorder.starts[i], Style.NAME, role, target
    for directive in recorder.tokens.directives:
        rows += directive.start, directive.name_end, *_DIRECTIVE_HEAD
        if directive.header:
            start, end = directive.header
            path = included_path(recorder.text[start:end])
            target = recorder.add_target(path.rpartition("/")[2], Kind.FILE)
            recorder.included[target] = path
            rows += start, end, *_HEADER, target
    return np.concatenate([comments, np.fromiter(rows, np.int32).reshape(-1, 5)])


def _deltas(numbers: Collection[int]) -> list[int]:
    return list(map(sub, numbers, chain([0], numbers)))


def _questions(recorder: Recorder) -> Questions:
    uses = _deltas(recorder.target_of_node.values()), _deltas(recorder.target_of_node.keys())
    return Questions(
        recorder.context_list, recorder.node_list, uses, recorder.declared, recorder.included
    )
