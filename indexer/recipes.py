"""What a file's records depend on beside its content, so that a change redoes what it outdates."""

from collections import defaultdict
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

from indexer.languages.detection import C_FAMILY

ALL = "all"
"""The group of the code that every file depends on."""

_GROUP_OF_CODE = {
    "languages/ir/": "llvm",
    "languages/lit": "llvm",
    "languages/mangling": "llvm",
    "verifier/": "llvm",
    "languages/cpp/": "cpp",
    "linking/cpp/": "cpp",
    "compiled/": "cpp",
    "languages/tablegen": "tablegen",
    "linking/tablegen": "tablegen",
}


def group_of(language: str) -> str:
    return "cpp" if language in C_FAMILY else language


def recipes(*, judge: str, build: str) -> dict[str, str]:
    """A digest for each group. `judge` names the LLVM, and `build` the compile commands."""
    digests: defaultdict[str, blake2b] = defaultdict(lambda: blake2b(digest_size=8))
    package = Path(__file__).parent
    for file in sorted(package.rglob("*.py")):
        path = file.relative_to(package).as_posix()
        groups = (group for start, group in _GROUP_OF_CODE.items() if path.startswith(start))
        digests[next(groups, ALL)].update(file.read_bytes())
    digests[ALL].update(version("pygments").encode())  # It tells the languages apart.
    digests["llvm"].update(f"{judge} {version('pycxxfilt')}".encode())
    digests["cpp"].update(build.encode(errors="replace"))
    return {group: digest.hexdigest() for group, digest in digests.items()}
