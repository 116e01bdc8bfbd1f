"""What must be alike on all the machines that make one index."""

import sys
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path


@cache
def versions() -> dict[str, str]:
    """Two checkouts may have one version number, so LLXR's comes with a digest of its indexer."""
    digest = blake2b(digest_size=4)
    for file in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(file.read_bytes())
    return {
        "LLXR": f"{version('llxr')}+{digest.hexdigest()}",
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "llvmlite": version("llvmlite"),
    }
