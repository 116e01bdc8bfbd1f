"""What a log holds, and the search of it."""

import pytest

from tests.asking import get, page
from tests.checkouts import commit, git
from tests.history.test_history import FIRST, SECOND, blamed, client_for
from tests.trees import write_tree


def logged(client, path, **more):
    return [each["summary"] for each in get(client, "/api/log", path=path, **more)["commits"]]


def test_a_copy_has_not_the_past_of_its_original(tmp_path, serve):
    first = commit(tmp_path, "one", {"a.c": FIRST})
    commit(tmp_path, "copy", {"b.c": SECOND})
    client = serve(tmp_path)
    assert logged(client, "p/b.c") == ["copy"]
    assert client.get(f"/xref/p/b.c?r={first}").status_code == 404


def test_an_earlier_holder_of_the_name_is_another_file(tmp_path, serve):
    commit(tmp_path, "other", {"b.c": "long other;\n"})
    commit(tmp_path, "make", {"a.c": FIRST})
    commit(tmp_path, "drop", {"b.c": None})
    commit(tmp_path, "rename", {"a.c": None, "b.c": FIRST})
    assert logged(serve(tmp_path), "p/b.c") == ["rename", "make"]


@pytest.mark.parametrize(
    ("script", "path", "expected"),
    [
        (
            "subtree_import.sh",
            "vendor/lexer.cpp",
            ["Import the library", "Add peek", "Add the lexer"],
        ),
        (
            "resolved_conflict.sh",
            "cost.cpp",
            ["Merge, and limit to 4", "Limit to 3", "Limit to 2", "Add costs"],
        ),
    ],
)
def test_a_log_has_the_merges_that_change_the_file(made, serve, script, path, expected):
    assert logged(serve(made(script)), f"p/{path}") == expected


def test_a_log_has_what_blame_names_where_a_branch_renamed_the_file(tmp_path, serve):
    commit(tmp_path, "one", {"a.c": FIRST})
    git(tmp_path, "checkout", "-qb", "side")
    commit(tmp_path, "rename", {"a.c": None, "b.c": FIRST + "int last;\n"})
    git(tmp_path, "checkout", "-q", "main")
    commit(tmp_path, "edit", {"a.c": SECOND})
    git(tmp_path, "merge", "-q", "-m", "merge", "side")
    client = serve(tmp_path)
    hashes = [each["commit"] for each in get(client, "/api/log", path="p/b.c")["commits"]]
    assert len(set(blamed(client, "p/b.c"))) == 3
    assert sorted(hashes) == sorted(git(tmp_path, "rev-list", "HEAD").split())


def test_both_halves_of_a_file_that_is_split_have_the_commits_that_blame_names(tmp_path, serve):
    commit(tmp_path, "one", {"a.c": FIRST})
    commit(tmp_path, "split", {"a.c": None, "b.c": FIRST, "c.c": SECOND})
    client = serve(tmp_path)
    assert len(set(blamed(client, "p/c.c"))) == 2
    assert logged(client, "p/b.c") == logged(client, "p/c.c") == ["split", "one"]


def test_a_commit_in_latin_1_reads_as_such_a_file_does(made, serve):
    client, said = serve(made("latin1_author.sh")), ("René Größe", "Ändere zwei")
    for found in (
        get(client, "/api/log", path="p/a.cpp")["commits"][0],
        get(client, "/api/blame", path="p/a.cpp")["hunks"][1],
        get(client, "/api/log", path="p", author="RENÉ", message="ändere")["commits"][0],
    ):
        assert (found["author"], found["summary"]) == said
    assert logged(client, "p", author="größe") == logged(client, "p", author="old@") == [said[1]]


def test_a_file_that_is_not_committed_has_an_empty_log_that_says_so(tmp_path, serve):
    commit(tmp_path, "one", {"a.c": ""})
    answer = get(serve(write_tree(tmp_path, {"new.c": "int n;\n"})), "/api/log", path="p/new.c")
    assert (answer["commits"], "No commit" in answer["caveats"][0]) == ([], True)


def paged(client, path):
    answer, summaries = {"next": ""}, []
    while answer["next"] is not None:
        answer = get(client, "/api/log", path=path, limit=2, cursor=answer["next"])
        summaries += [each["summary"] for each in answer["commits"]]
    return summaries


def test_pages_lose_no_commit_to_a_wrong_clock(tmp_path, serve, monkeypatch):
    commit(tmp_path, "make", {"a.c": FIRST})
    with monkeypatch.context() as skewed:
        skewed.setenv("GIT_COMMITTER_DATE", "4000000000 +0000")
        commit(tmp_path, "skewed", {"a.c": SECOND})
    commit(tmp_path, "rename", {"a.c": None, "b.c": SECOND})
    for number in "0123":
        commit(tmp_path, number, {"b.c": f"{SECOND}// {number}\n"})
    assert paged(serve(tmp_path), "p/b.c") == [*"3210", "rename", "skewed", "make"]


def test_a_folders_log_has_no_merge_that_only_brings_others_work(tmp_path, serve):
    commit(tmp_path, "one", {"d/a.c": FIRST})
    git(tmp_path, "checkout", "-qb", "side")
    commit(tmp_path, "discarded", {"d/a.c": ""})
    git(tmp_path, "checkout", "-q", "main")
    commit(tmp_path, "two", {"d/a.c": SECOND})
    git(tmp_path, "merge", "-qs", "ours", "-m", "merge", "side")
    assert paged(serve(tmp_path), "p/d") == ["two", "one"]


def test_a_name_that_another_file_takes_over_brings_nothing_with_it(tmp_path, serve):
    first = commit(tmp_path, "Fix an overflow", {"x.c": FIRST})
    commit(tmp_path, "Unrelated", {"a.c": "long other;\n"})
    commit(tmp_path, "Drop", {"a.c": None})
    commit(tmp_path, "Rename", {"x.c": None, "a.c": FIRST})
    commit(tmp_path, "Again", {"a.c": None, "b.c": FIRST})
    commit(tmp_path, "Reuse", {"a.c": "int needle;\n", "x.c": "char x;\n", "b.c": SECOND})
    client = serve(tmp_path)
    assert client.get("/raw/p/b.c?r=HEAD~4").text == client.get(f"/raw/p/b.c?r={first}").text
    assert logged(client, "p/b.c", code="needle") == []
    assert list(get(client, "/api/v1/search", hist="overf*")["results"]) == ["/p/b.c"]


@pytest.mark.parametrize("query", ["hist:/fix/", "hist:a\0b"])
def test_hist_refuses_what_it_cannot_look_for(searched, query):
    assert searched.get("/api/search", params={"q": query}).status_code == 400


@pytest.mark.parametrize("typed", ["hist:sum twi", "(x OR twi", "kind:fun twi"])
def test_a_word_is_completed_whatever_precedes_it(searched, typed):
    assert "twice" in searched.get("/fragment/suggestions", params={"q": typed}).text


def test_a_file_that_has_become_hidden_is_not_served_under_its_earlier_name(tmp_path, serve):
    first = commit(tmp_path, "one", {"env.txt": "SECRET\n", "a.c": ""})
    commit(tmp_path, "two", {"env.txt": None, ".env": "SECRET\n"})
    client = serve(tmp_path)
    assert client.get(f"/raw/p/env.txt?r={first}").status_code == 404
    assert logged(client, "p", code="SECRET") == []
    for url in f"/xref/p?r={first}", f"/commit/p/{first}", "/api/v1/history?path=p&withFiles=true":
        assert "env.txt" not in client.get(url).text


def test_only_the_file_that_was_hidden_is_left_out_where_its_name_is_used_again(tmp_path, serve):
    first = commit(tmp_path, "one", {"env": "SECRET\n", "keys/a": "SECRET 2\n", "a.c": ""})
    git(tmp_path, "mv", "env", ".env")
    git(tmp_path, "mv", "keys", ".keys")
    commit(tmp_path, "hide", {})
    commit(tmp_path, "again", {"env": "public\n"})
    commit(tmp_path, "edit", {"env": "more public\n"})
    client = serve(tmp_path)
    assert client.get(f"/raw/p/env?r={first}").status_code == 404
    assert client.get("/raw/p/env?r=HEAD~").text == "public\n"
    assert [e.text for e in page(client, "/xref/p", r=first).one(".entries").all("a")] == ["a.c"]
    assert logged(client, "p") == paged(client, "p") == ["edit", "again", "one"]
    assert logged(client, "p/env") == ["edit", "again"]


def test_hist_finds_an_edit_that_was_made_beside_a_rename(tmp_path, serve):
    commit(tmp_path, "one", {"a.c": FIRST})
    git(tmp_path, "checkout", "-qb", "side")
    commit(tmp_path, "mend", {"a.c": SECOND})
    git(tmp_path, "checkout", "-q", "main")
    commit(tmp_path, "rename", {"a.c": None, "b.c": FIRST})
    git(tmp_path, "merge", "-q", "-m", "merge", "side")
    assert list(get(serve(tmp_path), "/api/v1/search", hist="mend")["results"]) == ["/p/b.c"]


@pytest.fixture(scope="module")
def searched(tmp_path_factory, index_of):
    top = tmp_path_factory.mktemp("searched")
    commit(top, "Add twice\n\nIt is a SUM [for now].", {"a.c": FIRST, "other.c": "int o;\n"})
    commit(top, "Rename the sum", {"a.c": None, "b.c": FIRST})
    commit(top, "Multiply", {"b.c": SECOND})
    commit(top, "Hide a sum", {".env": "value + value\n"})
    commit(top, "Key", {".env": "password\n", "other.c": "int p;\n"})
    return client_for(index_of(top), top)


@pytest.mark.parametrize("path", ["p", "p/b.c"])
@pytest.mark.parametrize(
    ("search", "expected"),
    [
        ({"message": "sum"}, ["Rename the sum", "Add twice"]),
        ({"message": "[for now]"}, ["Add twice"]),
        ({"message": "sum", "author": "nobody"}, []),
        ({"message": "multi", "author": "TES"}, ["Multiply"]),
        ({"code": "value + value"}, ["Multiply", "Add twice"]),
        ({"code": "value + value", "message": "twice"}, ["Add twice"]),
        ({"code": "password"}, []),
        ({"code": "--all"}, []),
    ],
)
def test_commits_are_searched(searched, path, search, expected):
    assert logged(searched, path, **search) == expected
    shown = page(searched, f"/history/{path}", **search)
    assert [each.text for each in shown.all(".summary")] == expected


def test_hist_finds_the_files_that_such_commits_changed(searched):
    def files(query):
        return sorted(each["path"] for each in get(searched, "/api/search", q=query)["files"])

    assert files("hist:multiply") == files("int -hist:key") == ["p/b.c"]
    assert list(get(searched, "/api/v1/search", hist="key")["results"]) == ["/p/other.c"]
    assert "/history/p?message=key" in searched.get("/search?hist=key").text
