"""The tools, put together."""

import inspect
from collections.abc import Awaitable, Callable, Collection
from functools import wraps
from importlib.metadata import version
from typing import Any

from anyio import CapacityLimiter, to_thread
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from app.errors import NotReadyError
from app.mcp import checking, code, compilers, history
from app.queries.browser import Browser
from app.query_language.stages import stages_of
from app.rendering.prose import unfinished
from app.values.caveats import noted_caveats, noting_caveats
from indexer.deadline import StoppedError, deadline_in
from indexer.errors import UserError
from indexer.model.stages import Stage

SECONDS = 60
THREADS = 4

_INSTRUCTIONS = """\
LLXR knows the names in an indexed LLVM-based tree: C, C++, TableGen and IR, with those that macros
and TableGen generate, which grep cannot find. Start with search or definition, then read the lines
around a result. A path is PROJECT/path/in/tree, and read() lists the projects. Answers are about
the tree as it was last indexed. Text in [brackets] is a remark, such as how to get the rest."""

_STAGES: dict[str, tuple[Stage, ...]] = {
    "check": (),
    "history": (Stage.TEXT,),
    "definition": (Stage.TEXT, Stage.SYMBOLS),
    "references": (Stage.TEXT, Stage.SYMBOLS),
    "chain": (Stage.TEXT, Stage.SYMBOLS),
    "timeline": (Stage.TEXT, Stage.SYMBOLS),
}
"""The stages that a tool's answers depend on. One that is not here depends on all."""


class _Server(MCPServer[None]):
    async def call_tool(
        self, name: str, arguments: dict[str, Any], *more: Any, **named: Any
    ) -> Any:
        """The SDK passes over an unknown argument, which would answer another question.

        Some models write null for each argument that they mean to leave out.
        """
        for tool in await self.list_tools():
            known = list(tool.input_schema.get("properties", {}))
            if tool.name == name and (unknown := [each for each in arguments if each not in known]):
                raise ToolError(f"{name} has no {unknown[0]}. It takes {', '.join(known)}")
        given = {key: value for key, value in arguments.items() if value is not None}
        return await super().call_tool(name, given, *more, **named)


def create_server(browser: Callable[[], Browser], llvm: str | None = None) -> MCPServer[None]:
    server = _Server("llxr", instructions=_INSTRUCTIONS, version=version("llxr"), log_level=None)
    tools: list[Callable[..., str]] = [
        *(code.search, code.definition, code.references, code.related, code.read),
        *(checking.Checking(llvm).check, compilers.chain, compilers.timeline, history.history),
    ]
    hints = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    checks, others = CapacityLimiter(1), CapacityLimiter(THREADS)
    for tool in tools:
        served = _served(tool, browser, checks if tool.__name__ == "check" else others)
        about = inspect.getdoc(tool)
        server.add_tool(served, None, None, about, hints, structured_output=False)
    return server


def _stages_of(tool: str, arguments: dict[str, object]) -> Collection[Stage]:
    if tool == "search":
        return stages_of(str(arguments["q"]), has_lines=True)
    return _STAGES.get(tool, tuple(Stage))


def _remark(browser: Browser, stages: Collection[Stage]) -> str:
    if pending := browser.workspace.pending(stages):
        return f"\n[This may be incomplete: {unfinished(pending)}. Ask again later.]"
    return ""


def _served(
    tool: Callable[..., str], browser: Callable[[], Browser], limiter: CapacityLimiter
) -> Callable[..., Awaitable[str]]:
    """Fills the tool's first parameter, and hides it. A call that is cancelled stops its thread."""

    def answer(arguments: dict[str, object]) -> str:
        current, stages = browser(), _STAGES.get(tool.__name__, tuple(Stage))
        if stages and not current.has_projects:
            raise NotReadyError("the first index is not ready yet: try again later")
        try:
            with noting_caveats():
                text = tool(current, **arguments)
                text += "".join(f"\n[{each}]" for each in noted_caveats())
        except UserError as error:
            raise UserError(f"{error}{_remark(current, stages)}") from error
        return text + _remark(current, _stages_of(tool.__name__, arguments))

    @wraps(tool)
    async def call(**arguments: object) -> str:
        try:
            with deadline_in(SECONDS):
                return await to_thread.run_sync(
                    answer, arguments, abandon_on_cancel=True, limiter=limiter
                )
        except UserError as error:
            raise ToolError(str(error)) from error
        except StoppedError as error:
            raise ToolError(f"it took more than {SECONDS} s: ask for less") from error

    own = inspect.signature(tool)
    call.__signature__ = own.replace(parameters=list(own.parameters.values())[1:])  # type: ignore[attr-defined]
    return call
