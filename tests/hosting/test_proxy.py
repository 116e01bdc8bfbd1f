"""The nginx example of the manual, under TLS, and what a server behind it assumes."""

import os
import re
import ssl
import subprocess

import httpx
import pytest

from tests.checkouts import commit
from tests.processes import eventually, free_port, running, serving
from tests.trees import ROOT, program

pytestmark = pytest.mark.slow

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
  access_log access.log;
  client_body_temp_path t; proxy_temp_path t;
  fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
  server {{
    listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    {example}
  }}
}}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("nginx")


@pytest.fixture(scope="module")
def proxy(index_of, folder):
    (example,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.S)
    certify = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
    command = [program("openssl"), *certify.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    flags = "--db", index_of({"a.ll": ""}), "--root-path", "/source", "--pastes", folder / "pastes"
    # As in a container, the proxy's address is not one that uvicorn trusts.
    with serving(*flags, env=os.environ | {"FORWARDED_ALLOW_IPS": ""}) as address:
        example = example.replace("http://127.0.0.1:8000", address.removesuffix("/source"))
        port, trust = free_port(), ssl.create_default_context(cafile=folder / "cert.pem")
        (folder / "nginx.conf").write_text(NGINX.format(port=port, example=example))
        with (
            running([program("nginx"), "-e", "stderr", "-p", folder, "-c", "nginx.conf"]),
            httpx.Client(base_url=f"https://127.0.0.1:{port}", verify=trust, timeout=60) as client,
        ):
            eventually((folder / "nginx.pid").exists)
            yield client


def test_the_proxy_takes_a_large_paste_and_logs_no_link(proxy, folder):
    made = proxy.post("/source/api/pastes?name=a.txt", content=b"\0" * 2**21)
    assert made.status_code == 201
    assert proxy.get(made.json()["url"]).status_code == 200
    proxy.get("/source/healthz")
    assert "paste-" not in (folder / "access.log").read_text()


@pytest.mark.parametrize("path", ["/source/findings/?path=p", "/source/xref"])
def test_redirects_stay_under_tls(proxy, path):
    target = proxy.get(path).next_request
    assert str(target.url).startswith(f"{proxy.base_url}/source/")
    assert (target.url.query, proxy.send(target).status_code) == (httpx.URL(path).query, 200)


def test_the_search_engine_stays_under_tls(proxy):
    assert f'"{proxy.base_url}/source/search' in proxy.get("/source/opensearch.xml").text


@pytest.mark.parametrize(
    ("settings", "is_private"),
    [({}, True), ({"LLXR_ROOT_PATH": "/x"}, False), ({"LLXR_ALLOWED_HOSTS": "code.test"}, False)],
)
def test_behind_a_proxy_history_stays_off_and_a_token_is_advised(tmp_path, settings, is_private):
    commit(tmp_path / "t", "A secret", {"a.txt": "a\n"})
    options = {"cwd": tmp_path, "env": os.environ | settings}
    with (tmp_path / "log").open("w") as log, serving("t", stderr=log, **options) as address:
        assert ("A secret" in httpx.get(f"{address}/api/log?path=t", timeout=60).text) == is_private
    assert ("LLXR_TOKEN" not in (tmp_path / "log").read_text()) == is_private
