"""The tools about what LLVM does. Each docstring is what a model is told of its tool."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from app.errors import BadQueryError
from app.mcp.answers import CHARACTERS, clipped, place, within
from app.mcp.parameters import Characters
from app.mcp.subjects import whole_path
from app.queries.browser import Browser
from app.values.chains import ChainPage, Selecting, Some, TargetChain
from app.values.history import Diff
from app.values.places import Location
from app.values.timeline import Event, Step

BRIEF = 8


def chain(
    browser: Browser,
    name: Annotated[str, Field(description="As `llvm.ctpop`, `ISD::CTPOP` or `X86ISD::RDRAND`.")],
    target: Annotated[str, Field(description="A back end such as X86, to have it in full.")] = "",
    max_characters: Characters = CHARACTERS,
) -> str:
    """Follow an intrinsic or a SelectionDAG node from Clang's builtin down to instructions.

    For each back end it gives where it is lowered, what selects it, the features needed, and tests.
    Hops through C++ are inferred, and types are not followed. Name a `target` for whole lists;
    related(relation="tested_by") has all the tests.
    """
    if not (chains := browser.joins.chains_named(name.strip())):
        raise BadQueryError(f"no intrinsic, node or builtin is named {name}: try search first")
    ask = browser.joins.node_page if chains[0].is_node else browser.joins.intrinsic_page
    lines = list(_chain(ask(chains[0].project, chains[0].name, target)))
    return within(lines, max_characters, "raise max_characters" if target else "name one target")


def _row(title: str, items: list[str], total: int = 0) -> list[str]:
    rest = f" and {total - len(items):,} more" * (total > len(items))
    return [f"{title}: {', '.join(items)}{rest}"] * bool(items)


def _chain(page: ChainPage) -> Iterator[str]:
    head, most = page.head, None if page.only else BRIEF
    yield f"{head.subject.name} " + " ".join(f"{e.path}:{e.number}" for e in head.definitions)
    yield from _row(
        "builtins",
        [f"{e.name} {place(e.location)}" for e in head.builtins[:most]],
        len(head.builtins),
    )
    yield from _row("made from", [each.name for each in head.sources[:most]], len(head.sources))
    yield from _row("becomes", [each.name for each in head.nodes])
    handlers = [f"{e.path}:{e.number} ({e.scope})" for e in head.handlers if e.scope]
    yield from _row("handled by", handlers[:most], len(handlers))
    shared = page.shared.lowering
    yield from _row(
        "common lowering", [f"{e.path}:{e.number}" for e in shared.items[:most]], shared.total
    )
    for target in page.targets:
        yield from _target(target)
    yield from _row("nothing found in", [name for name, _ in page.empty_targets])


def _target(target: TargetChain) -> Iterator[str]:
    lowering = target.stage.lowering
    yield target.name
    yield from _row("  lowering", [f"{e.path}:{e.number}" for e in lowering.items], lowering.total)
    yield from _selecting("  selected by", target.selecting)
    for node, selecting in target.becomes:
        yield f"  lowered to {node.name}"
        yield from _selecting("    selected by", selecting)
    yield from _selecting("  folded into", target.folding)
    yield from _row(
        "  tests", [each.path for each in target.tests.items[:BRIEF]], target.tests.total
    )


def _selecting(title: str, groups: Some[Selecting]) -> Iterator[str]:
    for group in groups.items:
        names = [each.text or "?" for each in group.instructions.items]
        needs = " ".join(each.predicate.text for each in group.needs)
        pattern = "".join(f" {place(each)}" for each in group.patterns.items[:1])
        for row in _row(title, names, group.instructions.total):
            yield row + f" [needs {needs}]" * bool(needs) + pattern
    yield from [f"{title}: {groups.rest:,} more groups"] * bool(groups.rest)


def timeline(
    browser: Browser,
    path: Annotated[str, Field(description="A log, or the folder of -ir-dump-directory.")],
    function: Annotated[str, Field(description="Without its sigil.")] = "",
    step: Annotated[int, Field(ge=0, description="The line of a pass, to have its diff.")] = 0,
    line: Annotated[int, Field(ge=0, description="An instruction's line, for its fate.")] = 0,
    max_characters: Characters = CHARACTERS,
) -> str:
    """Which pass did it, in an indexed log of -print-after-all or -print-changed.

    With `path` alone it lists the functions. With `function`, the passes that changed it; add
    `step` for what one changed. With `line`, the passes that made and removed that instruction.
    In a folder, `step` and `line` go with the path of their own file.
    """
    path = whole_path(browser, path)
    if line:
        if not (fate := browser.timelines.fate(path, line)):
            raise BadQueryError(f"no instruction of a dump is on line {line}")
        lines = [f"{clipped(fate.instruction)} in {fate.function}"]
        lines += [_event("made", fate.created) if fate.created else "there in the first dump"]
        lines += [_event("changed", each) for each in fate.changed]
        lines += [_event("removed", fate.removed) if fate.removed else "stays to the last dump"]
    elif not function:
        lines = [
            f"{e.name} {e.readable}" if e.readable != e.name else e.name
            for e in browser.timelines.logged_functions(path).items
        ]
    else:
        page = browser.timelines.page(path, function, Location(path, step, 1) if step else None)
        changing = [each for each in page.steps if each.changed]
        if step and all((each.path, each.line) != (path, step) for each in page.steps):
            raise BadQueryError(f"no pass starts on line {step}: leave out step to list them")
        if step and page.chosen and page.diff:
            lines = [_step(page.chosen), *_diff(page.diff)]
        else:
            lines = [f"{len(changing):,} of {len(page.steps):,} passes changed it:"]
            lines += map(_step, changing)
        lines += [f"[{page.title}]"] if page.title else []
        lines += [f"[{page.fault.message}: line {page.fault.line}]"] if page.fault else []
        lines += [f"[The compiler crashed in {e.name}.]" for e in page.steps if e.has_crashed]
    return within(lines, max_characters, "raise max_characters") or "The log shows no function."


def _step(step: Step) -> str:
    said = f"{step.path}:{step.line}: {step.name}"
    if step.is_deletion:
        said += " (deleted it)"
    elif step.size is not None:
        said += f" ({step.size:,} instructions{' in the loop' if step.is_loop else ''})"
    if step.since:
        return f"{said} [a guess: between this dump and that at {place(step.since)}]"
    return f"{said} [a guess: {step.doubt}]" if step.doubt else said


def _event(what: str, event: Event) -> str:
    how = f"by {event.step.name} (step={event.step.line})"
    if event.between:
        how = f"between the dumps at {' and '.join(map(place, event.between))}"
    return f"{what} {how}, see {place(event.at)}"


def _diff(diff: Diff) -> Iterator[str]:
    for block in diff.blocks:
        yield from ["…"] * bool(block.skipped)
        sides = [(" ", block.new)] if block.is_same else [("-", block.old), ("+", block.new)]
        yield from (f"{sign}{e.number}: {clipped(e.code.text)}" for sign, own in sides for e in own)
