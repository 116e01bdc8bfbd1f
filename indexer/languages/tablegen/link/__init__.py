"""Resolves TableGen's names across files, and works out the names that it generates.

It knows other files only by their exports, and reads no text.
"""

from indexer.languages.tablegen.link.linker import Linker, exports_of, patterns_of
from indexer.languages.tablegen.names.source import is_landmark

__all__ = ["Linker", "exports_of", "is_landmark", "patterns_of"]
