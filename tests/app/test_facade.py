"""The facade gives plain values, for an index or for a text, and front ends need nothing else."""

import ast
import dataclasses
import gc
import re
import weakref
from collections.abc import Iterator
from enum import Enum

import msgspec
import psutil
import pytest

from app.errors import NotFoundError
from app.queries.browser import Browser
from app.queries.workspace.catalog import Catalog
from app.values.findings import FindingFilter
from app.values.places import Location
from app.values.symbols import SymbolFilter
from indexer.registry import LANGUAGES
from indexer.stages.text_indexer import TextIndexer
from tests.tablegen.tree import TREE as BACK_END
from tests.trees import ROOT

MODULE = """\
; RUN: opt -S %s | FileCheck %s
; CHECK: [[SUM:%.*]] = add
; CHECK: ret i32 [[SUM]]
define i32 @f(i32 %x) !dbg !1 {
  %early = add i32 %sum, 1
  %sum = add i32 %x, 1
  ret i32 %sum, !dbg !2
}
!0 = !DIFile(filename: "a.cpp", directory: "/p")
!1 = distinct !DISubprogram(name: "f", file: !0, line: 1)
!2 = !DILocation(line: 1, scope: !1)
declare i32 @llvm.ctpop.i32(i32)
"""
SOURCE = "struct A { virtual int f(); };\nstruct B : A { int f() override { return A::f(); } };\n"


def test_a_text_that_is_in_no_index_is_answered_for():
    browser, path = Browser.from_text("/tmp/unsaved.ll", MODULE)
    assert path == "text/unsaved.ll"
    use = Location(path, 7, 12)
    assert browser.symbols.definitions(use).items == [Location(path, 6, 3)]
    assert [each.location.line for each in browser.symbols.references(use).items] == [5, 7]
    assert browser.symbols.hover(use).symbol.signature == "%sum = add i32 %x, 1"
    assert browser.symbols.definitions(Location(path, 3, 20)).items == [Location(path, 2, 12)]
    assert [entry.name for entry in browser.files.outline(path)] == ["f", "llvm.ctpop.i32"]
    assert [line.number for line in browser.search.results("refs:%x").hits[0].lines] == [4, 6]
    (found,) = browser.findings.matching(
        FindingFilter(message="Instruction does not dominate all uses!")
    ).items
    assert found.finding.line == 5


def test_an_indexer_that_is_kept_starts_no_more_processes():
    indexer = TextIndexer(in_child=False)

    def errors_and_children(text):
        browser, _ = Browser.from_text("a.ll", text, indexer)
        return browser.findings.matching(FindingFilter()).total, set(psutil.Process().children())

    errors, children = errors_and_children("@g = global i8 0\n")
    assert (errors, errors_and_children("@g = global i8 %x\n")) == (0, (1, children))


def test_a_text_is_linked_within_itself():
    browser, path = Browser.from_text("a.cpp", SOURCE)
    (override,) = browser.joins.related(Location(path, 1, 24)).items
    assert (override.relation, override.symbol.qualified_name) == ("overridden_by", "B::f")
    with pytest.raises(NotFoundError):
        browser.files.outline("text/other.cpp")


def test_a_method_after_a_free_function_is_not_shown_as_its_member():
    browser, path = Browser.from_text("a.cpp", "struct A { int f(); };\nint g();\nint A::f() {}\n")
    assert [entry.is_member for entry in browser.files.outline(path)] == [False, True, False, False]


@pytest.mark.parametrize("name", ["empty.ll", "empty.td", "", "a/"])
def test_an_empty_text_has_nothing(name):
    browser, path = Browser.from_text(name, "")
    assert (browser.files.outline(path), browser.search.results("x").hits) == ([], [])


def assert_plain(value):
    if isinstance(value, str | bytes | int | float | Enum | None):
        return
    if isinstance(value, dict):
        parts = [*value, *value.values()]
    elif isinstance(value, list | tuple | set | Iterator):
        parts = list(value)
    else:
        plain_modules = "app.values", "indexer.model.findings", "indexer.model.records"
        assert type(value).__module__.startswith(plain_modules), type(value)
        is_struct = isinstance(value, msgspec.Struct)
        fields = msgspec.structs.fields(value) if is_struct else dataclasses.fields(value)
        parts = [getattr(value, field.name) for field in fields]
    for part in parts:
        assert_plain(part)


def test_every_answer_is_made_of_plain_values(index_of):
    files = {"m.ll": MODULE, "a.cpp": SOURCE, "v.ll": "@g = global i8 0\n"}
    files["a.log"] = (ROOT / "examples/passes/energy.log").read_text()
    browser = Browser.open([index_of(files | BACK_END)])
    method = Location("p/a.cpp", 1, 24)
    id, module = browser.symbols.resolve(method).symbols[0].id, "p/m.ll"
    log, query = "p/a.log", 'add OR shape:"add X, C"'
    arguments = {
        "workspace": {
            "projects pending lacking": (),
            "project_at": (ROOT,),
            "counterparts": (module,),
        },
        "files": {
            "folder has is_file is_fragment is_provisional": (module,),
            "info text content tokens outline regions": (module,),
            "definitions_in page beside can_rename_in": (module,),
            "chunk control_flow": (module, 4),
            "token marks": (method,),
            "readme": (browser.files.folder("p"),),
            "paths_in": ("p",),
            "require_version": (module, browser.files.info(module).version),
            "has_content": (module, b""),
            "same_lines": ("p/a.cpp", ["int other;"]),
            "renamed": (Location(module, 6, 3), "total"),
            "text_of_lines": (module, 1, 2),
            "code": (module, 0, 200),
        },
        "symbols": {
            "resolve hover definitions references definitions_page": (method,),
            "find": ("f", SymbolFilter()),
            "named": ("f", 2),
            "calls": (id, True),
            "tree": (id, "overridden_by"),
            "page": (id,),
        },
        "joins": {
            "related goto_undeclared": (method,),
            "related_page": (id, "overridden_by"),
            "fields": (browser.symbols.find("POPrr", SymbolFilter()).items[0].id,),
            "chains_named": ("llvm.ctpop",),
            "node_page": ("p", "ISD::CTPOP"),
            "intrinsic_page": ("p", "llvm.ctpop"),
            "matchers": ("shape:add",),
        },
        "search": {
            "all_results hints places_meant": ("add",),
            "results facets": (query,),
            "lines_matching lines_matching_page": (module, "add", None, 9),
            "cursor_before": ("add", f"{browser.generation}-1", 1),
            "starting_points": ("p",),
            "results_and_count": ("add", 0, 9, 0),
            "page": ("f", None, 9),
            "suggestions": ("f", 9),
            "completions": ("f", [], 9),
        },
        "findings": {"matching page": (FindingFilter(),), "check_coverage": ()},
        "timelines": {
            "valid_module": ("p/v.ll",),
            "module_diff": (module, "p/v.ll"),
            "logged_functions": (log,),
            "logged_function_at fate": (log, 345),
            "steps": (log, "square"),
            "page": (log, "energy", Location(log, 375, 1), Location(log, 345, 1)),
            "is_log": (browser.files.folder("p"),),
        },
    }
    folders = {each.parent.name for each in (ROOT / "app/queries").glob("*/__init__.py")}
    assert folders == {*arguments, "history"}  # History needs a repository.
    for folder, by_names in arguments.items():
        member = getattr(browser, folder)
        calls = {name: given for names, given in by_names.items() for name in names.split()}
        assert calls.keys() == {name for name in vars(type(member)) if name[0] != "_"}
        for name, given in calls.items():
            assert_plain(getattr(member, name)(*given))


def test_a_file_that_was_read_is_freed_without_the_collector(index_of):
    catalog = Catalog.open([index_of({"m.ll": MODULE, "a.cpp": SOURCE})])
    browser = Browser(catalog)
    gc.disable()
    try:
        list(browser.files.page("p/m.ll").listing.chunks)
        list(browser.files.beside("p/m.ll").module.chunks)
        browser.symbols.hover(Location("p/m.ll", 3, 20))
        project, document = catalog.locate("p/m.ll")
        parts = [weakref.ref(each) for each in (document, document.with_embedded, document.syntax)]
        project._small._documents.clear()
        del document
        assert [part() for part in parts] == [None] * 3
    finally:
        gc.enable()


def test_front_ends_name_no_language():
    names = {each.name for each in LANGUAGES} - {"text"}  # It is also a format of `llxr check`.
    for folder in ("routes", "commands", "rendering", "values"):
        for file in (ROOT / "app" / folder).glob("*.py"):
            nodes = ast.walk(ast.parse(file.read_text()))
            assert not names & {n.value for n in nodes if isinstance(n, ast.Constant)}, file
    for file in [*(ROOT / "templates").rglob("*.html"), *(ROOT / "static" / "js").glob("*.js")]:
        assert not names & set(re.findall(r"""["'](\w+)["']""", file.read_text())), file
