"""The flags that `llxr index` and `llxr serve SOURCE` share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True)
class IndexFlags:
    name: str | None = None
    jobs: int | None = None
    exclude: Sequence[str] = ()
    verify: bool | None = None
    llvm: str | None = None
    compile_commands: str | None = None
    uses: Sequence[str] = ()
    gitignore: bool = False
    all_ignored: bool = False
    follow_links: bool = False
    forget: Sequence[str] = ()
    replace: bool = False
    scheduler: str | None = None
    watch: bool = False
    every: float | None = None
    verbose: bool = False

    @classmethod
    def among(cls, parameters: Mapping[str, Any]) -> "IndexFlags":
        """Takes all the parsed parameters of a command."""
        given = {field.name: parameters.get(field.name) for field in fields(cls)}
        return cls(**{name: value for name, value in given.items() if value not in (None, [])})
