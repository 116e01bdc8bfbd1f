import pytest

from tests.asking import get, page, places

SOURCE = """
    struct Node { virtual int size() { return 0; } int Count; };
    struct Leaf : Node { int size() override { return 1; } };
    struct Twig : Leaf { int size() override { return 2; } ~Twig() {} };
    struct Other { int size() { return 3; } int never() { return 4; } };
    int measure(Node &N) { N.Count = 1; return N.size() + N.Count; }
    int twice(Node &N) { return measure(N) + measure(N); }
    int thrice(Node &N) { return twice(N); }
    template <class T> int guess(T &Thing) { return Thing.size(); }
    """


@pytest.fixture(scope="module")
def client(client_of):
    return client_of({"a.cpp": SOURCE})


def symbol(client, name):
    return get(client, "/api/symbols", q=name)["symbols"][0]


def page_of(client, name, **parameters):
    return page(client, f"/symbol/{symbol(client, name)['id']}", **parameters)


def names(element):
    return [each.words for each in element.all("code")]


def test_derived_classes_and_bases_are_trees(client):
    derived = page_of(client, "Node").one("#derived").one(".tree")
    assert names(derived) == ["Leaf", "Twig"]
    assert names(derived.one(".tree")) == ["Twig"]
    assert names(page_of(client, "Twig").one("#base")) == ["Leaf", "Node"]


def test_overrides_are_related_both_ways(client):
    related = get(client, "/api/related", id=symbol(client, "Leaf::size")["id"])["related"]
    assert [each["relation"] for each in related] == ["overrides", "overridden_by"]
    assert places(related) == ["p/a.cpp:1", "p/a.cpp:3"]
    assert related[0]["id"] == symbol(client, "Node::size")["id"]


def test_callers_and_callees_open_a_level_at_a_time(client):
    def opened(element):
        return page(client, element.one("details").attributes["data-branch"])

    callers = opened(page_of(client, "measure").one("#callers"))
    assert names(callers) == ["twice"]
    assert names(opened(callers)) == ["thrice"]
    assert names(page_of(client, "measure", show="callees").one("#callees")) == ["Node::size"]


def test_references_narrow_to_a_role(client):
    id = symbol(client, "Count")["id"]
    (write,) = get(client, "/api/references", id=id, role="write")["references"]
    assert (write["role"], write["column"]) == ("write", 26)
    shown = page_of(client, "Count", show="references", role="read")
    assert shown.one(".facets").words == "all read 1 write 1"
    assert [row.classes for row in shown.one(".rows").all("li")] == [["read"]]


def test_possible_references_stand_apart(client):
    shown = page_of(client, "Node::size")
    assert [each.words for each in shown.one("#references").all(".scope")] == ["in measure()"]
    assert [each.words for each in shown.one("#possible").all(".scope")] == ["in guess()"]


@pytest.mark.parametrize(
    ("name", "unreferenced"),
    [("never", True), ("Other::size", False), ("Twig::size", False), ("~Twig", False)],
)
def test_unreferenced_is_only_what_nothing_could_use(client, name, unreferenced):
    assert symbol(client, name)["unreferenced"] is unreferenced


def test_a_friend_declarations_comment_is_not_the_classs_documentation(client_of):
    client = client_of({"a.h": "class A {};\nclass B {\n  /// To clone.\n  friend class A;\n};\n"})
    assert not page_of(client, "A").all(".doc")
