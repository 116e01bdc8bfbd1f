"""Compares a server's blame, logs and old files with git's own, and the time of a blame."""

import argparse
import subprocess
import sys
import time
from collections import Counter
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import httpx

from indexer.tree.sources import is_hidden


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="all of it is the project of its name")
    parser.add_argument("address", help="of a server that has not yet been asked")
    parser.add_argument("--files", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    client, random = httpx.Client(base_url=options.address, timeout=120), Random(options.seed)
    project = options.checkout.resolve().name

    def git(*arguments: str) -> bytes:
        return subprocess.check_output(["git", "-C", options.checkout, *arguments])

    def listed(route: str, path: str, field: str) -> list[Any]:
        items, more = [], {"path": f"{project}/{path}", "limit": "1000"}
        while True:
            answer = client.get(route, params=more).raise_for_status().json()
            items += answer[field]
            if not answer["next"]:
                return items
            more["cursor"] = answer["next"]

    tracked = git("ls-files", "-z").decode().split("\0")[:-1]
    paths = [each for each in tracked if not any(map(is_hidden, each.split("/")))]
    ignoring = options.checkout.resolve() / ".git-blame-ignore-revs"
    flags = ["--root", "-ls", *[f"--ignore-revs-file={ignoring}"] * ignoring.exists()]
    equal, ours, theirs = Counter[str](), 0.0, 0.0

    def is_answered_by_git(path: str) -> bool:
        """A partial clone may lack objects. After this, neither side waits for the disk."""
        try:
            return bool(git("log", "--follow", "--", path) and git("blame", *flags, "--", path))
        except subprocess.CalledProcessError:
            return False

    for path in islice(filter(is_answered_by_git, random.sample(paths, len(paths))), options.files):
        started = time.perf_counter()
        lines = git("blame", *flags, "--", path).split(b"\n")[:-1]
        between = time.perf_counter()
        hunks = listed("/api/blame", path, "hunks")
        ours, theirs = ours + time.perf_counter() - between, theirs + between - started
        blamed = [each["commit"] for each in hunks for _ in range(each["lines"])]
        needed = {*git("log", "--format=%H", "--", path).decode().split(), *blamed}
        then = random.choice(
            git("log", "--diff-filter=AM", "--format=%H", "--", path).decode().split()
        )
        old = client.get(f"/raw/{project}/{path}", params={"r": then}).content
        logged = [each["commit"] for each in listed("/api/log", path, "commits")]
        possible = needed.union(git("log", "--follow", "--format=%H", "--", path).decode().split())
        equal.update(
            blame=blamed == [line[:40].decode() for line in lines],
            log=needed <= set(logged) <= possible,
            old=old == git("show", f"{then}:{path}"),
        )
    print(
        *(f"{name}: {int(count)} of {options.files} agree" for name, count in equal.items()),
        sep="\n",
    )
    print(f"blame took {ours:.2f} s, and git blame {theirs:.2f} s: {ours / theirs:.2f} times")
    return int(equal.total() < 3 * options.files)


if __name__ == "__main__":
    sys.exit(main())
