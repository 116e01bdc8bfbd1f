"""Compares where a server's "before this commit" leads with git's answer, for random lines."""

import argparse
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random
from urllib.parse import parse_qs, unquote, urlsplit

import httpx


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="all of it is the project of its name")
    parser.add_argument("address")
    parser.add_argument("paths", nargs="+", help="git's patterns for the files to draw from")
    parser.add_argument("--lines", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    client, random = httpx.Client(base_url=options.address, timeout=120), Random(options.seed)
    project = options.checkout.resolve().name

    def git(*arguments: str) -> list[str]:
        said = subprocess.check_output(["git", "-C", options.checkout, *arguments])
        return said.decode(errors="replace").split("\n")[:-1]

    def blamed(path: str, *flags: str) -> list[tuple[str, str, int]]:
        """Gives each line's commit, with its file and its number there."""
        rows = (each.split()[:3] for each in git("blame", "-lsfn", "--root", *flags, "--", path))
        return [(commit.lstrip("^"), name, int(number)) for commit, name, number in rows]

    def code(revision: str, path: str, line: int) -> str:
        return "".join(git("show", f"{revision}:{path}")[line - 1].split())

    files, tally = git("ls-files", *options.paths), Counter[str]()
    while tally.total() < options.lines:
        try:
            commit, name, line = random.choice(blamed(random.choice(files), "HEAD"))
            expected = blamed(name, "-w", "-M", "-C", f"{commit}^!")[line - 1]
        except subprocess.CalledProcessError:  # A partial clone may lack objects.
            continue
        asked = client.get(f"/before/{project}/{name}", params={"r": commit, "line": line})
        to = urlsplit(asked.headers["location"])
        query, there = parse_qs(to.query), unquote(to.path).split("/", 3)[3]
        if "arrival" in query:
            is_right, outcome = expected[0] == commit, "said to be new"
        else:
            revision, number = query["r"][0], int(to.fragment)
            is_gits = revision.startswith(expected[0]) and (there, number) == expected[1:]
            is_right = is_gits and code(revision, there, number) == code(commit, name, line)
            outcome = "found"
        tally[outcome if is_right else "wrong"] += 1
    print(*(f"{outcome}: {count}" for outcome, count in tally.items()), sep="\n")
    return int(tally["wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main())
