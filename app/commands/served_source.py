"""The indexing that `llxr serve SOURCE` does."""

import atexit
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Thread

from app.commands.index import index_once, options_of
from app.commands.index_flags import IndexFlags
from app.queries.workspace.watcher import projects_in
from app.settings import Settings
from indexer.stages.same_tree import default_name, index_among
from indexer.tree.sources import printable_name


@dataclass(frozen=True)
class ServedSource:
    path: Path
    flags: IndexFlags

    def index_tree(self, served: list[Path]) -> None:
        db = served[0]
        others = projects_in([each for each in served if each != db or db.is_dir()])
        indexes = [path for path, _ in others.values()]
        if db.is_dir():
            own = index_among([each for each in indexes if each.parent == db], self.path)
            db = own or db / f"{self.flags.name or self.path.resolve().name}.db"
        self._index(db, self.flags, indexes)

    def index_file(self, settings: Settings, scratch: Path) -> str:
        """Gives the file's path in the API. The file uses the given indexes, and replaces none."""
        given = settings.db if "db" in settings.model_fields_set else []
        db = scratch / "file.db"
        if given and (not given[0].exists() or index_among(given[:1], self.path)):
            db, given = given[0], given[1:]
        served = projects_in(given)
        name = self.flags.name or default_name(self.path) or "file"
        if name in served:
            name += "-file"
        uses = self.flags.uses or [str(path) for path, _ in served.values()]
        forget = ["uses", *self.flags.forget]
        self._index(db, replace(self.flags, name=name, uses=uses, forget=forget), [])
        settings.db = [db, *given]
        return f"{printable_name(name)}/{printable_name(self.path.name)}"

    def _index(self, db: Path, flags: IndexFlags, served: list[Path]) -> None:
        with options_of(flags) as options:
            index_once(self.path, db, replace(options, served=served), verbose=flags.verbose)
        if flags.every:
            Thread(target=self._keep_fresh, args=(db, flags.every), daemon=True).start()

    def _keep_fresh(self, db: Path, seconds: float) -> None:
        """Each run has its own process, so that it slows no request. The index has its options."""
        command = [sys.executable, "-P", "-m", "app", "index", f"--db={db}"]
        if self.flags.jobs:
            command.append(f"--jobs={self.flags.jobs}")
        if self.flags.scheduler:
            command.append(f"--scheduler={self.flags.scheduler}")
        while True:
            time.sleep(seconds)
            with subprocess.Popen([*command, "--", self.path]) as indexer:
                atexit.register(indexer.terminate)
            atexit.unregister(indexer.terminate)
