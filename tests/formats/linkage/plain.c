struct no_struct { int no_field; } c_variable;
static int c_static(void) { return 3; }
