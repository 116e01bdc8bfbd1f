"""The reserved words and operators of the C family, grouped by what the parser does with them."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_C_TYPES = _words(
    "void char short int long float double signed unsigned bool _Bool _Complex __int128"
)
BUILTIN_TYPES = _C_TYPES | _words("wchar_t char8_t char16_t char32_t")
QUALIFIERS = _words(
    "const volatile restrict __restrict __restrict__ _Atomic _Nonnull _Nullable _Null_unspecified"
    " __strong __weak __block __unsafe_unretained __autoreleasing __kindof __bridge"
)
_C_SPECIFIERS = _words(
    "static extern inline register typedef _Thread_local _Noreturn __inline __inline__ __thread"
    " __forceinline __extension__ __cdecl __stdcall"
)
SPECIFIERS = _C_SPECIFIERS | _words(
    "virtual explicit friend mutable constexpr consteval constinit thread_local typename"
)
ALIGN_AS = _words("alignas _Alignas")
ATTRIBUTE_KEYWORDS = ALIGN_AS | _words("__attribute__ __attribute __declspec")
ATTRIBUTES = ATTRIBUTE_KEYWORDS | _words("asm __asm __asm__")
"""In a declaration, an `asm` label stands where an attribute may."""
TYPE_OF = _words("decltype __typeof __typeof__")
CLASS_KEYS = _words("class struct union")
CASTS = _words("static_cast dynamic_cast const_cast reinterpret_cast")
ACCESS = _words("public protected private")
_C_STATEMENTS = _words("if else for while do switch case default return break continue goto")
STATEMENTS = _C_STATEMENTS | _words("try catch co_return")

STARTS_TYPE = BUILTIN_TYPES | QUALIFIERS | TYPE_OF | CLASS_KEYS | _words("enum auto typename")
STARTS_DECLARATION = STARTS_TYPE | SPECIFIERS | _words("using namespace template __attribute__")

C_KEYWORDS = (_C_TYPES | QUALIFIERS | _C_SPECIFIERS | ATTRIBUTES | _C_STATEMENTS) | _words(
    "struct union enum auto sizeof _Alignof _Generic _Static_assert static_assert true false"
    " __typeof __typeof__"
)
CPP_KEYWORDS = (C_KEYWORDS | STARTS_DECLARATION | CASTS | ACCESS | STATEMENTS) - {
    "restrict"
} | _words(
    "new delete this nullptr operator throw noexcept alignof typeid co_await co_yield concept"
    " requires export and or not xor bitand bitor compl"
)
_OPENCL_QUALIFIERS = "kernel global local constant private generic read_only write_only read_write"
OPENCL_QUALIFIERS = _words(_OPENCL_QUALIFIERS) | {f"__{w}" for w in _OPENCL_QUALIFIERS.split()}
OBJC_WORDS = _words("id instancetype SEL BOOL Class nil Nil YES NO self super")
OBJC_MODIFIERS = _words("nullable nonnull in out inout bycopy byref oneway")

ASSIGNMENTS = _words("= += -= *= /= %= &= |= ^= <<= >>=")
WRITES = ASSIGNMENTS | _words("++ --")
ARITHMETIC = _words("+ - * / % & | ^ << >>")
COMPARISONS = _words("== != < > <= >= && || and or")
_BINARY_OPERATORS = (
    *(" ".join([*ASSIGNMENTS, "?"]), "|| or", "&& and", "| bitor", "^ xor", "& bitand", "== !="),
    *("< > <= >=", "<=>", "<< >>", "+ -", "* / %", ".* ->*"),
)
PRECEDENCE = {word: level for level, row in enumerate(_BINARY_OPERATORS) for word in row.split()}
PREFIXES = _words("* & ! ~ - + ++ -- not compl co_await co_yield throw delete __extension__")
POINTERS = _words("* & && ^")

NUMBER_ALIASES = {
    "int8_t": "signed char",
    "int16_t": "short",
    "int32_t": "int",
    "int64_t": "long",
    "intptr_t": "long",
    "ptrdiff_t": "long",
    "uint8_t": "unsigned char",
    "uint16_t": "unsigned short",
    "uint32_t": "unsigned",
    "uint64_t": "unsigned long",
    "uintptr_t": "unsigned long",
    "size_t": "unsigned long",
}
"""The standard library's usual aliases, as on a 64-bit Unix."""

looks_like_macro = re.compile(r"_*[A-Z][A-Z0-9]*_[A-Z0-9_]*|[A-Z][A-Z0-9]{3,}|__\w+").fullmatch
"""Without running the preprocessor, spelling is the only sign of a macro."""
