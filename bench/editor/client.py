"""The least of an editor that can talk to `llxr lsp`. Anything but the protocol breaks it."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from bench.speed.cost import LLXR

Message = dict[str, Any]

RICH = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "documentSymbol": {
            "hierarchicalDocumentSymbolSupport": True,
            "symbolKind": {"valueSet": list(range(1, 27))},
        },
        "publishDiagnostics": {"relatedInformation": True, "versionSupport": True},
    },
    "workspace": {"symbol": {"symbolKind": {"valueSet": list(range(1, 27))}}},
}
"""The capabilities of an editor that takes all that LLXR can send."""


class Editor:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin
        assert process.stdout
        self._input, self._output = process.stdin, process.stdout
        self.pid = process.pid
        self._numbers = count(1)
        self._versions: dict[Path, int] = {}
        self.heard: list[Message] = []

    def tell(self, method: str, params: object, **more: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | more).encode()
        self._input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._input.flush()

    def wait_for(self, is_wanted: Callable[[Message], bool]) -> Message:
        while not (found := next(filter(is_wanted, self.heard), None)):
            headers = dict(
                e.split(b": ") for e in iter(lambda: self._output.readline().strip(), b"")
            )
            self.heard.append(json.loads(self._output.read(int(headers[b"Content-Length"]))))
        self.heard.remove(found)
        return found

    def send(self, method: str, params: object) -> int:
        self.tell(method, params, id=(number := next(self._numbers)))
        return number

    def answer_to(self, number: int) -> Message:
        return self.wait_for(lambda message: message.get("id") == number)

    def ask(self, method: str, params: object) -> Any:
        answer = self.answer_to(self.send(method, params))
        if "error" in answer:
            raise RuntimeError(answer["error"]["message"])
        return answer["result"]

    def ask_at(self, method: str, file: Path, line: int, character: int, **more: object) -> Any:
        """Both count from 0."""
        position = {"line": line, "character": character}
        params = {"textDocument": {"uri": file.as_uri()}, "position": position}
        return self.ask(f"textDocument/{method}", params | more)

    def write(self, file: Path, text: str) -> None:
        """Opens a buffer, or replaces its text. Nothing is saved."""
        version = self._versions[file] = self._versions.get(file, 0) + 1
        document = {"uri": file.as_uri(), "version": version}
        if version == 1:
            opened = document | {"languageId": "", "text": text}
            self.tell("textDocument/didOpen", {"textDocument": opened})
        else:
            changes = [{"text": text}]
            self.tell(
                "textDocument/didChange", {"textDocument": document, "contentChanges": changes}
            )

    def diagnostics(self, file: Path) -> Any:
        """Waits for those of the buffer's latest text."""
        wanted = {"uri": file.as_uri(), "version": self._versions[file]}.items()
        return self.wait_for(lambda e: wanted <= e.get("params", {}).items())["params"][
            "diagnostics"
        ]


@contextmanager
def editing(
    root: Path, *arguments: object, encoding: str | None = None, capabilities: Message = RICH
) -> Iterator[Editor]:
    command = [str(LLXR), "lsp", *map(str, arguments)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            editor = Editor(process)
            if encoding:
                capabilities = capabilities | {"general": {"positionEncodings": [encoding]}}
            editor.ask("initialize", {"rootUri": root.as_uri(), "capabilities": capabilities})
            editor.tell("initialized", {})
            yield editor
            editor.ask("shutdown", None)
            editor.tell("exit", None)
            if status := process.wait(60):
                raise RuntimeError(f"llxr lsp ended with status {status}")
        finally:
            process.kill()
