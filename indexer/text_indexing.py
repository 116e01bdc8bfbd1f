"""The index of one text, in memory."""

import os

from indexer import sources
from indexer.pipeline import Options, new_properties, workers_for
from indexer.sources import Source
from indexer.store.memory import draft_in_memory
from indexer.store.reader import Index
from indexer.store.writer import Writer
from indexer.update import Update


class TextIndexer:
    """Indexes single files, which need not exist, in memory.

    With an `InProcess` executor, its LLVM keeps running between calls, so that each is quick.
    """

    def __init__(self, options: Options) -> None:
        self._project = options.name or "text"
        self._workers = workers_for(options)
        self.judge = self._workers.analyze_file.llvm.version

    def index(self, name: str, content: bytes) -> Index:
        """The file's path is the last part of the name."""
        path = sources.printable_name(os.path.basename(name)) or "text"
        writer, source = Writer(draft_in_memory()), Source(path, "", len(content), 0, 0)
        update = Update(writer, self._workers, lambda _: content)
        update.analyze([source])
        update.link()
        index = writer.finish(new_properties(self._project))
        writer.write_overviews(checks=[])
        return index
