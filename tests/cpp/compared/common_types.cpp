struct Base { int id; int get(); int get() const; };
struct Derived : Base { int id; };
struct Text { Text(const char *); int size(); };
enum Kind { One };
enum { Two = 2 };
int put(int);
int put(unsigned);
int put(long);
int put(unsigned long);
int put(char);
int put(float);
int put(double);
int put(Base *);

auto either(bool c, Base *b, Derived *d) { return c ? d : b; }
auto sum() { return 1 + 2.0; }

int use(bool c, Base *b, Derived *d, const Base *k, Text t, char ch, unsigned u, long l, float f) {
  int n = either(c, b, d)->id + (c ? b : d)->id + (c ? *d : *b).id + (c ? nullptr : d)->id;
  n += (c ? b : k)->get() + (c ? d : k)->get() + (c ? "" : t).size() + (c ? 0 : d)->id;
  n += put(sum()) + put(ch + ch) + put(1 + u) + put(u * l) + put(l / f) + put(f - 1.0);
  n += put(1 << l) + put(ch << 1) + put(u & ~Two) + put(1 + b) + put(2.0 * One) + put(2 * sizeof(int));
  return n + put(c ? 1 : 2.0) + put(c ? ch : 0) + put(c ? ch : 'a') + put(c ? 1 : c ? u : l);
}
