namespace traits {
template <class T> concept sized = sizeof(T) > 0;
template <class T, class U> concept like = sizeof(T) == sizeof(U);
} // namespace traits
template <class T> concept Any = true;
template <class T> concept plain = true;
struct Part { int id; };
struct T { int id; };
enum class kind { one };

template <traits::sized T> T first(T *items) { T copy(*items); return T(copy); }
template <plain T> struct Held { T value; typename T::Inner *inner(); };
template <::Any T = Part> struct Defaulted { T value; };
template <traits::like<int> T> T second(T item) { T *p = &item; return (T)*p; }
template <traits::sized... Rest> Part count(Rest... rest);
template <Any auto Size, traits::sized auto Other> int add() { return Size + Other; }
template <kind K, template <Any> class Holder> int held(Holder<Part> &) { return int(K); }
template <class T> requires traits::sized<T> && (sizeof(T) > 1) T third(T item);

int abbreviated(Any auto a, const traits::sized auto &b, traits::like<int> auto *c,
                plain auto &&...d) {
  return a + b + *c + sizeof...(d);
}
traits::sized auto made() { return Part{}; }
Any decltype(auto) kept() { return Part{}; }
auto trailing() -> traits::like<int> auto { return Part{}; }

struct Whole { int id; using Inner = Part; };
int use(Part p) {
  traits::sized auto a = made();
  const Any auto &b = kept();
  traits::like<int> auto c = trailing();
  plain auto *d = &p;
  Held<Whole> h;
  Defaulted<> e;
  Part parts[2];
  int sum = 0;
  for (Any auto &each : parts)
    sum += each.id;
  if (traits::sized auto *f = &p)
    sum += f->id;
  auto g = []<traits::sized U>(U u, Part q) { return q.id; };
  sum += h.value.id + h.inner()->id + e.value.id + add<1, 2>() + g(1, p);
  return sum + a.id + b.id + c.id + d->id + first(&p).id + second(p).id + count(1).id + third(p).id;
}
