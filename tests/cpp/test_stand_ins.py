"""A tree holds many programs, and some define their own versions of the others' classes."""

import pytest

from indexer.languages.cpp.link import Linker
from indexer.languages.linking.links import OUTSIDE_TREE
from indexer.languages.linking.table import build_table
from tests.asking import get, places, position
from tests.indexer.answers import answers
from tests.indexer.test_updating import update
from tests.markers import analyze_and_link, check
from tests.trees import write_tree

PRODUCT = {
    "include/adt/Text.h": """
        namespace adt {
        enum class Case { Upper };                    // @def case Case // @def upper Upper
        struct Text {                                 // @def text Text
          int size();                                 // @decl size size
          struct Part { int start; } part;            // @def start start
        };
        template <class T> bool isa(T) {}             // @def isa isa
        void fail(int);                               // @decl fail fail
        }
    """,
    "include/adt/Names.h": """
        namespace adt { struct Text; Text &name(); }  // @decl text Text
    """,
    "lib/Text.cpp": """
        #include "adt/Text.h"
        using namespace adt;
        int Text::size() {}                           // @def size size
        void adt::fail(int) {}                        // @def fail fail
    """,
    "lib/Use.cpp": """
        #include "adt/Names.h"
        #include "adt/Text.h"
        using namespace adt;
        void use(Text t) {                            // @ref text Text
          isa(Case::Upper);                           // @ref isa isa // @ref upper Upper
          fail(name().size());                        // @ref fail fail // @ref size size
          t.part.start;                               // @ref start start
        }
    """,
}
STAND_INS = """
    namespace adt {
    enum class Case { Upper };                        // @def case2 Case // @def upper2 Upper
    struct Text;                                      // @decl text2 Text
    struct Text {                                     // @def text2 Text
      int size();                                     // @decl size2 size
      struct Part { int start; } part;                // @def start2 start
    };
    template <class T> bool isa(T) {}                 // @def isa2 isa
    inline void fail(int) {}                          // @def fail2 fail
    }
"""
THEIR_USES = """
    using namespace adt;
    int Text::size() {}                               // @def size2 size
    void check(Text t) {                              // @ref text2 Text
      isa(Case::Upper);                               // @ref isa2 isa // @ref upper2 Upper
      fail(t.size());                                 // @ref fail2 fail // @ref size2 size
      t.part.start;                                   // @ref start2 start
    }
"""
LIBRARY = """
    typedef unsigned long size_t;
    void *memcpy(void *, const void *, size_t);
    namespace std {
    template <class A, class B> struct pair { A first; B second; };
    template <class T> struct vector { size_t size(); T *begin(); };
    struct string { const char *c_str(); };
    }
"""


def link_at(file, token):
    spans = file.analysis.spans
    return file.linked.links[spans.target[spans.at(file.text.index(token))]]


@pytest.mark.parametrize(
    "others",
    [
        {"a/check.cpp": STAND_INS + THEIR_USES},
        {"a/mock.h": STAND_INS, "a/check.cpp": '#include "mock.h"' + THEIR_USES},
        {"a/mock.h": STAND_INS, "a/check.cpp": '#include "mock.h"\n#include "adt/Names.h"'},
    ],
)
def test_what_another_program_defines_is_another_symbol(others):
    check(PRODUCT | others)


def test_two_source_files_define_two_symbols():
    text = """
        struct Node { int next; };                    // @def node{0} Node // @def next{0} next
        int main() { return Node().next; }            // @def main{0} main // @ref next{0} next
    """
    check({f"{n}.cpp": text.replace("{0}", n) for n in "ab"})


def test_the_definitions_of_what_a_header_declares_stay_one_symbol():
    definitions = """
        #include "os.h"
        struct Handle { int id; };                    // @def handle Handle // @def id id
        int page_size() { return open()->id; }        // @def page page_size // @ref id id
    """
    check(
        {
            "include/os.h": """
                struct Handle;                        // @decl handle Handle
                Handle *open();                       // @decl open open
                int page_size();                      // @decl page page_size
            """,
            "lib/linux.cpp": definitions,
            "lib/mac.cpp": definitions,
            "lib/open.cpp": """
                struct Handle *open() {}              // @def open open
                int verbose = 0;                      // @def verbose verbose
            """,
            "tool/main.cpp": "extern int verbose; // @decl verbose verbose",
            "tool/own.cpp": """
                struct Handle { int id; };            // @def own_handle Handle
                int page_size() {}                    // @def own_page page_size
            """,
        }
    )


def test_a_specialization_in_a_source_file_is_no_definition_of_the_template():
    check(
        {
            "a.h": "template <class T> struct Traits {}; // @def traits Traits",
            "a.cpp": '#include "a.h"\ntemplate <> struct Traits<int> {}; // @def own Traits',
            "b.cpp": '#include "a.h"\nTraits<char> t; // @ref traits Traits',
        }
    )


@pytest.mark.parametrize("path", ["a/b/c/check.cpp", "a/b/c/mock.h", "a/b/c/vector"])
def test_the_standard_library_is_outside_the_tree(path):
    use = """
        #include <vector>
        #include "own.h"
        void f(std::vector<std::pair<int, Own>> v, std::stringstream s, size_t n) {
          memcpy(v.begin(), s.str().c_str(), v.size() + v[0].first + v[0].second.id);
        }
    """
    own = "struct Own { int id; int size(); int c_str(); int memcpy(); };"
    library = "// -*- C++ -*-" + LIBRARY
    file = analyze_and_link({path: library, "lib/own.h": own, "lib/use.cpp": use})["lib/use.cpp"]
    for token in "std", "vector<", "pair", "size_t", "memcpy", "begin", "c_str", "size(", "first":
        assert link_at(file, token) == OUTSIDE_TREE, token
    assert link_at(file, "id);").symbols


def test_a_library_that_a_file_includes_is_its_own():
    check(
        {
            "cxx/include/vector": """// -*- C++ -*-
                namespace std { struct vector { int size(); }; }   // @decl size size
            """,
            "cxx/src/a.cpp": """
                #include <vector>
                int f(std::vector v) { return v.size(); }          // @ref size size
            """,
        }
    )


def test_what_a_file_does_not_include_is_never_sure():
    check(
        {
            "include/a.h": "struct Cost { int total; }; // @def cost Cost // @def total total",
            "lib/empty.h": "",
            "lib/other.cpp": "int helper() {}",
            "lib/unknown.cpp": """
                #include "generated.h"
                int f(Cost c) { return c.total; }     // @maybe cost Cost // @maybe total total
                int g() { return helper(); }          // @none - helper
            """,
            "lib/known.cpp": '#include "empty.h"\nCost c; // @maybe cost Cost',
            "far/in/a/test/mock.h": "struct Window {};",
            "lib/window.cpp": '#include "empty.h"\n#include <os.h>\nWindow w; // @none - Window',
        }
    )


def test_a_fragment_sees_what_its_includer_does():
    check(
        {
            "a.h": "int limit(); // @decl limit limit",
            "a.cpp": '#include "a.h"\n#include "unix/a.inc"',
            "unix/a.inc": "int f() { return limit(); } // @ref limit limit",
        }
    )


def test_a_card_says_that_a_name_is_outside_the_tree(client_of):
    client = client_of({"mock.h": LIBRARY, "a.cpp": "std::pair<int, int> p;\nint n = unknown;\n"})
    cards = {
        token: client.get("/fragment/card/p/a.cpp", params=position(client, "p/a.cpp", token)).text
        for token in ("pair", "unknown")
    }
    assert "outside the indexed tree" in cards["pair"]
    assert "outside the indexed tree" not in cards["unknown"]


def test_a_class_has_one_definition(client_of):
    client = client_of(PRODUCT | {"a/check.cpp": STAND_INS})
    (symbol,) = get(client, "/api/symbol", **position(client, "p/lib/Use.cpp", "Text t"))["symbols"]
    assert [each.partition(":")[0] for each in places(symbol["definitions"])] == [
        "p/include/adt/Text.h"
    ]


def test_an_update_answers_as_a_fresh_index_while_stand_ins_come_and_go(tmp_path):
    root, db = write_tree(tmp_path / "p", PRODUCT), tmp_path / "updated.db"
    edits = [
        {},
        {"a/check.cpp": STAND_INS + THEIR_USES},
        {"include/Text.h": STAND_INS},
        {"include/Text.h": "", "a/check.cpp": "namespace adt { void fail(int) {} }"},
        {"lib/Text.cpp": ""},
        {"a/other.cpp": '#include "all.h"\nnamespace adt { void fail(int) {} }', "a/all.h": ""},
        {"a/all.h": '#include "adt/Text.h"'},
    ]
    for step, files in enumerate(edits):
        update(write_tree(root, files), db)
        update(root, tmp_path / f"{step}.db")
        assert answers(db) == answers(tmp_path / f"{step}.db"), step


def test_a_file_depends_on_the_same_names_whichever_was_linked_before():
    others = {"a/mock.h": STAND_INS, "a/check.cpp": '#include "mock.h"' + THEIR_USES}
    files = analyze_and_link(PRODUCT | others)
    table = build_table((path, file.analysis.exports) for path, file in files.items())
    for path, file in files.items():
        linker = Linker({name: table[name] for name in file.linked.looked_up & table.keys()})
        assert linker.link(path, file.analysis.targets, file.analysis.questions) == file.linked
