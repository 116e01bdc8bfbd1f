import lzma
from itertools import permutations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.errors import BadQueryError
from app.queries.browser import Browser
from bench.shapes import oracle
from indexer.options.given import Options
from indexer.stages.pipeline import build_index
from tests.asking import get, page, position
from tests.processes import InProcess
from tests.trees import ROOT, program, write_tree

LOWEST_BIT = 'shape:"and X, (sub 0, X)"'
FUNCTION = """\
define i8 @lowest(i8 %x) {
; CHECK-LABEL: @lowest(
; CHECK-NEXT:    [[N:%.*]] = sub i8 0, [[X:%.*]]
; CHECK-NEXT:    [[R:%.*]] = and i8 [[X]], [[N]]
  %n = sub i8 0, %x
  %s = shl i8 %x, 3
  %r = and i8 %n, %x
  ret i8 %r
}
"""
BODY = "".join(line for line in FUNCTION.splitlines(True) if line[0] != ";")
DUMP = "; *** IR Dump After GVNPass on lowest ***\n" + BODY.replace(
    "  ret", "  fence seq_cst\n" * 30 + "  ret"
)
TREE = {
    "test/a.ll": "; RUN: opt -S < %s | FileCheck %s\n" + FUNCTION,
    "test/b.c": "// RUN: %clang_cc1 %s | FileCheck %s\n" + FUNCTION.replace(";", "//")[27:165],
    "real/old.ll": "define i16 @g(i16* %p) {\n  %1 = load i16* %p\n  %2 = shl i16 %1, 3\n"
    "  %3 = shl i16 %2, 1\n  ret i16 %3\n}\n",
    "other/notes.md": f"```llvm\n{BODY}```\n",
    "other/run.log": DUMP + DUMP,
    "Fold.cpp": """
        // m_c_And(m_Neg(m_Value(X)), m_Deferred(X))
        bool fold(Value *V) {
          return match(V, m_c_And(m_Neg(m_Value(X)),
                                  m_Deferred(X))) || match(V, m_And(m_Neg(m_Value(X)), m_Value()));
        }
    """,
}


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(TREE, verify=False)


def found(client, query):
    files = get(client, "/api/search", q=query)["files"]
    return [f"{file['path'][2:]}:{line['line']}" for file in files for line in file["lines"]]


def test_it_finds_code_in_tests_documents_and_every_dump_of_a_log(client):
    places = ["other/notes.md:5", "other/run.log:5", "other/run.log:42", "test/a.ll:8"]
    assert found(client, LOWEST_BIT) == places
    assert get(client, "/api/totals", q=LOWEST_BIT)["matches"] == len(places)


def test_it_combines_with_other_terms(client):
    assert found(client, f"{LOWEST_BIT} role:comment") == ["test/a.ll:5", "test/b.c:4"]
    assert found(client, f"{LOWEST_BIT} path:test -role:comment") == ["test/a.ll:8"]
    both = f"{LOWEST_BIT} path:a.ll (role:comment OR role:definition)"
    assert found(client, both) == ["test/a.ll:5", "test/a.ll:8"]
    assert found(client, f'shape:"shl _, 3" -{LOWEST_BIT}') == ["real/old.ll:3"]


@pytest.mark.parametrize(("role", "is_told"), [("role:comment", True), ("-role:comment", False)])
def test_an_answer_from_checks_says_that_they_can_hide_matches(client, role, is_told):
    query = f"{LOWEST_BIT} {role}"
    for route in "/api/search", "/api/totals":
        assert ("can hide a match" in str(get(client, route, q=query)["caveats"])) == is_told
    assert page(client, "/search", q=query).words.count("can hide a match") == is_told


def test_a_line_tells_its_function_its_names_and_its_other_instructions(client):
    (line,) = get(client, "/api/lines", path="p/test/a.ll", q=LOWEST_BIT)["lines"]
    assert (line["scope"], line["ranges"]) == ("lowest", [[3, 21]])
    inner = [{"line": 6, "text": "  %n = sub i8 0, %x"}]
    assert line["shape"] == {"inner": inner, "names": {"X": "%x"}}


def test_matches_are_totalled(client):
    assert get(client, "/api/totals", q='shape:"shl X, C" -path:other') == {
        "files": 2,
        "matches": 3,
        "folders": {"p/real": 2, "p/test": 1},
        "types": {"i16": 2, "i8": 1},
        "constants": {"C": {"3": 2, "1": 1}},
        "truncated": False,
        "pending": [],
        "caveats": [],
    }


@pytest.mark.parametrize(
    ("url", "query", "marked"),
    [
        ("/search", f"{LOWEST_BIT} path:a.ll", ["%x", "%x"]),
        ("/more/p/test/a.ll", f"{LOWEST_BIT} role:comment", ["[[X:%.*]]", "[[X]]"]),
    ],
)
def test_a_page_shows_the_instructions_with_their_names(client, url, query, marked):
    rows = page(client, url, q=query).one(".rows")
    assert [len(rows.all(each)) for each in ("li", ".inner", ".outermost")] == [2, 1, 1]
    assert [each.text for each in rows.all(".name-0")] == marked


def test_the_matchers_are_listed_as_guesses(client):
    listed = page(client, "/fragment/matchers", q=LOWEST_BIT)
    assert listed.one("summary").words == "1 PatternMatch expression like it guess"
    assert [each.attributes["data-line"] for each in listed.all("code")] == ["3", "4"]


@pytest.mark.parametrize(
    ("path", "token", "line", "offered"),
    [
        ("test/a.ll", "and", 8, 'shape:"and (sub 0, X), X"'),
        ("test/a.ll", "%r", 9, 'shape:"and (sub 0, X), X"'),
        ("test/a.ll", "R:", 5, 'shape:"and X, (sub 0, X)" role:comment'),
        ("other/run.log", "%r", 42, 'shape:"and (sub 0, X), X"'),
        ("Fold.cpp", "m_c_And", 3, 'shape:"and (sub 0, X), X"'),
    ],
)
def test_a_card_offers_the_search(client, path, token, line, offered):
    at = position(client, f"p/{path}", token, line)
    card = page(client, f"/fragment/card/{at.pop('path')}", **at)
    assert [each.text for each in card.all(".shape")] == [offered]


def test_pasted_ir_is_a_shape_on_the_page_and_a_hint_elsewhere(client):
    pasted = "%n = sub i8 0, %x   %r = and i8 %n, %x"
    assert page(client, "/search", q=pasted).one("h1").one("code").text.startswith("shape:")
    (hint,) = get(client, "/api/search", q=pasted)["hints"]
    assert hint.endswith('try shape:"and (sub 0, X), X"')
    assert found(client, f'shape:"{pasted}"') == found(client, LOWEST_BIT)


def test_the_filters_beside_pasted_ir_stay(client):
    heading = page(client, "/search", q="%n = sub i8 0, %x %r = and i8 %n, %x path:test").one("h1")
    assert heading.text.endswith('X" path:test')
    negated = page(client, "/search", q="%n = sub i8 0, %x %r = and i8 %n, %x NOT path:test")
    assert "shape:" not in negated.one("h1").text


@pytest.mark.parametrize(
    ("shape", "told"),
    [
        ("call @llvm.ctlz(X)", "takes 2 arguments"),
        ("call @nowhere(X)", "No file has @nowhere"),
        ("and X, MaskC", "MaskC is any value"),
    ],
)
def test_a_shape_that_means_something_else_gets_a_hint(client, shape, told):
    assert told in get(client, "/api/search", q=f'shape:"{shape}"')["hints"][0]


@pytest.mark.parametrize(
    ("shape", "likely"),
    [
        ("select C, X, false", "select %C, X, false"),
        ("select C1, C, (zext C1)", "select %C1, C, (zext %C1)"),
        ("and X, (xor C, true)", "and X, (xor %C, true)"),
        ("and (or A, B), C", "and (or A, B), %C"),
        ("select X, C1, C2", None),
        ("shl (sub C, X), C1", None),
    ],
)
def test_a_constant_where_any_value_was_meant_gets_a_hint(client, shape, likely):
    hints = get(client, "/api/search", q=f'shape:"{shape}" -path:C')["hints"]
    offered = [each.partition("try ")[2] for each in hints]
    assert offered == ([f'shape:"{likely}" -path:C'] if likely else [])


def test_a_shape_without_quotes_gets_a_hint(client):
    (hint,) = get(client, "/api/search", q="shape:and X, (sub 0, X) path:test")["hints"]
    assert hint.endswith(f"try {LOWEST_BIT} path:test")


def test_an_index_of_the_first_format_says_to_index_again(tmp_path):
    db = tmp_path / "old.db"
    db.write_bytes(lzma.decompress((ROOT / "tests/formats/1.db.xz").read_bytes()))
    with pytest.raises(BadQueryError, match="llxr index"):
        Browser.open([db]).search.results("shape:ret role:comment lang:cpp")


def test_an_update_forgets_the_old_instructions(tmp_path):
    def paths_after(files):
        options = Options(executor=InProcess(), verify=False)
        build_index(write_tree(tmp_path / "p", files), tmp_path / "i.db", options)
        return [
            hit.path for hit in Browser.open([tmp_path / "i.db"]).search.results(LOWEST_BIT).hits
        ]

    assert paths_after({"a.ll": BODY, "b.ll": "@g = global i8 0\n"}) == ["p/a.ll"]
    assert paths_after({"a.ll": BODY.replace("and", "or"), "b.ll": BODY}) == ["p/b.ll"]


# Random functions, as lists of an opcode and two operands. A number stands for an instruction.
OPCODES = ["add", "sub", "and", "icmp slt", "icmp sgt", "icmp eq"]
LEAVES = ["%a", "%b", "0", "-1", "255", "3"]


def random_function(chance):
    choices = (LEAVES + list(range(n)) * 2 for n in range(chance.choice([2, 4, 6, 8, 8, 120])))
    return [(chance.choice(OPCODES), *chance.choices(each, k=2)) for each in choices]


def written(function):
    names = {n: f"%v{n}" for n in range(len(function))}
    return [
        f"%v{n} = {op} i8 {names.get(a, a)}, {names.get(b, b)}"
        for n, (op, a, b) in enumerate(function)
    ]


def walk(function, shape, value, bound):
    """Yields each way in which the value has the shape."""
    same = "-1" if value == "255" else value
    if isinstance(shape, tuple) and isinstance(value, int):
        opcode, *operands = function[value]
        other = {"icmp slt": "icmp sgt", "icmp sgt": "icmp slt", "sub": None}.get(opcode, opcode)
        for own, (left, right) in zip((opcode, other), permutations(operands), strict=True):
            for further in walk(function, shape[1], left, bound) if own == shape[0] else ():
                yield from walk(function, shape[2], right, further)
    elif shape in ("X", "Y") or (shape == "C" and value in LEAVES[2:]):
        if bound.get(shape, same) == same:
            yield bound | {shape: same}
    elif shape == "_" or same == ("-1" if shape == "255" else shape):
        yield bound


def spelled(shape):
    return shape if isinstance(shape, str) else "({} {}, {})".format(*map(spelled, shape))


@pytest.fixture(scope="module")
def random_tree(index_of):
    functions = {f"p/{n}.ll": random_function(Random(n)) for n in range(150)}
    files = {}
    for path, function in functions.items():
        lines = written(function)
        checks = [f"; CHECK: {e}".replace("%v", "%V").replace("%V0", "[[V0]]") for e in lines]
        text = ["define void @f(i8 %a, i8 %b) { ; RUN: FileCheck", *lines, *checks, "}"]
        files[path[2:]] = "\n".join(text)
    return functions, Browser.open([index_of(files, verify=False)])


def instructions(operands):
    return st.tuples(st.sampled_from(OPCODES), operands, operands)


VALUES = st.sampled_from(["X", "X", "Y", "_", "_", "C", "0", "255", "-1"])


@given(instructions(st.recursive(VALUES, instructions, max_leaves=3)), st.booleans())
def test_the_indexed_search_finds_what_a_plain_walk_does(random_tree, shape, in_checks):
    functions, browser = random_tree
    expected = {
        (path, 2 + n + len(function) * in_checks)
        for path, function in functions.items()
        for n in range(len(function))
        if list(walk(function, shape, n, {}))
    }
    hits = browser.search.results(
        f'shape:"{spelled(shape)}"' + " role:comment" * in_checks, limit=999
    ).hits
    assert {(hit.path, line.number) for hit in hits for line in hit.lines} == expected


@pytest.mark.slow
def test_it_agrees_with_pattern_match(tmp_path, index_of):
    program("llvm-config-19")
    tree = ROOT / "tests" / "shapes" / "compared"
    truth = oracle.scan(oracle.build(tmp_path), tree, ["twenty.ll"])
    browser = Browser.open([index_of(tree, verify=False)])
    assert len(truth.matches) == 20
    for shape, expected in truth.matches.items():
        (hit,) = browser.search.results(f'shape:"{shape}"').hits
        assert oracle.Found(("twenty.ll", line.scope) for line in hit.lines) == expected, shape
