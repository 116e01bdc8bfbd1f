"""A debug location in words."""

from app.queries.ir.locations import Locations
from app.queries.related.subject import Subject


def describe(subject: Subject) -> list[str]:
    """The location under the pointer, whether or not its source is in the tree."""
    at, token = subject.at, subject.token
    if not at or not token or at.file.language != "llvm":
        return []
    locations = at.document.derived(Locations)
    is_attachment = token.text.startswith(("!dbg", "#dbg_"))
    frames = locations.on_line(at.line) if is_attachment else locations.at(token.start)
    return [f"inlined at {frame}" if level else str(frame) for level, frame in enumerate(frames)]
