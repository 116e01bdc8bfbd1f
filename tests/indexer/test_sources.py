import codecs
import os
from fnmatch import fnmatchcase
from itertools import product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from indexer.tree.exclusions import Exclusions
from indexer.tree.sources import Skip, decode
from indexer.tree.walk import walk
from tests.trees import write_tree

TEXT = "; café\n@g = global i8 0\n"
MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), ("", "latin-1"), *(("\ufeff", each) for each in MARKED)]
)
@pytest.mark.parametrize("text", [TEXT, "\n", TEXT * 2000], ids=["short", "blank", "long"])
def test_every_way_of_saving_gives_the_same_text(text, mark, encoding, line_end):
    assert decode((mark + text.replace("\n", line_end)).encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
@example("+/v8 begins like UTF-7")
@example("BM begins like a bitmap")
@example("\x1b[1m\x1b[0m")
@example("# coding: latin-1\né")
@example("Ã© looks like a misreading")
def test_valid_utf8_is_read_as_it_is(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("start", ["", '<?xml version="1.0" encoding="koi8-r"?>'])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_no_encoding_is_guessed_or_taken_from_a_declaration(start, encoding):
    text = start + "“é” — €"
    assert decode(text.encode(encoding)) == text


@given(st.binary().map(lambda content: content.replace(b"\0", b"").replace(b"\r", b"")))
@example(b'<?xml version="1.0" encoding="utf-16"?>\x81')
@example("é".encode() + b"\xe9 \x81")
def test_ascii_outlasts_whatever_stands_beside_it(content):
    def in_ascii(text):
        return text.encode("ascii", "ignore")

    assert in_ascii(decode(b" " + content)) == in_ascii(" " + content.decode("latin-1"))


@pytest.mark.parametrize("content", [b"", codecs.BOM_UTF8, b"\x81\xff", b"\xff\xfea\0b"])
def test_decoding_is_silent(content, caplog, capfd):
    decode(content)
    assert not caplog.records
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize(
    ("text", "is_binary"),
    [
        ("a" * 199 + "\0", False),
        ("a" * 198 + "\0", True),
        ("a" * 198 + "\0\1", True),
        ("😀" * 8151 + "\0" * 41, True),
        ("😀" * 8152 + "\0" * 1000, False),
    ],
    ids=range(5),
)
def test_a_nul_among_many_control_characters_makes_a_file_binary(text, is_binary, encoding):
    assert decode(text.encode(encoding)) == (None if is_binary else text)


@pytest.mark.parametrize("content", [b"\x7fELF\2\1\1\0\0\0", TEXT.encode("utf-16-le")])
def test_a_program_and_utf16_without_a_mark_are_binary(content):
    assert decode(content) is None


def test_what_is_passed_over_has_a_reason(tmp_path):
    write_tree(tmp_path, {"a.ll": "", ".git/config": "", "llama.cpp/b.cpp": ""})
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "x.cpp").mkdir()
    os.mkfifo(tmp_path / "pipe.ll")
    assert {each.path: isinstance(each, Skip) and each.reason for each in walk(tmp_path)} == {
        "a.ll": False,
        "llama.cpp/b.cpp": False,
        ".git": "hidden",
        "loop": "a symbolic link",
        "x.cpp": "an empty folder",
        "pipe.ll": "not a regular file",
    }


@pytest.mark.parametrize(
    ("glob", "left"),
    [
        ("*.ll", {"build/b.h", "src/build/c.h"}),
        ("build", {"src/a.ll"}),
        ("**/build/**", {"src/a.ll"}),
        ("/build/", {"src/a.ll", "src/build/c.h"}),
        ("src/build", {"src/a.ll", "build/b.h"}),
    ],
)
def test_a_glob_leaves_out_what_it_matches(tmp_path, glob, left):
    write_tree(tmp_path, {"src/a.ll": "", "build/b.h": "", "src/build/c.h": ""})
    assert {each.path for each in walk(tmp_path, Exclusions([glob]))} == left


FOLDERS = ["a", "ab", "!a", "#a", "a\\b", "a ", "[a]", "é"]
FILES = ["b", "a.ll", "A.ll", "*"]
GLOB_PIECES = [*FOLDERS, *FILES, "/", "/", "./", "**", "**/", "?", "[ab]", "[!a]", *"[]!#\\ "]


@pytest.fixture(scope="module")
def odd_tree(tmp_path_factory):
    """Its root, and the path of each file."""
    folders = [each for depth in range(3) for each in product(FOLDERS, repeat=depth)]
    paths = ["/".join([*folder, file]) for folder in folders for file in FILES]
    return write_tree(tmp_path_factory.mktemp("tree"), dict.fromkeys(paths, "")), paths


def matches(glob, names):
    glob = glob.removeprefix("./").removeprefix("**/")
    tails = ["/".join(names[first:]) for first in range(len(names))]
    return any(
        fnmatchcase(tail, glob.strip("/")) for tail in tails[: 1 if glob[:1] == "/" else None]
    )


@settings(max_examples=500)
@given(st.lists(st.lists(st.sampled_from(GLOB_PIECES), max_size=4).map("".join), max_size=3))
@example(["a*ll"])
@example(["ab/a"])
@example(["/a"])
@example(["./a"])
@example(["**/b"])
@example(["b/"])
@example(["a", "!a"])
@example(["#a"])
@example(["a\\b"])
@example(["a "])
def test_a_file_is_left_out_if_a_glob_matches_it_or_a_folder_above_it(odd_tree, globs):
    def is_left_out(names):
        return any(matches(glob, names[: n + 1]) for glob in globs for n in range(len(names)))

    root, paths = odd_tree
    kept = {path for path in paths if not is_left_out(path.split("/"))}
    assert {each.path for each in walk(root, Exclusions(globs))} == kept
