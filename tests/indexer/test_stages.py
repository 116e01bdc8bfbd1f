"""A run publishes as it goes, and the next goes on from wherever it has stopped."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from app.queries.joins.back_ends import back_ends
from app.queries.workspace.project import Project
from indexer.errors import UserError
from indexer.model.stages import Stage
from indexer.options.given import Options
from indexer.processes import pool
from indexer.stages.pipeline import build_index, indexing
from indexer.store.chain import layer_after
from indexer.store.holding import HeldIndex
from indexer.store.layer import PAGE_BITS
from indexer.store.open import open_chain, open_index
from indexer.store.parts import Part
from indexer.store.uses import Uses
from tests.indexer.answers import answers
from tests.processes import InProcess
from tests.trees import write_tree

TREE = {
    "count.h": "#define COUNT(N) int num_##N;\nstruct Box { int size(); };\n",
    "list.def": "ITEM(Add)\n",
    "a.cpp": '#include "count.h"\nCOUNT(hits)\n'
    'enum {\n#define ITEM(N) N,\n#include "list.def"\n};\n',
    "b.cpp": '#include "count.h"\nint f(Box b) { return b.size(); }\n',
    "m.td": "multiclass M { def _a; }\ndefm m : M;\n",
    "ok.ll": "define i8 @g(i8 %a) {\n  %x = add i8 %a, %a\n  ret i8 %x\n}\n",
    "bad.ll": "define i8 @size() {\n  ret i32 0\n}\n",
}
EDITS = {
    "count.h": "#define COUNT(N) int N##_count;\nstruct Box {};\n",
    "bad.ll": "",
    "c.txt": "size",
}


class KilledError(Exception):
    pass


def run(root, db, **options):
    return build_index(root, db, Options(executor=InProcess(), **options))


def killed_runs(root, db, monkeypatch, **options):
    """Yields after each of the runs that are killed once they have saved one more batch."""
    saved = HeldIndex._read_again

    def die_after_saving(held):
        saved(held)
        if held.head.manifest.pending:
            raise KilledError

    for _ in range(100):
        with monkeypatch.context() as patch:
            patch.setattr("indexer.stages.publishing.Publisher.end_of_batch", lambda _: 0)
            patch.setattr(HeldIndex, "_read_again", die_after_saving)
            try:
                run(root, db, **options)
            except KilledError:
                pass
            else:
                return
        yield
    pytest.fail("the runs make no progress")


@pytest.fixture
def root(tmp_path):
    return write_tree(tmp_path / "p", TREE)


def test_a_first_index_is_served_as_it_grows_and_survives_any_kill(root, tmp_path, monkeypatch):
    db, states = tmp_path / "p.db", []
    for _ in killed_runs(root, db, monkeypatch):
        index = open_index(db)
        states.append((index.pending, bool(index.names.files_naming("num_hits"))))
        if index.files:
            assert answers(db)
    assert list(dict.fromkeys(pending[0] for pending, _ in states)) == [
        Stage.TEXT,
        Stage.SYMBOLS,
        Stage.FINDINGS,
    ]
    assert any(has_cpp and Stage.SYMBOLS in pending for pending, has_cpp in states)
    run(root, tmp_path / "fresh.db")
    assert answers(db) == answers(tmp_path / "fresh.db")
    assert len(open_chain(db).links) == 1


def test_a_complete_index_stays_until_the_next_is_complete(root, tmp_path, monkeypatch):
    db = tmp_path / "p.db"
    run(root, db)
    before, content = answers(db), db.read_bytes()
    write_tree(root, EDITS)
    kills = [
        answers(db) == before and db.read_bytes() == content
        for _ in killed_runs(root, db, monkeypatch)
    ]
    assert len(kills) > 5
    assert all(kills)
    run(root, tmp_path / "fresh.db")
    assert answers(db) == answers(tmp_path / "fresh.db")


@pytest.mark.parametrize("batches", [3, 9, 14, 18, 23])
def test_a_tree_may_change_between_a_kill_and_the_next_run(root, tmp_path, monkeypatch, batches):
    db = tmp_path / "p.db"
    for _ in zip(range(batches), killed_runs(root, db, monkeypatch), strict=False):
        pass
    write_tree(root, EDITS)
    (root / "m.td").rename(root / "n.td")
    for each in db, tmp_path / "fresh.db":
        run(root, each)
    assert answers(db) == answers(tmp_path / "fresh.db")


def test_what_is_newly_excluded_is_hidden_at_once_and_leaves_no_trace(root, tmp_path, monkeypatch):
    db = tmp_path / "p.db"
    run(
        write_tree(
            root,
            {"private/key.c": "int SECRET_NAME;\n", "private/m.ll": "declare void @_Z6launchv()\n"},
        ),
        db,
    )
    write_tree(root, EDITS)
    for _ in killed_runs(root, db, monkeypatch, excludes=["private"]):
        index = open_index(db)
        assert not index.pending
        assert "private/key.c" not in index.file_by_path
        assert not index.names.matching("SECRET*", 1)
        assert not list(Project(index).vocabulary.completions("SECRET"))
    assert b"key.c" not in db.read_bytes()
    assert b"launch" not in db.read_bytes()
    segments = open_index(db).names.segments
    assert not any("SECRET_NAME" in each.whole()[0] for each in segments)


def test_what_only_an_unfinished_index_has_held_leaves_no_trace(root, tmp_path, monkeypatch):
    db = tmp_path / "p.db"
    write_tree(root, {"a/m.ll": "declare void @_Z6launchv()\n"})
    runs = killed_runs(root, db, monkeypatch)
    next(_ for _ in runs if open_index(db).names.matching("_Z6launchv", 1))
    run(root, db, excludes=["a"])
    assert b"launch" not in db.read_bytes()
    assert not open_index(db).snapshot.manifest.has_traces


def test_what_only_an_unfinished_update_has_held_leaves_no_builtin(root, tmp_path, monkeypatch):
    db = tmp_path / "p.db"
    before = Uses(run(root, db).index.snapshot).builtins()
    write_tree(root, {"a/m.mir": "---\nname: f\nbody: |\n  bb.0:\n    $x0 = SECRET $x1\n"})
    runs = killed_runs(root, db, monkeypatch)
    next(_ for _ in runs if Uses(open_chain(db).head).builtins() != before)
    assert Uses(run(root, db, excludes=["a"]).index.snapshot).builtins() == before


def test_what_an_edit_writes_does_not_grow_with_the_index(tmp_path):
    def written_for(files):
        tree = {f"{n}.c": "".join(f"int v{n}_{k};\n" for k in range(300)) for n in range(files)}
        root, db = write_tree(tmp_path / str(files), tree), tmp_path / f"{files}.db"
        with indexing(
            root, db, Options(executor=InProcess(), verify=False), follows=True
        ) as indexer:
            indexer.run()
            first = db.stat()
            write_tree(root, {"0.c": "int edited;\n"})
            indexer.run(edited=["0.c"])
            assert (db.stat().st_ino, db.stat().st_mtime_ns) == (first.st_ino, first.st_mtime_ns)
            return open_chain(db).stored_bytes - first.st_size

    assert written_for(150) < 1.5 * written_for(50)


def test_a_copy_of_the_file_alone_is_a_whole_index(root, tmp_path):
    db = tmp_path / "p.db"
    write_tree(root, {f"{n}.c": "".join(f"int v{n}_{k};\n" for k in range(300)) for n in range(40)})
    with indexing(root, db, Options(executor=InProcess(), verify=False), follows=True) as indexer:
        indexer.run()
        write_tree(root, {"c.txt": "size"})
        indexer.run()
        assert "c.txt" in open_index(db).file_by_path
        older = open_index(shutil.copy(db, tmp_path / "older.db"))
        assert (older.pending, "c.txt" in older.file_by_path) == ((), False)
    assert "c.txt" in open_index(shutil.copy(db, tmp_path / "newer.db")).file_by_path


def test_without_verifying_no_llvm_is_started(root, tmp_path, monkeypatch):
    monkeypatch.delattr("indexer.stages.judge.choose_llvm")
    assert run(root, tmp_path / "p.db", verify=False).analyzed == len(TREE)


def without_page(db, part, path):
    index = open_index(db)
    page = index.snapshot.ledger.record(part, index.file_by_path[path].id) << PAGE_BITS
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("DELETE FROM pages WHERE id = ?", (page,))


def test_damage_that_a_run_meets_is_mended_and_keeps_the_name(root, tmp_path):
    db = tmp_path / "p.db"
    run(root, db, name="mine")
    without_page(db, Part.EXPORTS, "count.h")
    run(write_tree(root, EDITS), db)
    run(root, tmp_path / "fresh.db", name="mine")
    assert answers(db) == answers(tmp_path / "fresh.db")
    assert not list(tmp_path.glob("*anew*"))


def test_damage_in_a_used_index_costs_the_user_nothing(root, tmp_path):
    used, db = tmp_path / "used.db", tmp_path / "own.db"
    own = write_tree(tmp_path / "own", {"a.cpp": '#include "count.h"\nBox b;\n'})
    run(root, used)
    run(own, db, uses=[used])
    without_page(used, Part.EXPORTS, "count.h")
    with pytest.raises(UserError, match=r"used\.db is damaged"):
        run(write_tree(own, {"b.cpp": ""}), db)
    assert (open_index(db).pending, list(open_index(db).file_by_path)) == ((), ["a.cpp"])


def test_a_damaged_layer_ends_the_chain(root, tmp_path):
    db = tmp_path / "p.db"
    run(root, db, name="mine")
    before = answers(db)
    layer_after(db, open_index(db).generation).write_bytes(b"")
    assert answers(db) == before
    assert (run(root, db).analyzed, open_index(db).project) == (0, "mine")


def test_a_file_that_grows_between_the_walk_and_its_reading_settles(root, tmp_path):
    db = tmp_path / "p.db"
    with indexing(root, db, Options(executor=InProcess(), verify=False)) as indexer:
        indexer.run(on_start=lambda: write_tree(root, {"m.td": "def longer; " * 20}))
    assert open_index(db).file_by_path["m.td"].size == (root / "m.td").stat().st_size
    run(root, db)
    assert not run(root, db).is_changed


def test_a_header_that_becomes_ir_unlinks_its_includers(tmp_path):
    files = {"x": "#pragma once\nstruct S { int f(); };\n", "a.cpp": '#include "x"\nS s;\n'}
    root, db = write_tree(tmp_path / "p", files), tmp_path / "p.db"
    run(root, db, verify=False)
    assert open_index(db).file_by_path["x"].language == "cpp"
    run(write_tree(root, {"x": "; ModuleID = 'x'\n" + TREE["ok.ll"]}), db)
    run(root, tmp_path / "fresh.db", verify=False)
    assert answers(db) == answers(tmp_path / "fresh.db")


def test_a_finding_stays_new_while_other_files_are_saved(root, tmp_path):
    with indexing(root, tmp_path / "p.db", Options(executor=InProcess()), follows=True) as indexer:
        indexer.run()
        for edit in {"ok.ll": TREE["bad.ll"]}, {"c.txt": ""}, {"ok.ll": "\n;\n" + TREE["bad.ll"]}:
            write_tree(root, edit)
            assert indexer.run().verification.new == {"ok.ll": [0]}
        write_tree(root, {"ok.ll": TREE["ok.ll"]})
        assert indexer.run().verification.new == {}


def test_patterns_follow_a_class_that_only_they_have_read(tmp_path):
    """The pattern has no name, so linking its file never looks into `Special`."""
    common = "class Pattern<dag d> { dag PatternToMatch = d; }\ndef add;\ndef sub;\n"
    files = {
        "a.td": f"{common}class Inner : Pattern<(add)>;",
        "b.td": 'include "a.td"\nclass Special : Inner;',
        "c.td": 'include "b.td"\ndef : Special;',
    }
    root, db = write_tree(tmp_path / "p", files), tmp_path / "p.db"

    def patterns():
        index = run(root, db).index
        return index.shapes.patterns(index.file_by_path["c.td"])

    assert b"add" in patterns()
    write_tree(root, {"a.td": f"{common}class Inner : Pattern<(sub)>;"})
    assert b"sub" in patterns()
    assert b"add" not in patterns()


def test_patterns_that_could_not_be_read_are_not_taken_for_none(tmp_path, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr("indexer.languages.tablegen.evaluate.selection.encoded", fail)
    root = write_tree(tmp_path / "p", {"X/X.td": "def add;"})
    index = build_index(root, tmp_path / "p.db", Options(executor=pool.InProcess())).index
    assert back_ends(Project(index)).shared.unread == 1
