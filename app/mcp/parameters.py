"""The parameters that several tools share, as a model is told of them."""

from typing import Annotated

from pydantic import Field

MAX_CHARACTERS = 500_000
_MAX_NUMBER = 2**31 - 1

Name = Annotated[
    str,
    Field(
        max_length=900,
        description="A name such as `Verifier::visitFunction`, `X86::ADD32rr` or `@main`. With "
        "`path` and `line` it picks that word on the line, which is exact and finds locals too.",
    ),
]
FilePath = Annotated[str, Field(description="`PROJECT/path/in/tree`, as answers print it.")]
LineNumber = Annotated[int, Field(ge=0, le=_MAX_NUMBER, description="It counts from 1.")]
Column = Annotated[
    int, Field(ge=0, le=_MAX_NUMBER, description="From 1. It is not needed beside `name`.")
]
Cursor = Annotated[str, Field(description="From the end of the last answer to the same call.")]
Characters = Annotated[
    int, Field(ge=2000, le=MAX_CHARACTERS, description="About the most that the answer may have.")
]
