"""The part `growth`: whether ten times the input costs ten times as much."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from bench.speed.cost import Cost, fresh_index_cost
from bench.speed.indexing import copy_tenth, whole_cost
from bench.speed.table import MB, Row, megabytes
from bench.speed.workspace import Workspace

SLACK = 1.2
"""Growth counts as linear within this factor, which allows for noise and for sorting."""

_FUNCTION = """
@total{n} = internal global i64 0, align 8

define i64 @sum{n}(ptr %items, i64 %count) {{
entry:
  %start = call i64 @sum{callee}(ptr %items, i64 {n})
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum0 = phi i64 [ %start, %entry ], [ %sum{steps}, %loop ]
{body}  %next = add nuw i64 %i, 1
  %done = icmp uge i64 %next, %count
  br i1 %done, label %exit, label %loop, !prof !{n}

exit:
  store i64 %sum{steps}, ptr @total{n}, align 8
  ret i64 %sum{steps}
}}

!{n} = !{{!"branch_weights", i32 1, i32 {n}}}
"""
_STEP = """\
  %place{0} = getelementptr inbounds [16 x i64], ptr %items, i64 %i, i64 {0}
  %item{0} = load i64, ptr %place{0}, align 8
  %sum{1} = add nsw i64 %sum{0}, %item{0}
"""


def measure_growth(space: Workspace) -> Iterator[Row]:
    db, tenth = space.folder / "scratch.db", copy_tenth(space)
    tenth_size = sum(file.stat().st_size for file in tenth.rglob("*") if file.is_file())
    if tenth_size:
        factor = sum(source.size for source in space.sources) / tenth_size
        part = fresh_index_cost(tenth, db)
        yield from _rows("the tree against a tenth", whole_cost(space), part, factor)

    costs = []
    sizes = space.module_megabytes, space.module_megabytes / 10
    for size in sizes:
        folder = space.empty_folder("module")
        write_module(folder / "module.ll", size * MB)
        costs.append(fresh_index_cost(folder, db))
    db.unlink()
    yield from _rows(f"a module of {sizes[0]:g} MB against {sizes[1]:g}", costs[0], costs[1], 10)


def write_module(path: Path, size: float) -> None:
    """Valid IR, in functions of varied length that call each other."""
    with path.open("w") as file:
        for n in count():
            steps = 1 + n % 16
            body = "".join(_STEP.format(step, step + 1) for step in range(steps))
            size -= file.write(_FUNCTION.format(n=n, callee=n // 2, steps=steps, body=body))
            if size <= 0:
                return


def _rows(what: str, large: Cost, small: Cost, factor: float) -> Iterator[Row]:
    most = factor * SLACK
    goal = f"linear: ≤ {most:.1f}"
    ratio = large.wall / small.wall
    yield Row(f"Time, {what}", str(large), str(small), ratio, goal, ratio <= most)
    if small.peak_bytes:
        ratio = large.peak_bytes / small.peak_bytes
        peaks = megabytes(large.peak_bytes), megabytes(small.peak_bytes)
        yield Row(f"Memory, {what}", *peaks, ratio, goal, ratio <= most)
