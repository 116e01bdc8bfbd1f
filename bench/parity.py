"""Asks two servers the same sampled questions, and lists the answers that differ.

Serve one tree under the same project name with a release and with the working tree:

    python -m bench.parity http://127.0.0.1:8001 http://127.0.0.1:8002 --files 300
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

import httpx

from app.query_language.tokens import quoted
from bench.links import files_matching

Request = tuple[str, dict[str, Any]]

_WORD = re.compile(r"[%@!#$]?[\w.]{2,}")
_KINDS_OF_LINE = [
    re.compile(pattern)
    for pattern in (r"\w", r"\w", "RUN:", r"\[\[|-LABEL", "!dbg", "llvm\\.|Intrinsic::|ISD::", '"')
]
"""Joins and FileCheck's names are rare, so a position is drawn from each of these in turn."""


class Sampler:
    def __init__(self, server: httpx.Client, chance: Random) -> None:
        self._server = server
        self._chance = chance

    def files(self, language: str) -> list[str]:
        return sorted(files_matching(self._server, f"lang:{language}"))

    def requests(self, path: str) -> Iterator[Request]:
        lines = self._server.get("/api/v1/file/content", params={"path": path}).text.split("\n")
        yield from ((route, {"path": path}) for route in ("/api/findings", "/api/v1/file/defs"))
        for kind in _KINDS_OF_LINE:
            fitting = [
                n for n, line in enumerate(lines) if kind.search(line) and _WORD.search(line)
            ]
            if fitting:
                number = self._chance.choice(fitting)
                word = self._chance.choice(list(_WORD.finditer(lines[number])))
                yield from self._about(path, number + 1, word)

    def _about(self, path: str, line: int, word: re.Match[str]) -> Iterator[Request]:
        position: dict[str, Any] = {"path": path, "line": line, "column": word.start() + 1}
        for route in ("symbol", "definitions", "references", "related"):
            yield f"/api/{route}", position | {"limit": 30}
        query = self._chance.choice(["", "refs:", "defs:"]) + quoted(word[0])
        searches: list[Request] = [
            ("/api/search", {"q": query, "limit": 5}),
            ("/api/lines", {"q": query, "path": path}),
            ("/api/symbols", {"q": word[0], "limit": 5}),
        ]
        yield self._chance.choice(searches)
        for symbol in self._server.get("/api/symbol", params=position).json()["symbols"][:1]:
            yield self._chance.choice(["/api/symbol", "/api/related"]), {"id": symbol["id"]}


def answer(server: httpx.Client, request: Request) -> tuple[int, Any]:
    response = server.get(request[0], params=request[1])
    body = response.json()
    if isinstance(body, dict) and body.get("next"):
        # A cursor begins with its index's generation.
        body["next"] = body["next"].partition("-")[2]
    return response.status_code, body


def keeps(old: Any, new: Any) -> bool:
    """Whether all of the old answer is in the new one, which may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(name in new and keeps(value, new[name]) for name, value in old.items())
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return len(old) == len(new) and all(map(keeps, old, new))
    return bool(old == new)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("addresses", nargs=2)
    parser.add_argument("--files", type=int, default=100, help="how many of each language")
    parser.add_argument("--languages", nargs="+", default=["llvm", "cpp", "tablegen"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    first, second = (httpx.Client(base_url=each, timeout=120) for each in options.addresses)
    chance = Random(options.seed)
    sampler = Sampler(first, chance)
    counts: Counter[str] = Counter()
    for language in options.languages:
        paths = sampler.files(language)
        for path in chance.sample(paths, min(options.files, len(paths))):
            for request in sampler.requests(path):
                answers = [answer(server, request) for server in (first, second)]
                is_cut = any(
                    isinstance(body, dict) and body.get("truncated") for _, body in answers
                )
                outcome = "equal" if keeps(*answers) else "cut short" if is_cut else "differ"
                counts[outcome] += 1
                if outcome != "equal":
                    print(f"{outcome}: {httpx.URL(request[0], params=request[1])}", flush=True)
    print(f"{counts.total():,} answers: " + ", ".join(f"{n:,} {o}" for o, n in counts.items()))
    return bool(counts["differ"])


if __name__ == "__main__":
    sys.exit(main())
