"""What each parser promises of any text. A broken promise raises."""

from collections.abc import Callable

from bench.invariants import history, inputs, languages

TARGETS: dict[str, Callable[[str], None]] = {
    "ir": languages.check_ir,
    "cpp": languages.check_c_family,
    "macros": languages.check_macros,
    "tablegen": languages.check_tablegen,
    "lit": languages.check_lit,
    "log": languages.check_log,
    "mir": languages.check_mir,
    "query": inputs.check_query,
    "shapes": inputs.check_shapes,
    "messages": inputs.check_messages,
    "names": inputs.check_names,
    "commands": inputs.check_commands,
    "git": history.check_history,
}
