struct Left { int id; };
struct Right { int id; };

struct Cell {
  int count;
  Left read(this Cell &self);
  Right read(this const Cell &self);
  Left take(this Cell &&self);
  Right take(this const Cell &self);
  Left drain() &;
  Right drain() &&;
  Left scale(this Cell self, int by = 1);
  Right scale(this Cell self, const char *unit);
  Left operator[](this const Cell &, int);
  Right operator[](this const Cell &, Left);
  Left operator-(this Cell self);
  Right operator-(this Cell self, Cell other);
  template <class Self> Left visit(this Self &&self);
  template <class Self> Right visit(this Self &&self, int depth);
  Left peek(this auto &&self);
  Right peek(this auto &&self, int at);
  auto twice(this const Cell &self) { return self.read(); }
};
Left Cell::read(this Cell &cell) { return {cell.count}; }
Cell fresh();
struct Shelf {
  Cell cell;
  Left get() const &;
  Right get() &&;
};
const Shelf frozen();
Shelf *shelf();

int use(Cell c, const Cell &k, Cell *p) {
  int sum = c.read().id + k.read().id + p->read().id;
  sum += c.take().id + fresh().take().id + c.drain().id + fresh().drain().id;
  sum += frozen().get().id + shelf()->cell.drain().id;
  sum += k.scale().id + c.scale(2).id + c.scale("mm").id;
  sum += c[1].id + c[Left{}].id + (-c).id + (c - k).id;
  sum += c.visit().id + k.visit(1).id + c.peek().id + k.peek(1).id;
  auto down = [](this auto self, Right r) -> int { return r.id; };
  return sum + c.twice().id + down(Right{});
}
