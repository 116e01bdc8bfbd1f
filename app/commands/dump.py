"""`llxr dump`: the records that one file's analysis gives."""

from pathlib import Path

from app.commands.terminal import say
from app.queries.browser import Browser
from indexer.errors import UserError
from indexer.stages.text_indexer import TextIndexer
from indexer.tree.sources import decode

SHOWN_CHARACTERS = 40


def run(file: Path) -> None:
    try:
        text = decode(file.read_bytes())
    except OSError as error:
        raise UserError(f"cannot read {file}: {error.strerror}") from error
    if text is None:
        raise UserError(f"{file} is not text")
    indexer = TextIndexer(verify=False, in_child=False)
    browser, path = Browser.from_text(file.name, text, indexer)
    for token in browser.files.tokens(path):
        written = f"{token.line}:{token.column}", token.text[:SHOWN_CHARACTERS]
        fields = [*written, token.style.label, token.role.label]
        if token.target:
            number, target = token.target
            name = f"{number}={target.sigil}{target.name}"
            fields += name, target.kind.label, target.linkage.label
        say("\t".join(fields))
    if problem := browser.files.info(path).problem:
        say(f"problem: {problem}")
