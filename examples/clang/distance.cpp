namespace geometry {

struct Point {
  int X, Y;
};

static int square(int N) { return N * N; }

/// The square of the distance, which orders points as well as the distance does.
static int squaredDistance(const Point &A, const Point &B) {
  return square(A.X - B.X) + square(A.Y - B.Y);
}

/// Counts the points that lie within \p Radius of \p Centre.
int countNear(const Point *Points, int Size, const Point &Centre, int Radius) {
  int Count = 0;
  for (int I = 0; I < Size; ++I)
    if (squaredDistance(Points[I], Centre) <= square(Radius))
      ++Count;
  return Count;
}

} // namespace geometry
