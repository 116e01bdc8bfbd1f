"""Reads `module` and `import`. To import a module is to include the file that declares it."""

from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import REFERENCE
from indexer.languages.cpp.read.tokens import KEYWORD, NAME, STRING
from indexer.languages.cpp.records import FILE_PREFIX
from indexer.languages.linking.includes import MODULE_PREFIX
from indexer.model.records import Kind


def starts_module_line(p: Parser, i: int) -> bool:
    """Both words are ordinary names elsewhere, and where the file has a type of that name."""
    words = p.words
    if not p.has_overloads or p.recorder.context or words[i] in p.recorder.exports:
        return False
    if words[i + 1] == "<" or p.kinds[i + 1] == STRING:
        return words[i] == "import"
    return words[p.lookahead.attributes_end(_name_end(p, i + 1))] == ";"


def _name_end(p: Parser, i: int) -> int:
    while p.kinds[i] in (NAME, KEYWORD) or p.words[i] in (".", ":"):
        i += 1
    return i


def read_module_line(p: Parser, i: int) -> int:
    words, first = p.words, i + 1
    p.recorder.mark_keyword(i)
    if p.kinds[first] == STRING:
        return _include(p, words[first][1:-1], first, first + 1)
    if words[first] == "<":
        after = p.lookahead.angle_end(first) or first + 1
        return _include(p, "".join(words[first + 1 : after - 1]), first, after)
    after = _name_end(p, first)
    name = "".join(words[first:after])
    if name in ("", ":private"):
        return after
    if words[i] == "module":
        p.module = name.partition(":")[0]
        if words[i - 1] == "export" or name != p.module:
            p.recorder.exports[FILE_PREFIX + MODULE_PREFIX + name] = []
    elif name.startswith(":"):
        name = p.module + name
    return _include(p, MODULE_PREFIX + name, first, after)


def _include(p: Parser, written: str, first: int, after: int) -> int:
    """Makes the names from token `first` on lead to the file."""
    name = written.removeprefix(MODULE_PREFIX).rpartition("/")[2]
    target = p.recorder.add_target(name, Kind.FILE)
    p.recorder.included[target] = written
    for i in range(first, after):
        if p.kinds[i] in (NAME, STRING):
            p.recorder.mark(i, target, REFERENCE)
    return after
