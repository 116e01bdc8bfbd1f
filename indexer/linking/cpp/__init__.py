"""Resolves the names of C, C++ and Objective-C across files, without a build."""

from indexer.linking.cpp.files import exports_of
from indexer.linking.cpp.linker import Linker

__all__ = ["Linker", "exports_of"]
