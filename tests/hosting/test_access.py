import os
import subprocess

import httpx
import pytest

from tests.processes import LLXR, address_of, llxr, running, serving

TOKEN = "s3cret-é"
TREE = {
    "a.ll": "@g = global i8 0 ; \x1b]0;title\x07\n  bad\x1b[2J\n",
    "page.html": "<script>go()</script>",
    "image.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    ".env": "SECRET=1",
}


@pytest.fixture(scope="module")
def db(index_of):
    return index_of(TREE)


@pytest.fixture(scope="module")
def stranger(db):
    settings = {"LLXR_TOKEN": TOKEN, "LLXR_ALLOWED_HOSTS": "*.corp.test"}
    with (
        serving("--db", db, env=os.environ | settings) as address,
        httpx.Client(base_url=address) as client,
    ):
        yield client


@pytest.fixture
def member(stranger):
    with httpx.Client(base_url=stranger.base_url, auth=("anyone", TOKEN)) as client:
        yield client


def test_everything_but_the_health_check_needs_the_token(stranger, member):
    routes = member.get("/openapi.json").json()["paths"].keys() - {"/healthz"}
    pages = [
        "/",
        "/raw/p/a.ll",
        "/static/icon.svg",
        "/docs",
        "/openapi.json",
        "/healthz/x",
        "/none",
    ]
    assert {stranger.get(url).status_code for url in [*routes, *pages]} == {401}
    assert stranger.get("/healthz").status_code == 200
    assert stranger.get("/").headers["www-authenticate"].startswith("Basic")


@pytest.mark.parametrize(
    ("authorization", "status"),
    [
        (f"Bearer {TOKEN}", 200),
        (f"bearer {TOKEN}x", 401),
        ("Bearer", 401),
        ("Basic %=", 401),
        (TOKEN, 401),
    ],
)
def test_only_the_whole_token_lets_one_in(stranger, authorization, status):
    assert (
        stranger.get("/", headers={"Authorization": authorization.encode()}).status_code == status
    )


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:1", 200), ("code.corp.test", 200), ("corp.test.example", 400)],
)
def test_only_allowed_host_names_are_answered(member, host, status):
    assert member.get("/", headers={"Host": host}).status_code == status


def test_pages_allow_no_inline_script(member):
    policy = member.get("/xref/p/page.html").headers["content-security-policy"]
    assert "script-src 'self';" in policy


@pytest.mark.parametrize("name", ["page.html", "image.svg"])
def test_raw_is_always_plain_text(member, name):
    headers = member.get(f"/raw/p/{name}").headers
    assert (headers["content-type"], headers["x-content-type-options"]) == (
        "text/plain; charset=utf-8",
        "nosniff",
    )


def test_hidden_files_and_links_out_of_the_tree_stay_out(member, tmp_path):
    assert member.get("/raw/p/.env").status_code == 404
    tree, db = tmp_path / "tree", tmp_path / "x.db"
    tree.mkdir()
    (tmp_path / "outside.txt").write_text("outside")
    (tree / "inside.txt").write_text("inside")
    (tree / "file.txt").symlink_to(tmp_path / "outside.txt")
    (tree / "folder").symlink_to(tmp_path)
    llxr("index", tree, "--db", db)
    assert llxr("search", "side", "--db", db).stdout == "tree/inside.txt:1:inside\n"


def test_control_characters_never_reach_the_terminal(db):
    printed = llxr("search", "title", "--db", db).stdout + llxr("check", db.parent / "p").stdout
    assert "\\x1b]0;title\\x07" in printed
    assert "\\x1b[2J" in printed
    assert "\x1b" not in printed


def test_listening_beyond_loopback_without_a_token_warns(db):
    command = [LLXR, "serve", "--db", db, "--host", "0.0.0.0", "--port", "0"]
    with running(command, stderr=subprocess.PIPE) as server:
        address_of(server)
        assert "LLXR_TOKEN" in server.stderr.readline()
