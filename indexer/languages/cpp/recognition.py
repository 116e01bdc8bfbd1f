"""Recognizes the C family by content, where a file's suffix leaves it open."""

import re

_HEAD_CHARACTERS = 16_000

_OBJC_DECLARATION = re.compile(r"\n@(?:interface|protocol)\b")
_MODE_LINE = re.compile(r"\s*(?://|/\*).*-\*-\s*(?:mode:\s*)?c\+\+\W", re.IGNORECASE)
_LEADING_COMMENTS = re.compile(r"(?:\s++|//[^\n]*+|/\*.*?\*/)*+", re.DOTALL)
_STARTS_HEADER = re.compile(
    r"""\#[ \t]*(?:pragma[ \t]+(?:once|GCC|clang)\b | include(?:_next)?[ \t]*[<"][\w./+-]+[>"]
        | ifndef[ \t]+\w+[^\n]*\s*\#[ \t]*define[ \t])
      | namespace\s+[\w:]+\s*\{ | template\s*<\s*(?:class|typename)\b""",
    re.VERBOSE,
)
_STARTS_CONDITIONAL = re.compile(r"#[ \t]*(?:if|ifdef|ifndef|define)[ \t]")
_DECLARATION = re.compile(r"^(?:namespace\b.*\{|template\s*<|typedef\b.*;)", re.MULTILINE)
_CPP_LINE_MARKER = re.compile(r'\s*#(?:line)? *\d+ +"[^"\n]*\.(?:cpp|cc|cxx|c\+\+|C|cu|hpp)"')
_SWIG_DIRECTIVE = re.compile(r"^%(?:module|include|\{|typemap|extend)", re.MULTILINE)
_STATEMENT = re.compile(r"^[^;\n]*+(?<=[\w)\]}>+-]);[ \t]*+(?://|\}|\r?$)", re.MULTILINE)
_INSTRUCTION = re.compile(r"^[ \t]*+%[\w.]++ = ", re.MULTILINE)
_STARTS_LISP = re.compile(r"\s*(?:[(;]|#[|!])")


def is_objc_header(suffix: str, text: str | None) -> bool:
    return suffix == ".h" and bool(text and _OBJC_DECLARATION.search(f"\n{text}"))


def is_unmarked_cpp(suffix: str, text: str | None) -> bool:
    """Claims a header with no suffix, and a `.i` file that was made from C++."""
    if not text or suffix not in ("", ".i"):
        return False
    head = text[:_HEAD_CHARACTERS]
    if suffix:
        return bool(_CPP_LINE_MARKER.match(head))
    comments = _LEADING_COMMENTS.match(head)
    start = comments.end() if comments else 0
    if _MODE_LINE.match(head) or _STARTS_HEADER.match(head, start):
        return True
    return bool(_STARTS_CONDITIONAL.match(head, start) and _DECLARATION.search(head))


def is_excerpt(text: str) -> bool:
    """Tells some lines of C++ from some of IR, in which a semicolon starts a comment."""
    head = text[:_HEAD_CHARACTERS]
    return bool(_STATEMENT.search(head)) and not _INSTRUCTION.search(head)


def is_preprocessed_c(suffix: str, text: str | None) -> bool:
    """SWIG's interfaces have the same suffix."""
    if suffix != ".i" or text is None:
        return False
    return not is_unmarked_cpp(suffix, text) and not _SWIG_DIRECTIVE.search(text)


def is_opencl(suffix: str, text: str | None) -> bool:
    """Common Lisp has the same suffix."""
    return suffix == ".cl" and text is not None and not _STARTS_LISP.match(text)
