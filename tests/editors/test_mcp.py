import asyncio
import json
import os
import re
import subprocess
from pathlib import Path

import httpx
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from app.mcp import code, subjects
from app.mcp.server import create_server
from app.queries.browser import Browser
from indexer.stages import one_text
from tests.checkouts import commit
from tests.processes import LLXR, serving
from tests.tablegen.tree import TREE
from tests.trees import ROOT, program

MANY = "int counted();\n" + "".join(f"int f{n}() {{ return counted(); }}\n" for n in range(400))
FILES = TREE | {
    "many.cpp": MANY,
    "explicit_object.cpp": "// One.\n// Two.\nstruct Buffer {};\n",
    "two.cpp": "struct A { int size(); };\nstruct B : A { int size(); };\n",
    "a.ll": "define i8 @f(i8 %x) {\n  %n = sub i8 0, %x\n  %r = and i8 %n, %x\n  ret i8 %r\n}\n",
    "energy.log": (ROOT / "examples/passes/energy.log").read_bytes(),
    **{f"notes/{n}.txt": f"a remark of {'some length ' * 9}\n" for n in range(40)},
}
CALLS = {
    "search": (
        {"q": 'shape:"and X, (sub 0, X)"'},
        "p/a.ll:3: %r = and i8 %n, %x  [in f]\n    2: %n",
    ),
    "definition": ({"name": "Zed::POPrr"}, "ZedInstrInfo.td:22"),
    "references": ({"path": "a.ll", "line": 1, "name": "%x"}, "2 uses\np/a.ll:2: %n = sub"),
    "related": ({"name": "A", "relation": "derived"}, "derived: p/two.cpp:2 B"),
    "read": ({"path": "p/a.ll", "first": 4, "last": 4}, "4:   ret i8 %r"),
    "check": ({"text": "@g = global i8 oops\n"}, "1:16: error: "),
    "chain": ({"name": "llvm.ctpop", "target": "Zed"}, "selected by: POPrr [needs HasCount]"),
    "timeline": ({"path": "p/energy.log", "function": "energy"}, "SROAPass"),
    "history": ({"path": "p/a.ll", "first": 2}, "test: Add everything"),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    commit(root := tmp_path_factory.mktemp("checkout"), "Add everything", FILES)
    return root


@pytest.fixture(scope="module")
def db(root, index_of):
    return index_of(root)


@pytest.fixture(scope="module")
def address(root, db):
    arguments = "--db", db, "--repository", root, "--root-path", "/code"
    with serving(*arguments, env=os.environ | {"LLXR_TOKEN": "secret"}) as address:
        yield address


async def call_each(server):
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
        assert {each.name for each in tools} == CALLS.keys()
        assert all(each.description and each.annotations.read_only_hint for each in tools)
        for name, (arguments, expected) in CALLS.items():
            result = await client.call_tool(name, arguments)
            assert expected in result.content[0].text, name
            assert not result.is_error


def test_every_tool_answers_on_standard_input(root, db):
    arguments = ["mcp", "--db", str(db), "--repository", str(root)]
    asyncio.run(call_each(StdioServerParameters(command=str(LLXR), args=arguments)))


def test_every_tool_answers_over_http(address):
    http = httpx2.AsyncClient(headers={"Authorization": "Bearer secret"}, timeout=60)
    asyncio.run(call_each(streamable_http_client(f"{address}/mcp", http_client=http)))


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Origin": "http://other.example"}, 403),
        ({"Host": "other.example"}, 400),
    ],
)
def test_the_guards_hold_for_an_older_client_too(address, headers, status):
    given = {"Authorization": "Bearer secret", "Accept": "application/json, text/event-stream"}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    response = httpx.post(f"{address}/mcp", json=message, headers=given | headers, timeout=60)
    assert response.status_code == status


@pytest.fixture(scope="module")
def call(db):
    browser = Browser.open([db])
    server = create_server(lambda: browser)

    async def ask(name, arguments):
        async with Client(server) as client:
            return (await client.call_tool(name, arguments)).content[0].text

    return lambda tool, **arguments: asyncio.run(ask(tool, arguments))


@pytest.mark.parametrize(
    ("tool", "arguments", "count"),
    [
        ("references", {"name": "counted"}, 400),
        ("search", {"q": "counted", "path": "many.cpp"}, 401),
        ("search", {"q": "remark path:notes"}, 40),
        ("read", {"path": "p/many.cpp"}, 401),
    ],
)
def test_an_answer_keeps_its_size_and_going_on_loses_nothing(call, tool, arguments, count):
    lines, more = [], {}
    while True:
        answer = call(tool, **arguments, **more, max_characters=4000)
        assert len(answer) <= 4000
        lines += re.findall(r"^(?:\S+:)?\d+: .*", answer, re.MULTILINE)
        if not (onward := re.search(r'call again with (\w+)="?([\w-]+)', answer)):
            break
        more = {onward[1]: onward[2]}
    assert more
    assert len(set(lines)) == len(lines) == count


@pytest.mark.parametrize(
    ("tool", "arguments", "told"),
    [
        ("definition", {"name": "counte"}, "Near names: counted"),
        ("definition", {"name": "B::size", "line": 1}, "give name alone, or path and line"),
        ("definition", {"path": "a.ll", "line": 2, "name": "%y"}, "It reads: %n = sub i8 0, %x"),
        ("definition", {"path": "a.ll", "line": 2, "name": "%r"}, "but on line 3"),
        ("definition", {"path": "Builder.cpp", "name": "size"}, "not defined in Builder.cpp"),
        ("related", {"name": "A", "relation": "subclasses"}, "'derived'"),
        ("read", {"path": "a.ll", "start_line": 2}, "It takes path, first, last"),
        ("read", {"path": "lib/Target"}, "p/lib/Target/Zed/"),
        ("search", {"q": "defs:counted", "path": "many.cpp"}, "No line of p/many.cpp"),
        ("search", {"q": "CTPOP", "path": "lib/Target"}, "ZedISelLowering.cpp:5"),
        ("references", {"name": "llvm.ctpop"}, "p/lib/Builder.cpp:5"),
        ("definition", {"path": "a.ll", "line": 9, "column": 1}, "has only 5 lines"),
        ("references", {"name": "size"}, "Others could be meant"),
        ("read", {"path": "wrong/Builder.cpp"}, "Did you mean p/lib/Builder.cpp?"),
        ("search", {"q": 'shape:"sbu X, Y"'}, "the nearest is sub"),
        ("search", {"q": "opt -O2"}, 'try opt "-O2"'),
        ("read", {}, "1: p/ ("),
        ("timeline", {"path": "energy.log", "function": "energy", "step": 2}, "no pass starts"),
        ("check", {"text": "  ret i32 0\n"}, "not verified"),
        ("check", {"text": "@g = global i8 0\n"}, "the module is valid"),
    ],
)
def test_a_wrong_or_unclear_call_is_told_what_to_do(call, tool, arguments, told):
    assert told in call(tool, **arguments)


NULLS = Path(__file__).with_name("null_arguments.jsonl").read_text().splitlines()


@pytest.mark.parametrize("reported", list(map(json.loads, NULLS)))
def test_a_reported_call_with_null_is_answered(call, reported):
    assert "3: struct Buffer {};" in call(reported["name"], **reported["arguments"])


def test_null_stands_for_the_default_of_every_argument(db):
    browser = Browser.open([db])

    async def compare():
        async with Client(create_server(lambda: browser)) as client:
            for tool in (await client.list_tools()).tools:
                given, nulls = CALLS[tool.name][0], dict.fromkeys(tool.input_schema["properties"])
                plain = await client.call_tool(tool.name, given)
                assert (await client.call_tool(tool.name, nulls | given)).content == plain.content

    asyncio.run(compare())


def test_check_analyzes_in_another_process(call, monkeypatch):
    monkeypatch.delattr(one_text, "ReadText")
    assert "1:16: error: " in call("check", text="@g = global i8 oops\n")


VALID = "define void @f() {\n  ret void\n}\n"


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{VALID}",
        f"\x1b[1m{VALID}\x1b[0m",
        VALID.encode("utf-16-le").decode(),
        f"*** IR Dump After SROAPass on f ***\n{VALID}",
        f"; ModuleID = 'a'\n{VALID}; ModuleID = 'b'\n{VALID}",
        "  ret i32 0\n",
    ],
)
def test_check_passes_nothing_that_llvm_as_refuses(call, text):
    judged = subprocess.run([program("llvm-as-19"), "-o", os.devnull], input=text.encode())
    assert judged.returncode
    assert re.match(r"LLVM \S+: (no verdict|\d+ error)", call("check", text=text))


def test_check_judges_by_the_llvm_that_the_tree_states(index_of):
    program("llvm-as-19")
    browser = Browser.open([index_of({"CMakeLists.txt": "find_package(LLVM 19)\n"})])

    async def check():
        async with Client(create_server(lambda: browser)) as client:
            return (await client.call_tool("check", {"text": VALID})).content[0].text

    assert re.fullmatch(r"LLVM 19\S+: the module is valid", asyncio.run(check()))


def test_a_path_picks_among_many_namesakes_and_is_taken_in_its_own_case(index_of):
    files = {f"d{n}/a.cpp": "static int run() { return 0; }\n" for n in range(130)}
    browser = Browser.open([index_of(files | {"make.txt": "one\n", "Make.txt": "other\n"})])
    (symbol,) = subjects.named(browser, "run", "p/d99/a.cpp")
    assert symbol.definitions[0].path == "p/d99/a.cpp"
    assert code.search(browser, "o", "p/make.txt") == "p/make.txt:1: one"
