import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.errors import BadQueryError
from app.query_language.opengrok import query_from_fields
from app.query_language.parse import parse
from app.query_language.tokens import quoted
from app.query_language.tree import And, InLanguage, InPath, IsKind, Name, Not, Or, Text
from indexer.model.records import Kind

A, B, C = Text("a"), Text("b"), Text("c")


@pytest.mark.parametrize(
    "query",
    ["->isTokenTy()", "%0", "Verifier::visit", "(void)x", "f(", "x)", "-1", "--x", "++i", "//",
     "/*", "/usr/bin", "align:4", "path::append", 'c"a b"', "or", "a[0]"],
)  # fmt: skip
def test_punctuation_is_text(query):
    assert parse(query) == Text(query)


@pytest.mark.parametrize(
    ("query", "tree"),
    [
        ('"<4 x i32> \\" \\\\ \\n"', Text('<4 x i32> " \\ \\n')),
        (r"/a b\/[/]/", Text(r"a b\/[/]", is_regex=True)),
        ("a b OR c", Or((And((A, B)), C))),
        ("+a AND NOT b -c", And((A, Not(B), Not(C)))),
        ("(a OR f(b)) c", And((Or((A, Text("f(b)"))), C))),
        ("-(a OR b)", Not(Or((A, B)))),
        ("((a OR b) c)", And((Or((A, B)), C))),
        ("(defs:::f)", Name("::f", defining=True)),
        ('refs:@"a b"', Name('@"a b"', defining=False)),
        ("-path:/x|y/ type:C++", And((Not(InPath(Text("x|y", True))), InLanguage("cpp")))),
        ("a case:yes", Text("a", match_case=True)),
        ("refs:ptr kind:type", And((Name("ptr", False, (IsKind(Kind.TYPE),)),))),
    ],
)
def test_the_tree_of_a_query(query, tree):
    assert parse(query) == tree


@pytest.mark.parametrize(
    ("query", "position", "cause"),
    [
        ('a "b', 2, "quote"),
        ("x (a OR b", 2, "parenthesis"),
        ("a )", 2, "closes nothing"),
        ("a OR", 4, "missing"),
        ("a /(/", 2, "regex"),
        ("a kind:x", 2, "no kind"),
        ("defs:", 0, "needs a value"),
        ("case:maybe a", 0, "yes or no"),
        ('"a b"~3', 5, "proximity"),
        ("( " * 30 + "a", 42, "nest"),
        ("a " * 51, 100, "terms"),
        ("a" * 1001, 1000, "characters"),
    ],
)
def test_an_error_points_at_its_place(query, position, cause):
    with pytest.raises(BadQueryError, match=cause) as error:
        parse(query)
    assert error.value.position == position


PIECES = st.sampled_from([*'()"/\\-+ [*a', "OR", "NOT", "defs:", "kind:class", "case:no", "path:"])


@given(st.lists(PIECES | st.text(max_size=3), max_size=15).map("".join))
def test_any_text_gives_a_tree_or_a_clear_error(query):
    try:
        outcome = parse(query)
    except BadQueryError as error:
        outcome = error.cause
    assert outcome


@given(st.lists(PIECES | st.text(min_size=1, max_size=3), min_size=1, max_size=8).map("".join))
def test_quoting_keeps_any_text_text(text):
    assert parse(quoted(text)) == Text(text)


@pytest.mark.parametrize(
    ("fields", "query"),
    [
        (
            {"defs": "a || b", "projects": ["x,y"]},
            "( defs:a OR defs:b ) ( project:x OR project:y )",
        ),
        ({"full": "get* Foo"}, r"/get\w*/ Foo case:no"),
        ({"path": "//lib/*.cpp"}, r"path:/lib\/.*\.cpp/"),
        ({"refs": r"a\:\:b", "language": "cxx"}, "refs:a::b lang:cxx"),
    ],
)
def test_opengroks_fields_become_a_query(fields, query):
    assert query_from_fields(**fields) == query
