"""How C++ resolves within one file."""

import pytest

from tests.markers import check

SNIPPETS = {
    "one of very many overloads": "".join(f"struct T{n}; void f(T{n} &);\n" for n in range(1100))
    + "struct U {}; void f(const U &);  // @decl own f\nvoid g(U u) { f(u); }  // @ref own f\n",
    "a const one of very many": "struct B {}; struct D : B {};\n"
    + "".join(f"struct T{n};\n" for n in range(200))
    + "struct K {\nvoid m(D &);\nvoid m(B &) const;  // @decl own m\n"
    + "".join(f"void m(T{n} &);\n" for n in range(200))
    + "};\nvoid g(const K &k, D d) { k.m(d); }  // @ref own m\n",
    "lambdas": """
        struct A { int get(); };                  // @decl get get
        struct B { int get(); };
        int f(A a, int n) {                       // @def a a // @def n n
          auto g = [&a, n = n](int k) {           // @ref a a // @def copy n // @ref n n#2
            n;                                    // @ref copy n
            return a;                             // @ref a a
          };
          return g(n).get();                      // @ref n n // @ref get get
        }
    """,
    "macro_parameters_and_arguments": """
        int limit;                                // @def limit limit
        #define CLAMP(x) ((x) < limit ? (x) : 0)  // @def m CLAMP // @def x x // @ref x x#2
        #define TOP limit                         // @ref limit limit
        #if defined(CLAMP)                        // @ref m CLAMP
        void f(int x) {                           // @def p x
          CLAMP(x);                               // @ref m CLAMP // @ref p x
          TRACE_IT({ int x = 0; x++; });          // @def inner x // @ref inner x#2
          TRACE_IT(for (int i : x) use(i));       // @def i i // @ref i i#2 // @ref p x
        }
        #endif
    """,
    "branches_set_aside": """
        void f(int n) {                           // @def n n
        #if A
          if (n) {
        #else
          if (!n) {                               // @ref n n
        #endif
          }
        #if 0
          it's ) not code, n                      // @ref n n
        #endif
        }
        int n;                                    // @def global n
    """,
    "labels": """
        void f() { goto out; out: ; }             // @ref a out // @def a out#2
        void g() { out: goto out; }               // @def b out // @ref b out#2
    """,
    "overloads_by_type": """
        struct Base {}; struct Leaf : Base {}; struct Other {};
        void put(Base *);                         // @decl base put
        void put(Other *);                        // @decl other put
        void put(double);                         // @decl number put
        void put(Base *const b) {}                // @def base put
        void f(Leaf *l, Other o) {
          put(l);                                 // @ref base put
          put(&o);                                // @ref other put
          put(1.5);                               // @ref number put
          put(mystery());                         // @maybe base put // @none - mystery
        }
    """,
    "const_overloads": """
        struct A {
          int at();                               // @decl plain at
          int at() const;                         // @decl const at
          int f() const { return at(); }          // @ref const at
        };
        int g(A &a) { return a.at(); }            // @ref plain at
    """,
    "templates_and_smart_pointers": """
        struct Item { int id; };                  // @def id id
        struct Decoy { int id; };
        template <class T> struct Ref { T *operator->(); };
        template <class T> struct Store { using It = T *; It begin(); T &operator[](int); };
        template <class U> struct List : Store<U> {};
        using Items = List<Ref<Item>>;
        void f(Items items, std::unique_ptr<Item> p, std::map<int, Item> m) {
          items[0]->id;                           // @ref id id
          for (auto &each : items) each->id;      // @ref id id
          p->id;                                  // @ref id id
          for (auto &[key, value] : m) value.id;  // @ref id id
          m.find(1)->second.id;                   // @ref id id // @none - find
        }
    """,
    "cast_convention": """
        struct A { int n; };                      // @def n n
        struct B { int n; };
        template <class X, class Y> decltype(auto) as(Y *y);
        int f(B *b) { return as<A>(b)->n; }       // @ref n n
    """,
    "unknown_receiver": """
        struct A { int n; };                      // @def n n
        template <class T> int f(T t) { return t.n; } // @maybe n n // @def T T // @ref T T#2
    """,
    "namespaces": """
        namespace a::b { int v; }                 // @def v v
        namespace c { inline namespace v1 { int w; } } // @def w w
        namespace ab = a::b;
        namespace d { using a::b::v; }
        int f() { return ab::v + d::v + c::w; }   // @ref v v // @ref v v#2 // @ref w w
    """,
    "using_directive_in_a_function": """
        namespace a { int v; }                    // @def a v
        namespace b { int v; }                    // @def b v
        int f() { using namespace a; return v; }  // @ref a v
        int g() { using namespace b; return v; }  // @ref b v
    """,
    "deduction_guide": """
        template <class T> struct Box {};         // @def box Box
        Box(int) -> Box<long>;                    // @ref box Box
        auto b = Box(1);                          // @ref box Box
    """,
    "enums": """
        enum Plain { Red };                       // @def plain Red
        enum class Scoped : int { Red };          // @def scoped Red
        int a = Red, b = Plain::Red;              // @ref plain Red // @ref plain Red#2
        auto c = Scoped::Red;                     // @ref scoped Red
    """,
    "out_of_line": """
        class Outer;                              // @decl outer Outer
        class Outer {                             // @def outer Outer
          struct Inner;                           // @decl inner Inner
          Outer(int);                             // @decl make Outer
          ~Outer();                               // @decl drop Outer
          static int count;                       // @decl count count
          bool operator==(const Outer &) const;   // @decl equal operator
        };
        struct Outer::Inner { int f() { return count; } }; // @def inner Inner // @ref count count
        Outer::Outer(int n) {}                    // @ref outer Outer // @def make Outer#2
        Outer::~Outer() {}                        // @def drop Outer#2
        int Outer::count = 0;                     // @def count count
        bool Outer::operator==(Outer const &o) const {} // @def equal operator
    """,
    "local_classes": """
        void f(int n) { struct L { int n; } l; l.n; }  // @def a n#2 // @ref a n#3
        void g() { struct L { int n; } l; l.n; }       // @def b n // @ref b n#2
    """,
    "literals": """
        int n = 1'000;                            // @def n n
        auto s = R"x(")" { int n; )x"; int m = n; // @ref n n#2
    """,
    "mixins": """
        struct Base { int size(); };              // @decl size size
        struct Decoy { int size(); };
        template <class Self, class B> struct Extends : B {};
        struct Leaf : Extends<Leaf, Base> { int f() { return size(); } }; // @ref size size
    """,
    "call_chains_fields_and_this": """
        struct B { int n; };                      // @def n n
        struct A {
          int n;                                  // @def own n
          B b; B *next(); static A &get();
          int f(int n) { return this->n; }        // @ref own n#2
        };
        int f() { return A::get().next()->n; }    // @ref n n
        int g(A *a) { auto &b = a->b; return b.n; } // @ref n n
    """,
    "structured_bindings": """
        struct A { int n; };                      // @def n n
        struct B { int n; };
        int f(std::pair<A, B> p) {
          auto [a, b] = p;                        // @def a a
          return a.n;                             // @ref a a // @ref n n
        }
    """,
    "macro_with_parameters_needs_a_call": """
        struct Box { int size(); };               // @decl method size
        int size;                                 // @def variable size
        #define size(x) 0                         // @def macro size
        int a = size, b = size(1);                // @ref variable size // @ref macro size#2
    """,
    "macros_and_attributes_before_a_class_name": """
        class API_X [[nodiscard]] A { int n; };   // @def a A // @def n n
        int f(A a) { return a.n; }                // @ref a A // @ref n n
    """,
    "cyclic_declarations": """
        struct A : B { int a; };                  // @def a a
        struct B : A {};
        using X = Y; using Y = X;
        int f(B b, X x) { return b.a + x.z; }     // @ref a a // @none - z
    """,
}


@pytest.mark.parametrize("name", SNIPPETS)
def test_resolves_as_marked(name):
    check(SNIPPETS[name])


def test_blanks_may_follow_the_backslash_that_continues_a_directive():
    check("#define TWICE(x) /* // @def x x */ \\ \t\n  x + x // @ref x x\n")
