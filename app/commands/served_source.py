"""The indexing that `llxr serve SOURCE` does before it serves."""

from dataclasses import dataclass
from pathlib import Path

from app.commands import index
from app.queries.watcher import projects_in, used_among
from app.settings import Settings
from indexer.pipeline import Options, default_name
from indexer.sources import printable_name


@dataclass(frozen=True)
class ServedSource:
    path: Path

    def index_tree(self, served: list[Path]) -> None:
        """It goes on using those of the served projects that its last index used."""
        db = served[0] / f"{self.path.resolve().name}.db" if served[0].is_dir() else served[0]
        index.run(self.path, db, Options(uses=used_among(db, served)))

    def index_file(self, settings: Settings, scratch: Path) -> str:
        """Gives its path. It replaces no index of a tree, and uses those that are given."""
        file = self.path
        given = settings.db if "db" in settings.model_fields_set else []
        served, name = projects_in(given), default_name(file) or "file"
        db = scratch / "file.db"
        if given and (not given[0].exists() or served.get(name) == (given[0], [file.name])):
            db, given = given[0], given[1:]
            served = projects_in(given)
        name += "-file" * (name in served)
        index.run(file, db, Options(name, uses=[path for path, _ in served.values()]))
        settings.db = [db, *given]
        return f"{name}/{printable_name(file.name)}"
