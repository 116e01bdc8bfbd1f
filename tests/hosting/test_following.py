"""`llxr index --watch` and `llxr serve SOURCE` follow the tree."""

import os
import shutil
import subprocess
import sys

import httpx
import psutil
import pytest

from indexer.store.open import open_chain, open_index
from tests.checkouts import commit, git
from tests.processes import LLXR, address_of, eventually, llxr, running, serving
from tests.trees import write_tree

pytestmark = pytest.mark.slow


def texts_in(db):
    index = open_index(db)
    return {file.path: index.texts.text(file) for file in index.files}


@pytest.fixture
def tree(tmp_path):
    root = write_tree(tmp_path / "p", {"a.c": "int a;\n", "lib/b.c": "int b;\n"})
    commit(root, "one", {".gitignore": "build/\n*.env\n"})
    return root


def test_saves_renames_branches_and_builds_are_followed(tree, tmp_path):
    db = tmp_path / "p.db"

    def becomes(wanted):
        eventually(lambda: texts_in(db) == wanted)

    with running([LLXR, "index", tree, "--db", db, "--watch", "--no-verify"]) as indexer:
        assert indexer.stdout.readline().startswith("Indexed")
        write_tree(tree, {"a.c~": "int saved;\n", "prod.env": "SECRET"})
        os.replace(tree / "a.c~", tree / "a.c")
        becomes({"a.c": "int saved;\n", "lib/b.c": "int b;\n"})
        assert open_index(db).summaries.checkout.differing == {"a.c"}

        git(tree, "checkout", "-qb", "other")
        git(tree, "mv", "lib", "src")
        head = commit(tree, "two", {})
        becomes({"a.c": "int saved;\n", "src/b.c": "int b;\n"})
        eventually(lambda: open_index(db).summaries.checkout.commit == head)

        git(tree, "checkout", "-q", "main")
        built = {f"build/{n % 7}/{n}.ll": f"@g{n} = global i8 0\n" for n in range(300)}
        write_tree(tree, built | {"build/a.o": b"\0\1"})
        becomes({"a.c": "int a;\n", "lib/b.c": "int b;\n"} | built)

        shutil.rmtree(tree / "build")
        write_tree(tree, {"lib/b.c": "int last;\n"})
        assert llxr("index", tree, "--db", db).returncode == 0
        write_tree(tree, {"a.c": ""})
        becomes({"a.c": "", "lib/b.c": "int last;\n"})
    assert indexer.returncode == 0
    assert len(open_chain(db).links) == 1


def test_a_server_follows_its_source_unless_told_not_to(tree, tmp_path):
    def has(address, name):
        return bool(httpx.get(f"{address}/api/search?q=defs:{name}").json()["files"])

    with (
        serving(tree, "--db", tmp_path / "still.db", "--no-watch", "--no-verify") as still,
        serving(tree, "--db", tmp_path / "p.db", "--no-verify") as following,
    ):
        write_tree(tree, {"a.c": "int edited;\n"})
        eventually(lambda: has(following, "edited"))
        assert (has(still, "a"), has(still, "edited")) == (True, False)
    assert len(open_chain(tmp_path / "p.db").links) == 1


def test_an_indexer_that_is_killed_is_started_again(tree, tmp_path):
    command = [LLXR, "serve", tree, "--db", tmp_path / "p.db", "--port", "0", "--no-verify"]
    with running(command) as server:
        address = address_of(server)
        children = psutil.Process(server.pid).children()
        (indexer,) = (each for each in children if "--multiprocessing-fork" in each.cmdline())
        indexer.kill()
        write_tree(tree, {"new.c": ""})
        eventually(lambda: httpx.get(f"{address}/raw/p/new.c").is_success)


def test_a_folder_that_is_made_again_is_still_followed(tmp_path):
    root, db = write_tree(tmp_path / "out", {"a.txt": "one"}), tmp_path / "p.db"
    with running([LLXR, "index", root, "--db", db, "--watch", "--no-verify"]) as indexer:
        indexer.stdout.readline()
        shutil.rmtree(root)
        for text in "two", "three":
            write_tree(root, {"a.txt": text})
            eventually(lambda text=text: texts_in(db) == {"a.txt": text})


def test_the_file_that_takes_the_output_causes_no_event(tmp_path):
    script = (
        "import sys, pathlib; from indexer.tree.watching import watching\n"
        "with watching(pathlib.Path('.')) as watch:\n"
        "    print('log', flush=True); pathlib.Path('a.c').touch(); seen = set()\n"
        "    while 'a.c' not in seen: seen |= watch.take(1)\n"
        "sys.exit(seen != {'a.c'})"
    )
    with (tmp_path / "nohup.out").open("w") as log:
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path, stdout=log, check=True)


def test_a_single_file_is_followed(tmp_path):
    file = write_tree(tmp_path, {"m.ll": "@a = global i8 0\n"}) / "m.ll"
    with serving(file, "--no-verify", cwd=tmp_path) as address:
        file.write_text("@b = global i8 0\n")
        eventually(lambda: httpx.get(f"{address}/raw/m/m.ll").text.startswith("@b"))
