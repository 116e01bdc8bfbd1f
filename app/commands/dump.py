"""`llxr dump`: the records that one file's analysis gives."""

from pathlib import Path

from app.commands.terminal import say
from indexer.errors import UserError
from indexer.languages.detection import detect_language
from indexer.lines import Lines
from indexer.model import NOWHERE, Role, Style
from indexer.sources import decode
from indexer.stages import analyze

SHOWN_CHARACTERS = 40


def run(file: Path) -> None:
    try:
        text = decode(file.read_bytes())
    except OSError as error:
        raise UserError(f"cannot read {file}: {error.strerror}") from error
    if text is None:
        raise UserError(f"{file} is not text")
    analysis = analyze(file.name, text, detect_language(file.name, text))
    spans, lines = analysis.spans, Lines(text)
    columns = spans.start, spans.end, spans.style, spans.role, spans.target
    for start, end, style, role, number in zip(*(each.tolist() for each in columns), strict=True):
        fields = [
            "{}:{}".format(*lines.position(start)),
            text[start : min(end, start + SHOWN_CHARACTERS)],
            Style(style).label,
            Role(role).label,
        ]
        if number != NOWHERE:
            target = analysis.targets[number]
            fields += (
                f"{number}={target.sigil}{target.name}",
                target.kind.label,
                target.linkage.label,
            )
        say("\t".join(fields))
    if analysis.problem:
        say(f"problem: {analysis.problem}")
