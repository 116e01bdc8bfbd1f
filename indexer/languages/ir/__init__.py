"""LLVM IR of every age, read without LLVM. docs/ir.md gives the rules."""

from indexer.languages.ir.analysis import analyze
from indexer.languages.ir.modules import Module, Nature, split_modules

__all__ = ["Module", "Nature", "analyze", "split_modules"]
