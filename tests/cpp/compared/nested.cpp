struct Inner { Inner(int); };
struct Outer {
  struct Inner {
    Inner();
    Inner(int a);
    explicit Inner(const char *);
    Inner(Outer &, int);
    ~Inner();
    struct Core { Core(int); Core(int, int); };
  };
  class Later;
  template <class T> struct Generic { Generic(T); Generic(T, int); };
  Outer();
  Inner make() { return Inner(1); }
  Inner held;
};
Outer::Inner::Inner() : Inner(1) {}
Outer::Inner::Inner(int a) {}
Outer::Inner::~Inner() {}
Outer::Inner::Core::Core(int) {}
class Outer::Later : Inner {
public:
  Later(int a) : Inner(a) {}
  Later(int a, int b);
};
Outer::Later::Later(int a, int b) : Outer::Inner("b") {}
Outer::Outer() : held("a") {}
::Outer::Inner::Inner(Outer &outer, int) : Inner(outer.make()) {}
template <class T> Outer::Generic<T>::Generic(T) {}

template <class T> struct Tree {
  struct Walker {
    Walker(T *);
    Walker(T *, int);
  };
};
template <class T> Tree<T>::Walker::Walker(T *) {}
struct Derived : Outer {
  Inner again() { return Inner("x"); }
};
struct Heir : Outer::Inner {
  using Outer::Inner::Inner;
  Heir(int, int) : Inner(1) {}
};
namespace {
struct Hidden { struct Part; };
} // namespace
struct Hidden::Part { Part(int); Part(); };
Hidden::Part::Part(int) {}

void use(Outer o, int *p) {
  Outer::Inner a(1), b("b"), c{o, 1};
  Outer::Inner::Core d(1, 2);
  Outer::Later e(1), f(1, 2);
  Outer::Generic<int> g(1, 2);
  Tree<int>::Walker h(p, 1);
  auto i = Outer::Inner(o, 2);
  auto j = Tree<int>::Walker(p);
  auto dependent = typename Tree<int>::Walker(p, 1);
  auto *k = new Outer::Later(1);
  Derived::Inner l(1);
  Hidden::Part m(1);
  Heir n(1, 2);
  Outer::Inner(1).~Inner();
  Outer::Inner::Core{1};
}
