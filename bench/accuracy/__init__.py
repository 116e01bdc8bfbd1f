"""How often an index leads from a C++ name to the symbol that libclang says it means."""
