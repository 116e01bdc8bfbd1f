"""What Git LFS leaves in place of a file that it has not fetched."""

import re

MESSAGE = "This is a Git LFS pointer, not the file itself: run git lfs pull"

_POINTER = re.compile(r"version https://\S+/spec/v1\n(?:ext-.*\n)*oid \w+:\w+\nsize \d+\s*")


def is_pointer(text: str) -> bool:
    return bool(_POINTER.fullmatch(text))
