"""The parts `index` and `verify`: a full index by itself, and what verifying adds."""

from collections.abc import Iterator
from pathlib import Path

from bench.speed.cost import Cost, fresh_index_cost
from bench.speed.table import MB, Row, duration, megabytes, memory_row
from bench.speed.workspace import Workspace

OWN_INDEX = "index.db"
_NEW_C_FUNCTION = "\nstatic inline int {0}(int x) {{ return x + 1; }}\n"
_NEW_IR_FUNCTION = "\ndefine i32 @{0}(i32 %x) {{\n  ret i32 %x\n}}\n"


def measure_index(space: Workspace) -> Iterator[Row]:
    db = space.folder / OWN_INDEX
    full = space.save("whole", fresh_index_cost(space.tree, db))
    yield Row("Full index", f"{full} (CPU {duration(full.cpu)})")
    yield memory_row("Peak memory while indexing, all processes", full.peak_bytes, 3000 * MB)
    size, tree_size = db.stat().st_size, sum(source.size for source in space.sources)
    yield Row("Index size", megabytes(size), f"the tree, {megabytes(tree_size)}", size / tree_size)


def measure_verify(space: Workspace) -> Iterator[Row]:
    db = space.folder / "scratch.db"
    if space.verify_sample:
        what, tree = "Share of verifying, on a tenth", copy_tenth(space)
        verified = fresh_index_cost(tree, db)
    else:
        what, tree, verified = "Share of verifying", space.tree, whole_cost(space)
    bare = fresh_index_cost(tree, db, "--no-verify")
    db.unlink()
    shares = f"{1 - bare.wall / verified.wall:.0%} (CPU {1 - bare.cpu / (verified.cpu or 1):.0%})"
    yield Row(what, f"{shares} of {verified}", f"`--no-verify`, {bare}", verified.wall / bare.wall)


def whole_cost(space: Workspace) -> Cost:
    """That of the last `index` part, if there was one."""
    db = space.folder / OWN_INDEX
    return space.saved_or("whole", Cost, lambda: fresh_index_cost(space.tree, db))


def copy_tenth(space: Workspace) -> Path:
    """Every tenth file in order of size, so that it has about a tenth of the bytes too."""
    return space.copy("tenth", sorted(space.sources, key=lambda source: -source.size)[4::10])


def add_function(file: Path, name: str) -> None:
    with file.open("a") as opened:
        opened.write((_NEW_IR_FUNCTION if file.suffix == ".ll" else _NEW_C_FUNCTION).format(name))
