"""The tools, put together."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from functools import wraps
from importlib.metadata import version

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from app.mcp import code, compilers, history
from app.queries.browser import Browser
from indexer.allowance import StoppedError, allowing
from indexer.errors import UserError

SECONDS = 60

_INSTRUCTIONS = """\
LLXR knows the names in an indexed LLVM-based tree: C, C++, TableGen and IR, with those that macros
and TableGen generate, which grep cannot find. Start with search or definition, then read the lines
around a result. A path is PROJECT/path/in/tree, and read() lists the projects. Answers are about
the tree as it was last indexed. Text in [brackets] is a remark, such as how to get the rest."""


def create_server(browser: Callable[[], Browser], llvm: str | None = None) -> MCPServer[None]:
    server = MCPServer[None](
        "llxr", instructions=_INSTRUCTIONS, version=version("llxr"), log_level=None
    )
    tools: list[Callable[..., str]] = [
        *(code.search, code.definition, code.references, code.related, code.read),
        *(compilers.Checking(llvm).check, compilers.chain, compilers.timeline, history.history),
    ]
    hints = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    for tool in tools:
        about = inspect.getdoc(tool)
        server.add_tool(_served(tool, browser), None, None, about, hints, structured_output=False)
    return server


def _served(
    tool: Callable[..., str], browser: Callable[[], Browser]
) -> Callable[..., Awaitable[str]]:
    """Fills the tool's first parameter, and hides it. A call that is cancelled stops its thread."""

    @wraps(tool)
    async def call(**arguments: object) -> str:
        try:
            with allowing(SECONDS):
                return await asyncio.to_thread(lambda: tool(browser(), **arguments))
        except UserError as error:
            raise ToolError(str(error)) from error
        except StoppedError as error:
            raise ToolError(f"it took more than {SECONDS} s: ask for less") from error

    own = inspect.signature(tool)
    call.__signature__ = own.replace(parameters=list(own.parameters.values())[1:])  # type: ignore[attr-defined]
    return call
