"""Bases, overrides, and the symbols that are used where no name shows it."""

from indexer.model.records import Relation
from tests.markers import check


def edges(text, relation):
    symbols, files = check(text)
    names = {key: name for name, key in symbols.items()}
    return {
        (names.get(source), names.get(target))
        for file in files.values()
        for source, how, target in file.linked.edges
        if how is relation
    }


def unseen(text):
    found = edges(text, Relation.USED_UNSEEN)
    assert all(source == target for source, target in found)
    return {source for source, _ in found}


def test_bases_are_direct_and_seen_through_aliases_and_templates():
    text = """
        namespace n { struct A {}; }                 // @def a A
        using Alias = n::A;
        template <class T> struct B : Alias {};      // @def b B
        struct I {};                                 // @def i I
        class C : public B<C>, virtual I, Lost {};   // @def c C
        enum E : Alias {};
    """
    assert edges(text, Relation.BASE) == {("b", "a"), ("c", "b"), ("c", "i")}


def test_a_method_overrides_the_nearest_virtual_one_along_each_line():
    text = """
        struct A { virtual void f(); void g(); };    // @decl a f
        struct B : A { void f(); void g(); };        // @decl b f
        struct C : B { void f(int); void f() const; };
        struct I { virtual void f() = 0; };          // @decl i f
        struct D : C, I { void f() final; };         // @decl d f
    """
    assert edges(text, Relation.OVERRIDES) == {("b", "a"), ("d", "b"), ("d", "i")}


def test_overrides_hold_through_templates_aliases_and_mixins():
    text = """
        using Size = unsigned;
        template <class T> struct Sink {
          virtual void put(T *);                     // @decl put put
          virtual void put(Size);                    // @decl size put
          virtual ~Sink();                           // @decl drop Sink
        };
        template <class U> struct Buffer : Sink<U> {};
        template <class Base> struct Mixin : Base {};
        struct Leaf : Mixin<Buffer<char>> {
          void put(char *);                          // @decl leaf_put put
          void put(unsigned);                        // @decl leaf_size put
          void put(double);
          ~Leaf();                                   // @decl leaf_drop Leaf
        };
    """
    expected = {("leaf_put", "put"), ("leaf_size", "size"), ("leaf_drop", "drop")}
    assert edges(text, Relation.OVERRIDES) == expected


def test_what_the_language_calls_is_used_unseen():
    text = """
        struct A {
          A();                                       // @decl make A
          ~A();                                      // @decl drop A
          bool operator<(A);                         // @decl less operator
          operator bool();                           // @decl convert operator
          int *begin();                              // @decl begin begin
          int operators(), main(), beginning();
        };
        int *end(A);                                 // @decl end end
        int main() {}                                // @def main main
    """
    assert unseen(text) == {"make", "drop", "less", "convert", "begin", "end", "main"}


def test_what_an_unknown_base_may_call_is_used_unseen():
    text = """
        struct Known { virtual void f(); };
        struct A : Known, std::exception {
          void f() override;
          const char *what() const override;         // @decl what what
          void plain();
        };
        struct B : A { virtual void g(); };          // @decl g g
        template <class T> struct Mixin : T { virtual void h(); }; // @decl h h
        struct C : Mixin<Known> { virtual void i(); };
    """
    assert unseen(text) == {"what", "g", "h"}


def test_objective_c_methods_of_a_class_with_an_unknown_base_are_used_unseen():
    text = """
        @interface Root
        - (void)plain;
        @end
        @interface View : NSView
        @end
        @implementation View
        - (void)draw {}                              // @def draw draw
        @end
    """
    assert unseen({"View.m": text}) == {"draw"}


def test_a_class_derives_from_what_it_gives_to_a_mixin():
    text = """
        struct X {};                                            // @def x X
        struct Y : X {};                                        // @def y Y
        struct Z {};                                            // @def z Z
        template <class T> struct Os : T {};                    // @def os Os
        template <class T> struct Darwin : Os<T> {};            // @def darwin Darwin
        template <class D, class B = Z> struct Helper : B {};   // @def helper Helper
        template <class... Ts> struct All : Ts... {};           // @def all All
        template <class T> struct Inner : T::Base {};           // @def inner Inner
        template <class T> struct Box { T held; };              // @def box Box
        template <class T> using Apple = Darwin<T>;
        using Mac = Apple<Y>;
        struct Traits { using Base = Z; };
        struct A : Mac {};                                      // @def a A
        struct B : Helper<B, Os<Y>> {};                         // @def b B
        struct C : Helper<C> {};                                // @def c C
        struct D : All<Y, Z> {};                                // @def d D
        struct E : Inner<Traits> {};                            // @def e E
        struct F : Box<Y> {};                                   // @def f F
        struct G : A {};                                        // @def g G
    """
    bases = {}
    for derived, base in edges(text, Relation.BASE):
        bases.setdefault(derived, set()).add(base)
    assert bases == {
        "y": {"x"},
        "darwin": {"os"},
        "a": {"darwin", "y"},
        "b": {"helper", "os", "y"},
        "c": {"helper", "z"},
        "d": {"all", "y", "z"},
        "e": {"inner", "z"},
        "f": {"box"},
        "g": {"a"},
    }


def test_a_mixin_s_method_overrides_in_each_instance_that_is_written():
    text = """
        struct X { virtual void f(X *); void g(); };            // @decl x f
        struct Y { virtual void f(Y *); };                      // @decl y f
        struct Unused { virtual void f(Unused *); };
        template <class T> struct Os : T {
          void f(T *);                                          // @decl os f
          void g();
        };
        template <class T> struct Darwin : Os<T> {};
        struct Mac : Darwin<X> { void f(X *); void g(); };      // @decl mac f
        void *make() { return new Darwin<Y>(); }
    """
    assert edges(text, Relation.OVERRIDES_IN_INSTANCE) == {("os", "x"), ("os", "y")}
    assert edges(text, Relation.OVERRIDES) == {("mac", "os"), ("mac", "x")}
