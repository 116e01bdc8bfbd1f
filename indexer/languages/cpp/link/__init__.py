"""Resolves the names of C, C++ and Objective-C across files, without a build.

Each query is a function whose first argument is the `Program`. Lookup needs types and types need
lookup, so the modules of queries import each other, always as whole modules.

It knows other files only by their exports, and reads no text.
"""

from indexer.languages.cpp.link.files import exports_of
from indexer.languages.cpp.link.linker import Linker

__all__ = ["Linker", "exports_of"]
