"""Calls into LLVM. This runs in a child."""

import ctypes
import re
from contextlib import ExitStack
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from dataclasses import dataclass
from os.path import realpath
from typing import Literal, Protocol

from indexer.caching import cached
from indexer.languages.ir.respelling import without_nuls
from indexer.processes.child import Failure

_RETURN_STATUS = 2  # LLVMReturnStatusAction
_NEEDED = (
    *("LLVMContextCreate", "LLVMContextDispose", "LLVMCreateMemoryBufferWithMemoryRangeCopy"),
    *("LLVMParseIRInContext", "LLVMVerifyModule", "LLVMPrintModuleToString", "LLVMDisposeMessage"),
)


@dataclass(frozen=True)
class Answer:
    parse_error: str = ""
    verify_error: str = ""
    text: str = ""


class _Backend(Protocol):
    def version(self) -> str: ...

    def verify(self, ir: bytes) -> Answer: ...

    def disassemble(self, bitcode: bytes) -> Answer: ...


class _Llvmlite:
    """llvmlite's wheel exports wrappers of its own, and not LLVM's C API."""

    def __init__(self) -> None:
        from llvmlite.binding import ffi, llvm_version_info

        self._ffi = ffi
        self._version = ".".join(map(str, llvm_version_info))

    def version(self) -> str:
        return self._version

    def verify(self, ir: bytes) -> Answer:
        lib = self._ffi.lib
        with ExitStack() as stack:
            context, message = self._begin(stack)
            module = lib.LLVMPY_ParseAssembly(context, without_nuls(ir), message)
            if not module:
                return Answer(parse_error=_text(message.bytes))
            stack.callback(lib.LLVMPY_DisposeModule, module)
            is_broken = lib.LLVMPY_VerifyModule(module, message)
            return Answer(verify_error=_text(message.bytes) if is_broken else "")

    def disassemble(self, bitcode: bytes) -> Answer:
        lib = self._ffi.lib
        with ExitStack() as stack:
            context, message = self._begin(stack)
            module = lib.LLVMPY_ParseBitcode(context, bitcode, len(bitcode), message)
            if message:
                return Answer(parse_error=_text(message.bytes))
            stack.callback(lib.LLVMPY_DisposeModule, module)
            lib.LLVMPY_PrintModuleToString(module, message)
            return Answer(text=_text(message.bytes))

    def _begin(self, stack: ExitStack) -> tuple[object, "_Message"]:
        from llvmlite.binding import create_context

        return stack.enter_context(create_context()), stack.enter_context(self._ffi.OutputString())


class _Message(Protocol):
    @property
    def bytes(self) -> bytes | None: ...


class _CApi:
    def __init__(self, path: str) -> None:
        self._path = path
        self._lib = lib = ctypes.CDLL(path)
        if missing := [name for name in _NEEDED if not hasattr(lib, name)]:
            raise AttributeError(f"it lacks {', '.join(missing)}")
        lib.LLVMContextCreate.restype = c_void_p
        lib.LLVMCreateMemoryBufferWithMemoryRangeCopy.restype = c_void_p
        lib.LLVMPrintModuleToString.restype = c_void_p

    def version(self) -> str:
        if not hasattr(self._lib, "LLVMGetVersion"):  # before LLVM 16
            named = re.findall(r"(?i)llvm(?:\.so\.|[-@/]?)(\d+(?:\.\d+)*)", realpath(self._path))
            return str(named[-1]) if named else "unknown"
        parts = c_uint(), c_uint(), c_uint()
        self._lib.LLVMGetVersion(*map(byref, parts))
        return ".".join(str(part.value) for part in parts)

    def verify(self, ir: bytes) -> Answer:
        with ExitStack() as stack:
            module, error = self._parse(stack, ir)
            if not module:
                return Answer(parse_error=error)
            message = c_void_p()
            self._lib.LLVMVerifyModule(module, c_int(_RETURN_STATUS), byref(message))
            return Answer(verify_error=self._take(message))

    def disassemble(self, bitcode: bytes) -> Answer:
        with ExitStack() as stack:
            module, error = self._parse(stack, bitcode)
            if not module:
                return Answer(parse_error=error)
            return Answer(text=self._take(c_void_p(self._lib.LLVMPrintModuleToString(module))))

    def _parse(self, stack: ExitStack, content: bytes) -> tuple[c_void_p, str]:
        lib = self._lib
        context, module, message = c_void_p(lib.LLVMContextCreate()), c_void_p(), c_void_p()
        stack.callback(lib.LLVMContextDispose, context)  # and with it the module
        size = c_size_t(len(content))
        buffer = c_void_p(lib.LLVMCreateMemoryBufferWithMemoryRangeCopy(content, size, b"<string>"))
        lib.LLVMParseIRInContext(context, buffer, byref(module), byref(message))
        return module, self._take(message)

    def _take(self, message: c_void_p) -> str:
        text = _text(ctypes.cast(message, c_char_p).value)
        self._lib.LLVMDisposeMessage(message)
        return text


def _text(content: bytes | None) -> str:
    return (content or b"").decode(errors="replace")


Request = tuple[Literal["version", "verify", "disassemble"], bytes]


@dataclass(frozen=True)
class Library:
    path: str | None = None
    """The path of a libLLVM, or None for the LLVM inside llvmlite."""

    @cached
    def _backend(self) -> _Backend:
        return _CApi(self.path) if self.path else _Llvmlite()

    def __call__(self, request: Request) -> Answer | Failure:
        action, content = request
        try:
            backend = self._backend
        except (
            AttributeError,
            ImportError,
            OSError,
        ) as error:  # It is missing, or lacks a function.
            return Failure(f"{type(error).__name__}: {error}")
        if action == "version":
            return Answer(text=backend.version())
        return (backend.verify if action == "verify" else backend.disassemble)(content)
