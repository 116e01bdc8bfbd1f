struct Edge { int id; int cost(); int cost() const; };
struct Node { int id; Edge edge; };
Node *root();

template <class T> struct Stack {
  T *items;
  T &top();
  auto &peek() { return top(); }
  auto data() const { return items; }
  auto self() { return this; }
};
struct Graph {
  Edge first;
  Stack<Node> nodes;
  auto &entry() { return first; }
  auto &entry() const { return first; }
  auto copy() const { return first; }
  const auto &frozen() { return first; }
  auto *start() { return root(); }
  decltype(auto) last() { return nodes.peek(); }
  auto arrow() -> auto & { return first; }
  auto later();
  static auto make() { return Graph{}; }
};
auto Graph::later() { return nodes.top().edge; }

auto pick(int) { return Edge{}; }
auto pick(const char *) { return Node{}; }
auto forward();
auto forward() {
  auto inner = [] { return Edge{}; };
  Node *n = root();
  if (inner().id)
    return n;
  return root();
}
auto local() {
  struct Edge { int id; };
  return Edge{};
}
namespace other {
struct Edge { int id; };
Edge build();
} // namespace other
auto opened() {
  using namespace other;
  return build();
}
auto chosen() {
  if constexpr (sizeof(int) > 1)
    return Edge{};
  else
    return Edge();
}
template <class T> auto same(T value) { return value; }
template <class T> auto stacked(T) { return Stack<T>{}; }
auto maker() { return [] { return Node{}; }; }

int use(Graph g, const Graph &k, Node n) {
  int sum = g.entry().cost() + k.entry().cost() + k.copy().cost() + g.frozen().cost();
  sum += g.start()->id + g.last().id + g.arrow().id + g.later().id + Graph::make().first.id;
  sum += g.nodes.peek().id + g.nodes.data()->id + g.nodes.self()->top().id;
  sum += pick(1).id + pick("").id + forward()->id + local().id + opened().id + chosen().id;
  decltype(auto) held = g.entry();
  auto copied = [&] { return k.first; };
  sum += held.id + copied().cost();
  return sum + same(n).id + stacked(n).top().id + maker()().id;
}
