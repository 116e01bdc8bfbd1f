import json
import os

import pytest
from fastapi.testclient import TestClient

from app.commands.index import run
from app.commands.index_flags import IndexFlags
from app.main import create_app
from app.settings import Settings
from indexer.errors import UserError
from indexer.languages.cpp.compiled.installed import find_libclang, resource_folder
from indexer.model.lines import Lines
from indexer.model.records import Linkage, Resolution, Role
from indexer.options.given import Options
from indexer.stages.pipeline import build_index
from indexer.store.open import open_index
from tests.trees import lacking, write_tree

TREE = {
    "inc/lib.h": """
        struct Red { int paint(); };
        struct Blue { int paint(); };
        template <class T> struct Box { T get() { return T(); } };
        void pick(int);
        void pick(long);
        #define FIELD(name) int name;
        #include <getter.h>
        struct Made { FIELD(width)
          GETTER(Height) };
        inline void shared() { pick(ARGUMENT); }
        template <class T> using Crate = Box<T>;
        #define FUNCTION(parameters, body) inline int made parameters { return body; }
        FUNCTION((Crate<int> crate), __builtin_abs(crate.get()))
        template <class T> struct Shelf { template <class U> using /* a */ Slot = Box<U>; };
        inline Shelf<int>::Slot<int> slot;
    """,
    "odd.h": "\ufeff// é😀\r\n/* ü */ void odd(int);\r\n/* ü */ void odd(long);\r\n".encode()
    + b"/* \xe9 */ inline void use() { odd(1 + 1L); }\r\n",
    "a.cpp": """
        #include "lib.h"
        #include "odd.h"
        #include <outside.h>
        int f(Made made, Box<decltype(Blue())> box) {
          pick(sizeof(int) ? 1L : 2);
          far().paint();
        #ifdef UNSET
          Red().paint();
        #endif
          return box.get().paint() + made.width + made.getHeight();
        }
    """,
    "b.cpp": '#include "lib.h"\n#include <Intrinsics.inc>\nint id = llvm::Intrinsic::pop;\n',
    "Intrinsics.td": 'class Intrinsic { string TargetPrefix = ""; }\ndef int_pop : Intrinsic;\n',
    "broken.cpp": '#include "lib.h"\nint g(Red red) { return red.paint() + missing; }\n',
    "unlisted.cpp": '#include "lib.h"\nint Blue::paint() { return 0; }\n',
}
OUTSIDE = {
    "Intrinsics.inc": "namespace llvm::Intrinsic { enum { pop }; }",
    "getter.h": "#define GETTER(name) int get##name();",
    "outside.h": "struct Far { int paint(); }; Far far();",
}
COMMANDS = [("broken.cpp", "1"), ("a.cpp", "1L"), ("b.cpp", "1")]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """A tree that is reached through a symbolic link, and its database."""
    try:
        find_libclang()
    except UserError as error:
        lacking(str(error))
    folder = tmp_path_factory.mktemp("build")
    (folder / "p").symlink_to(write_tree(folder / "real", TREE))
    write_tree(folder / "out", OUTSIDE)
    flags = "-I../p/inc -I. -MD -MF x.d -o x.o"
    entries = [
        {"directory": "out", "file": f"../p/{file}", "command": f"c++ {flags} -DARGUMENT={value}"}
        for file, value in COMMANDS
    ]
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return folder


def indexed(build, jobs):
    db = build / f"{jobs}.db"
    build_index(build / "p", db, Options(jobs=jobs, compile_commands=build))
    return open_index(db)


@pytest.fixture(scope="module")
def index(build):
    return indexed(build, jobs=1)


def link_at(index, path, text):
    """Of the name that begins the text."""
    file = index.file_by_path[path]
    spans = index.analyses.spans(file)
    target = spans.target[spans.at(index.texts.text(file).index(text))]
    return index.analyses.links(file)[target]


def sites(index, link):
    return {f"{s.file.path}:{s.line}" for key in link.symbols for s in index.sites.of_symbol(key)}


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.cpp", "pick(", {"inc/lib.h:5"}),
        ("a.cpp", "get()", {"inc/lib.h:3"}),
        ("a.cpp", "paint() +", {"inc/lib.h:2", "unlisted.cpp:2"}),
        ("a.cpp", "width", {"inc/lib.h:8"}),
        ("a.cpp", "getHeight", {"inc/lib.h:9"}),
        ("a.cpp", '"lib.h"', {"inc/lib.h:1"}),
        ("b.cpp", "pop", {"Intrinsics.td:2"}),
        ("odd.h", "odd(1", {"odd.h:3"}),
        ("inc/lib.h", "pick(ARGUMENT", {"inc/lib.h:5"}),
    ],
)
def test_a_use_leads_exactly_to_its_symbol(index, path, text, expected):
    link = link_at(index, path, text)
    assert (link.resolution, sites(index, link)) == (Resolution.EXACT, expected)


@pytest.mark.parametrize("name", ["Crate", "Slot"])
def test_an_alias_template_is_one_symbol(index, name):
    (site,) = index.sites.named(name, Role.DEFINITION)
    assert link_at(index, "inc/lib.h", f"{name}<int>").symbols == (site.symbol,)


def test_a_parameter_made_by_a_macro_is_a_local(index):
    file = index.file_by_path["inc/lib.h"]
    spans, text = index.analyses.spans(file), index.texts.text(file)
    (defined,), (used,) = (spans.target[spans.start == text.index(t)] for t in ("crate)", "crate."))
    assert defined == used
    assert index.analyses.targets(file)[used].linkage is Linkage.LOCAL
    assert list(spans.role[spans.target == used]).count(Role.DEFINITION) == 1


@pytest.mark.parametrize(("path", "text"), [("a.cpp", "paint();"), ("inc/lib.h", "__builtin")])
def test_a_name_from_outside_the_tree_leads_nowhere(index, path, text):
    link = link_at(index, path, text)
    assert (link.resolution, link.open) == (Resolution.NONE, False)


@pytest.mark.parametrize(("path", "text"), [("a.cpp", "paint();\n#endif"), ("broken.cpp", "paint")])
def test_where_the_compiler_is_silent_the_inferred_answer_stays(index, path, text):
    link = link_at(index, path, text)
    assert (link.resolution, sites(index, link)) == (Resolution.INFERRED, {"inc/lib.h:1"})


def test_mentions_and_names_follow_the_new_links(index):
    by_int, by_long = sorted(index.sites.named("pick", Role.DECLARATION), key=lambda s: s.line)
    assert index.uses.in_use([by_int.symbol, by_long.symbol]) == {by_long.symbol}
    assert index.uses.counts([by_long.symbol]) == {by_long.symbol: 2}
    assert index.names.files_naming("getHeight", defining=True) == [
        index.file_by_path["inc/lib.h"].id
    ]


def test_a_symbol_made_by_a_macro_is_served(build, index):
    (site,) = index.sites.named("getHeight", Role.DEFINITION)
    assert (site.qualifier, site.linkage) == ("Made::", Linkage.LINKED)
    assert Lines(index.texts.text(site.file)).position(
        index.texts.text(site.file).index("GETTER(H")
    ) == (
        site.line,
        site.column,
    )
    client = TestClient(create_app(Settings(db=[build / "1.db"])), base_url="http://localhost")
    assert "GETTER" in client.get("/xref/p/inc/lib.h").raise_for_status().text


def test_the_answers_do_not_depend_on_the_number_of_jobs(build, index):
    def answers(index):
        return [
            (index.analyses.spans(file).target.tolist(), index.analyses.links(file))
            for file in index.files
        ]

    assert answers(indexed(build, jobs=3)) == answers(index)


def test_the_summary_gives_the_first_error_and_nothing_is_written(build, capsys):
    run(build / "p", build / "summary.db", IndexFlags(jobs=1, compile_commands=str(build)))
    summary = capsys.readouterr().out
    assert "Failed to compile, and kept the build-free answers: 1\n  broken.cpp: " in summary
    assert "2:39: error: use of undeclared identifier 'missing'" in summary
    assert sorted(os.listdir(build / "out")) == list(OUTSIDE)


def test_a_missing_libclang_says_what_to_install(build, monkeypatch, caplog):
    monkeypatch.setenv("LLXR_LIBCLANG", str(build / "libclang.so"))
    with pytest.raises(UserError, match="apt install libclang-dev"):
        build_index(build / "p", build / "none.db", Options(compile_commands=build))
    assert not (build / "none.db").exists()
    assert caplog.messages == []


def test_links_into_a_used_index_stay_and_an_unknown_target_is_left_out(build, tmp_path, index_of):
    used = index_of(build / "out", name="outside")
    write_tree(tmp_path, {"p/a.cpp": "#include <outside.h>\nint a = far().paint();\n"})
    entry = {"directory": ".", "file": "p/a.cpp", "command": f"own-cpu-elf-g++ -I{build}/out"}
    (tmp_path / "compile_commands.json").write_text(json.dumps([entry]))
    options = Options(jobs=1, compile_commands=tmp_path, uses=[used])
    assert build_index(tmp_path / "p", tmp_path / "a.db", options).build.failures == []
    link = link_at(open_index(tmp_path / "a.db"), "a.cpp", "paint")
    assert sites(open_index(used), link) == {"outside.h:1"}


def test_clangs_own_headers_are_found_beside_its_library(tmp_path):
    write_tree(tmp_path, {"lib/libclang.so": "", "lib/clang/21/include/stddef.h": ""})
    assert resource_folder(f"{tmp_path}/lib/libclang.so", "21") == f"{tmp_path}/lib/clang/21"
