"""Files as people really have them."""

import os
import pty
import random
import re
import subprocess
from contextlib import suppress
from urllib.parse import quote

import httpx
import pytest

from tests.asking import get, page, places
from tests.processes import LLXR, llxr, serving
from tests.trees import program, write_tree

CLEAN = {
    "ll": "; café\n@g = global i32 0\n\ndefine i32 @f() {\n  %a = add i32 %b, 1\n"
    "  %b = load i32, ptr @g\n  ret i32 %a\n}\n",
    "cpp": "// café\n#define TWO \\\n  2\nstatic int g;\n\nstatic int f() { return g + TWO; }\n",
    "td": "// café\nclass C { int n = 0; }\n\nlet n = 2 in\ndef f : C;\n",
}
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mark": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "latin-1": lambda text: text.encode("latin-1"),
    "unended": lambda text: text.rstrip().encode(),
}
SHOWN_NAMES = {
    "a b": "a b",
    "a#b": "a#b",
    "a?b=c&d": "a?b=c&d",
    "100%20": "100%20",
    "<\"é'>": "<\"é'>",
    "a\nb": r"a\x0ab",
    os.fsdecode(b"caf\xe9"): r"caf\xe9",
    r"caf\xe9": r"caf\x5cxe9",
}


def odd_files():
    """Each one's path on disk, its path in the index, and its content."""
    for suffix, text in CLEAN.items():
        yield f"UPPER.{suffix.upper()}", f"UPPER.{suffix.upper()}", text.encode()
        for way, save in SAVED.items():
            yield f"{way}.{suffix}", f"{way}.{suffix}", save(text)
        for name, shown in SHOWN_NAMES.items():
            yield f"{name}/{name}.{suffix}", f"{shown}/{shown}.{suffix}", text.encode()


@pytest.fixture(scope="module")
def odd(index_of):
    """A real server, since the test client decodes a path's `%` twice."""
    clean = {f"clean.{suffix}": text for suffix, text in CLEAN.items()}
    db = index_of(clean | {path: content for path, _, content in odd_files()})
    with serving("--db", db) as address, httpx.Client(base_url=address) as client:
        yield client


def reading(client, path):
    """All that the page says of the file, but for where its links lead."""
    shown = page(client, f"/xref/p/{quote(path)}")
    lines = [
        (line.text, line.classes, [(each.text, each.classes[:1]) for each in line.all("a")])
        for line in shown.all(".l")
    ]
    outline = [(each.text, each.attributes["href"]) for each in shown.one(".outline").all("a")]
    return lines, outline, [each.words for each in shown.all("summary")]


@pytest.mark.parametrize(
    ("path", "content"),
    [each[1:] for each in odd_files()],
    ids=lambda v: "" if isinstance(v, bytes) else v,
)
def test_an_odd_file_reads_as_the_clean_one(odd, path, content):
    suffix = path.rpartition(".")[2].lower()
    lines, outline, findings = reading(odd, path)
    assert (lines, outline, findings) == reading(odd, f"clean.{suffix}")
    assert "".join(text for text, *_ in lines) == CLEAN[suffix]
    assert [name for name, _ in outline if name in ("f", "@f")]
    assert bool(findings) == (suffix == "ll")
    assert odd.get(f"/raw/p/{quote(path)}").content == content


@pytest.mark.parametrize("name", SHOWN_NAMES.values())
def test_links_reach_an_odd_name_and_lead_on_from_it(odd, name):
    def links(url):
        found = {each.attributes.get("href", "") for each in page(odd, url).all("a")}
        return {each.partition("#")[0] for each in found if each.startswith("/")}

    folder = f"/xref/p/{quote(name)}"
    assert folder in {each.rstrip("/") for each in links("/xref/p")}
    for suffix in CLEAN:
        file = f"{folder}/{quote(name)}.{suffix}"
        assert file in links(folder) & links(f"/search?q=café+path:.{suffix}")
        assert [url for url in links(file) if odd.get(url).status_code != 200] == []
    found = get(odd, "/api/definitions", path=f"p/{name}/{name}.ll", line=6, column=22)
    assert places(found["definitions"]) == [f"p/{name}/{name}.ll:2"]


def test_what_cannot_be_indexed_is_passed_over_with_a_reason(tmp_path):
    files = {"a.ll": "", "locked.ll": "", "shut/a.ll": "", "y.cpp/b.cpp": "", "huge.ll": ""}
    tree = write_tree(tmp_path / "p", files)
    (tree / "up").symlink_to(tree)
    (tree / "itself.ll").symlink_to("itself.ll")
    (tree / "x.cpp").mkdir()
    os.mkfifo(tree / "pipe.ll")
    os.truncate(tree / "huge.ll", 256 * 2**20 + 1)
    (tree / "locked.ll").chmod(0)
    (tree / "shut").chmod(0)
    # Without its capabilities, root is bound by permissions as anyone is.
    bound = (
        [program("setpriv"), "--bounding-set=-all", "--inh-caps=-all"] if not os.getuid() else []
    )
    command = [*bound, LLXR, "index", tree, "--db", tmp_path / "p.db"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    (tree / "shut").chmod(0o700)
    assert "Indexed p: 2 files" in said
    groups = re.findall(r"Skipped \((.*)\): \d+\n((?:  .*\n)+)", said)
    assert {reason: set(paths.split()) for reason, paths in groups} == {
        "a symbolic link": {"up", "itself.ll"},
        "an empty folder": {"x.cpp"},
        "not a regular file": {"pipe.ll"},
        "larger than 256 MiB": {"huge.ll"},
        "unreadable: Permission denied": {"locked.ll", "shut"},
    }


def test_an_ascii_locale_spells_out_what_it_cannot_print(tmp_path):
    file = write_tree(tmp_path, {"a.ll": CLEAN["ll"]}) / "a.ll"
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert r"; caf\xe9" in llxr("dump", file, env=os.environ | locale).stdout


@pytest.fixture
def faulty(tmp_path):
    """An environment in which the workers raise an exception that quotes the file."""
    fault = """
        from indexer.languages.ir import analysis as ir

        def analyze(text):
            raise KeyError from ValueError(text)

        analyze.__module__ = ir.__name__
        ir.analyze = analyze
    """
    write_tree(tmp_path, {"site/sitecustomize.py": fault, "p/a.ll": "; \x1b]0;title\x07 [/bold]"})
    return {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}


@pytest.mark.parametrize(
    ("arguments", "status", "reason"),
    [
        (["index", "p"], 0, "LLXR failed: KeyError): 1\n  a.ll"),
        (["check", "p"], 2, "llxr: cannot check p/a.ll: LLXR failed: KeyError"),
    ],
)
def test_a_fault_is_shown_with_its_file_and_its_traceback(faulty, arguments, status, reason):
    run = llxr(*arguments, **faulty)
    assert re.search(r"^llxr: (p/)?a\.ll: LLXR failed$", run.stderr, re.MULTILINE)
    assert "in analyze\n" in run.stderr
    assert r"ValueError: ; \x1b]0;title\x07 [/bold]" in run.stderr
    assert reason in run.stdout + run.stderr
    assert run.returncode == status


def test_a_traceback_is_printed_above_the_progress_bars(faulty):
    screen, terminal = pty.openpty()
    faulty["env"] |= {"TERM": "xterm", "COLUMNS": "200"}
    shown = b""
    with (
        subprocess.Popen([LLXR, "index", "p"], stderr=terminal, **faulty),
        open(screen, "rb") as tty,
    ):
        os.close(terminal)
        with suppress(OSError):  # This is how Linux ends a terminal's output.
            while chunk := tty.read1():
                shown += chunk
    erase_line = b"\x1b[2K"
    assert erase_line + b"llxr: a.ll: LLXR failed\r\n" in shown
    assert b"Analyzing" in shown.partition(b"KeyError\r\n")[2]
    assert b"\x07" not in shown


def test_a_file_that_is_no_libllvm_gets_one_line(tmp_path):
    write_tree(tmp_path, {"a.ll": "", "libLLVM.so": "text"})
    (line,) = llxr("check", "a.ll", "--llvm", "libLLVM.so", cwd=tmp_path).stderr.splitlines()
    assert "libLLVM.so as LLVM: OSError" in line


ANYWHERE = [*"\n\n\n  \t\f\"'\\(){}[]<>&;,=é😀\u2028", "&amp;", "</pre>", "/*", "*/", "//", "x"]
PHRASES = {
    "ll": "define void @f() {|%x = add i32 %x, 1|ret void|, !dbg !1|!1 = !{}|\n; CHECK: |[[X:.*]]|"
    "[[X]]|[[#N+1]]|{{|}}|\n; CHECK-LABEL: @f|\n; RUN: opt < %s|x:|\n",
    "cpp": 'int x|void f() {|f(x);|struct S|\n#define M(a) |\n#include <a.h>|\n#if 0\n|R"(|::',
    "td": 'class C<int n>|def x : C<1>|let n = |!add(|[{|}]|include "a.td"|\n#ifdef X\n|#',
    "py": 'def f():|"""|# |f"{x}"',
    "txt": "word|http://a/b",
}


@pytest.mark.parametrize("suffix", PHRASES)
def test_a_page_has_the_text_of_its_file(client_of, suffix):
    seeded = random.Random(suffix)
    pieces = ANYWHERE + PHRASES[suffix].split("|") * 3
    sizes = [seeded.choice([1, 5, 30, 100, 1000]) for _ in range(40)]
    texts = ["".join(seeded.choices(pieces, k=size)) for size in sizes]
    client = client_of({f"{n}.{suffix}": text.encode() for n, text in enumerate(texts)})
    for number, text in enumerate(texts):
        lines = page(client, f"/xref/p/{number}.{suffix}").all(".l")
        assert "".join(line.text for line in lines) == text.removesuffix("\n") + "\n"
