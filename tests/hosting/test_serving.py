import os
import re
import shutil
import signal
import subprocess

import httpx
import pytest

from tests.asking import get, page
from tests.processes import LLXR, address_of, eventually, free_port, running, serving
from tests.trees import ROOT, program, write_tree

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
  access_log off;
  client_body_temp_path t; proxy_temp_path t;
  fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
  server {{ listen 127.0.0.1:{stripping}; location /source/ {{ proxy_pass {server}/; }} }}
  server {{ listen 127.0.0.1:{keeping}; location /source/ {{ proxy_pass {server}; }} }}
}}
"""


@pytest.fixture(scope="module")
def db(index_of):
    return index_of(ROOT / "examples", name="examples")


def answers(url):
    try:
        return httpx.get(url)
    except httpx.TransportError:
        return None


@pytest.mark.slow
def test_behind_nginx_every_link_keeps_the_prefix(db, tmp_path):
    ports = {"stripping": free_port(), "keeping": free_port()}
    with serving("--db", db, "--root-path", "/source") as address:
        (tmp_path / "nginx.conf").write_text(
            NGINX.format(server=address.removesuffix("/source"), **ports)
        )
        with running([program("nginx"), "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"]):
            for port in ports.values():
                proxy = f"http://127.0.0.1:{port}"
                eventually(lambda proxy=proxy: answers(f"{proxy}/source/healthz"))
                pages = (
                    "",
                    "xref/examples/emitted/runtime.ll",
                    "search?q=emit",
                    "findings",
                    "docs",
                )
                html = "".join(httpx.get(f"{proxy}/source/{each}").text for each in pages)
                links = set(
                    re.findall(r'(?:href|src|action)="(/[^"#]*)', html.replace("&amp;", "&"))
                )
                assert len(links) > 30
                with httpx.Client(base_url=proxy, follow_redirects=True) as client:
                    assert [link for link in links if client.get(link).status_code != 200] == []


def test_answers_are_compressed_tagged_and_logged(db):
    with running([LLXR, "serve", "--db", db, "--port", "0"], stderr=subprocess.PIPE) as server:
        url = f"{address_of(server)}/xref/examples/emitted/runtime.ll"
        first = httpx.get(url)
        assert first.headers["content-encoding"] == "gzip"
        again = httpx.get(url, headers={"If-None-Match": first.headers["etag"]})
        assert (again.status_code, again.content) == (304, b"")
        assert httpx.head(url).status_code == 200
        assert 'GET /xref/examples/emitted/runtime.ll HTTP/1.1" 200' in server.stderr.readline()


@pytest.mark.slow
@pytest.mark.parametrize("workers", ["1", "2"])
def test_sigterm_is_a_clean_stop(db, tmp_path, workers):
    write_tree(tmp_path, {"app/__init__.py": "raise SystemExit(1)"})
    command = [LLXR, "serve", "--db", db, "--port", "0", "--workers", workers]
    with running(command, cwd=tmp_path, stderr=subprocess.PIPE) as server:
        address = address_of(server)
        assert httpx.get(f"{address}/healthz", timeout=60).status_code == 200
        server.terminate()
        assert server.wait(60) == 0
        assert "Traceback" not in server.stderr.read()
    assert answers(address) is None


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL])
def test_no_worker_outlives_its_server(db, number):
    with running([LLXR, "serve", "--db", db, "--port", "0", "--workers", "2"]) as server:
        address = address_of(server)
        assert httpx.get(f"{address}/healthz", timeout=60).status_code == 200
        server.send_signal(number)
        server.wait(60)
        eventually(lambda: answers(address) is None)


def test_a_folder_serves_its_indexes_as_they_come(index_of, tmp_path):
    old = index_of({"lib/a.ll": "@g = global i8 0\n", "lib/gone.ll": "; g\n"}, name="v1")
    new = index_of({"lib/a.ll": "@g = global i16 0\n"}, name="v2")
    with serving("--db", tmp_path) as address, httpx.Client(base_url=address) as client:
        assert "first index is not ready" in page(client, "/", status=503).one("main").words
        assert client.get("/healthz").status_code == 503
        for name, db in ("1.db", old), ("2.db", new):
            os.replace(shutil.copy(db, tmp_path / "copy"), tmp_path / name)
        found = get(client, "/api/search", q="defs:g")["files"]
        assert [file["path"] for file in found] == ["v1/lib/a.ll", "v2/lib/a.ll"]

        def switch_from(path):
            return page(client, f"/xref/{path}").one(".switcher").all("a")[1].attributes["href"]

        assert switch_from("v1/lib/a.ll") == "/xref/v2/lib/a.ll"
        assert switch_from("v1/lib/gone.ll") == "/xref/v2/lib"
