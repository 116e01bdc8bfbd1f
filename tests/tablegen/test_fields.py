"""A record's fields as evaluated, in the API and on its page."""

import pytest

from indexer.languages.tablegen.evaluate import inspection
from indexer.languages.tablegen.read.analysis import analyze
from tests.asking import get, page, position
from tests.tablegen.tree import TREE

MORE = """
    include "ZedInstrInfo.td"
    def imm;
    class Holder<dag d> { dag Held = d; }
    def Shadowed : Holder<(ops imm:$imm, (GPR $a, $b))> { bits<2> imm; bits<3> Inst = {1, imm}; }
    def Borrowed { string Text = !cast<Op>("POP" # "rm").AsmString; }
    def Partly : Holder<(ops 1, Absent)>, Gone;
    def Nested { Predicate When = Predicate<"a" # "<b>">; }
"""


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(TREE | {"lib/Target/Zed/More.td": MORE})


def id_of(client, name):
    return get(client, "/api/symbols", q=name, lang="tablegen")["symbols"][0]["id"]


def values(client, name):
    fields = get(client, "/api/fields", id=id_of(client, name))["fields"]
    return {each["name"]: each["value"] for each in fields}


def test_a_record_that_a_defm_makes_has_operands_predicates_and_pattern_first(client):
    assert list(values(client, "POPrr").items())[:5] == [
        ("OutOperandList", "(outs GPR:$dst)"),
        ("InOperandList", "(ins GPR:$src)"),
        ("Predicates", "[HasCount]"),
        ("Pattern", "[(set GPR:$dst, (ctpop GPR:$src))]"),
        ("AsmString", '"pop $dst, $src"'),
    ]


def test_a_name_in_cpp_has_the_fields_of_its_record(client):
    at = position(client, "p/lib/Target/Zed/ZedISelLowering.cpp", "POPrr")
    assert get(client, "/api/fields", **at) == get(client, "/api/fields", id=id_of(client, "POPrr"))


def test_a_value_sees_only_the_fields_that_are_declared_before_it(client):
    found = values(client, "Shadowed")
    assert found["Held"] == "(ops imm:$imm, (GPR ?:$a, ?:$b))"
    assert found["Inst"] == "{ 1, imm{1}, imm{0} }"


def test_a_value_may_come_from_a_record_that_another_file_makes(client):
    assert values(client, "Borrowed") == {"Text": '"pop.m $dst, $src"'}


def test_an_anonymous_record_is_written_as_its_class_and_stays_text(client):
    shown = page(client, f"/symbol/{id_of(client, 'Nested')}")
    assert shown.one("#fields").one("dd").text == 'Predicate<"a<b>">'


def test_what_is_not_known_says_so(client):
    answer = get(client, "/api/fields", id=id_of(client, "Partly"))
    assert [(each["value"], each["known"]) for each in answer["fields"]] == [
        ("(ops 1, <unknown>)", False)
    ]
    assert "no class Gone" in answer["problem"]
    shown = page(client, f"/symbol/{id_of(client, 'Partly')}").one("#fields")
    assert shown.one(".warning").words == "unknown"
    assert "no class Gone" in shown.words


def test_a_name_in_a_value_leads_to_its_record(client):
    links = page(client, f"/symbol/{id_of(client, 'POPrr')}").one("#fields").all("a")
    addresses = {each.words: each.attributes["href"] for each in links}
    assert addresses["ctpop"] == f"/symbol/{id_of(client, 'ctpop')}"


def test_a_defm_lists_its_records(client):
    shown = page(client, f"/symbol/{id_of(client, 'POP')}")
    assert [each.words for each in shown.one("#made").all("a")] == ["POPrr", "POPrm"]
    assert not shown.all("#fields")
    made = get(client, "/api/fields", id=id_of(client, "POP"))["made"]
    assert made == [id_of(client, "POPrr"), id_of(client, "POPrm")]


def test_an_evaluation_that_runs_out_of_time_says_so(client, monkeypatch):
    monkeypatch.setattr(inspection, "MAX_SECONDS", -1)
    assert "out of time" in get(client, "/api/fields", id=id_of(client, "Shadowed"))["problem"]


def test_a_record_that_derives_from_a_deftype_has_its_own_fields(client_of):
    client = client_of({"a.td": "class Foo; deftype T = Foo; def Derived : T { int b = 2; }"})
    assert values(client, "Derived") == {"b": "2"}


def test_a_file_says_when_outer_lets_are_dropped():
    assert analyze("let v = 1 in " * 32 + "def x;").problem is None
    assert "more than 32 `let`" in analyze("let v = 1 in " * 33 + "def x;").problem
