"""LLVM IR of every age, read without LLVM. docs/ir.md gives the rules."""

from indexer.languages.ir.analysis import analyze
from indexer.languages.ir.modules import Module, Nature, split_modules
from indexer.languages.ir.structure import (
    Argument,
    Block,
    Entity,
    Instruction,
    Structure,
    read_structure,
)

__all__ = [
    "Argument",
    "Block",
    "Entity",
    "Instruction",
    "Module",
    "Nature",
    "Structure",
    "analyze",
    "read_structure",
    "split_modules",
]
