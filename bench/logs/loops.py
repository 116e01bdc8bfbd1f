"""How the cost of a function's first fate grows with its loops.

python -m bench.logs.loops OPT
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.logs.fates import indexed

COUNTS = 30, 100, 300
PASSES = "-passes=function(instcombine,loop-mssa(licm,indvars),instcombine)"
_LOOP = """l{0}:
  %i{0} = phi i32 [0, %{1}], [%next{0}, %l{0}]
  %fixed{0} = mul i32 %a, {2}
  %sum{0} = add i32 %fixed{0}, %i{0}
  call void @sink(i32 %sum{0})
  %next{0} = add nsw i32 %i{0}, 1
  %more{0} = icmp slt i32 %next{0}, %n
  br i1 %more{0}, label %l{0}, label %l{3}
"""


def _module(loops: int) -> str:
    body = (_LOOP.format(n, f"l{n - 1}" if n else "entry", 2 * n + 3, n + 1) for n in range(loops))
    head = "declare void @sink(i32)\ndefine void @f(i32 %a, i32 %n) {\nentry:\n  br label %l0\n"
    return f"{head}{''.join(body)}l{loops}:\n  ret void\n}}\n"


def main(opt: str) -> None:
    for loops in COUNTS:
        command = [opt, PASSES, "-print-after-all", "-disable-output"]
        done = subprocess.run(command, input=_module(loops), capture_output=True, text=True)
        line = done.stderr.count("\n", 0, done.stderr.index("%fixed0 =")) + 1
        with tempfile.TemporaryDirectory() as folder:
            browser = indexed({"a.log": done.stderr}, Path(folder))
            started = time.perf_counter()
            assert browser.timelines.fate("p/a.log", line)
            seconds = time.perf_counter() - started
        print(f"{loops} loops: {seconds:.2f} s, or {1000 * seconds / loops:.1f} ms for each")


if __name__ == "__main__":
    main(*sys.argv[1:])
