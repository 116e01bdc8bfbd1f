"""What git ignores stays out of the index and of history, unless LLXR analyzes it."""

import gzip
import shutil

import pytest
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.main import create_app
from app.settings import Settings
from indexer.errors import UserError
from indexer.store.open import open_index
from indexer.tree.ignored import IgnoreMatcher, IgnoreRules, KeptIgnored
from tests.checkouts import commit, git
from tests.processes import llxr
from tests.trees import write_tree

LOG = "*** IR Dump After SROAPass on f ***\ndefine void @f() {\n  ret void\n}\n"
ANALYZED = {
    "out/a.ll": "",
    "out/a.mir": "",
    "out/a.td": "",
    "out/a.inc": "",
    "out/late.txt": "warning\n" * 20_000 + LOG,
    "out/run.gz": gzip.compress(LOG.encode()),
}
SECRETS = {"id_ed25519": "SECRET\n", "prod.env": "SECRET\n", "out/notes.md": "", "out/a.o": b"\0\1"}
RULES = {".gitignore": "out/\n*.env\nid_*\n", "a.c": "int a;\n"}


def paths(db):
    return {file.path for file in open_index(db).files}


def client_for(db, checkout):
    return TestClient(
        create_app(Settings(db=[db], repository=[checkout])), base_url="http://localhost"
    )


@pytest.fixture
def tree(tmp_path):
    commit(tmp_path / "t", "one", RULES)
    return write_tree(tmp_path / "t", ANALYZED | SECRETS)


def test_only_what_is_analyzed_is_indexed_and_the_rest_is_named(tree, tmp_path):
    said = llxr("index", tree, "--db", tmp_path / "t.db").stdout
    assert paths(tmp_path / "t.db") == {"a.c", *ANALYZED}
    assert all(each in said for each in (*SECRETS, "--all-ignored"))
    llxr("index", tree, "--db", tmp_path / "t.db", "--all-ignored")
    assert paths(tmp_path / "t.db") == {"a.c", *ANALYZED, *SECRETS}


@pytest.mark.parametrize("is_submodule", [True, False])
def test_each_checkout_in_the_tree_has_its_own_rules(tree, tmp_path, index_of, is_submodule):
    top = tmp_path / "top"
    commit(top, "one", {"b.c": ""})
    how = ["submodule", "add"] if is_submodule else ["clone"]
    git(top, "-c", "protocol.file.allow=always", *how, tree, "inner")
    write_tree(top / "inner", {"prod.env": "SECRET\n", "out/a.ll": ""})
    assert paths(index_of(top)) == {"b.c", "inner/a.c", "inner/out/a.ll"}
    assert paths(index_of(top, keeps_ignored=KeptIgnored.NONE)) == {"b.c", "inner/a.c"}
    if not is_submodule:
        shutil.rmtree(top / ".git")
        assert paths(index_of(top)) == {"b.c", "inner/a.c", "inner/out/a.ll"}


def test_a_folder_that_is_ignored_as_a_whole_gives_its_ir(tree, index_of):
    write_tree(tree, {"out/deep/er/a.ll": "", "out/deep/er/token": "SECRET\n"})
    assert paths(index_of(tree / "out/deep/er")) == {"a.ll"}


def test_no_link_leads_to_an_ignored_secret(tree, index_of):
    (tree / "link.txt").symlink_to("prod.env")
    assert "link.txt" not in paths(index_of(tree, follow_links=True))


def test_where_git_cannot_be_asked_all_counts_as_ignored(tree, index_of, monkeypatch, caplog):
    monkeypatch.setenv("PATH", "")
    assert paths(index_of(tree)) == {"a.c", *ANALYZED}
    assert "git is not installed" in caplog.text
    with pytest.raises(UserError, match="--gitignore needs git"):
        index_of(tree, keeps_ignored=KeptIgnored.NONE)


def test_an_index_in_the_tree_is_never_indexed_or_served(tmp_path, index_of):
    older = index_of({"key.txt": "SECRET\n"}).read_bytes()
    commit(tmp_path, "one", {"a.c": "", "llxr.db": older, "backup": older, "cut": older[:70_001]})
    db = index_of(tmp_path)
    assert paths(db) == {"a.c"}
    assert client_for(db, tmp_path).get("/raw/p/llxr.db?r=main").status_code == 404


@pytest.mark.parametrize("keeps", list(KeptIgnored))
def test_history_leaves_out_what_the_index_would(tmp_path, index_of, keeps):
    top, secrets = tmp_path / "top", ["prod.env", "gone.env", "own.key", "sub/token"]
    files = dict.fromkeys(secrets, "SECRET\n") | {"a.c": "", "old.ll": "", "forced.env": "x"}
    first = commit(top, "one", {f"src/{path}": text for path, text in files.items()})
    git(top / "src", "rm", "-q", "--cached", "old.ll", *secrets)
    write_tree(top, {".git/info/exclude": "*.key\n", "src/sub/.gitignore": "token\n"})
    commit(top, "three", {".gitignore": "*.env\n*.ll\n", "src/gone.env": None, "src/old.ll": None})
    git(tmp_path, "clone", "-q", "--bare", top, "bare")
    client = client_for(index_of(top / "src", keeps_ignored=keeps), tmp_path / "bare")
    shown = {path for path in files if client.get(f"/raw/p/{path}?r={first}").is_success}
    expected = {"none": [], "analyzed": ["old.ll"], "all": ["old.ll", *secrets]}[keeps]
    assert shown == {"a.c", "forced.env", *expected}
    assert ("SECRET" in client.get(f"/commit/p/{first}").text) == (keeps is KeptIgnored.ALL)


PIECES = ["a", "b", "*", "**", "/", "/", ".x", "?", "[ab]"]
RULE = st.tuples(st.sampled_from(["", "", "!"]), st.lists(st.sampled_from(PIECES), max_size=3))
TEXT = st.lists(RULE.map(lambda rule: rule[0] + "".join(rule[1])), max_size=3).map("\n".join)
PATHS = ["b", "a.x", "a/b", "a/a.x", "a/a/b", "a/a/b.x", "ab/a", "ab/b/a.x"]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(TEXT, TEXT)
def test_the_recorded_rules_ignore_what_git_does(tmp_path, outer, inner):
    if not (tmp_path / ".git").exists():
        git(write_tree(tmp_path, dict.fromkeys(PATHS, "")), "init", "-q")
    write_tree(tmp_path, {".gitignore": outer.encode(), "a/.gitignore": inner.encode()})
    ignored = git(tmp_path, "ls-files", "--others", "--ignored", "--exclude-standard").split()
    matcher = IgnoreMatcher(IgnoreRules({"": outer, "a/": inner}))
    assert set(filter(matcher.match, PATHS)) == set(ignored) & set(PATHS)


def test_the_rules_of_a_tree_that_is_in_no_checkout_count(index_of):
    inner = {"lib/.gitignore": "*.key\n!public.key\n", "lib/a.key": "", "lib/public.key": ""}
    db = index_of(RULES | SECRETS | ANALYZED | inner | {"a.key": ""})
    assert paths(db) == {"a.c", "a.key", "lib/public.key", *ANALYZED}


@pytest.mark.parametrize("rules", ["p/.git/info/exclude", "config/git/ignore"])
def test_personal_rules_hide_a_deleted_file_in_history(index_of, tmp_path, monkeypatch, rules):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    root = write_tree(tmp_path / "p", {"a.c": ""})
    commit(root, "one", {"prod.env": "SECRET\n", "old.txt": "old\n"})
    git(root, "rm", "-q", "prod.env", "old.txt")
    commit(root, "two", {})
    write_tree(tmp_path, {rules: "*.env\n"})
    client = client_for(index_of(root), root)
    answers = [
        client.get(f"/raw/p/{name}?r=HEAD~1").status_code for name in ("prod.env", "old.txt")
    ]
    assert answers == [404, 200]
