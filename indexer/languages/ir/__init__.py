"""LLVM IR of every age, read without LLVM.

It knows no other file, and neither machine code nor a source language.
"""
