from hypothesis import given
from hypothesis import strategies as st

from indexer.languages.cpp.compiled.offsets import Offsets
from indexer.tree.sources import decode

# Some of these are byte-order marks, but only at the start of a file.
GAPS = [
    b" ",
    b"\n",
    b"\r\n",
    b"\r",
    b"\xe9",
    b"\xe2\x82",
    b"\xff\xfe",
    *map(str.encode, "é😀\ufeff"),
]


@given(
    st.sampled_from([b"", b"\xef\xbb\xbf"]),
    st.lists(st.sampled_from(GAPS * 2 + [b"x"] * 9)),
    st.data(),
)
def test_a_token_is_found_in_the_text_whatever_the_order_of_asking(mark, pieces, data):
    content = mark + b"x" + b"".join(pieces)
    in_bytes = [at for at, byte in enumerate(content) if byte == ord("x")]
    in_text = [at for at, character in enumerate(decode(content)) if character == "x"]
    asked = data.draw(st.permutations(list(zip(in_bytes, in_text, strict=True)) * 2))
    offsets = Offsets(content)
    assert [(at, offsets.in_text(at)) for at, _ in asked] == asked
