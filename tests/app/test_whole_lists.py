"""Hierarchies, callers and suggestions have all that belongs in them, or say what they lack."""

import pytest

from tests.asking import get, page

TARGETS = """
    struct Target { virtual void define(); };
    struct X86 : Target { void define() override; };
    struct Arm : Target { void define() override; };
    template <class T> struct Os : T { void define() override; };
    struct Mac : Os<X86> { void define() override; };
    struct Phone : Os<Arm> { void define() override; };
    void any(Target &T) { T.define(); T.define(); }
    void onX86(X86 &T) { T.define(); }
    void onArm(Arm &T) { T.define(); }
    """
OPTIONS = """
    int init(int);
    int First = init(1);
    struct Holder { int Field = init(2); };
    void inside() { init(3); }
    """
TREE = {
    "targets.cpp": TARGETS,
    "options.cpp": OPTIONS,
    "visitor.cpp": "template <class D> struct Walk { void on(); };\n"
    "struct Fold : Walk<Fold> { void on(); };\n",
    **{f"lib/p{n:02}/v.cpp": f"struct V{n:02} {{ void visitAnd() {{}} }};\n" for n in range(20)},
}


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(TREE, verify=False)


def id_of(client, name):
    return get(client, "/api/symbols", q=name)["symbols"][0]["id"]


def tree(client, name, which):
    return page(client, f"/fragment/tree/{id_of(client, name)}", tree=which)


def names(element):
    return [each.words for each in element.all("code")]


@pytest.mark.parametrize(
    ("name", "which", "expected"),
    [
        ("X86", "derived", ["Mac"]),
        ("Mac", "base", ["Os", "X86", "Target"]),
        ("X86::define", "overridden_by", ["Mac::define", "Os::define"]),
        ("Mac::define", "overrides", ["Os::define", "X86::define", "Target::define"]),
    ],
)
def test_a_hierarchy_goes_through_a_mixin_but_not_into_its_other_instances(
    client, name, which, expected
):
    assert names(tree(client, name, which)) == expected


def test_an_override_that_holds_only_in_an_instance_says_so(client):
    related = get(client, "/api/related", id=id_of(client, "Os::define"), relation="overrides")
    assert [(each["line"], each["label"]) for each in related["related"]] == [
        (3, "in an instance of the mixin"),
        (2, "in an instance of the mixin"),
    ]
    shown = page(client, f"/symbol/{id_of(client, 'Os::define')}").words
    assert ":3 in an instance of the mixin" in shown


def test_a_file_stands_for_its_calls_outside_functions(client):
    callers = tree(client, "init", "callers")
    assert names(callers) == ["options.cpp", "inside"]
    assert callers.all(".where")[0].words == "outside functions, at 2 3"


def test_an_override_tells_of_the_calls_through_its_bases(client):
    through = tree(client, "Mac::define", "callers").all(".through")
    assert [(*names(each), each.one(".where").words) for each in through] == [
        ("X86::define", "1 call"),
        ("Target::define", "2 calls"),
    ]
    assert names(page(client, through[1].one("details").attributes["data-branch"])) == ["any"]
    id = id_of(client, "Mac::define")
    (caveat,) = get(client, "/api/references", id=id, role="call")["caveats"]
    assert caveat.endswith("2 of Target::define, 1 of X86::define.")
    assert caveat in page(client, f"/symbol/{id}").words
    assert not get(client, "/api/references", id=id, role="write")["caveats"]


def test_an_override_names_its_base_even_if_no_call_of_that_is_known(client):
    assert names(tree(client, "Fold::on", "callers").one(".through")) == ["Walk::on"]
    (caveat,) = get(client, "/api/references", id=id_of(client, "Fold::on"))["caveats"]
    assert "overrides Walk::on" in caveat


@pytest.mark.parametrize(("typed", "shown"), [("visitAnd", 12), ("visitA", 3)])
def test_suggestions_lead_on_to_the_rest_of_a_name(client, typed, shown):
    *symbols, more = page(client, "/fragment/suggestions", q=f"{typed} -path:p19").all("a")
    assert len(symbols) == shown
    assert more.words.startswith(f"{19 - shown} more named visitAnd")
    assert page(client, more.attributes["href"]).one("#file-count").words == "19 files"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("path:p17 visitAnd", ["V17::visitAnd"]),
        ("visitAnd path:p17", ["V17::visitAnd", "v.cpp"]),
        ("path:p17 visit lang:", ["V17::visitAnd"]),
        ("path:lib/*7/v.cpp -path:p07 visitAnd", ["V17::visitAnd"]),
        ("(path:p16 OR path:/p17/) defs:visitAnd", ["V16::visitAnd", "V17::visitAnd"]),
        ("path:p17 v.cpp", ["lib/p17/v.cpp", "v.cpp"]),
        ('path:"p17', []),
    ],
)
def test_suggestions_keep_to_the_paths_of_the_query(client, typed, expected):
    assert names(page(client, "/fragment/suggestions", q=typed)) == expected
