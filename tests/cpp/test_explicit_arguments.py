"""A template's parameter takes a type or a value, and never the other."""

import pytest

from indexer.model.records import Resolution
from tests.markers import analyze_and_link, check

TEXT = """\
#include "missing/Casting.h"
enum Op { Load };
struct Own {};
template <Op O> bool is(int);
template <spv::Op O> bool foreign(int);
template <class T> bool as(int);
bool run() { return CALL(1); }
"""


@pytest.mark.parametrize(
    ("call", "resolution"),
    [
        ("is<Load>", Resolution.EXACT),
        ("as<Own>", Resolution.EXACT),
        ("foreign<1>", Resolution.EXACT),
        ("is<Own>", Resolution.NONE),
        ("is<int>", Resolution.NONE),
        ("as<Load>", Resolution.NONE),
        ("as<3>", Resolution.NONE),
        ("is<Unknown>", Resolution.CANDIDATES),
        ("foreign<Unknown>", Resolution.CANDIDATES),
        ("foreign<Own>", Resolution.CANDIDATES),
        ("as<Unknown>", Resolution.INFERRED),
    ],
)
def test_a_missing_header_may_hold_the_true_template(call, resolution):
    text = TEXT.replace("CALL", call)
    file = analyze_and_link({"a.cpp": text})["a.cpp"]
    assert file.at(text.rindex(call)).resolution is resolution


def test_an_enum_of_unknown_width_chooses_no_overload():
    text = "enum Big : long { X };\nvoid put(int);\nvoid put(long);\n"
    text += "void run(bool c, Big big) { put(c ? big : 1); }\n"
    file = analyze_and_link({"a.cpp": text})["a.cpp"]
    assert file.at(text.rindex("put")).resolution is Resolution.CANDIDATES


def test_the_argument_chooses_among_overloads():
    text = """\
template <int N> int get(long); // @decl ByValue get
template <class T> int get(short); // @decl ByType get
int a = get<1>(0); // @ref ByValue get
int b = get<char>(0); // @ref ByType get
"""
    check({"main.cpp": text})
