"""pygls's protocol, but with an answer to every request."""

import logging
from dataclasses import dataclass
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol


class RefusalError(JsonRpcException):
    """An ordinary answer, which pygls would log with a traceback."""


def is_worth_logging(record: logging.LogRecord) -> bool:
    return not (record.exc_info and record.exc_info[0] is RefusalError)


@dataclass(frozen=True)
class _Refused:
    id: int | str
    code: types.ErrorCodes
    why: str


class AnsweringProtocol(LanguageServerProtocol):
    """pygls drops a request that it cannot read, and its editor would wait for ever."""

    def structure_message(self, data: dict[str, Any]) -> Any:
        if not {"jsonrpc", "id", "method"} <= data.keys():
            return super().structure_message(data)
        id, method, codes = data["id"], str(data["method"]), types.ErrorCodes
        if self._shutdown:
            return _Refused(id, codes.InvalidRequest, "the server has been shut down")
        if not self.get_message_type(method):
            return _Refused(id, codes.MethodNotFound, f"there is no method {method}")
        try:
            return super().structure_message(data)
        except JsonRpcException:
            return _Refused(id, codes.InvalidParams, f"these are not the parameters of {method}")

    def handle_message(self, message: Any) -> None:
        if isinstance(message, _Refused):
            self._send_response(message.id, error=types.ResponseError(message.code, message.why))
        else:
            super().handle_message(message)
