"""Optimize, against what `opt` does with the same module."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from app.main import create_app
from app.settings import Settings
from tests.asking import get, page, position
from tests.logs.conftest import run
from tests.logs.test_captured import CAPTURED
from tests.trees import program

SUM = """define void @f(ptr noalias %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %at = getelementptr i32, ptr %p, i64 %i
  %old = load i32, ptr %at
  %new = add i32 %old, 3
  store i32 %new, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
"""
TRIPLES = {
    "none.ll": "",
    "unbuilt.ll": "spir64-unknown-unknown",
    "unknown.ll": "toy-unknown-none",
    "x86.ll": "x86_64-unknown-linux-gnu",
}
FILES = {
    **{name: f'target triple = "{triple}"\n{SUM}' for name, triple in TRIPLES.items()},
    **{each.name: each.read_bytes() for each in CAPTURED.glob("*.ll")},
    "latin.ll": f'@s = constant [4 x i8] c"caf\xe9"\n{SUM}'.encode("latin-1"),
}


@pytest.fixture(scope="module")
def db(index_of):
    return index_of(FILES)


@pytest.fixture
def serve(db, tmp_path):
    def client(**settings):
        app = create_app(Settings(db=[db], pastes=tmp_path, **settings))
        return TestClient(app, base_url="http://localhost")

    return client


def optimized(client, name):
    response = client.post(f"/optimize/p/{name}?level=2", follow_redirects=False)
    assert response.status_code == 303, response.text
    return response.headers["location"].removeprefix("/timeline/")


def sure_fate(client, log, token):
    found = get(client, "/api/fate", **position(client, log, token))
    assert (found["resolution"], found["caveats"]) == ("exact", [])
    return found


@pytest.mark.parametrize("llvm", [None, "llvm-as-19"])
def test_a_loop_pass_gets_its_own_work(serve, llvm):
    client = serve(llvm=llvm and program(llvm))
    log = optimized(client, "unrolled_and_inlined.ll")
    assert sure_fate(client, log, "store i32 0")["removed"]["pass"] == "LoopIdiomRecognizePass"
    assert sure_fate(client, log, "%t = trunc")["removed"]["pass"] == "LoopFullUnrollPass"
    assert "LICMPass" in [each["pass"] for each in sure_fate(client, log, "%inv =")["changed"]]
    last = get(client, "/api/timeline", path=log, function="helper", limit=1000)["steps"][-1]
    assert (last["deleted"], last["guessed"]) == (True, False)
    title = page(client, f"/timeline/{log}", function="f").one("#made-with").text
    assert ("opt 19" if llvm else "LLVM 2") in title


def test_a_loop_alone_becomes_a_memset(serve):
    log = optimized(client := serve(), "zeroing_loop.ll")
    assert sure_fate(client, log, "store i32 0")["removed"]["pass"] == "LoopIdiomRecognizePass"


@pytest.mark.parametrize("name", ["none.ll", "x86.ll"])
def test_it_vectorizes_only_what_opt_does(serve, name):
    log = optimized(client := serve(), name)
    by_opt = run("opt-19", "-O2", "-S", input=FILES[name].encode()).stdout.decode()
    is_vectorized = re.compile(r"<\d+ x i32>").search
    assert bool(is_vectorized(client.get(f"/raw/{log}").text)) == bool(is_vectorized(by_opt))
    assert (TRIPLES[name] or "no target") in page(client, f"/timeline/{log}").one("#made-with").text


def test_an_unknown_target_gets_no_costs_of_the_host(serve):
    log = optimized(client := serve(), "unknown.ll")
    assert "x i32>" not in client.get(f"/raw/{log}").text
    assert "lacks toy" in page(client, f"/timeline/{log}").one("#made-with").text


def test_a_byte_of_latin_1_stays_that_byte(serve):
    log = optimized(client := serve(), "latin.ll")
    assert r'c"caf\E9"' in client.get(f"/raw/{log}").text


def test_two_quick_clicks_store_one_log(serve, tmp_path):
    with serve() as client, ThreadPoolExecutor(2) as clicks:
        logs = set(clicks.map(optimized, [client] * 2, ["none.ll"] * 2))
    assert (len(logs), len(list(tmp_path.glob(".paste-*")))) == (1, 1)


@pytest.mark.parametrize(("operand", "severities"), [("%y", ["error"]), ("%x", [])])
def test_a_module_in_a_fence_gets_its_verdict(serve, operand, severities):
    module = f"define i8 @f(i8 %x) {{\n  %y = add i8 {operand}, 1\n  ret i8 %y\n}}\n"
    client = serve()
    path = client.post("/api/pastes", content=f"It fails:\n```llvm\n{module}```\n").json()["path"]
    found = get(client, "/api/findings", path=path)["findings"]
    assert [(e["severity"], e["line"]) for e in found] == [(each, 4) for each in severities]


def test_a_warning_of_opt_is_no_failure(serve):
    log = optimized(client := serve(llvm=program("llvm-as-19")), "unbuilt.ll")
    assert "lacks spir64" in page(client, f"/timeline/{log}").one("#made-with").text
