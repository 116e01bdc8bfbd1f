"""Where includes do not settle which definition is meant, a name still leads to the likely ones."""

import pytest

from indexer.languages.linking.links import OUTSIDE_TREE
from indexer.model.records import Resolution
from tests.asking import get, places, position
from tests.cpp.test_stand_ins import link_at
from tests.indexer.answers import answers
from tests.indexer.test_updating import update
from tests.markers import analyze_and_link, check
from tests.trees import write_tree


def offered(client, path, token):
    """Returns the resolution, and the files that define the symbols, in their order."""
    answer = get(client, "/api/symbol", **position(client, f"p/{path}", token))
    defined = [each for symbol in answer["symbols"] for each in places(symbol["definitions"])]
    return answer["resolution"], [each.partition(":")[0].removeprefix("p/") for each in defined]


def test_the_fragments_of_each_platform_define_what_their_includer_declares():
    check(
        {
            "include/Path.h": "int cwd(); // @decl cwd cwd",
            "lib/Path.cpp": '#include "Path.h"\n#include "Unix/Path.inc"\n#include "Win/Path.inc"',
            "lib/Unix/Path.inc": "int cwd() {} // @def cwd cwd",
            "lib/Win/Path.inc": "int cwd() {} // @def cwd cwd",
        }
    )


@pytest.mark.parametrize("declaration", ["extern int helper(int);", '#include "u.h"'])
def test_the_definitions_of_a_function_are_offered_nearest_first(client_of, declaration):
    client = client_of(
        {
            "a/t.c": "int helper(int x) { return 2; }",
            "z/own.c": "int helper(int x) { return x; }",
            "z/u.h": "int helper(int);",
            "z/use.c": declaration + "\nint f() { return helper(1); }",
        }
    )
    expected = "candidates", ["z/own.c", "a/t.c"]
    assert offered(client, "z/use.c", "helper(1)") == expected
    assert offered(client, "z/u.h", "helper") == expected


def test_the_definitions_of_a_variable_are_offered():
    check(
        {
            "g.h": "extern int count;",
            "a.c": "int count; // @def a count",
            "b.c": "int count; // @def b count",
            "m.c": '#include "g.h"\nint n = count; // @maybe a count // @maybe b count',
        }
    )


def test_a_mock_that_includes_the_header_does_not_displace_the_definition_beside_it():
    check(
        {
            "lib/u.h": "int helper(int); // @decl helper helper",
            "lib/u.c": "int helper(int x) {} // @def helper helper",
            "test/t.c": '#include "u.h"\nint helper(int x) {}',
        }
    )


def test_any_number_of_files_define_what_their_header_declares():
    definition = '#include "h.h"\nint init(void) {} // @def init init'
    check(
        {f"arch/a{n}.c": definition for n in range(40)}
        | {"include/h.h": "int init(void); // @decl init init"}
        | {"other/own.c": "int init(void) {} // @def own init"}
    )


def test_the_headers_that_a_condition_chooses_from_define_one_symbol():
    mutex = "struct Mutex { void lock(); }; // @def mutex Mutex // @decl lock lock"
    check(
        {
            "p/linux/M.h": mutex,
            "p/win/M.h": mutex,
            "p/M.h": '#if LINUX\n#include "linux/M.h"\n#else\n#include "win/M.h"\n#endif',
            "m.cpp": '#include "p/M.h"\nvoid f(Mutex m) { m.lock(); } // @ref lock lock',
        }
    )


def test_a_file_that_includes_a_class_and_its_stand_in_is_sure_of_neither():
    check(
        {
            "include/Text.h": "struct Text {}; // @def real Text",
            "test/mock.h": "struct Text {}; // @def mock Text",
            "test/t.cpp": """
                #if MOCK
                #include "mock.h"
                #else
                #include "Text.h"
                #endif
                Text t;                               // @maybe real Text // @maybe mock Text
            """,
        }
    )


def test_a_typedef_that_one_include_folder_repeats_is_one_symbol():
    typedef = "typedef struct Opaque *Ref; // @def {} Ref"
    check(
        {
            "llvm/include/a/x.h": typedef.format("ref"),
            "llvm/include/b/y.h": typedef.format("ref"),
            "other/include/a/z.h": typedef.format("other"),
        }
    )


@pytest.mark.parametrize(
    ("declaring", "defining"),
    [("A/fwd.h", "A/lib/N.h"), ("A/fwd.h", "A/go.cpp"), ("A/include/fwd.h", "A/src/go.cpp")],
)
def test_a_forward_declaration_offers_the_class_close_by_first(client_of, declaring, defining):
    client = client_of(
        {
            declaring: "struct Node;\nvoid go(Node *);",
            defining: '#include "fwd.h"\nstruct Node { int a; };',
            "B/include/N.h": "struct Node { int b; };",
        }
    )
    for token in "Node;", "Node *":
        assert offered(client, declaring, token) == ("candidates", [defining, "B/include/N.h"])


def test_a_forward_declaration_does_not_offer_a_stand_in_for_being_nearer():
    check(
        {
            "llvm/include/Text.h": "struct Text {}; // @def text Text",
            "clang/include/All.h": "struct Text;\nText *name(); // @ref text Text",
            "clang/test/t.cpp": "struct Text {}; // @def mock Text",
        }
    )


def test_a_header_is_offered_what_its_includers_see():
    check(
        {
            "src/core/util/deep/Types.h": """
                struct Foo { int n; };                // @def foo Foo // @def n n
                #define LIMIT 1                       // @def limit LIMIT
            """,
            "tools/x/log.h": "void log(const char *); // @decl log log",
            "tools/x/Impl.h": """
                #include "generated.h"
                int g(Foo f) { return f.n; }          // @maybe foo Foo // @maybe n n
                int h() { log(""); return LIMIT; }    // @maybe log log // @maybe limit LIMIT
            """,
            "tools/x/All.h": '#include "Impl.h"',
            "tools/x/m.cpp": '#include "deep/Types.h"\n#include "log.h"\n#include "All.h"',
        }
    )


@pytest.mark.parametrize("includes", ["", "#include <vector>", '#include "gone.h"'])
@pytest.mark.parametrize("header", ["inc/pch.h", "far/off/in/the/tree/pch.h"])
def test_a_header_that_the_build_may_force_is_offered(header, includes):
    check(
        {
            header: """
                struct Foo { int n; };                // @def foo Foo // @def n n
                #define LIMIT 1                       // @def limit LIMIT
            """,
            "test/t.cpp": "struct Foo { int n; };",
            "m.cpp": f"""
                {includes}
                int g(Foo f) {{ return f.n; }}        // @maybe foo Foo // @maybe n n
                int h = LIMIT;                        // @maybe limit LIMIT
            """,
        }
    )


def test_quotes_mean_the_projects_header_of_a_librarys_name():
    files = analyze_and_link(
        {
            "lib/core/include/time.h": "int now(void);",
            "tools/own.c": '#include "time.h"\nint f() { return now(); }',
            "tools/system.c": "#include <time.h>",
        }
    )
    assert link_at(files["tools/own.c"], "now").resolution is Resolution.EXACT
    assert link_at(files["tools/system.c"], "time.h") == OUTSIDE_TREE


def test_an_update_answers_as_a_fresh_index_while_includers_come_and_go(tmp_path):
    root, db = tmp_path / "p", tmp_path / "updated.db"
    edits = [
        {
            "p/linux/M.h": "struct M { int n; };",
            "p/win/M.h": "struct M { int n; };",
            "p/use.h": '#include "gone.h"\nint f(M m) { return m.n; }',
        },
        {"p/all.cpp": '#include "win/M.h"\n#include "use.h"'},
        {"p/any.h": '#include "win/M.h"\n#include "linux/M.h"'},
        {"p/any.h": '#include "win/M.h"', "p/all.cpp": ""},
    ]
    for step, files in enumerate(edits):
        update(write_tree(root, files), db)
        update(root, tmp_path / f"{step}.db")
        assert answers(db) == answers(tmp_path / f"{step}.db"), step
