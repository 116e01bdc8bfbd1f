"""Types that are not written, where libclang has no one answer or LLXR must not be sure."""

import pytest

from indexer.languages.cpp.analysis import analyze
from tests.markers import check

TYPES = """
struct Use { int slot(); };   // @decl use slot
struct Def { int slot(); };   // @decl def slot
struct Uses { Use *begin(); Use *end(); };
struct Walker { Def &operator*(); };
namespace llvm {
template <class R, class F> bool all_of(R &&, F);
template <class R, class F> void sort(R &&, F);
template <class R, class F> void visit(R &&, F);
}
using namespace llvm;
"""

LAMBDAS = {
    "one type in several calls": """
        auto f = [](const auto &x) { return x.slot(); };   // @ref use slot
        f(u); f(*uses.begin());
    """,
    "two types": """
        auto f = [](auto &x) { return x.slot(); };   // @maybe use slot // @maybe def slot
        f(u); f(d);
    """,
    "each parameter by itself": """
        auto f = [](auto *x, int, auto y) {
          x->slot();   // @ref def slot
          y.slot();    // @ref use slot
        };
        f(&d, 1, u);
    """,
    "an argument of unknown type": """
        auto f = [](auto &x) { return x.slot(); };   // @maybe use slot
        f(u); f(unknown());
    """,
    "also passed elsewhere": """
        auto f = [](auto &x) { return x.slot(); };   // @maybe def slot
        f(u); visit(uses, f);
    """,
    "also copied": """
        auto f = [](auto &x) { return x.slot(); };   // @maybe def slot
        auto g = f;
        f(u); g(d);
    """,
    "captured and called by another": """
        auto f = [](auto &x) { return x.slot(); };   // @ref def slot
        auto g = [&f](auto &y) { return f(y); };
        g(d);
    """,
    "called at once": """
        [](auto x) { x.slot(); }(d);   // @ref def slot
    """,
    "a template's parameter": """
        auto f = []<class T>(const T &x) { return x.slot(); };   // @ref def slot
        f(d);
    """,
    "constrained": """
        auto f = [](std::regular auto x) noexcept(true) { return x.slot(); };   // @ref def slot
        f(d);
    """,
    "its result": """
        auto f = [](auto &x) { return &x; };
        f(d)->slot();   // @ref def slot
    """,
    "given its own result": """
        auto f = [](auto x) { x.slot(); return Def{}; };   // @maybe def slot
        f(f(u));
    """,
    "a comparison": """
        sort(uses, [](auto &a, auto &b) { return a.slot() < 1 + b.slot(); });   // @ref use slot#2
    """,
    "two iterators": """
        std::find_if(w, w, [](auto &x) { return x.slot(); });   // @ref def slot
    """,
    "a standard container": """
        std::vector<Def *> all;
        auto f = [](auto *x) { return x->slot(); };   // @ref def slot
        std::ranges::any_of(all, f);
        std::for_each(all.begin(), all.end(), f);
    """,
    "a projection": """
        std::ranges::all_of(uses, [](auto &x) { return x.slot(); }, toDef);   // @maybe def slot
    """,
    "an algorithm that is not known": """
        visit(uses, [](auto &x) { return x.slot(); });   // @maybe def slot
    """,
    "branches that may be discarded": """
        auto f = [&] { if constexpr (Wide) return u; else return d; };
        f().slot();   // @maybe def slot
    """,
    "the standard library's deduced arguments": """
        std::pair both(u, &d);
        both.second->slot();        // @ref def slot
        std::vector all{u, u};
        all[0].slot();              // @ref use slot
        std::optional(d)->slot();   // @ref def slot
    """,
    "a table in a standard container": """
        struct Row { int id; };   // @def id id
        struct Col { int id; };
        std::vector<Row> rows = {{.id = 1}};              // @ref id id
        std::array<Row, 1> fixed = {{{.id = 1}}};         // @ref id id
        std::map<int, Row> byKey = {{1, {.id = 1}}};      // @ref id id
    """,
}


@pytest.mark.parametrize("body", LAMBDAS.values(), ids=LAMBDAS)
def test_in_a_function(body):
    check(f"{TYPES} void run(Use u, Def d, Uses uses, Walker w) {{\n{body}\n}}")


DECLARATIONS = {
    "a lambda that other files may call": """
        auto f = [](auto &x) { return x.slot(); };   // @maybe def slot
        int run(Use u) { return f(u); }
    """,
    "a namesake of an algorithm": """
        void any_of(Uses, std::function<void(Def &)>);
        void run(Uses uses) { any_of(uses, [](auto &x) { x.slot(); }); }   // @maybe def slot
    """,
    "a project's own algorithms": """
        template <class F> void for_each(Uses &, F);
        namespace own {
        struct Bag : Uses {};
        template <class R, class F> void count_if(R &, F);
        }
        void run(Uses uses, own::Bag bag) {
          for_each(uses, [](auto &x) { x.slot(); });          // @maybe def slot
          own::count_if(uses, [](auto &x) { x.slot(); });     // @maybe def slot
          count_if(bag, [](auto &x) { x.slot(); });           // @maybe def slot
          other::none_of(uses, [](auto &x) { x.slot(); });    // @maybe def slot
          llvm::none_of(uses, [](auto &x) { x.slot(); });     // @ref use slot
        }
    """,
    "algorithms whose bodies show what they pass": """
        struct Bag : Uses { Def spare; };
        template <class F> void for_each(Bag &bag, F f) { f(bag.spare); }
        template <class R, class F> void none_of(R &range, F f) { for (auto &x : range) f(x); }
        template <class F> void count_if(Bag &bag, F f) { f(*bag.begin()); f(bag.spare); }
        template <class F> void find_if(Bag &bag, F f) { f(*bag.begin()); visit(bag, f); }
        void run(Bag bag) {
          for_each(bag, [](auto &x) { x.slot(); });   // @ref def slot
          none_of(bag, [](auto &x) { x.slot(); });    // @ref use slot
          count_if(bag, [](auto &x) { x.slot(); });   // @maybe def slot
          find_if(bag, [](auto &x) { x.slot(); });    // @maybe def slot
        }
    """,
    "a lambda that gets an object and a const one": """
        struct Cell {
          int get();         // @decl plain get
          int get() const;   // @decl const get
        };
        void run(Cell c, const Cell k) {
          auto f = [](auto &x) { x.get(); };         // @maybe plain get // @maybe const get
          auto g = [](auto x) { x->get(); };         // @maybe plain get // @maybe const get
          auto h = [](const auto &x) { x.get(); };   // @ref const get
          auto i = [](auto x) { x.get(); };          // @ref plain get
          f(c); f(k); g(&c); g(&k); h(c); h(k); i(k); i(c);
        }
    """,
    "an object that may be a temporary": """
        struct Cell {
          int get() const &;       // @decl kept get
          int get() &&;            // @decl moved get
          int put(this Cell &);    // @decl left put
          int put(this Cell &&);   // @decl right put
        };
        struct Box { Cell cell; Cell &held(); };
        Cell &Box::held() { return cell; }
        using Ref = Cell &;
        Ref aliased();
        decltype(auto) deduced(Cell &c) { return c; }
        Box box();
        Cell &&moved();
        void run(Cell c) {
          Cell{}.get();                      // @maybe moved get
          Cell{}.put();                      // @maybe right put
          box().cell.get();                  // @maybe moved get
          box().cell.Cell::put();            // @maybe right put
          moved().put();                     // @ref right put
          aliased().put();                   // @maybe left put
          deduced(c).put();                  // @maybe left put
          box().held().put();                // @maybe left put
          static_cast<Cell &&>(c).put();     // @maybe right put
          static_cast<Cell &>(c).get();      // @maybe kept get
          ((Cell &&)c).get();                // @maybe moved get
        }
    """,
    "a result from a specialization": """
        template <class T> struct Maker { static Use make(); };
        template <> struct Maker<int> { static Def make(); };
        template <class T> auto made(T) { return Maker<T>::make(); }
        int run() { return made(1).slot(); }   // @ref def slot
    """,
    "a result from an argument's member": """
        struct Edge { Def to; };
        template <class T> auto target(T &edge) { return edge.to; }
        int run(Edge e) { return target(e).slot(); }   // @ref def slot
    """,
    "a result from an overload": """
        Use convert(char);
        Def convert(int);
        template <class T> auto made(T x) { return convert(x); }
        int run() { return made(1).slot(); }   // @ref def slot
    """,
    "a result that may be discarded": """
        template <class T> auto made(T) { if constexpr (T::a) return Use{}; else return Def{}; }
        int run() { return made(1).slot(); }   // @maybe def slot
    """,
    "a written result beats the body": """
        auto made(Use u) -> decltype(unknown(u)) { return u; }
        int run(Use u) { return made(u).slot(); }   // @maybe def slot
    """,
    "a result that needs itself": """
        auto spin() { return spin(); }
        int run() { return spin().slot(); }   // @maybe def slot
    """,
    "a result that needs ever new instances": """
        template <class T> struct Cell { Cell(T); };
        template <class T> auto grow(T t) { return first(grow(&t), grow(Cell(t))); }
        int run() { return grow(1).slot(); }   // @maybe def slot
    """,
    "a deduced object may be of a derived class": """
        struct Base {
          int slot();
          int go(this auto &self) { return self.slot(); }   // @maybe def slot
        };
    """,
    "overloads that only concepts tell apart": """
        template <class T> concept Small = sizeof(T) < 4;
        template <Small T> void put(T);            // @decl small put
        template <std::integral T> void put(T);    // @decl whole put
        template <class T> void put(T);            // @decl any put
        template <Small T> void put(T) {}          // @def small put
        void run() { put(1); }   // @maybe small put // @maybe whole put // @maybe any put
    """,
    "templates without parameters that a concept tells apart": """
        template <class T> concept Big = sizeof(T) > 9;
        template <Big T> Use tag();     // @decl big tag
        template <class T> Def tag();   // @decl any tag
        void run() { tag<int>(); }      // @maybe big tag // @maybe any tag
    """,
    "braces that are left out": """
        struct Row { int x; };   // @def row x
        struct Col { int x; };
        struct Table { int sizes[2]; Row row; Col col; };
        Table table = {1, 2, {.x = 1}};   // @maybe row x
    """,
    "a better overload that a clause may rule out": """
        template <class T> struct Cell {
          void put(int) requires Small<T>;
          void put(long);   // @decl long put
        };
        void run(Cell<Use> c) { c.put(1); }   // @maybe long put
    """,
    "a constrained specialization": """
        template <class T> struct Cell { int get(); };             // @decl any get
        template <std::integral T> struct Cell<T> { int get(); };  // @decl whole get
        template <class T> requires Small<T> struct Cell<T> { int get(); };   // @decl small get
        template <std::integral T> int Cell<T>::get() {}           // @def whole get
        int run(Cell<Use> c) { return c.get(); }   // @maybe any get // @maybe whole get
    """,
    "a value is no constraint": """
        enum Kind { One };
        template <Kind K, class T> struct Cell { int get(); };
        template <Kind K> struct Cell<K, int> { int get(); };   // @decl int get
        int run(Cell<One, int> c) { return c.get(); }           // @ref int get
    """,
    "a temporary with deduced arguments": """
        struct Outer { template <class T> struct Cell { Cell(T); T get(); }; };   // @def cell Cell
        int run(Def d) { return Outer::Cell(d).get().slot(); }   // @ref cell Cell // @ref def slot
    """,
    "guides that cannot be told apart": """
        template <class T> struct Cell { template <class U> Cell(U); T get(); };
        template <Small U> Cell(U) -> Cell<Use>;
        template <Large U> Cell(U) -> Cell<Def>;
        int run() { Cell c(1); return c.get().slot(); }   // @maybe use slot // @maybe def slot
    """,
}


@pytest.mark.parametrize("text", DECLARATIONS.values(), ids=DECLARATIONS)
def test_among_declarations(text):
    check(TYPES + text)


def test_designators_in_a_table_of_c():
    check(
        """
        struct span { int low; };   // @def span low
        struct limit { int low; };  // @def limit low
        typedef struct { int id; struct span span; struct limit limits[2]; } row;
        row rows[] = {
          [3] = {1, {.low = 1},     // @ref span low
                 {{.low = 2}}},     // @ref limit low
          {.limits[1] = {.low = 1}},          // @ref limit low
          {.span = {0}, {{.low = 1}}},        // @maybe limit low
        };
        """,
        "table.c",
    )


def test_a_result_is_deduced_in_another_file():
    check(
        {
            "a.h": TYPES
            + "struct Graph { auto first(); Def d; };\nauto Graph::first() { return d; }",
            "b.cpp": '#include "a.h"\nint f(Graph g) { return g.first().slot(); } // @ref def slot',
        }
    )


def changed_exports(before, after):
    old, new = analyze(before, "cpp").exports, analyze(after, "cpp").exports
    return {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}


def test_an_edit_in_a_body_changes_no_export_but_its_result():
    text = """
        void before() { EDIT }
        auto made(Use u) { EDIT auto f = [](auto x) { return x; }; return f(u); }
    """
    plain = text.replace("EDIT", "")
    edited = text.replace("EDIT", "\nauto g = [](auto y) { return y; }; g(1);\n")
    assert changed_exports(plain, edited) == set()
    assert changed_exports(plain, plain.replace("f(u);", "&u;")) == {"made ->"}


def test_the_count_of_arguments_narrows_a_call_on_an_unnamed_object():
    text = (
        TYPES
        + """
        struct Wide { int slot(int); };
        template <class T> void run(T t) { t.get().slot(); }   // @maybe use slot
    """
    )
    symbols, files = check(text)
    assert set(files["main.cpp"].at(text.rindex("slot(")).keys) == {symbols["use"], symbols["def"]}
