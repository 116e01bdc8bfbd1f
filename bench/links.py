"""Draws links between languages at random from a served index, for a reader to judge."""

import argparse
import random
import re
from collections.abc import Iterator
from typing import Any

import httpx

STARTS = {
    "lang:llvm": [
        r"(?<=^  )%[a-z][\w.]+(?= =)",
        r"^[a-z][\w.]+(?=:)",
        r"@llvm\.[\w.]+",
        r"@(?!llvm)[\w.]+",
        r"%[a-z]+\.[\w.]+(?= = type)",
        r'(?<= )"[\w-]+"|![a-z][\w.]+',
        r"(?<=passes=)[\w-]+|(?<= -)[a-z][\w-]{3,}",
        r'(?<=triple=)\w+|(?<=triple = ")\w+',
        r"(?<== )[a-z_]{3,}",
    ],
    "lang:cpp path:/lib/": [r"(?<=Intrinsic::)[a-z]\w+|(?<=diag::)[a-z]\w+"],
}
"""For a query that finds files, the places in them from which a link may start."""


def files_matching(client: httpx.Client, query: str) -> list[str]:
    paths, cursor = [], ""
    while cursor is not None:
        asked = {"q": query, "limit": "1000", "cursor": cursor}
        answer = client.get("/api/search", params=asked).json()
        paths += [file["path"] for file in answer["files"]]
        cursor = answer["next"]
    return paths


def _links(client: httpx.Client, chance: random.Random) -> Iterator[str]:
    """Each kind of start in turn. The likeliest link of one of its relations is taken."""
    files = {query: files_matching(client, query) for query in STARTS}
    while True:
        for query, pattern in ((q, p) for q, patterns in STARTS.items() for p in patterns):
            for path in chance.sample(files[query], min(len(files[query]), 100)):
                if link := _link_from(client, chance, path, pattern):
                    yield link
                    break


def _link_from(client: httpx.Client, chance: random.Random, path: str, pattern: str) -> str | None:
    lines = client.get(f"/raw/{path}").text.split("\n")
    starts = [(n, m) for n, line in enumerate(lines, 1) for m in re.finditer(pattern, line)]
    if not starts:
        return None
    line, start = chance.choice(starts)
    asked: dict[str, Any] = {"path": path, "line": line, "column": start.start() + 1}
    related = client.get("/api/related", params=asked).json()["related"]
    if not (firsts := list({each["relation"]: each for each in reversed(related)}.values())):
        return None
    link = chance.choice(firsts)
    there = client.get(f"/raw/{link['path']}")
    text = there.text.split("\n")[link["line"] - 1].strip() if there.is_success else "(a folder)"
    return (
        f"{start[0]} in {path}:{line}\n"
        f"   {link['relation']} ({link['resolution']}) {link['path']}:{link['line']}\n"
        f"   {text[:160]}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", help="Such as http://127.0.0.1:8000")
    parser.add_argument("--links", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with httpx.Client(base_url=arguments.address, timeout=60) as client:
        links = _links(client, random.Random(arguments.seed))
        for number in range(1, arguments.links + 1):
            print(f"{number}. {next(links)}")


if __name__ == "__main__":
    main()
