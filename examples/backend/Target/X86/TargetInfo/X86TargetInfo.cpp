// Ties the triples that begin with x86_64 to this folder.
void registerX86() { RegisterTarget<Triple::x86_64> Registration(theX86Target(), "x86-64"); }
