"""The compose file, read by compose itself, with its services run as ordinary processes."""

import os
import subprocess

import httpx
import pytest
import yaml

from app.settings import WORDS_FOR_OFF
from tests.processes import LLXR, address_of, eventually, free_port, running
from tests.trees import ROOT, program, write_tree


def services(**variables):
    command = [program("docker-compose"), "--file", ROOT / "docker-compose.yml", "config"]
    clean = {name: value for name, value in os.environ.items() if not name.startswith("LLXR_")}
    printed = subprocess.run(
        command, env=clean | variables, capture_output=True, check=True, text=True
    )
    return yaml.safe_load(printed.stdout.replace("$$", "$"))["services"]


def test_the_defaults_are_careful():
    indexer, server = (services()[name] for name in ("indexer", "server"))
    source = indexer["volumes"][0]
    assert (source["source"], source["read_only"]) == (str(ROOT / "examples"), True)
    assert not server["environment"]["PASTES"]
    assert "127.0.0.1" in str(server["ports"])
    assert {service["user"] for service in (indexer, server)} == {"10001:10001"}


def test_a_word_for_off_turns_no_pastes_on(tmp_path):
    command = services()["server"]["command"]
    write_tree(tmp_path, {"llxr": '#!/bin/sh\necho "$@"\n'}).joinpath("llxr").chmod(0o755)

    def takes_pastes(value):
        environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "PASTES": value}
        return "--pastes" in subprocess.check_output(command, env=environment, text=True)

    assert [word for word in (*WORDS_FOR_OFF, "False", " NO") if takes_pastes(word)] == []
    assert all(map(takes_pastes, ["true", "1", "yes", "on"]))


@pytest.fixture
def run_service(tmp_path):
    """Folders stand in for the mounts, and loopback for the container's network."""
    source = write_tree(tmp_path / "my tree", {"a.ll": "@first = global i8 0\n"})
    (tmp_path / "index").mkdir()
    (tmp_path / "mounted").symlink_to(source)
    write_tree(source, {"left out/a.ll": ""})
    options = {"LLXR_INTERVAL": "0.2", "LLXR_INDEX_OPTIONS": "--exclude 'left out' --exclude *.md"}
    defined, port = services(LLXR_SOURCE=str(source), **options), str(free_port())

    def outside(value):
        return value.replace("/source", f"{tmp_path}/mounted").replace(
            "/index", f"{tmp_path}/index"
        )

    def run(name, command=None):
        service = defined[name]
        environment = {key: outside(value) for key, value in service["environment"].items()}
        environment |= {"LLXR_HOST": "127.0.0.1", "LLXR_PORT": port}
        environment["PATH"] = f"{LLXR.parent}:{os.environ['PATH']}"
        arguments = (
            service["healthcheck"]["test"][1:] if command == "health" else service["command"]
        )
        return running(list(map(outside, arguments)), env=environment)

    return run


@pytest.mark.slow
def test_the_services_index_serve_and_stay_fresh(run_service, tmp_path):
    def is_healthy():
        with run_service("server", "health") as check:
            return check.wait() == 0

    with run_service("server") as server:
        address = address_of(server)
        assert not is_healthy()
        with run_service("indexer") as indexer:
            eventually(is_healthy)
            assert httpx.get(f"{address}/raw/my tree/left out/a.ll").status_code == 404
            (tmp_path / "my tree" / "b.ll").write_text("@second = global i8 0\n")
            eventually(lambda: httpx.get(f"{address}/raw/my tree/b.ll").status_code == 200)
        assert indexer.returncode == 0
