"""The ways in which LLVM prints one compilation, each with the truth about it."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bench.logs.carriers import CARRIERS
from bench.logs.truth import Truth
from indexer.languages.ir.respelling import triple_of
from indexer.pastes.optimizing import Optimization, optimize
from indexer.verifier.choosing import choose_llvm

_AFTER, _BEFORE, _CHANGED = "-print-after-all", "-print-before-all", "-print-changed"
_OF_BOTH = _AFTER, _BEFORE, f"{_BEFORE} {_AFTER}", _CHANGED, f"{_CHANGED}=quiet", f"{_CHANGED}=diff"
OF_OPT = (
    *_OF_BOTH,
    f"{_CHANGED}=diff-quiet",
    f"{_CHANGED} -print-before-changed",
    f"{_CHANGED} -print-module-scope",
    f"{_CHANGED} -filter-passes=instcombine,gvn,licm",
    f"{_AFTER} -print-module-scope",
    f"{_AFTER} -print-pass-numbers",
    f"{_AFTER} -debug-pass-manager -pass-remarks=.*",
    f"{_AFTER} -filter-print-funcs=FUNCTIONS",
    f"{_AFTER} -ir-dump-directory=FOLDER",
    "-print-after=instcombine",
    "-print-after=sroa,gvn,dse",
    "-print-before=instcombine -print-after=instcombine",
)
OF_LLC = (*_OF_BOTH, "-print-after=codegenprepare,machine-scheduler,prologepilog")
OF_CLANG = _AFTER, _CHANGED


@dataclass(frozen=True)
class Printed:
    way: str
    truth: Truth
    lines: list[str]
    """The log as LLVM printed it."""
    places: list[tuple[str, int]]
    """The file and the line at which each of those starts."""
    files: dict[str, str]


class Llvm:
    """One installed version, with the programs of `identities` built for it."""

    def __init__(self, prefix: Path, work: Path) -> None:
        self.prefix, self._work = prefix, work
        self.version = _output(self.tool("llvm-config"), "--version").strip()

    def tool(self, name: str) -> Path:
        return self.prefix / "bin" / name

    def built(self, name: str) -> Path:
        source = Path(__file__).with_name("identities") / f"{name}.cpp"
        made = self._work / f"{name}-{self.version}"
        if not made.exists():
            asked = ["--cxxflags"] if name == "plugin" else ["--cxxflags", "--ldflags", "--libs"]
            flags = _output(self.tool("llvm-config"), *asked).split()
            flags += ["-shared", "-fPIC"] if name == "plugin" else []
            _output("clang++-19", source, *flags, "-std=c++17", "-w", "-o", made)
        return made

    def truth_of_opt(self, module: Path) -> Truth:
        plugin = f"-load-pass-plugin={self.built('plugin')}"
        return Truth(_output(self.tool("opt"), plugin, "-O2", "-disable-output", module))


def _output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def _printed(way: str, truth: Truth, files: dict[str, str]) -> Printed:
    own = [(name, text.split("\n")) for name, text in files.items()]
    places = [(name, number + 1) for name, lines in own for number in range(len(lines))]
    return Printed(way, truth, [line for _, lines in own for line in lines], places, files)


def _logged(way: str, truth: Truth, *command: str | Path) -> Iterator[Printed]:
    """Yields nothing where this version lacks the option, or prints nothing for it."""
    with tempfile.TemporaryDirectory() as folder:
        words = [str(each).replace("FOLDER", folder) for each in command]
        done = subprocess.run(words, capture_output=True, text=True)
        dumps = sorted(Path(folder).iterdir(), key=lambda file: int(file.name.partition("-")[0]))
        files = {f"dumps/{each.name}": each.read_text() for each in dumps} or {"a.log": done.stderr}
    if done.returncode == 0 and any("*** IR " in text for text in files.values()):
        yield _printed(way, truth, files)
    else:
        print(f"{command[0]} gave no log for {way}", file=sys.stderr)


def _carried(printed: Printed) -> Iterator[Printed]:
    for name, carry in CARRIERS.items():
        places, lines = [], list[str]()
        for pieces in carry(printed.lines):
            places.append(("a.log", len(lines) + 1))
            lines += pieces
        way = f"{printed.way}, through {name}"
        yield Printed(way, printed.truth, printed.lines, places, {"a.log": "\n".join(lines)})


def _with_carriers(logs: Iterator[Printed]) -> Iterator[Printed]:
    for each in logs:
        yield each
        if each.way.partition(" ")[2] == _AFTER and not each.way.startswith("clang"):
            yield from _carried(each)


def of_opt(llvm: Llvm, module: Path, wanted: str) -> Iterator[Printed]:
    truth = llvm.truth_of_opt(module)
    functions = ",".join(sorted({function for function, _ in truth.created})[::2])
    for flags in (each for each in OF_OPT if wanted in f"opt {each}"):
        words = flags.replace("FUNCTIONS", functions).split()
        command = str(llvm.tool("opt")), "-O2", "-disable-output", *words, str(module)
        yield from _with_carriers(_logged(f"opt {flags}", truth, *command))
    if wanted in "Optimize":
        yield _optimized(truth, module, str(llvm.tool("llvm-as")))


def of_bundled(llvm: Llvm, module: Path) -> Printed:
    """No plugin can be loaded into the bundled LLVM, so an `opt` of its version tells the truth."""
    return _optimized(llvm.truth_of_opt(module), module, None)


def _optimized(truth: Truth, module: Path, llvm: str | None) -> Printed:
    how, log = Optimization(2, choose_llvm(llvm) if llvm else None), module.with_suffix(".log")
    with ProcessPoolExecutor(1) as process:
        if failure := process.submit(optimize, module.read_bytes(), how, log, 2**30).result():
            raise SystemExit(failure.reason)
    return _printed("Optimize", truth, {"a.log": log.read_text()})


def of_llc(llvm: Llvm, module: Path, wanted: str) -> Iterator[Printed]:
    optimized = module.with_suffix(".O2.ll")
    _output(llvm.tool("opt"), "-O2", "-S", module, "-o", optimized)
    truth = Truth(_output(llvm.built("back_end"), optimized))
    for flags in (each for each in OF_LLC if wanted in f"llc {each}"):
        command = str(llvm.tool("llc")), "-relocation-model=pic", *flags.split(), str(optimized)
        yield from _with_carriers(_logged(f"llc {flags}", truth, *command, "-o", "/dev/null"))


def of_clang(llvm: Llvm, module: Path, wanted: str) -> Iterator[Printed]:
    optimized = module.with_suffix(".clang.ll")
    clang = llvm.tool("clang"), f"--target={triple_of(module.read_text())}", "-O2", "-S", module
    plugin = f"-fpass-plugin={llvm.built('plugin')}"
    middle = _output(*clang, "-emit-llvm", plugin, "-o", optimized)
    truth = Truth(middle, _output(llvm.built("back_end"), optimized))
    for flag in (each for each in OF_CLANG if wanted in f"clang {each}"):
        yield from _logged(f"clang {flag}", truth, *clang, "-mllvm", flag, "-o", "/dev/null")
