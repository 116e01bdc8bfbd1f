extern "C" { int c_block(); } int no_same_line();
extern "C" int
c_wrapped() { return 1; }
int no_helper() { return 2; }
