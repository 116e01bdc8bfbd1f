import os

import pytest

from indexer.sources import Skip, decode, walk
from tests.trees import write_tree

TEXT = "; café\n@g = global i8 0\n"


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("latin-1"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-32"),
    ],
)
def test_every_way_of_saving_gives_the_same_text(content):
    assert decode(content) == TEXT


def test_the_quotes_and_dashes_of_windows_are_read():
    assert decode("“a” — €".encode("cp1252")) == "“a” — €"


def test_a_stray_nul_does_not_make_a_source_binary():
    assert decode(b"; a \0 byte\n" + TEXT.encode() * 20)
    assert decode(b"\x7fELF\2\1\1\0\0\0") is None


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
    assert {each.path for each in walk(tmp_path, [glob])} == left
