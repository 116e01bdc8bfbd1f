"""Old revisions: their pages, their differences, and the links between them."""

from html import unescape
from random import Random
from re import findall
from urllib.parse import urldefrag, urljoin, urlsplit

import pytest

from tests.asking import page
from tests.checkouts import commit, git
from tests.history.test_history import FILLER, FIRST, SECOND, blamed, client_for
from tests.trees import write_tree

SUM = "int sum_of_all_the_parts(int first_part, int second_part) {\n  return 0;\n}\n"


def before(client, path, revision, line):
    asked = {"r": revision, "line": line}
    return client.get(f"/before/{path}", params=asked, follow_redirects=False).headers["location"]


def test_a_line_is_followed_through_reformatting_and_into_another_file(tmp_path, serve):
    first = commit(tmp_path, "one", {"a.c": f"{FILLER}{SUM}", "b.c": "int  b ;\nint c;\n"})
    last = commit(
        tmp_path, "two", {"a.c": FILLER, "b.c": f"{SUM}int b;\nint d;\n", "n.c": "int n;\n"}
    )
    client = serve(tmp_path)
    assert before(client, "p/b.c", last, 2) == f"/xref/p/a.c?r={first}&a=true#14"
    assert before(client, "p/b.c", last, 4) == f"/xref/p/b.c?r={first}&a=true#1"
    assert (
        before(client, "p/b.c", last, 5) == f"/xref/p/b.c?r={first}&a=true&arrival=new&by={last}#2"
    )
    assert "Nothing came before" in client.get(before(client, "p/n.c", last, 1)).text


def test_a_line_is_not_followed_into_what_the_project_leaves_out(tmp_path, serve):
    commit(tmp_path, "one", {".hidden": SUM + FILLER, "b.c": "int b;\n"})
    last = commit(tmp_path, "two", {".hidden": FILLER, "b.c": f"int b;\n{SUM}"})
    landing = before(serve(tmp_path), "p/b.c", last, 2)
    assert landing == f"/xref/p/b.c?r={last}&a=true&arrival=from_outside&by={last}#2"


def test_a_shallow_clone_does_not_know_what_came_before(tmp_path, serve):
    commit(tmp_path / "whole", "one", {"a.c": FIRST})
    commit(tmp_path / "whole", "two", {"a.c": SECOND})
    git(tmp_path, "clone", "-q", "--depth=1", f"file://{tmp_path}/whole", "shallow")
    assert "arrival=shallow" in before(serve(tmp_path / "shallow"), "p/a.c", "HEAD", 1)


def sizes(client, path, **asked):
    return page(client, f"/diff/{path}", **asked).one(".sizes").words.replace("\N{MINUS SIGN}", "-")


def test_a_difference_has_the_last_newline_and_a_file_that_one_side_lacks(tmp_path, serve):
    commit(tmp_path, "one", {"a.c": "int a;\nint b;", "gone.c": "long gone;\n"})
    commit(tmp_path, "two", {"a.c": "int a;\nint b;\n", "gone.c": None, "new.c": FIRST})
    client = serve(tmp_path)
    assert sizes(client, "p/a.c", r1="HEAD~") == "+1 -1"
    assert "No newline" in page(client, "/commit/p/HEAD").text
    assert sizes(client, "p/new.c", r1="HEAD~") == "+15 -0"
    assert sizes(client, "p/gone.c", r1="HEAD~") == sizes(client, "p/gone.c", r1="HEAD~", r2="HEAD")
    assert client.get("/diff/p/never.c?r1=HEAD~").status_code == 404


@pytest.mark.parametrize("seed", range(3))
def test_a_difference_has_the_figures_of_git(tmp_path, serve, seed):
    chance = Random(seed)
    for message in "one", "two":
        lines = (chance.choice(["}", "", f"f({chance.randrange(3000)});"]) for _ in range(3000))
        commit(tmp_path, message, {"a.c": "\n".join(lines).encode()})
    added, removed, _ = git(tmp_path, "diff", "--numstat", "HEAD~").split()
    assert sizes(serve(tmp_path), "p/a.c", r1="HEAD~") == f"+{int(added):,} -{int(removed):,}"


def test_a_renamed_file_is_found_under_either_name(tmp_path, serve):
    first = commit(tmp_path, "one", {"a.c": FIRST})
    commit(tmp_path, "two", {"a.c": None, "b.c": SECOND})
    client = serve(tmp_path)
    assert client.get(f"/raw/p/b.c?r={first}").text == FIRST
    assert set(blamed(client, "p/b.c", r=first)) == {first}
    assert "As indexed" in client.get(f"/xref/p/a.c?r={first}").text
    assert client.get(f"/same-line/p/a.c?r={first}").url.path == "/xref/p/b.c"
    assert sizes(client, "p/a.c", r1=first) == sizes(client, "p/b.c", r1=first) == "+1 -1"


def test_compare_takes_links_and_keeps_its_form_on_an_error(tmp_path, serve):
    first = commit(tmp_path, "one", {"a.c": FIRST})
    commit(tmp_path, "two", {"a.c": SECOND})
    git(tmp_path, "update-ref", "refs/remotes/origin/release/1.x", first)
    client = serve(tmp_path)
    assert (
        client.get(f"/diff/p/a.c?with=https://github.com/o/c/blob/{first}/b.c").status_code == 404
    )
    for asked in (
        {"r1": "https://github.com/own/c/blob/release/1.x/a.c"},
        {"r1": "http://localhost/commit/p/HEAD~"},
        {"r1": "https://github.com/own/c/commits/release/1.x/a.c"},
        {"with": f"http://localhost/xref/p/a.c?r={first}#3"},
        {"r1": f"http://localhost/commit/p/{first}"},
        {"r1": f"https://github.com/own/c/commit/{first}"},
        {"r2": f"https://gitlab.com/own/c/-/blob/{first}/a.c#L1"},
    ):
        assert sizes(client, "p/a.c", **asked) == "+1 -1"
    refused = client.get("/diff/p/a.c?r1=mian")
    assert refused.status_code == 404
    assert 'name="r1" value="mian"' in refused.text
    assert "no revision mian" in refused.text


def test_an_old_file_has_an_outline_and_leads_to_old_headers_and_indexed_names(tmp_path, serve):
    old = '#include "lib/a.h"\n#include "gone.h"\nint run(int n) { return twice(n); }\n'
    files = {"include/lib/a.h": "int twice(int);\n", "src/gone.h": "\n", "src/b.c": old}
    first = commit(tmp_path, "one", files)
    commit(
        tmp_path,
        "two",
        {"src/gone.h": None, "src/b.c": "", "src/twice.c": f"int a;\nint b;\n{FIRST}"},
    )
    shown = page(serve(tmp_path), "/xref/p/src/b.c", r=first)
    links = {e.text.strip('"'): e.attributes["href"] for e in shown.one(".listing").all("a")}
    assert links["lib/a.h"] == f"/xref/p/include/lib/a.h?r={first}"
    assert links["gone.h"] == f"/xref/p/src/gone.h?r={first}"
    assert (links["twice"], links["n"]) == ("/xref/p/src/twice.c#3", "#3")
    assert [each.text for each in shown.one(".outline").all("a")] == ["run"]
    assert shown.one(".crumbs").all("a")[1].attributes["href"] == f"/xref/p/src?r={first}"


def test_an_old_name_without_one_home_leads_to_a_search_and_on_to_its_commits(tmp_path, serve):
    files = {"a.h": "class Module;\n", "b.h": "class Module;\nint gone();\n"}
    user = '#include "a.h"\n#include "b.h"\nint f(Module *m) { return gone(); }\n'
    first = commit(tmp_path, "one", files | {"c.cpp": user})
    commit(tmp_path, "two", {"b.h": files["a.h"], "c.cpp": ""})
    client = serve(tmp_path)
    names = page(client, "/xref/p/c.cpp", r=first).one(".listing").all("a")
    links = {each.text: each.attributes["href"] for each in names}
    assert (links["Module"], links["gone"]) == ("/search?q=Module", "/search?q=gone")
    assert "/history/p?code=gone" in client.get(links["gone"]).text


@pytest.fixture(scope="module")
def eventful(tmp_path_factory, index_of):
    """The project is the folder `src`, of a repository in which all sorts of things happen."""
    top = tmp_path_factory.mktemp("eventful")
    commit(top, "Outside", {"far.c": SUM, ".gitignore": "made*\n"})
    git(top, "tag", "before-the-project")
    commit(top, "Add", {"src/a.c": FIRST, "src/old/gone.c": "int gone;\n", "src/.env": "SECRET"})
    git(top, "tag", "-am", "First", "v1")
    git(top, "checkout", "-qb", "side")
    commit(top, "Rename", {"src/a.c": None, "src/b.c": FIRST + "int last;\n"})
    commit(top, "SECRET", {"src/.env": "SECRET 2"})
    git(top, "checkout", "-q", "main")
    commit(top, "Edit", {"src/a.c": SECOND, "src/old/gone.c": None})
    git(top, "merge", "-q", "-m", "Merge", "side")
    git(top, "checkout", "-qb", "hidden")
    commit(top, "SECRET", {"src/.env": "SECRET 3"})
    git(top, "checkout", "-q", "main")
    commit(top, "SECRET", {"src/.other": "SECRET"})
    git(top, "merge", "-q", "-m", "SECRET", "hidden")
    (top / "src/link.c").symlink_to("b.c")
    commit(top, "Link", {})
    commit(top, "Move in", {"far.c": None, "src/near.c": SUM})
    write_tree(top, {"src/new/untracked.c": "int u;\n", "src/staged.c": "", "src/made/x.ll": ""})
    git(top, "add", "src/staged.c")
    return client_for(index_of(top / "src"), top)


def test_no_link_of_history_is_dead(eventful):
    routes = "xref", "history", "commit", "diff", "raw", "before", "same-line", "revisions"
    waiting, seen = ["/xref/p", "/history/p/old/gone.c"], {}
    while waiting:
        response = eventful.get(url := waiting.pop())
        assert response.status_code == 200, f"{url}, from {seen.get(url)}"
        assert "SECRET" not in response.text, url
        links = [unescape(each) for each in findall(r'<a [^>]*href="([^"]*)"', response.text)]
        if 'id="blame"' in response.text:
            links.append(str(response.url).replace("/xref/", "/fragment/blame/"))
        for link in (urlsplit(urldefrag(urljoin(str(response.url), e)).url) for e in links):
            is_other_view = any(each in link.query for each in ("view=split", "whole=", "arrival="))
            key = f"{link.path}?{link.query}"
            if link.path.split("/")[1] in (*routes, "fragment") and not is_other_view:
                waiting += [] if key in seen else [key]
                seen.setdefault(key, url)
    assert {each.split("/")[1] for each in seen} >= set(routes)


def test_branches_and_tags_lead_to_their_folders(eventful):
    refs = {e.text: e.attributes["href"] for e in page(eventful, "/revisions/p").all(".summary")}
    assert sorted(refs) == ["before-the-project", "hidden", "main", "side", "v1"]
    listed = page(eventful, refs["v1"]).one(".entries").all("a")
    assert [each.text for each in listed] == ["old/", "a.c"]
