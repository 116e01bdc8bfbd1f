"""The architecture in a target triple."""

import re

_ARCHITECTURE = re.compile(r"[\w.]*(?:-64\b)?")
_VERSION = re.compile(r"(?<=.)v\d[\w.]*$")


def architecture(triple: str) -> str:
    """`x86-64`, which `-march` takes, is one name."""
    found = _ARCHITECTURE.match(triple)
    return found[0] if found else ""


def without_version(name: str) -> str:
    """`armv7` becomes `arm`."""
    return _VERSION.sub("", name)
