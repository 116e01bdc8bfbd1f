"""IR in the fences of a Markdown file. Each fence is a module.

It knows no language but IR.
"""

import numpy as np
from markdown_it import MarkdownIt

from indexer.languages.ir.analysis import Builder
from indexer.languages.ir.modules import Module, Nature
from indexer.languages.ir.recognition import is_ir
from indexer.languages.plain import colour
from indexer.model.lines import Lines
from indexer.model.records import Analysis, Spans

_NAMES = {"llvm", "ll", "llvm-ir", "llvmir"}


def modules_in(text: str) -> list[Module]:
    """A fence holds IR if it says so, or if it names no other language and starts as IR."""
    if "```" not in text and "~~~" not in text:
        return []
    lines, modules = Lines(text), []
    for token in MarkdownIt().disable("inline").parse(text):
        if token.type == "fence" and token.map and token.content.strip():
            language = "".join(token.info.lower().split()[:1])
            is_open = language in ("", "ir", "text")
            if language in _NAMES or (is_open and is_ir(token.content, has_other_language=False)):
                first = token.map[0] + 2
                last = first + token.content.removesuffix("\n").count("\n")
                modules.append(Module(lines.extent(first)[0], lines.extent(last)[1], Nature.MEMBER))
    return modules


def analyze(text: str) -> Analysis:
    """A file without IR gets no spans, and is coloured when it is shown."""
    if not (modules := modules_in(text)):
        return Analysis(Spans.from_flat([]))
    builder, prose = Builder(text), colour(text, "markdown")
    table = np.array([prose.start, prose.end, prose.style, prose.role, prose.target])
    is_outside = np.ones(len(prose), np.bool_)
    for module in modules:
        builder.add_module(module.start, module.end)
        is_outside[prose.within(module.start, module.end)] = False
    builder.add_table(table[:, is_outside])
    return builder.finish()


def has_fence(text: str) -> bool:
    return "\n```" in f"\n{text}"
