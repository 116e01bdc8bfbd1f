"""The stage that keeps each file's dataflow, for searches by shape.

An analysis brings the shapes along. This runs only where they alone are missing or outdated.
"""

from indexer.registry import language_named
from indexer.stages.read import analyze
from indexer.stages.stored_file import StoredFile
from indexer.store.parts import Packed
from indexer.store.shapes import pack_shapes
from indexer.tree.sources import overlong_line


def find_shapes(file: StoredFile) -> list[Packed]:
    text, language = file.text.unpacked(), language_named(file.language)
    return [
        pack_shapes({} if overlong_line(text) else analyze(file.path, text, language).dataflows)
    ]
