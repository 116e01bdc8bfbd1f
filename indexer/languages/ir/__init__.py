"""LLVM IR of every age, read without LLVM.

It knows no other file, and neither machine code nor a source language.

`tokens` gives each token a category, `grammar` finds entities and instructions, and `binding` gives
tokens their targets. `structure` reads an analyzed file again when it is asked. A new opcode, type
or attribute needs only its entry in `keywords`.
"""
