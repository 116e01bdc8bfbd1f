"""What a file of the C family tells when it is asked."""

from collections.abc import Callable
from functools import cache

from indexer.languages.cpp.macros.definitions import Macro, Token, lex, read_macro
from indexer.languages.cpp.macros.expansion import CutError, Expander, text_of
from indexer.languages.cpp.macros.scan import scan
from indexer.languages.syntax import Syntax

_USUAL_USE_CHARACTERS = 20_000
"""The rest of the file is cut into tokens only for a use that is longer."""


class CppSyntax(Syntax):
    @staticmethod
    def unrecorded_uses(function: str, is_constructor: bool) -> str | None:
        if function.startswith("~"):
            return "the calls of a destructor, as at the end of a block or by delete"
        if function.startswith("operator") and not function.isidentifier():
            return "implicit conversions, and uses of an operator whose operands LLXR cannot follow"
        if is_constructor:
            return "implicit constructions, such as copies, conversions and those in emplace_back"
        return None

    def macro_use_end(self, start: int) -> int:
        last = self._use(start)[-1]
        return last.offset + len(last.word)

    def own_macros(self, offset: int) -> dict[str, range]:
        macros = scan(self.file.text[:offset]).macros.items()
        return {name: range(each.start, each.start + len(each.directive)) for name, each in macros}

    def expansion(self, start: int, definition_of: Callable[[str], str | None]) -> str | None:
        @cache
        def find(name: str) -> Macro | None:
            directive = definition_of(name)
            return read_macro(directive, "cpp") if directive else None

        use = self._use(start)
        try:
            tokens = Expander(find, "cpp").expand(use)
        except CutError:
            return None
        return _laid_out(tokens)

    def _use(self, start: int) -> list[Token]:
        """The name, with the parentheses that follow it if they close."""
        for end in (start + _USUAL_USE_CHARACTERS, None):
            tokens, depth = lex(self.file.text, "cpp", start, end), 0
            for count, token in enumerate(tokens[1:], 2):
                depth += (token.word == "(") - (token.word == ")")
                if depth <= 0:
                    return tokens[: count if count > 2 else 1]
        return tokens[:1]


def _laid_out(tokens: list[Token]) -> str:
    """Each statement gets a line, and each block is indented."""
    lines: list[tuple[int, list[Token]]] = [(0, [])]
    braces = parentheses = 0
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        word = token.word
        parentheses += (word == "(") - (word == ")")
        braces += (word == "{") - (word == "}")
        if not lines[-1][1]:
            lines[-1] = braces - (word == "{"), []
        lines[-1][1].append(token)
        before = lines[-1][1][-2].word if len(lines[-1][1]) > 1 else ""
        opens_block = word == "{" and before not in ("=", ",", "(", "{", "")
        ends_block = word == "}" and following and following.word not in (";", ",", ")", "while")
        if following and not parentheses and (word == ";" or opens_block or ends_block):
            lines.append((braces, []))
    return "\n".join("  " * depth + text_of(line) for depth, line in lines)
