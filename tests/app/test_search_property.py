"""Search against a plain scan, on generated trees and queries."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.queries.browser import Browser

WORDS = [
    "foo",
    "Foo",
    "bar",
    "ba",
    "%0",
    "->x()",
    "a::b",
    "é",
    "É",
    "\u212aey",
    "key",
    " ",
    '"',
    "\\",
]
ATOMS = ["foo", "ba", "r", "key", "é", "%0", ".", "[fb]", r"\(\)", "^", "$", " ", r"\x66"]


def generated_tree(seed):
    chance = random.Random(seed)

    def text(lines):
        words = chance.sample(WORDS, chance.randint(1, 5))
        made = ["".join(chance.choices(words, k=chance.randint(0, 4))) for _ in range(lines)]
        return "\n".join(made)

    # The long file has several blocks, each with words of its own.
    long = ("\n" + "." * 33_000 + "\n").join(text(5) for _ in range(4))
    endings = ["txt", "ll", "cpp"]
    files = {
        f"d{n % 3}/f{n}.{chance.choice(endings)}": text(chance.randint(0, 6)) for n in range(25)
    }
    return files | {"long.txt": long}


def repeated(inner):
    return st.builds("(?:{}){}".format, inner, st.sampled_from(["?", "+", "*", "{2}", "{0,1}", ""]))


regexes = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: (
        repeated(inner)
        | st.builds("{}{}".format, inner, inner)
        | st.builds("{}|{}".format, inner, inner)
    ),
    max_leaves=4,
)
terms = st.one_of(
    st.tuples(
        st.just("text"), st.lists(st.sampled_from(WORDS), min_size=1, max_size=2).map("".join)
    ),
    st.tuples(st.just("regex"), regexes | st.sampled_from(["fooo?", "bar*", "fo+bar", "ba?r{1,}"])),
    st.tuples(st.just("path"), st.sampled_from(["d1", ".ll", "f1"])),
)
queries = st.recursive(
    terms,
    lambda inner: (
        st.tuples(st.just("NOT"), inner) | st.tuples(st.sampled_from(["AND", "OR"]), inner, inner)
    ),
    max_leaves=4,
)


def written(query):
    match query:
        case "text", text:
            return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
        case "regex", pattern:
            return f"/{pattern}/"
        case "path", part:
            return f"path:{part}"
        case "NOT", inner:
            return f"NOT {written(inner)}"
    return f"( {written(query[1])} {query[0]} {written(query[2])} )"


def scan(query, path, lines, negated=False):
    """Whether the file matches, and the lines to show."""
    match query:
        case "path", part:
            return (part in path) != negated, set()
        case "NOT", inner:
            return scan(inner, path, lines, not negated)
        case ("text" | "regex") as form, text:
            flags = 0 if text != text.lower() else re.IGNORECASE
            pattern = re.compile(text if form == "regex" else re.escape(text), flags)
            found = {number for number, line in enumerate(lines, 1) if pattern.search(line)}
            return bool(found) != negated, set() if negated else found
    parts = [scan(each, path, lines, negated) for each in query[1:]]
    holds = (all if (query[0] == "AND") != negated else any)(part[0] for part in parts)
    return holds, parts[0][1] | parts[1][1] if holds else set()


@pytest.fixture(scope="module", params=[1, 2])
def indexed(request, index_of):
    files = generated_tree(request.param)
    db = index_of({path: text.encode() for path, text in files.items()}, verify=False)
    return files, Browser.open([db])


@pytest.mark.slow
@settings(max_examples=150)
@given(queries, st.integers(1, 30))
def test_search_finds_what_a_scan_finds(indexed, query, limit):
    files, browser = indexed
    scanned = {f"p/{path}": scan(query, path, text.splitlines()) for path, text in files.items()}
    found, cursor = [], None
    while cursor or not found:
        page = browser.search.results(written(query), cursor, limit)
        found.append([(hit.path, {line.number for line in hit.lines}) for hit in page.hits])
        cursor = page.next
    wanted = [(path, lines) for path, (holds, lines) in scanned.items() if holds]
    assert sorted(hit for page in found for hit in page) == sorted(wanted)
