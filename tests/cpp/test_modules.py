"""C++20 modules: an import is an include of the file that declares the module."""

from indexer.languages.cpp.records import FILE_TARGET
from tests.markers import check

FILES = {
    "geo/interface.cppm": """
        module;
        #include <vector>
        export module geo.core;
        export import :shapes;
        export extern "C++" { int area(int); }     // @decl area area
        export inline namespace v1 { int unit; }   // @def unit unit
        export using Size = int;                   // @def size Size
        export { export_t first; template <class T> concept Flat = true; }   // @def flat Flat
    """,
    "geo/part.ixx": """
        export module geo.core:shapes;
        export struct Box { int width; };          // @def box Box // @def width width
    """,
    "geo/body.cpp": """
        module geo.core;
        int area(int) { return Box{}.width; }      // @def area area // @ref width width
    """,
    "other.cppm": """
        export module other;
        export int area(long);
    """,
    "extra.h": "int extra(long);   // @decl extra extra",
    "unused.h": "int extra(int);",
    "main.cpp": """
        import geo.core;
        import "extra.h";
        import <vector>;
        import std;   // @none - std
        template <Flat T>                          // @ref flat Flat
        Size f(Box b) {                            // @ref size Size // @ref box Box
          return area(1L) + unit;                  // @ref area area // @ref unit unit
          extra(1);                                // @ref extra extra
        }
    """,
}


def test_names_are_found_through_imports():
    check(FILES)


def test_a_module_s_name_leads_to_its_file():
    _, files = check(FILES)
    for path, name, meant in [
        ("main.cpp", "core", "geo/interface.cppm"),
        ("geo/body.cpp", "geo", "geo/interface.cppm"),
        ("geo/interface.cppm", "shapes", "geo/part.ixx"),
        ("main.cpp", '"extra.h"', "extra.h"),
    ]:
        answer = files[path].at(FILES[path].index(name))
        assert answer.keys == files[meant].linked.links[FILE_TARGET].symbols


def test_the_words_are_ordinary_names_elsewhere():
    check("""
        struct module { int import; };   // @def type module // @def field import
        module current;                  // @ref type module // @def current current
        int f(module module) {           // @def parameter module#2
          return module.import;          // @ref parameter module // @ref field import
        }
    """)
