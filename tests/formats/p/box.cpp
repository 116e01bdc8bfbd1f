struct Box { int area() const { return 1; } };
int twice(Box &B) { return 2 * B.area(); }
