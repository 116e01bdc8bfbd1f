"""An index keeps its options, and belongs to its tree."""

import lzma
import os
import shutil
from pathlib import Path

import httpx
import pytest
from msgspec import structs

from indexer.errors import UserError
from indexer.options.given import Options
from indexer.stages.pipeline import build_index
from indexer.store.holding import holding
from indexer.store.open import open_index
from indexer.store.working_files import WorkingFiles
from indexer.tree.ignored import KeptIgnored
from tests.checkouts import commit, git
from tests.processes import InProcess, eventually, llxr, serving
from tests.trees import ROOT, program, write_tree

FILES = {"a.c": "int a;\n", "b.txt": "b\n", "private/key.txt": "SECRET\n", "gen/g.c": "int g;\n"}
PUBLIC = ["a.c", "b.txt", "gen/g.c"]


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_tree(tmp_path / "t", FILES)


def index(root, db="t.db", **options):
    """Gives the paths that the index then holds."""
    db = Path.cwd() / db
    build_index(root, db, Options(executor=InProcess(), **options))
    return [file.path for file in open_index(db).files]


def forget_options(db):
    """Makes it as the last release wrote it."""
    with holding(db) as held, held.batch() as batch:
        batch.manifest.settings = structs.replace(batch.manifest.settings, options="")


@pytest.mark.slow
def test_serving_keeps_what_indexing_was_told(tree):
    commit(tree, "one", {".gitignore": "out/\n"})
    write_tree(tree, {"out/x.ll": "@x = global i8 0\n"})
    assert llxr("index", "t", "--exclude", "private", "--gitignore").returncode == 0
    with serving("t", "--exclude", "gen", "--every", 0.1) as address:
        write_tree(tree, {"new.c": "int n;\n"})
        eventually(lambda: httpx.get(f"{address}/raw/t/new.c").status_code == 200)
        found = [p for p in (*FILES, "out/x.ll") if httpx.get(f"{address}/raw/t/{p}").is_success]
    assert found == ["a.c", "b.txt"]


def test_a_folder_of_indexes_is_searched_for_the_trees_own(tree, tmp_path):
    (tmp_path / "indexes").mkdir()
    index(tree, "indexes/any.db", name="mine", excludes=["private"])
    with serving("t", "--db", "indexes") as address:
        assert httpx.get(f"{address}/api/search?q=SECRET").json()["files"] == []
        assert httpx.get(f"{address}/raw/mine/a.c").is_success


def test_the_flags_of_index_need_a_source():
    refused = llxr("serve", "--exclude", "private")
    assert (refused.returncode, "need a SOURCE" in refused.stderr) == (2, True)


def test_a_pattern_joins_the_others_until_it_is_forgotten(tree, caplog):
    index(tree, excludes=["private"])
    assert index(tree, excludes=["gen"]) == ["a.c", "b.txt"]
    assert "keeping --exclude private from" in caplog.text
    assert index(tree, forget=["exclude=gen/"]) == index(tree) == PUBLIC
    assert index(tree, forget=["all"], excludes=["*.c"]) == ["b.txt", "private/key.txt"]
    assert index(tree, forget=["exclude"]) == sorted(FILES)
    with pytest.raises(UserError, match="--forget takes"):
        index(tree, forget=["nothing"])


def test_an_option_is_recorded_though_no_file_has_changed(tree):
    index(tree)
    index(tree, excludes=["later"])
    write_tree(tree, {"later/key.txt": ""})
    assert index(tree) == sorted(FILES)


def test_the_judge_the_build_and_the_used_projects_are_kept_from_any_folder(tree, monkeypatch):
    def kept():
        last = open_index(tree.parent / "t.db")
        return last.summaries.verification.judge[:3], list(last.settings.uses)

    index(write_tree(tree.parent / "lib", {"lib.h": "int f();\n"}), "lib.db")
    commands = f'[{{"directory": "{tree}", "file": "a.c", "command": "cc -c a.c"}}]'
    write_tree(tree.parent, {"build/compile_commands.json": commands})
    (tree.parent / "build/llvm-as").symlink_to(program("llvm-as-15"))
    index(tree, llvm="build", compile_commands=Path("build"), uses=[Path("lib.db")])
    monkeypatch.chdir(tree)
    write_tree(tree, {"a.c": "int a, b;\n"})
    assert build_index(tree, tree.parent / "t.db", Options(executor=InProcess())).build
    assert kept() == ("15.", ["lib"])
    (tree.parent / "lib.db").unlink()
    with pytest.raises(UserError, match="--forget uses"):
        index(tree, "../t.db")
    index(tree, "../t.db", forget=["uses", "llvm", "compile-commands"])
    assert kept()[0] != "15."


def test_an_index_that_comes_with_a_tree_chooses_no_program(tree, tmp_path):
    (tree / "llvm-as").symlink_to(program("llvm-as-15"))
    index(tree, "t/llxr.db", llvm="t/llvm-as")
    copy = shutil.copytree(tree, tmp_path / "copy", ignore=lambda *_: ["llvm-as"])
    write_tree(copy, {"llvm-as": f"#!/bin/sh\ntouch {tmp_path}/ran\n"})
    (copy / "llvm-as").chmod(0o755)
    with pytest.raises(UserError, match="written elsewhere"):
        index(copy, "copy/llxr.db")
    assert not (tmp_path / "ran").exists()
    assert index(tree.rename(tmp_path / "moved"), "moved/llxr.db") == sorted(FILES)


def test_an_index_that_comes_with_a_tree_does_not_widen_what_is_read(tree, tmp_path):
    index(tree, "t/llxr.db", follow_links=True)
    copy = shutil.copytree(tree, tmp_path / "copy")
    (copy / "outside").symlink_to(write_tree(tmp_path / "home", {"key": "SECRET\n"}))
    with pytest.raises(UserError, match="written elsewhere, with --follow-links"):
        index(copy, "copy/llxr.db")
    assert index(copy, "copy/llxr.db", forget=["follow-links"]) == sorted(FILES)


def test_an_older_index_still_leaves_out_a_file_that_was_edited(tree, tmp_path):
    index(tree, excludes=["private"])
    forget_options(tmp_path / "t.db")
    write_tree(tree, {"private/key.txt": "ANOTHER SECRET\n"})
    assert index(tree) == PUBLIC


def test_one_file_in_common_does_not_make_the_same_tree(tmp_path):
    index(write_tree(tmp_path / "a", {"LICENSE": "MIT\n", "a.c": ""}), tmp_path / "t.db")
    with pytest.raises(UserError, match="--replace"):
        index(write_tree(tmp_path / "b", {"LICENSE": "MIT\n", "b.c": ""}), tmp_path / "t.db")


def test_the_options_outlast_damage_but_not_deletion(tree, tmp_path):
    index(tree, excludes=["private"])
    os.truncate(tmp_path / "t.db", 1000)
    assert index(tree) == PUBLIC
    (tmp_path / "t.db").unlink()
    assert index(tree) == sorted(FILES)


def test_what_an_older_index_left_out_stays_out(tree, tmp_path):
    commit(write_tree(tree, {"[a].key": "", "out/x.ll": ""}), "one", {".gitignore": "out/\n"})
    shutil.move(tree / ".git", tmp_path / "store")
    index(tree, excludes=["private", "*.key", "out"])
    shutil.move(tmp_path / "store", tree / ".git")
    forget_options(tmp_path / "t.db")
    (tree / "gen").rename(tree / "made")
    write_tree(tree, {"new.c": "", "private/new.txt": "", "out/y.ll": ""})
    assert index(tree) == index(tree) == ["a.c", "b.txt", "made/g.c", "new.c"]


@pytest.mark.parametrize("revision", [1, 2])
def test_a_released_index_is_updated_from_a_copy_of_its_tree(tmp_path, revision):
    formats = ROOT / "tests/formats"
    (tmp_path / "p.db").write_bytes(lzma.decompress((formats / f"{revision}.db.xz").read_bytes()))
    root = write_tree(shutil.copytree(formats / "p", tmp_path / "p"), {"new.c": ""})
    assert index(root, tmp_path / "p.db") == sorted(os.listdir(root))


@pytest.mark.parametrize(
    ("folder", "pattern"),
    [
        (".", "t/private/"),
        (".", "./t/private"),
        (".", "{top}/t/private"),
        (".", "{top}/link/private/"),
        (".", "link/priv*"),
        ("t/gen", "../private"),
        ("t", "./private/"),
    ],
)
def test_a_pattern_may_be_a_path_as_the_shell_completes_it(tree, monkeypatch, folder, pattern):
    top = tree.parent
    (top / "link").symlink_to(tree)
    monkeypatch.chdir(top / folder)
    assert index(tree, top / "t.db", excludes=[pattern.format(top=top)]) == PUBLIC
    monkeypatch.chdir("/")
    assert index(tree.rename(top / "moved"), top / "t.db") == PUBLIC


@pytest.mark.parametrize("pattern", ["t/int[1]/", "int[1]"])
def test_a_real_name_may_have_brackets(tree, pattern):
    assert index(write_tree(tree, {"int[1]/k.txt": ""}), excludes=[pattern]) == sorted(FILES)


def test_another_repository_in_the_same_folder_is_another_tree(tree, tmp_path):
    commit(tree, "one", {})
    index(tree)
    commit(tree, "two", dict.fromkeys(FILES, "all new\n"))
    index(tree)
    tree.rename(tmp_path / "moved")
    commit(write_tree(tree, {"other.c": ""}), "another", {})
    with pytest.raises(UserError, match="--replace"):
        index(tree)


def test_a_pattern_that_matches_nothing_is_named(tree, caplog):
    index(tree, excludes=["t/private", "privat", "*.txt", "b.*"])
    assert [each.message.split()[1] for each in caplog.records] == ["privat"]


def test_the_index_of_another_tree_is_replaced_only_when_told(tree, tmp_path):
    index(tree, name="given", excludes=["*.log"])
    before = (tmp_path / "t.db").read_bytes()
    logs = write_tree(tmp_path / "other" / "t", {"a.c": "int z;\n", "b.txt": "b\n", "x.log": ""})
    for command in "index", "serve":
        port = ["--port", 0] if command == "serve" else []
        refused = llxr(command, logs, "--db", "t.db", *port)
        assert (refused.returncode, "--replace" in refused.stderr) == (2, True)
    with pytest.raises(UserError, match="--replace"):
        index(tree / "a.c")
    assert (tmp_path / "t.db").read_bytes() == before
    assert index(logs, replace=True) == ["a.c", "b.txt"]
    assert open_index(tmp_path / "t.db").project == "t"


def test_a_tree_that_was_moved_or_cloned_again_is_the_same(tree, tmp_path):
    index(tree, name="given", excludes=["private"])
    moved = write_tree(tree.rename(tmp_path / "moved"), {"a.c": "int edited;\n"})
    commit(moved, "one", {})
    assert index(moved) == PUBLIC
    git(tmp_path, "clone", "-q", moved, "clone")
    commit(tmp_path / "clone", "two", dict.fromkeys(FILES, "all new\n"))
    assert index(tmp_path / "clone", replace=True) == PUBLIC
    assert open_index(tmp_path / "t.db").project == "given"
    commit(moved, "another branch", dict.fromkeys(FILES, "all other\n"))
    with pytest.raises(UserError, match="--replace"):
        index(moved)


def test_files_that_are_named_like_the_index_are_left_alone(tree, tmp_path):
    own = {f"notes.{suffix}": "mine" for suffix in ("tmp", "holder", "lock")}
    write_tree(tmp_path, own)
    index(tree, "notes")
    assert {name: (tmp_path / name).read_text() for name in own} == own


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as two users")
def test_another_user_can_take_over_after_a_killed_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("volume")
    folder.chmod(0o777)
    with holding(folder / "t.db"):
        pass
    for name in WorkingFiles.of(folder / "t.db")[1:]:
        name.write_text("left behind")
    if not (child := os.fork()):
        status = 1
        try:
            os.chroot(folder)
            os.setuid(10001)
            with holding(Path("/t.db")) as held:
                held.copy_options("new")
            status = 0
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0


def test_all_ignored_and_gitignore_replace_each_other(tree):
    commit(tree, "one", {".gitignore": "out/\n"})
    write_tree(tree, {"out/x.ll": "", "out/x.env": ""})
    counts = [len(index(tree, keeps_ignored=each)) for each in (*KeptIgnored, None)]
    assert counts == [4, 5, 6, 6]
    assert len(index(tree, forget=["all-ignored"])) == 5
