import os
import random
from dataclasses import replace

import pytest

from app.queries.workspace.project import Project
from indexer import registry
from indexer.model.records import Role
from indexer.options.given import Options
from indexer.processes.child import Failure
from indexer.stages import versions
from indexer.stages.pipeline import build_index, indexing
from indexer.store import text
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
        "define i8 @g(i8 %a) {\n  %x = add i8 %a, %a\n  ret i8 %x\n}",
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

MACRO_LINES = {
    "h": [
        '#include "a.h"',
        '#include "b.h"',
        "#define FIELD(N) int N;",
        "#define FIELD(N) GETTER(N)",
        "#define GETTER(N) int get##N();",
        "#undef FIELD",
        'enum Kind {\n#define ITEM(N) N,\n#include "a.def"\n};',
        'struct Box {\n#define ITEM(N) FIELD(N)\n#include "b.def"\n};',
        "struct Shape { FIELD(size) };",
    ],
    "cpp": [
        '#include "a.h"',
        '#include "b.h"',
        "FIELD(width)",
        "int use(Box B, Shape S) { return B.size + B.getsize() + S.getsize() + width + size; }",
        'void each() {\n#define ITEM(N) Kind::N;\n#include "a.def"\n}',
        'namespace geo {\n#include "b.def"\n}',
    ],
    "def": [
        "ITEM(size)",
        "ITEM(width)",
        '#include "b.def"',
        "#ifdef GETTER\nITEM(extra)\n#endif",
        "#undef ITEM",
        "",
    ],
}
"""An edit to any of these can change what another file's analysis finds."""

DEDUCED_LINES = {
    "h": [
        '#include "a.h"',
        "struct Shape { int size(); }; struct Box { int size(); };",
        "auto make() { return Shape(); }",
        "auto make() { return held(); }",
        "Box held();",
        "template <class T> struct Cell { Cell(T); T get(); };",
        "Cell(int) -> Cell<Box>;",
    ],
    "cppm": [
        "export module a;",
        "export module b;",
        "export import a;",
        '#include "a.h"',
        "export Shape held();",
        "export { auto make() { return Box(); } }",
    ],
    "cpp": [
        '#include "a.h"',
        '#include "b.h"',
        "import b;",
        "int use() { return make().size(); }",
        "int deduce() { Cell c(1); return c.get().size(); }",
        "int each() { auto f = [](auto x) { return x.size(); }; return f(make()); }",
    ],
}
"""An edit to any of these can change a type that another file leaves unwritten."""


def update(root, db, **options):
    return build_index(root, db, Options(executor=InProcess(), **{"verify": False} | options))


def edit(root, chance, lines_by_ending):
    files = sorted(path for path in root.rglob("*") if path.is_file())
    ending = chance.choice(["h", "cpp", *lines_by_ending])
    fresh = root / chance.choice([".", "x", "y"]) / f"{chance.choice('abc')}.{ending}"
    fresh.parent.mkdir(exist_ok=True)
    action = chance.choice(["write", "edit", "edit", "rename", "delete"]) if files[6:] else "write"
    if action == "write":
        fresh.write_text("\n".join(chance.sample(lines_by_ending[ending], 3)) + "\n")
    elif action == "edit":
        file = chance.choice(files)
        lines = file.read_text().split("\n")
        fitting = lines_by_ending[file.suffix[1:]]
        place = chance.randrange(len(lines))
        lines[place : place + chance.randrange(2)] = [chance.choice(fitting)]
        file.write_text("\n".join(lines))
    elif action == "rename":
        file = chance.choice(files)
        file.rename(fresh.with_suffix(file.suffix))
    else:
        chance.choice(files).unlink()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "lines"), list(enumerate([LINES] * 4 + [MACRO_LINES] * 4 + [DEDUCED_LINES] * 4))
)
def test_after_any_edits_an_update_answers_as_a_fresh_index(tmp_path, seed, lines):
    chance, root, db = random.Random(seed), tmp_path / "p", tmp_path / "updated.db"
    root.mkdir()
    for step in range(10):
        for _ in range(chance.randint(1, 3) if step else 12):
            edit(root, chance, lines)
        update(root, db, verify=seed == 0)
        update(root, tmp_path / f"{step}.db", verify=seed == 0)
        assert answers(db) == answers(tmp_path / f"{step}.db")


@pytest.mark.parametrize(
    ("seed", "lines"), [(8, LINES), (9, MACRO_LINES), (10, MACRO_LINES), (11, DEDUCED_LINES)]
)
def test_layers_of_many_updates_answer_as_a_fresh_index(tmp_path, seed, lines):
    """Between two comparisons there are several updates, whose faults could add up."""
    chance, root, db = random.Random(seed), tmp_path / "p", tmp_path / "updated.db"
    root.mkdir()
    for _ in range(12):
        edit(root, chance, lines)
    with indexing(root, db, Options(executor=InProcess(), verify=False), follows=True) as indexer:
        indexer.run()
        for step in range(4):
            for _ in range(6):
                before = {path: path.read_bytes() for path in root.rglob("*.*")}
                edit(root, chance, lines)
                after = {path: path.read_bytes() for path in root.rglob("*.*")}
                changed = {path for path, _ in before.items() ^ after.items()}
                indexer.run(edited=[str(path.relative_to(root)) for path in changed])
            update(root, tmp_path / f"{step}.db")
            assert answers(db) == answers(tmp_path / f"{step}.db")
    assert not list(tmp_path.glob(".updated.db.llxr-after-*"))
    assert answers(db) == answers(tmp_path / "3.db")


def test_a_macro_that_becomes_reachable_in_a_later_update_is_expanded(tmp_path):
    files = {"a.cpp": '#include "common.h"\nCOUNTER(hits)\n', "common.h": ""}
    root, db = write_tree(tmp_path / "p", files), tmp_path / "p.db"
    for more in (
        {},
        {"counter.h": "#define COUNTER(N) int num_##N;\n"},
        {"common.h": '#include "counter.h"\n'},
    ):
        update(write_tree(root, more), db)
    assert open_index(db).sites.named("num_hits", Role.DEFINITION)


def test_a_file_whose_questions_were_dropped_is_analyzed_to_be_linked(tmp_path, monkeypatch):
    monkeypatch.setattr("indexer.stages.publishing.MAX_KEPT_QUESTIONS", 0)
    files = {"a.h": "", "a.cpp": '#include "a.h"\nint g() { return f(); }\n', "b.cpp": "int b;\n"}
    root, db = write_tree(tmp_path / "p", files), tmp_path / "p.db"
    update(root, db)
    assert update(write_tree(root, {"a.h": "int f();\n"}), db).analyzed == 2
    update(root, tmp_path / "fresh.db")
    assert answers(db) == answers(tmp_path / "fresh.db")


def test_helpers_write_what_the_parent_would(index_of, monkeypatch):
    alone = answers(index_of(ROOT / "examples", verify=False))
    monkeypatch.setattr("indexer.stages.helpers.WORTH_A_PROCESS_BYTES", 0)
    assert answers(index_of(ROOT / "examples", verify=False)) == alone


def test_a_lazy_table_links_as_the_whole_one(index_of, monkeypatch):
    lazy = answers(index_of(ROOT / "examples"))
    monkeypatch.setattr("indexer.stages.loop.MANY_FILES", 0)
    assert answers(index_of(ROOT / "examples")) == lazy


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


@pytest.mark.parametrize(
    ("path", "text", "analyzed", "name"),
    [
        ("list.def", "ITEM(Sub)\n", 2, "Sub"),
        ("op.h", 'enum {\n#define ITEM(N) k##N,\n#include "list.def"\n};', 2, "kAdd"),
        ("count.h", "#define COUNT(N) int N##Count;\n", 2, "RunsCount"),
        ("count.h", "#define COUNT(N) NEW(N)\n#define LATE(N) int N;\n", 2, "Late"),
        ("base.h", "#define NEW(N) int New##N;\n", 2, "NewRuns"),
        ("base.h", '#include "new.h"\n', 2, "OtherRuns"),
        ("base.h", "#define UNUSED 1\n", 1, "Add"),
    ],
)
def test_an_edit_to_a_macro_or_a_fragment_redoes_what_it_makes(
    tmp_path, path, text, analyzed, name
):
    files = {
        "list.def": "ITEM(Add)\n",
        "op.h": 'enum {\n#define ITEM(N) N,\n#include "list.def"\n};',
        "base.h": "",
        "new.h": "#define NEW(N) int Other##N;\n",
        "count.h": "#define COUNT(N) NEW(N)\n",
        "a.cpp": '#include "base.h"\n#include "count.h"\nCOUNT(Runs)\nLATE(Late)\n',
        "apart.cpp": "COUNT(Apart)\n",
    }
    root, db = write_tree(tmp_path / "p", files), tmp_path / "p.db"
    update(root, db)
    (root / path).write_text(text)
    assert update(root, db).analyzed == analyzed
    assert open_index(db).sites.named(name, Role.DEFINITION)


def test_a_name_that_no_text_spells_leaves_the_vocabulary(tmp_path):
    files = {"m.td": "multiclass M { def rr; }\n", "a.td": 'include "m.td"\ndefm ADD : M;\n'}
    root, db = write_tree(tmp_path / "p", files), tmp_path / "p.db"
    update(root, db)
    (root / "m.td").write_text("multiclass M { def ri; }\n")
    update(root, db)
    assert list(Project(open_index(db)).vocabulary.completions("ADDr")) == ["ADDri"]


def test_an_edit_to_the_includer_of_a_fragment_asks_no_other_file(tmp_path, monkeypatch):
    includer = 'enum {\n#define ITEM(N) N,\n#include "list.def"\n};\n'
    files = {"list.def": "ITEM(Add)\n", "a.cpp": includer, "apart.cpp": "int h();\n"}
    root, db = write_tree(tmp_path / "p", files), tmp_path / "p.db"
    update(root, db)
    asked = []
    monkeypatch.setattr(
        "indexer.stages.symbols.is_outdated", lambda _, path, *rest: asked.append(path)
    )
    (root / "a.cpp").write_text(includer + "int g();\n")
    assert (update(root, db).analyzed, asked) == (1, [])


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


def test_an_option_or_a_version_redoes_only_its_own_step(indexed, monkeypatch):
    def work(**options):
        summary = update(*indexed, **{"verify": True} | options)
        return summary.is_changed, summary.analyzed, summary.verified

    assert work(name="other", verify=False) == (True, 0, 0)
    assert open_index(indexed[1]).project == "other"
    assert work() == (True, 0, 1)
    before = answers(indexed[1])
    for number in "TEXT_VERSION", "SHAPES_VERSION":
        monkeypatch.setattr(versions, number, 99)
        assert work() == (True, 0, 0)
    monkeypatch.setattr(versions, "FINDINGS_VERSION", 99)
    assert work() == (True, 0, 1)
    monkeypatch.setitem(registry._BY_NAME, "cpp", replace(registry.CPP, version=99))
    assert work() == (True, 3, 0)
    assert work() == (False, 0, 0)
    assert answers(indexed[1]) == before


def test_segments_of_the_text_index_do_not_pile_up(indexed, monkeypatch):
    monkeypatch.setattr(text, "MAX_SMALL_SEGMENTS", 2)
    for number in range(6):
        (indexed[0] / f"{number}.txt").write_text("size\n")
        update(*indexed)
    assert open_index(indexed[1]).snapshot.manifest.text_segments[2:] == []
    assert len(answers(indexed[1])["size"]) == 6


def test_a_file_whose_worker_failed_is_tried_again(tmp_path):
    class Dying(InProcess):
        def map(self, task, items):
            return ((item, Failure("the process died of SIGKILL")) for item in items)

    tree, db = write_tree(tmp_path / "p", {"a.ll": "@g = global i8 0\n"}), tmp_path / "p.db"
    assert build_index(tree, db, Options(executor=Dying())).problems
    again = build_index(tree, db, Options(executor=InProcess()))
    assert (again.analyzed, again.problems) == (1, [])
    db.unlink()
    runs = [build_index(tree, db, Options(executor=Dying())) for _ in range(3)]
    assert [each.analyzed for each in runs] == [1, 1, 0]
    assert runs[-1].problems == [("a.ll", "not analyzed: the process died of SIGKILL")]
