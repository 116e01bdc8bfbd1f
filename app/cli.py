"""The commands and their flags. Each imports its code when it runs, so the others start fast."""

import dataclasses
import gc
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from app.commands.index_flags import IndexFlags
from app.commands.terminal import complain, log_to_stderr
from app.values.caveats import noting_caveats
from indexer.errors import UserError

cli = typer.Typer(
    help="A code browser for LLVM IR and the C++ around it.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Llvm = Annotated[
    str | None,
    Option(
        metavar="VERSION|PATH",
        help="The LLVM that verifies: a version, an llvm-as, a libLLVM, or a build or install"
        " folder. By default the version that the tree states, if installed, or llvmlite's.",
    ),
]


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"


# The flags of `index`, which `serve` takes too.
Name = Annotated[
    str | None, Option(help="The project's name; by default its last, or the folder's.")
]
Jobs = Annotated[int | None, Option(min=1, help="Workers that index; by default one per core.")]
Exclude = Annotated[list[str] | None, Option(metavar="GLOB", help="Paths to leave out.")]
Verify = Annotated[
    bool | None, Option("--verify/--no-verify", help="Have LLVM parse and verify the IR.")
]
CompileCommands = Annotated[
    Path | None,
    Option(metavar="FILE", help="A compilation database, for exact C++.", readable=False),
]
Uses = Annotated[
    list[Path] | None,
    Option(metavar="INDEX", help="The index of a project that this one uses.", readable=False),
]
Gitignore = Annotated[bool, Option("--gitignore", help="Leave out all that git ignores.")]
AllIgnored = Annotated[
    bool, Option("--all-ignored", help="Index all that git ignores, not only IR and code.")
]
FollowLinks = Annotated[bool, Option("--follow-links", help="Follow symbolic links.")]
Forget = Annotated[
    list[str] | None,
    Option(metavar="OPTION", help="Drop a recorded option: its name, exclude=GLOB, or all."),
]
Replace = Annotated[bool, Option("--replace", help="Replace the index of another tree.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask cluster to work on.")]
Every = Annotated[
    float | None,
    Option(metavar="SECONDS", min=0.1, help="Keep running, and index again after each pause."),
]
Verbose = Annotated[bool, Option("--verbose", help="List every skipped file.")]


@cli.command()
def index(
    context: typer.Context,
    source: Annotated[Path, Argument(help="The tree to index.", readable=False)],
    db: Annotated[Path, Option(help="The index to write.", readable=False)] = Path("llxr.db"),
    name: Name = None,
    jobs: Jobs = None,
    exclude: Exclude = None,
    verify: Verify = None,
    llvm: Llvm = None,
    compile_commands: CompileCommands = None,
    uses: Uses = None,
    gitignore: Gitignore = False,
    all_ignored: AllIgnored = False,
    follow_links: FollowLinks = False,
    forget: Forget = None,
    replace: Replace = False,
    scheduler: Scheduler = None,
    watch: Annotated[bool, Option("--watch", help="Keep running, and follow the tree.")] = False,
    every: Every = None,
    verbose: Verbose = False,
) -> None:
    """Read a source tree into one index file. The index records the options for later runs."""
    from app.commands.index import run

    run(source, db, IndexFlags.among(context.params))


@cli.command()
def serve(
    context: typer.Context,
    source: Annotated[
        Path | None, Argument(help="A tree, or one file, to index and follow.", readable=False)
    ] = None,
    db: Annotated[
        list[Path] | None, Option(help="An index, or a folder of them.", readable=False)
    ] = None,
    repository: Annotated[
        list[Path] | None,
        Option(metavar="CHECKOUT", help="A git checkout, for history.", readable=False),
    ] = None,
    pastes: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Take pastes, and keep them here.", readable=False),
    ] = None,
    host: Annotated[str | None, Option(help="The address; by default 127.0.0.1.")] = None,
    port: Annotated[int | None, Option(help="The port; by default 8000.")] = None,
    root_path: Annotated[str | None, Option(help="The path prefix behind a proxy.")] = None,
    workers: Annotated[
        int | None, Option(help="Processes; by default one per core, up to 4.")
    ] = None,
    wait: Annotated[bool, Option("--wait", help="Start before the index exists.")] = False,
    name: Name = None,
    jobs: Jobs = None,
    exclude: Exclude = None,
    verify: Verify = None,
    llvm: Llvm = None,
    compile_commands: CompileCommands = None,
    uses: Uses = None,
    gitignore: Gitignore = False,
    all_ignored: AllIgnored = False,
    follow_links: FollowLinks = False,
    forget: Forget = None,
    replace: Replace = False,
    scheduler: Scheduler = None,
    watch: Annotated[
        bool | None,
        Option("--watch/--no-watch", help="Follow SOURCE as it is edited; the default."),
    ] = None,
    every: Every = None,
    verbose: Verbose = False,
) -> None:
    """Serve indexes as pages and a JSON API. Settings are also LLXR_* variables."""
    from app.commands.serve import run

    served_source, flags = None, IndexFlags.among(context.params)
    if source:
        from app.commands.served_source import ServedSource

        served_source = ServedSource(source, dataclasses.replace(flags, watch=watch is not False))
    elif flags != IndexFlags(llvm=llvm):
        raise UserError("the flags of `llxr index` need a SOURCE to index")
    run(
        served_source,
        db=db,
        repository=repository,
        pastes=pastes,
        llvm=llvm,
        host=host,
        port=port,
        root_path=root_path,
        workers=workers,
        wait=wait or None,
    )


@cli.command(context_settings={"ignore_unknown_options": True})  # A query may begin with "-".
def search(
    query: Annotated[str, Argument(help="A query, as typed in the search box.")],
    db: Annotated[list[Path] | None, Option(help="An index to search.", readable=False)] = None,
    json: Annotated[bool, Option("--json", help="Print what /api/search answers.")] = False,
) -> None:
    """Print path:line:text for every match. Exits 1 if there is none."""
    from app.commands.search import run

    raise typer.Exit(run(query, db or [Path("llxr.db")], as_json=json))


@cli.command()
def check(
    paths: Annotated[
        list[Path],
        Argument(help="Files, folders to search, or - for standard input.", readable=False),
    ],
    exclude: Exclude = None,
    llvm: Llvm = None,
    format: Annotated[Format, Option(help="How to print the findings.")] = Format.TEXT,
    baseline: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="An earlier JSON report: only what is new fails.", readable=False
        ),
    ] = None,
    expected: Annotated[bool, Option(help="List the findings that tests expect.")] = True,
    strict: Annotated[
        bool, Option("--strict", help="Fail on notes too, such as a negative test that passes.")
    ] = False,
) -> None:
    """Verify IR, with no index. Exits 1 on an error that no test expects, or with no verdict."""
    from app.commands.check import run

    status = run(
        paths, llvm, format, baseline, expected=expected, strict=strict, excludes=exclude or ()
    )
    raise typer.Exit(status)


@cli.command()
def lsp(
    db: Annotated[
        list[Path] | None, Option(help="An index, for C++ and TableGen.", readable=False)
    ] = None,
    llvm: Llvm = None,
    stdio: Annotated[bool, Option("--stdio", hidden=True)] = False,  # Some editors always pass it.
) -> None:
    """Answer an editor on standard input and output. IR needs no index."""
    from app.commands.lsp import run

    run(db or [], llvm)


@cli.command()
def mcp(
    db: Annotated[
        list[Path] | None, Option(help="An index, or a folder of them.", readable=False)
    ] = None,
    repository: Annotated[
        list[Path] | None,
        Option(metavar="CHECKOUT", help="A git checkout, for history.", readable=False),
    ] = None,
    llvm: Llvm = None,
) -> None:
    """Answer a coding agent on standard input and output."""
    from app.commands.mcp import run

    run(db, repository, llvm)


@cli.command()
def dump(file: Path) -> None:
    """Print the spans and targets of one source file."""
    from app.commands.dump import run

    run(file)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's threads would only spin.
    gc.set_threshold(50_000)  # The imports make many objects, and no garbage.
    log_to_stderr()
    try:
        with noting_caveats():
            cli()
    except (UserError, OSError) as error:
        complain(str(error))
        sys.exit(2)
    finally:
        gc.freeze()  # Python's last collection would take half a second.
