"""What a server has prepared outlasts the updates that do not touch it."""

from app.queries.joins.back_ends import back_ends
from app.queries.joins.declarations import declarations
from app.queries.workspace.served import Served
from indexer.languages.lit.arguments import Sort
from indexer.options.given import Options
from indexer.stages.pipeline import indexing
from tests.processes import InProcess
from tests.trees import write_tree

TREE = {
    "a.cpp": '#define DEBUG_TYPE "first"\n',
    "b.cpp": '#define DEBUG_TYPE "second"\n',
    "m.td": "def R;\n",
    "bad.ll": "define i8 @f() {\n  ret i32 0\n}\n",
    # Beside these an edit is small, so it stays a layer of its own.
    **{f"{n}.c": "".join(f"int v{n}_{k};\n" for k in range(300)) for n in range(60)},
}


def prepared(project):
    (second,) = declarations(project, Sort.DEBUG_TYPE).by_name["second"]
    return [project.paths, back_ends(project), second, *project.findings.values()]


def test_an_edit_renews_only_what_comes_from_its_file(tmp_path):
    root, db = write_tree(tmp_path / "p", TREE), tmp_path / "p.db"
    with indexing(root, db, Options(executor=InProcess()), follows=True) as indexer:
        indexer.run()
        served = Served(db, ()).reopened(None, is_own=True)
        before = prepared(served.project)

        write_tree(root, {"a.cpp": '#define DEBUG_TYPE "edited"\n'})
        indexer.run()
        served = served.reopened(None, is_own=True)
        assert list(map(id, prepared(served.project))) == list(map(id, before))
        assert set(declarations(served.project, Sort.DEBUG_TYPE).by_name) == {"edited", "second"}

        write_tree(root, {"bad.ll": "", "m.td": "def S;\n", "new/a.cpp": ""})
        indexer.run()
        project = served.reopened(None, is_own=True).project
        assert project.findings == {}
        assert back_ends(project) is not before[1]
        assert [file.path for file in project.files_named("a.cpp")] == ["a.cpp", "new/a.cpp"]
