from itertools import permutations

from indexer.languages.cpp.analysis import analyze
from indexer.languages.cpp.link import Linker, exports_of
from indexer.languages.linking.table import build_table
from indexer.model.records import Relation
from tests.markers import analyze_and_link, check

TREE = {
    "include/ir/Value.h": """
        namespace ir {
        struct Type { int bits; };                // @def bits bits
        using Size = unsigned;
        struct Value {                            // @def value Value
          virtual Type *type(const Type &hint);   // @decl type type
          void grow(Size);                        // @decl grow grow
        };
        }
    """,
    "include/ir/Call.h": """
        #include "ir/Value.h"
        namespace ir {
        struct Call : Value {                     // @def call Call
          Type *type(const Type &) override;      // @decl override type
        };
        struct Ping : Pong { int ping; }; struct Pong : Ping { int pong; };
        }
    """,
    "lib/Value.cpp": """
        #include "ir/Value.h"
        using namespace ir;
        Type *Value::type(const ir::Type &t) {}   // @def type type
        void Value::grow(unsigned n) {}           // @def grow grow
        static int helper();                      // @decl first helper
        int helper() {}                           // @def first helper
        namespace { struct Pass {}; }             // @def pass1 Pass
    """,
    "lib/Use.cpp": """
        #include "ir/Call.h"
        static int helper() {}                    // @def second helper
        namespace { struct Pass {}; }             // @def pass2 Pass
        int f(ir::Call *c, Pass, ir::Pong p) {    // @ref pass2 Pass
          helper(p.ping, missing);                // @ref second helper
          return c->type({})->bits;               // @ref override type // @ref bits bits
        }
    """,
}


def test_declarations_meet_their_definitions():
    symbols, files = check(TREE)
    edges = files["include/ir/Call.h"].linked.edges
    assert (symbols["call"], Relation.BASE, symbols["value"]) in edges
    assert (symbols["override"], Relation.OVERRIDES, symbols["type"]) in edges
    qualifiers = {each.qualifier for each in files["lib/Value.cpp"].linked.declared.values()}
    assert qualifiers == {"lib/", "ir::Value::", ""}


def test_includes_break_ties():
    check(
        {
            "a.h": "#define LIMIT 1 // @def a LIMIT",
            "b.h": "#define LIMIT 2 // @def b LIMIT",
            "c.h": '#include "b.h"',
            "main.c": '#include "c.h"\nint n = LIMIT; // @ref b LIMIT',
        }
    )


def test_a_macro_in_force_beats_declarations():
    check(
        {
            "other.h": "namespace Check {}\nint hidden();",
            "macros.h": """
                int twice(int);
                #define twice(x) 2 * (x)          // @def twice twice
                #define hidden() 0                // @def hidden hidden
                #define item(x) x,
                #undef item
                #undef hidden
                int item(int);                    // @decl item item
            """,
            "main.cpp": """
                #include "macros.h"
                #define Check(x) x                // @def check Check
                int f() { Check(twice(1)); }      // @ref check Check // @ref twice twice
                int g() { item(hidden()); }       // @ref item item // @ref hidden hidden
                #undef Check                      // @ref check Check
            """,
        }
    )


def test_a_call_never_means_a_namespace():
    check({"a.h": "namespace run {}", "main.cpp": "int n = run(); // @none - run"})


def test_a_directive_does_not_nominate_a_namespace_of_another_source_file():
    check(
        {
            "a.h": "namespace tool { namespace options { int wrap; } } // @def ours wrap",
            "other.cpp": "namespace options { int wrap; }",
            "main.cpp": '#include "a.h"\nusing namespace tool;\nusing namespace options;\n'
            "int a = wrap; // @ref ours wrap",
        }
    )


def test_a_global_directive_counts_wherever_its_header_is_included():
    check(
        {
            "a.h": "namespace a { int size; } // @def ours size",
            "b.h": "namespace b { int size; }",
            "uses_a.h": '#include "a.h"\nusing namespace a;',
            "uses_b.h": '#include "b.h"\nusing namespace b;',
            "all.h": '#include "b.h"\n#include "uses_a.h"',
            "main.cpp": '#include "all.h"\nint n = size; // @ref ours size',
        }
    )


def test_a_declaration_that_is_not_included_loses():
    check(
        {
            "inner.h": "namespace n { int limit; }",
            "outer.h": "int limit; // @def outer limit",
            "main.cpp": '#include "outer.h"\nnamespace n { int a = limit; } // @ref outer limit',
        }
    )


def test_an_include_leads_to_the_nearest_file():
    files = analyze_and_link({"a/inc/x.h": "", "b/inc/x.h": "", "b/src/main.c": "#include <x.h>"})
    assert files["b/src/main.c"].at(10).keys == files["b/inc/x.h"].linked.links[0].symbols


def test_answers_do_not_depend_on_the_order_of_files():
    analyses = {path: analyze(text, "cpp") for path, text in sorted(TREE.items())}
    table = build_table((path, exports_of(path, each)) for path, each in analyses.items())

    def link(linker, path):
        return linker.link(path, analyses[path].targets, analyses[path].questions)

    alone = {path: link(Linker(table), path) for path in analyses}
    for order in permutations(analyses):
        linker = Linker(table)
        assert {path: link(linker, path) for path in order} == alone


def test_the_names_looked_up_suffice_for_the_answer():
    files = analyze_and_link(TREE)
    table = build_table((path, files[path].analysis.exports) for path in sorted(files))
    for path, file in files.items():
        linker = Linker({name: table[name] for name in file.linked.looked_up & table.keys()})
        assert linker.link(path, file.analysis.targets, file.analysis.questions) == file.linked
    assert "missing" in files["lib/Use.cpp"].linked.looked_up


def test_exports_hold_no_positions():
    text = TREE["include/ir/Value.h"]
    assert analyze("// moved\n\n" + text, "cpp").exports == analyze(text, "cpp").exports


def test_a_definition_beats_a_headers_declaration_in_an_anonymous_namespace():
    check(
        {
            "a.h": "namespace { class Lower; }\n",
            "a.cpp": """
                #include "a.h"
                namespace { struct Lower { int run(); }; }   // @decl run run
                struct Other { int run(); };
                int f(Lower &L) { return L.run(); }          // @ref run run
            """,
        }
    )


def test_a_number_stays_one_where_the_tree_has_a_compilers_stdint():
    check(
        {
            "stdint.h": "typedef __UINT64_TYPE__ uint64_t;\n",
            "a.cpp": """
                #include <stdint.h>
                void put(const char *);
                void put(unsigned long);                     // @decl put put
                void f(uint64_t N) { put(N); }               // @ref put put
            """,
        }
    )
