"""LLVM IR of every age, read without LLVM. docs/ir.md gives the rules."""
