import os
import random

import pytest

from indexer import pipeline
from indexer.pipeline import Options, build_index
from indexer.store import text_writer
from indexer.store.open import open_index
from tests.indexer.answers import answers
from tests.processes import InProcess
from tests.trees import ROOT, write_tree

LINES = {
    "h": [
        '#include "a.h"',
        '#include "b.h"',
        "struct Shape { int size(); };",
        "struct Box : Shape { int width; };",
        "struct Box { virtual int size(); };",
        "namespace geo { struct Shape { int size(int); }; }",
        "using Thing = Box;",
        "using Thing = Shape;",
        "Thing make();",
        "#define size(x) 0",
        "",
    ],
    "cpp": [
        '#include "a.h"',
        '#include "x/b.h"',
        "using namespace geo;",
        "int Shape::size() { return 1; }",
        "int use() { return make().size() + make().width; }",
        "static int size(Box &B) { return B.size(); }",
        "struct Crate : Thing { int size(); };",
        "// size",
    ],
    "ll": [
        "declare i32 @size()",
        "define i32 @size() {\n  ret i32 0\n}",
        "define i8 @f() {\n  %x = call i32 @size()\n  ret i32 %x\n}",
        "@_ZN5Shape4sizeEv = global i64 0",
    ],
    "td": [
        'include "a.td"',
        "class Shape;",
        "def size : Shape;",
        "multiclass M { def _a; }",
        "defm m : M;",
    ],
}


def update(root, db, **options):
    return build_index(root, db, Options(executor=InProcess(), **{"verify": False} | options))


def edit(root, chance):
    files = sorted(path for path in root.rglob("*") if path.is_file())
    ending = chance.choice(["h", "h", "cpp", "cpp", "ll", "td"])
    fresh = root / chance.choice([".", "x", "y"]) / f"{chance.choice('abc')}.{ending}"
    fresh.parent.mkdir(exist_ok=True)
    action = chance.choice(["write", "edit", "edit", "rename", "delete"]) if files[6:] else "write"
    if action == "write":
        fresh.write_text("\n".join(chance.sample(LINES[ending], 3)) + "\n")
    elif action == "edit":
        file = chance.choice(files)
        lines = file.read_text().split("\n")
        place = chance.randrange(len(lines))
        lines[place : place + chance.randrange(2)] = [chance.choice(LINES[file.suffix[1:]])]
        file.write_text("\n".join(lines))
    elif action == "rename":
        file = chance.choice(files)
        file.rename(fresh.with_suffix(file.suffix))
    else:
        chance.choice(files).unlink()


@pytest.mark.parametrize("seed", range(4))
def test_after_any_edits_an_update_answers_as_a_fresh_index(tmp_path, seed):
    chance, root, db = random.Random(seed), tmp_path / "p", tmp_path / "updated.db"
    root.mkdir()
    for step in range(10):
        for _ in range(chance.randint(1, 3) if step else 12):
            edit(root, chance)
        update(root, db, verify=seed == 0)
        update(root, tmp_path / f"{step}.db", verify=seed == 0)
        assert answers(db) == answers(tmp_path / f"{step}.db")


def test_answers_do_not_depend_on_the_number_of_jobs(index_of, monkeypatch):
    monkeypatch.setattr("indexer.processes.pool.BATCH_ITEMS", 2)
    one, three = (answers(index_of(ROOT / "examples", jobs=jobs)) for jobs in (1, 3))
    assert one == three


@pytest.fixture
def indexed(tmp_path):
    files = {
        "a.h": "struct A { int f(); };\n",
        "uses.cpp": "int g(A &a) { return a.f(); }\n",
        "apart.cpp": "int h() { return 0; }\n",
        "m.ll": "@g = global i8 0\n",
    }
    update(write_tree(tmp_path / "p", files), tmp_path / "p.db")
    return tmp_path / "p", tmp_path / "p.db"


@pytest.mark.parametrize(
    ("header", "linked"),
    [("// moved\nstruct A { int f(); };\n", 1), ("struct A { int f(int = 0); };\n", 2)],
)
def test_only_what_a_change_affects_is_done_again(indexed, header, linked):
    (indexed[0] / "a.h").write_text(header)
    summary = update(*indexed)
    assert (summary.analyzed, summary.linked) == (1, linked)


def test_with_nothing_changed_the_index_is_not_written(indexed):
    before = indexed[1].stat()
    assert update(*indexed).analyzed == 0
    assert indexed[1].stat().st_ino == before.st_ino
    (indexed[0] / "a.h").touch()
    assert update(*indexed).analyzed == 0


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(indexed):
    file = indexed[0] / "m.ll"
    before = file.stat()
    file.write_text("@h = global i8 0\n")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert update(*indexed).analyzed == 1


def test_an_option_or_an_analyzer_redoes_what_it_outdates(indexed, monkeypatch):
    assert update(*indexed, name="other").analyzed == 0
    assert open_index(indexed[1]).project == "other"
    assert update(*indexed, verify=True).analyzed == 1
    recipes = pipeline.recipes
    monkeypatch.setattr(pipeline, "recipes", lambda **given: recipes(**given) | {"cpp": "new"})
    assert update(*indexed, verify=True).analyzed == 3


def test_segments_of_the_text_index_do_not_pile_up(indexed, monkeypatch):
    monkeypatch.setattr(text_writer, "MAX_SMALL_SEGMENTS", 2)
    for number in range(6):
        (indexed[0] / f"{number}.txt").write_text("size\n")
        update(*indexed)
    assert open_index(indexed[1]).properties["segments"].count(",") < 2
    assert len(answers(indexed[1])["size"]) == 6
