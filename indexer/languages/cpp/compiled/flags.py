"""Choosing the flags that reach libclang.

Clang has thousands, and many load code or write files. So only those that are known to do neither,
and that change what a source means, are kept.
"""

import re
from itertools import takewhile
from os.path import basename

# Each of these takes a value, either joined to it or as the next word.
_WITH_VALUE = re.compile(
    r"""(-[IDUFx] | -isystem(?:-after)? | -iquote | -idirafter | -isysroot | -iframework
    | -include(?!-pch) | -imacros | -target(?!.)
    | --(?:sysroot|target|std|include-directory(?:-after)?|(?:un)?define-macro)(?:=|$))(.*)""",
    re.VERBOSE | re.DOTALL,
)
_WITHOUT_VALUE = re.compile(
    r"""-std=.+ | -stdlib=.+ | --gcc-(toolchain|install-dir)=.+ | -ansi | -pthread | -undef
    | -trigraphs | -nostdinc(\+\+)? | -nostdlibinc | -nobuiltininc | -ObjC(\+\+)? | -O[0-3sgz]?
    | -Wno-[\w+=-]+
    | -m(16|32|64|x32|thumb|arm) | -m(arch|cpu|fpu|abi|float-abi|[a-z-]+-version-min)=[\w.+-]+
    | -m(no-)?(s?sse[\d.a]*|avx\w*|fma4?|bmi2?|aes|sha|crc(32)?|f16c|pclmul|popcnt|lzcnt|altivec)
    | -f(no-)?(exceptions|cxx-exceptions|rtti|blocks|builtin|char8_t|coroutines|declspec|openmp
        | (un)?signed-char|short-(wchar|enums)|ms-(extensions|compatibility)|gnu-keywords
        | objc-(arc|exceptions|weak)|delayed-template-parsing|(sized-de|aligned-)allocation
        | access-control|operator-names|dollars-in-identifiers|fast-math|pic|PIC|pie|PIE)
    | -ffreestanding | -fopenmp(-simd|=lib[gi]?omp5?|-version=\d+) | -fobjc-runtime=[\w.-]+
    | -f(template-depth|bracket-depth|constexpr-(depth|steps)|ms-compatibility-version)=[\d.]+""",
    re.VERBOSE,
)
# These are dropped with the next word, which might otherwise pass for a flag that is kept.
_DROPPED_WITH_VALUE = re.compile(r"-o|-M[FTQJ]|-mllvm|-X(linker|assembler|analyzer|arch_\w+)")
_CROSS_COMPILER = re.compile(
    r"(\w+(?:-[\w.]+){1,3})-(?:gcc|g\+\+|cc|c\+\+|clang(?:\+\+)?)(?:-[\w.]+)?(?:\.exe)?"
)
_FORWARDING = {"-Xclang", "-Xpreprocessor"}


def harmless_flags(words: list[str]) -> tuple[str, ...]:
    """The flags to keep from a whole command line, without the compiler and its inputs."""
    kept = ["--driver-mode=g++"] if any("++" in each for each in _programs(words)) else []
    unpacked = (e for w in words[1:] for e in (w.split(",")[1:] if w.startswith("-Wp,") else [w]))
    rest = (word for word in unpacked if word not in _FORWARDING and "\0" not in word)
    for word in rest:
        if _DROPPED_WITH_VALUE.fullmatch(word):
            next(rest, None)
        elif _WITHOUT_VALUE.fullmatch(word):
            kept.append(word)
        elif (match := _WITH_VALUE.fullmatch(word)) and (value := match[2] or next(rest, "")):
            kept += _with_value(match[1], value)
    return tuple(kept)


def named_target(words: list[str]) -> str | None:
    """Gives the target in the name of a cross compiler."""
    return next((e[1] for e in map(_CROSS_COMPILER.fullmatch, _programs(words)) if e), None)


def _programs(words: list[str]) -> list[str]:
    """There may be two, as in `ccache g++`."""
    return list(map(basename, takewhile(lambda word: not word.startswith("-"), words[:2])))


def _with_value(flag: str, value: str) -> list[str]:
    if value.startswith("@"):  # Clang might read it as a response file.
        return []
    if flag == "-include":  # Bypass the driver, which would load a precompiled header instead.
        return ["-Xclang", flag, "-Xclang", value]
    return [f"{flag.removesuffix('=')}={value}"] if flag.startswith("--") else [flag, value]
