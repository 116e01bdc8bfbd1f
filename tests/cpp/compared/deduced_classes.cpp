struct Inst { int id; int rank(); int rank() const; };
struct Text { int id; Text(const char *); };
struct Block { int id; };

template <class T> struct Box {
  Box(T value);
  T &get();
};
Box(const char *) -> Box<Text>;

template <class T> struct View {
  View(const T *first, int count);
  template <class Range> View(Range &range);
  T &front();
};
template <class T> struct List { T *begin(); };
template <class T> View(List<T> &) -> View<T>;

template <class A, class B = Block> struct Link {
  Link(const A &a);
  Link(const A &a, B *b);
  A from;
  B to;
};
template <class K, class V> struct Entry { K key; V *value; };
template <class T> struct Owner { T held; };
template <class T> Owner(T *) -> Owner<T *>;

namespace deep {
template <class T> struct Guard {
  explicit Guard(T &lock);
  T *operator->();
};
template <class T> explicit Guard(T **) -> Guard<T *>;
} // namespace deep

Inst global;
deep::Guard guard{global};

int use(Inst i, const Inst &k, Block b, List<Block> blocks) {
  Box one(i), unconst(k);
  Box two{b};
  Box text("a");
  Box copy(one);
  Box assigned = b;
  int sum = one.get().id + two.get().id + text.get().id + copy.get().id + assigned.get().id;
  View pointed(&k, 1);
  View ranged(blocks);
  sum += unconst.get().rank() + pointed.front().rank() + ranged.front().id;
  const Link near(i);
  Link far(b, &i);
  sum += near.from.id + near.to.id + far.from.id + far.to.id;
  Entry entry{i, &b};
  Entry other = {b, &i};
  Owner owner{&b};
  sum += entry.key.id + entry.value->id + other.key.id + owner.held->id;
  auto *made = new Box(b);
  auto braced = Box{i};
  return sum + made->get().id + braced.get().id + deep::Guard{b}->id + guard->id;
}
