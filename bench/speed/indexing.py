"""The parts `index` and `verify`: a full index, updates to it, and what verifying adds."""

from collections.abc import Container, Iterator
from pathlib import Path

from bench.speed.cost import Cost, fresh_index_cost, index_cost
from bench.speed.peers import indexing_peers
from bench.speed.table import MB, Row, duration, megabytes, memory_row
from bench.speed.workspace import Workspace

OWN_INDEX = "index.db"
EDITED_FILES = 10
_NEW_C_FUNCTION = "\nstatic inline int added_{0}(int x) {{ return x + {0}; }}\n"
_NEW_FUNCTIONS = dict.fromkeys([".c", ".cc", ".cpp", ".h"], _NEW_C_FUNCTION)
_NEW_IR_FUNCTION = "\ndefine i32 @added_{0}(i32 %x) {{\n  ret i32 %x\n}}\n"


def measure_index(space: Workspace) -> Iterator[Row]:
    tree, db = space.copy("copy", space.sources), space.folder / OWN_INDEX
    peers = indexing_peers(space)
    full = space.save("whole", fresh_index_cost(tree, db))
    ratio = full.wall / peers.total
    yield Row("Full index", str(full), str(peers), ratio, "≤ 0.5", ratio <= 0.5)
    yield memory_row("Peak memory while indexing, all processes", full.peak_bytes, 3000 * MB)

    size, tree_size = db.stat().st_size, sum(source.size for source in space.sources)
    against = f"the tree, {megabytes(tree_size)}"
    yield Row("Index size", megabytes(size), against, size / tree_size, "≤ 1", size <= tree_size)

    yield _update_row("nothing changed", index_cost(tree, db), full, share=0.05, floor=3)
    edited = add_functions(space, tree, EDITED_FILES, _NEW_FUNCTIONS)
    edited = edited or add_functions(space, tree, EDITED_FILES, {".ll"})
    what = f"{len(edited)} source files changed"
    yield _update_row(what, index_cost(tree, db), full, 0.1, 8, note=", ".join(edited))


def measure_verify(space: Workspace) -> Iterator[Row]:
    db = space.folder / "scratch.db"
    if space.verify_sample:
        what, tree = "Share of verifying, on a tenth", copy_tenth(space)
        verified = fresh_index_cost(tree, db)
    else:
        what, tree, verified = "Share of verifying", space.tree, whole_cost(space)
    bare = fresh_index_cost(tree, db, "--no-verify")
    db.unlink()
    shares = f"{1 - bare.wall / verified.wall:.0%} (CPU {1 - bare.cpu / verified.cpu:.0%})"
    yield Row(what, f"{shares} of {verified}", f"`--no-verify`, {bare}", verified.wall / bare.wall)


def whole_cost(space: Workspace) -> Cost:
    """That of the last `index` part, if there was one."""
    db = space.folder / OWN_INDEX
    return space.saved_or("whole", Cost, lambda: fresh_index_cost(space.tree, db))


def copy_tenth(space: Workspace) -> Path:
    """Every tenth file in order of size, so that it has about a tenth of the bytes too."""
    return space.copy("tenth", sorted(space.sources, key=lambda source: -source.size)[4::10])


def _update_row(what: str, cost: Cost, full: Cost, share: float, floor: int, note: str = "") -> Row:
    return Row(
        f"Index again, {what}",
        str(cost),
        f"a full index, {duration(full.wall)}",
        cost.wall / full.wall,
        f"≤ {share}, or {floor} s",
        cost.wall <= max(share * full.wall, floor),
        note,
    )


def add_functions(space: Workspace, copy: Path, count: int, suffixes: Container[str]) -> list[str]:
    editable = [Path(each.path) for each in space.sources if Path(each.path).suffix in suffixes]
    chosen = space.chance("edits").sample(editable, min(count, len(editable)))
    for number, path in enumerate(chosen):
        with (copy / path).open("a") as file:
            file.write(_NEW_FUNCTIONS.get(path.suffix, _NEW_IR_FUNCTION).format(number))
    return sorted(map(str, chosen))
