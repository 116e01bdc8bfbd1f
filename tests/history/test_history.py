"""History, against git itself."""

from types import SimpleNamespace

import httpx
import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

from app.main import create_app
from app.settings import Settings
from indexer.languages.output.sequences import runs_of
from tests.asking import get, page
from tests.checkouts import commit, git
from tests.processes import llxr, serving
from tests.trees import write_tree

FILLER = "".join(f"int filler{number};\n" for number in range(12))
FIRST = f"int twice(int value) {{\n  return value + value;\n}}\n{FILLER}"
SECOND = FIRST.replace("value + value", "value * 2")
SPACED = SECOND.replace("  return", "    return")
SECRETS = {"src/.env": "SECRET\n", "src/gen/out.c": "SECRET\n", "outside.c": "SECRET\n"}


def client_for(db, *checkouts):
    app = create_app(Settings(db=[db], repository=list(checkouts)))
    return TestClient(app, base_url="http://localhost")


@pytest.fixture(scope="module")
def site(tmp_path_factory, index_of):
    """The folder `src` of a checkout is the project `p`."""
    top = tmp_path_factory.mktemp("checkout")
    first = commit(top, "Add twice", {"src/old name.c": FIRST, **SECRETS})
    fold = {"src/old name.c": None, "src/a.c": SECOND, "src/test/a.ll": "@g = global i8 0\n"}
    second = commit(top, "Fold <b>the</b> sum", fold | dict.fromkeys(SECRETS, "SECRET 2\n"))
    spaced = commit(top, "Indent", {"src/a.c": SPACED, "src/b.c": "int b;\n"})
    hidden = commit(top, "SECRET", {".git-blame-ignore-revs": f"# x\n{spaced}\n", "src/.env": ""})
    git(top, "remote", "add", "origin", "https://me:PASSWORD@github.com/own/compiler.git")
    write_tree(top, {"src/b.c": "int new;\nint b;\n", "src/untracked.c": "int u;\n"})
    db = index_of(top / "src", excludes=["gen"])
    hashes = {"first": first, "second": second, "spaced": spaced, "hidden": hidden}
    return SimpleNamespace(client=client_for(db, top / "src"), db=db, top=top, **hashes)


def blamed(client, path, **more):
    hunks = get(client, "/api/blame", path=path, **more)["hunks"]
    return [each["commit"] for each in hunks for _ in range(each["lines"])]


def test_blame_is_gits_and_honours_the_ignored_revisions(site):
    said = git(site.top, "blame", "-ls", "--root", "--ignore-rev", site.spaced, "src/a.c")
    assert blamed(site.client, "p/a.c") == [line[:40] for line in said.splitlines()]
    assert blamed(site.client, "p/a.c")[:2] == [site.first, site.second]


def test_lines_that_are_not_committed_have_no_commit(site):
    assert blamed(site.client, "p/b.c") == [None, site.spaced]
    assert blamed(site.client, "p/b.c", r="HEAD") == [site.spaced]
    assert blamed(site.client, "p/untracked.c") == [None]


def test_a_log_follows_renames_and_pages(site):
    expected = git(site.top, "log", "--follow", "--format=%H", "src/a.c").split()
    first = get(site.client, "/api/log", path="p/a.c", limit=2)
    rest = get(site.client, "/api/log", path="p/a.c", limit=2, cursor=first["next"])
    assert [each["commit"] for each in first["commits"] + rest["commits"]] == expected
    assert rest["next"] is None


def test_an_old_revision_is_coloured_and_links_its_own_names(site):
    shown = page(site.client, "/xref/p/old name.c", r=site.first).one(".listing")
    assert shown.text == FIRST
    assert {e.attributes["href"] for e in shown.all("a") if e.text == "value"} == {"#1"}
    assert site.client.get("/raw/p/a.c?r=HEAD~2").text == SECOND


def test_a_commit_sets_its_tests_apart_and_marks_changed_words(site):
    shown = page(site.client, f"/commit/p/{site.second[:8]}")
    assert shown.one("h1").text == "Fold <b>the</b> sum"
    assert [each.text for each in shown.all(".file")] == ["a.c", "test/a.ll"]
    assert [each.text.split()[0] for each in shown.all("h2")[:2]] == ["Code", "Tests"]
    assert "".join(each.text for each in shown.all(".diff")[0].all("b")) == "+value*2"


def test_any_two_versions_or_files_are_compared(site):
    assert page(site.client, "/diff/p/b.c", r1="HEAD").one(".sizes").words == "+1 \N{MINUS SIGN}0"
    opengrok = {"r1": f"/p/old name.c@{site.first}", "r2": f"/p/a.c@{site.second}"}
    assert page(site.client, "/diff/p/a.c", **opengrok).one(".sizes").words == "+1 \N{MINUS SIGN}1"
    assert page(client_for(site.db), "/diff/p/b.c", **{"with": "p/untracked.c"}).all(".gone")


def test_opengroks_history_and_annotation(site):
    history = get(site.client, "/api/v1/history", path="/p/a.c", max=1, start=1, withFiles=True)
    assert (history["total"], history["entries"][0]["revision"]) == (3, site.second)
    assert get(site.client, "/api/v1/annotation", path="/p/a.c")[1]["revision"] == site.second


@pytest.mark.parametrize("path", ["p/.env", "p/gen/out.c", "p/%2e%2e/outside.c", r"p/\x2eenv"])
@pytest.mark.parametrize(
    "route", ["raw/{}?r=main", "xref/{}?r=main", "history/{}", "diff/{}?r1=main&r2=none"]
)
def test_what_the_index_would_not_hold_is_in_no_revision(site, route, path):
    assert site.client.get("/" + route.format(path)).status_code == 404


def test_no_page_leaks_a_hidden_file_or_a_credential(site):
    assert site.client.get(f"/commit/p/{site.hidden}").status_code == 404
    for url in (
        "/",
        "/history/p",
        "/xref/p/a.c",
        f"/commit/p/{site.first}",
        f"/commit/p/{site.second}",
    ):
        text = page(site.client, url).text + site.client.get(url).text
        assert "SECRET" not in text
        assert "PASSWORD" not in text
    assert b"PASSWORD" not in site.db.read_bytes()


@pytest.mark.parametrize(
    "revision", ["HEAD~100", "--output=x", "HEAD:outside.c", "nope", "a\0", "^HEAD"]
)
def test_an_unknown_revision_is_a_clear_error(site, revision):
    for route in "/xref/p/a.c", "/api/log?path=p/a.c", "/api/blame?path=p/a.c":
        response = site.client.get(site.client.base_url.join(route).copy_add_param("r", revision))
        assert response.status_code in (400, 404)
        assert "revision" in response.text


def test_without_history_only_the_indexed_commit_is_served(site):
    client = client_for(site.db)
    response = client.get("/xref/p/a.c?r=HEAD~1")
    assert (response.status_code, "--repository" in response.text) == (404, True)
    shown = client.get(f"/xref/p/a.c?r={site.hidden}").text
    assert f"https://github.com/own/compiler/blob/{site.hidden}/src/a.c" in shown
    assert "not committed" in client.get("/xref/p/b.c").text


def test_nothing_that_the_checkout_configures_is_run(tmp_path, index_of):
    top, marker = tmp_path / "top", tmp_path / "ran"
    commit(top, "one", {"a.c": "int a;\n", ".gitattributes": "* diff=own filter=own\n"})
    last = commit(top, "two", {"a.c": "int b;\n"})
    program = write_tree(tmp_path, {"own": f"#!/bin/sh\ntouch {marker}\n"}) / "own"
    program.chmod(0o755)
    names = "core.fsmonitor diff.external diff.own.textconv filter.own.clean core.pager gpg.program"
    for name in names.split():
        git(top, "config", name, program)
    write_tree(top, {"a.c": "int c;\n"})
    client = client_for(index_of(top), top)
    for url in (
        "/fragment/blame/p/a.c",
        "/history/p/a.c",
        f"/commit/p/{last}",
        "/diff/p/a.c?r1=main",
    ):
        assert client.get(url).status_code == 200
    assert not marker.exists()


def test_a_shallow_clone_a_worktree_and_a_missing_git(site, tmp_path, index_of, monkeypatch):
    git(tmp_path, "clone", "-q", "--depth=1", f"file://{site.top}", "shallow")
    git(tmp_path / "shallow", "worktree", "add", "-q", "--detach", tmp_path / "tree")
    client = client_for(index_of(tmp_path / "tree"), tmp_path / "tree")
    assert get(client, "/api/log", path="p/src/a.c")["truncated"]
    assert "shallow" in client.get("/xref/p/src/a.c?r=HEAD~1").text
    assert "seems added" in client.get("/commit/p/HEAD").text
    monkeypatch.setenv("PATH", "")
    assert client.get("/api/blame?path=p/src/a.c").json() == {"detail": "git is not installed"}
    assert client.get("/xref/p/src/a.c").status_code == 200


@given(*[st.lists(st.sampled_from("abcd"), max_size=30)] * 2)
def test_the_runs_of_a_difference_cover_both_sides(old, new):
    runs = runs_of(old, new)
    assert [n for _, gone, _ in runs for n in gone] == list(range(len(old)))
    assert [
        old[g[k]] if same else new[n] for same, g, come in runs for k, n in enumerate(come)
    ] == new


def test_the_checkouts_own_list_of_ignored_revisions_is_not_read(tmp_path, index_of):
    first = commit(tmp_path, "one", {"a.c": "int a;\n"})
    git(tmp_path, "config", "blame.ignoreRevsFile", "missing")
    assert blamed(client_for(index_of(tmp_path), tmp_path), "p/a.c") == [first]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_blame_has_the_lines_that_the_page_has(tmp_path, index_of, encoding):
    text = "\ufeff// \u4e0a\r\nint a;\r\nint b;\r\n"
    first = commit(tmp_path, "one", {"a.c": text.encode(encoding)})
    second = commit(tmp_path, "two", {"a.c": text.replace("a;", "c;").encode(encoding)})
    assert blamed(client_for(index_of(tmp_path), tmp_path), "p/a.c") == [first, second, first]


def test_a_change_of_line_ends_is_no_sameness(tmp_path, index_of):
    commit(tmp_path, "one", {"a.c": b"int a;\n"})
    commit(tmp_path, "two", {"a.c": b"int a;\r\n"})
    shown = page(client_for(index_of(tmp_path), tmp_path), "/commit/p/HEAD")
    assert "Only the line ends" in shown.one(".notice").text


def test_a_deleted_folder_has_its_whole_log(tmp_path, index_of):
    commit(tmp_path, "one", {"old/a.c": FIRST, "keep.c": ""})
    commit(tmp_path, "two", {"old/b.c": "int b;\n"})
    commit(tmp_path, "three", {"old/a.c": None, "old/b.c": None, "new/a.c": FIRST})
    log = get(client_for(index_of(tmp_path), tmp_path), "/api/log", path="p/old")
    assert [each["summary"] for each in log["commits"]] == ["three", "two", "one"]


def test_a_submodule_says_why_it_has_no_history(site, tmp_path, index_of):
    commit(tmp_path, "one", {"a.c": "int a;\n"})
    git(tmp_path, "-c", "protocol.file.allow=always", "submodule", "add", site.top, "inner")
    commit(tmp_path, "two", {})
    client = client_for(index_of(tmp_path), tmp_path)
    assert "submodule" in client.get("/api/log?path=p/inner/src/a.c").json()["detail"]
    assert "not committed" not in client.get("/xref/p/inner/src/a.c").text


@pytest.mark.parametrize(
    ("remote", "site_address"),
    [
        ("git@github.com-work:own/c.git", "https://github.com/own/c/"),
        ("ssh://git@gitlab.our-lab.org:2222/own/c", "https://gitlab.our-lab.org/own/c/"),
        ("https://gitlab.example.org:8443/own/c.git", "https://gitlab.example.org:8443/own/c/"),
    ],
)
def test_the_upstream_is_the_forges_web_site(tmp_path, index_of, remote, site_address):
    commit(tmp_path, "one", {"a.c": "int a;\n"})
    git(tmp_path, "remote", "add", "origin", remote)
    assert site_address in client_for(index_of(tmp_path)).get("/xref/p/a.c").text


@pytest.mark.slow
def test_serving_a_source_gives_history_and_a_plain_folder_is_no_repository(site, tmp_path):
    with serving(site.top, "--db", tmp_path / "a.db") as address:
        assert httpx.get(f"{address}/history/{site.top.name}").status_code == 200
    refused = llxr("serve", "--db", site.db, "--repository", tmp_path)
    assert (refused.returncode, "cannot give history" in refused.stderr) == (2, True)


def test_a_line_is_found_in_another_version_and_under_an_earlier_name(site):
    def landing(path, **asked):
        response = site.client.get(f"/same-line/{path}", params=asked, follow_redirects=False)
        return response.headers["location"]

    assert landing("p/b.c", line=1, r="HEAD") == "/xref/p/b.c#2"
    assert landing("p/a.c", line=2, r=site.second) == "/xref/p/a.c#2"
    assert landing("p/a.c", line=2, r=site.first) == "/xref/p/a.c?arrival=near#2"
    assert page(site.client, "/xref/p/a.c", r=f" {site.first} ").one(".listing").text == FIRST
    assert "old name.c" in page(site.client, "/diff/p/a.c", r1=site.first).one(".sides").text


def test_a_commit_leads_past_one_that_has_no_page(tmp_path, index_of):
    first = commit(tmp_path, "one", {"a.c": "int a;\n"})
    commit(tmp_path, "two", {".hidden": ""})
    commit(tmp_path, "three", {"a.c": "int b;\n"})
    assert (
        f"/commit/p/{first}" in client_for(index_of(tmp_path), tmp_path).get("/commit/p/main").text
    )


def test_only_what_a_branch_a_tag_or_the_indexed_commit_reaches_is_served(tmp_path, index_of):
    def side_commit(message):
        git(tmp_path, "checkout", "-q", "--detach", "main")
        return commit(tmp_path, message, {"a.c": f"// {message}\n"})

    commit(tmp_path, "one", {"a.c": "int a;\n"})
    reached = {ref: side_commit(ref) for ref in ("heads/side", "tags/v1", "remotes/origin/x")}
    for ref, hash in reached.items():
        git(tmp_path, "update-ref", f"refs/{ref}", hash)
    dropped, detached = side_commit("SECRET"), side_commit("detached")
    commit(tmp_path, "indexed", {"b.c": ""})
    write_tree(tmp_path, {"a.c": "SECRET\n", "new.c": "SECRET\n"})
    git(tmp_path, "stash", "-q", "--include-untracked")
    client = client_for(index_of(tmp_path), tmp_path)
    for revision in (*reached, detached, "stash^1"):
        assert client.get(f"/raw/p/a.c?r={revision}").status_code == 200
    stash = git(tmp_path, "rev-parse", "stash").strip()
    for revision in "stash", "stash^2", "stash^3", "stash@{0}", stash, dropped:
        for url in "raw/p/a.c?r=", "raw/p/new.c?r=", "commit/p/", "history/p?r=", "diff/p/a.c?r1=":
            assert client.get(f"/{url}{revision}").status_code == 404


def test_no_message_or_name_is_taken_for_the_start_of_a_commit(tmp_path, index_of):
    messages = ["\x01llxr one\n\n\x01llxr body", "", "three"]
    for number, message in enumerate(messages):
        write_tree(tmp_path, {"\x01llxr": str(number), " ": str(number)})
        git(tmp_path, "init", "-q")
        git(tmp_path, "add", "-A")
        git(tmp_path, "commit", "-q", "--allow-empty-message", "-m", message)
    client = client_for(index_of(tmp_path), tmp_path)
    entries = get(client, "/api/v1/history", path="p", withFiles=True)["entries"]
    assert [each["message"] for each in entries] == messages[::-1]
    assert [each["files"] for each in entries] == [["/p/\\x01llxr", "/p/ "]] * 3


def test_an_excluded_file_is_not_served_under_an_earlier_name(tmp_path, index_of):
    first = commit(tmp_path, "one", {"a.c": "", "nda.md": "SECRET\n", "gone.md": "public\n"})
    for old, new in ("nda.md", "plan.md"), ("plan.md", "private.md"):
        git(tmp_path, "mv", old, new)
        commit(tmp_path, "move", {"a.c": f"// {new}\n"})
    git(tmp_path, "rm", "-q", "gone.md")
    commit(tmp_path, "remove", {})
    client = client_for(index_of(tmp_path, excludes=["private.md"]), tmp_path)
    answers = [client.get(f"/raw/p/{name}.md?r={first}").status_code for name in ("nda", "gone")]
    assert answers == [404, 200]
    for revision in first, "HEAD~2", "HEAD~1":
        shown = client.get(f"/commit/p/{revision}").text
        assert "SECRET" not in shown
        assert "also changes 1 file" in shown


def test_sequences_too_long_for_the_library_are_cut_and_still_differ_truly(monkeypatch):
    old = [*range(500)]
    new = [*old[:100], "come", *old[103:]]
    whole = runs_of(old, new)
    monkeypatch.setattr("indexer.languages.output.sequences.MAX_CELLS", 100)
    assert runs_of(old, new) == whole
    assert [run[1:] for run in whole if not run[0]] == [(range(100, 103), range(100, 101))]
