import json

import pytest

from indexer.errors import UserError
from indexer.languages.cpp.compiled.database import read_database
from indexer.languages.cpp.compiled.flags import harmless_flags, named_target
from tests.trees import write_tree


def read(folder, *entries):
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return read_database(folder)


def test_a_command_and_its_arguments_are_one_entry(tmp_path):
    entry = {"directory": "build", "file": "../a.c"}
    (command,) = read(
        tmp_path,
        entry | {"command": "cc '-DX=a b' -I ../inc -c ../a.c"},
        entry | {"arguments": ["cc", "-D", "X=a b", "-I../inc", "../a.c"]},
    )
    assert command.file == f"{tmp_path}/build/../a.c"
    assert command.flags == ("-D", "X=a b", "-I", "../inc")


def test_response_files_nest_and_are_filtered(tmp_path):
    write_tree(tmp_path, {"one": "-DA @two -DC", "two": "-DB -fplugin=x.so", "loop": "@loop"})
    entries = [
        {"directory": ".", "file": "a.c", "command": f"cc @{n}"} for n in ("one", "loop", "x")
    ]
    nested, endless, missing = read(tmp_path, *entries)
    assert nested.flags == ("-D", "A", "-D", "B", "-D", "C")
    assert "without end" in endless.problem
    assert "is missing" in missing.problem


@pytest.mark.parametrize(
    "flags",
    [
        "-Xclang -load -Xclang x.so",
        "-fplugin=x.so -fpass-plugin=x.so",
        "-o -Iout -MD -MF -Dx.d -MJ x.json",
        "-fmodules -fmodules-cache-path=cache -save-temps -ftime-trace",
        "--config x.cfg --config=x.cfg -Wp,-MD,x.d -B bin",
        "-Xclang -include-pch -Xclang x.pch -ivfsoverlay x.yaml",
        "-mllvm -x86-asm-syntax=intel --serialize-diagnostics x.dia -Werror -I@file",
    ],
)
def test_flags_that_load_or_write_are_dropped(flags):
    assert harmless_flags(["cc", *flags.split(), "-std=c11"]) == ("-std=c11",)


def test_flags_that_change_the_meaning_are_kept():
    words = ["ccache", "g++-12", "--sysroot", "/s", "-isystem/i", "-fno-rtti", "-mavx2", "a.c"]
    kept = "--driver-mode=g++ --sysroot=/s -isystem /i -fno-rtti -mavx2"
    assert " ".join(harmless_flags(words)) == kept


@pytest.mark.parametrize(
    ("command", "kept"),
    [
        ("cc -Wp,-DX,-UY,-MD,x.d", "-D X -U Y"),
        ("cc -fopenmp=libomp", "-fopenmp=libomp"),
        ("cc --include-directory=a", "--include-directory=a"),
        ("ccache arm-none-eabi-g++", "--driver-mode=g++"),
    ],
)
def test_other_spellings_of_flags_are_kept(command, kept):
    assert " ".join(harmless_flags(command.split())) == kept


@pytest.mark.parametrize(
    "content", [b"", b"[", b"{}", b"[]", b"[1]", b"\0\0", b'[{"directory": ".", "file": "a.c"}]']
)
def test_a_malformed_database_gets_one_line(tmp_path, content):
    write_tree(tmp_path, {"db.json": content})
    with pytest.raises(UserError, match=r"\A.*db\.json.*\Z"):
        read_database(tmp_path / "db.json")


def test_a_cross_compilers_name_tells_the_target():
    assert named_target(["/opt/bin/aarch64-linux-gnu-gcc-12"]) == "aarch64-linux-gnu"
    assert named_target(["ccache", "arm-none-eabi-g++"]) == "arm-none-eabi"
    assert named_target(["afl-clang"]) is None
