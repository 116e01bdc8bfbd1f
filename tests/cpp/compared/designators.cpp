struct Range { int low, high; };
struct Limit { int low, high; };
struct Row { int id; Range range; Limit limits[2]; };
struct Table { const char *name; Row rows[2]; Limit total; };
struct Tagged { union { int number; float real; }; Limit limit; Range range; };
struct Wide : Range { Limit limit; };
template <class T, int N> struct Array { T items[N]; };
struct Built { Built(int, Limit); };

Range grid[2][2] = {{{.low = 1}, {.high = 2}}, {{.low = 3}}};
Row rows[] = {{1, {.low = 1}, {{.low = 2}, {.high = 3}}}, {.id = 2, .limits = {{.high = 1}}}};
Table tables[] = {
    {"a", {{.id = 1, .range = {.low = 1}}, {2, {.high = 2}}}, {.low = 3}},
    {.rows = {{.limits = {{.low = 1}}}}, .total{.high = 1}},
};
Tagged tagged = {{1}, {.low = 1}, {.low = 2}};
Wide wide = {{.low = 1}, {.low = 2}};
Array<Limit, 2> array = {{{.low = 1}, {.high = 2}}};
struct Holder {
  static constexpr Row defaults[1] = {{0, {.high = 1}}};
  Row row{1, {.low = 1}};
};
void take(Row);

Row use(Table *t) {
  static const Limit local[][1] = {{{.low = 1}}, {{.high = 1}}};
  take({1, {.low = 1}});
  Built a(1, {.low = 1}), b{1, {.high = 1}};
  t->rows[0] = {1, {.high = 1}};
  auto *more = new Range[2]{{.low = 1}, {.high = 2}};
  auto row = Row{1, {.low = 1}};
  return {1, {.low = 1}, {{.high = 1}}};
}
