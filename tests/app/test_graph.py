import re

import pytest

from app.values.places import Location

IR = """\
define void @f(i32 %x, i1 %c) {
  switch i32 %x, label %"<b>" [ i32 1, label %loop
                                i32 -2, label %loop ]
loop:
  br i1 %c, label %loop, label %"<b>"
"<b>":
  ret void
}
!0 = !{!1}
!1 = !{i32 7}
"""


def chain(blocks, padding=0):
    filler = "  fence seq_cst\n" * padding
    body = "".join(f"b{n}:\n{filler}  br label %b{n + 1}\n" for n in range(blocks))
    return f"define void @g() {{\n{body}b{blocks}:\n  ret void\n}}\n"


@pytest.fixture(scope="module")
def client(client_of):
    return client_of({"a.ll": IR, "long.ll": chain(20, 80), "huge.ll": chain(1000)})


def test_edges_are_labelled_and_names_escaped(client, caplog):
    page = client.get("/graph/p/a.ll?line=5").text
    assert re.findall(r'class="edge( back)?" data-label="(.*?)"', page) == [
        ("", "default"),
        ("", "1, -2"),
        (" back", "true"),
        ("", "false"),
    ]
    assert "&lt;b&gt;:" in page
    assert ">0:<" in page
    assert caplog.messages == []  # A failure of Graphviz would be logged.


def test_limits(client):
    page = client.get("/graph/p/long.ll?line=1").text
    assert "b20:" in page
    assert "fence" not in page
    assert "1,001 blocks" in client.get("/graph/p/huge.ll?line=1").text
    assert client.get("/graph/p/a.ll?line=9").status_code == 404


def test_a_finding_marks_its_instruction(examples):
    assert 'data-finding="error"' in examples.get("/graph/examples/broken/dominance.ll?line=2").text


def test_notes(client):
    def at(line, column):
        return (
            client.app.state.watcher.browser(1)
            .symbols.hover(Location("p/a.ll", line, column))
            .notes
        )

    assert [name for name, _ in at(4, 1)[0].places] == ["%0", "%loop"]
    assert at(1, 14)[0].graph.line == 1
    assert at(5, 3)[0].reference.endswith("#br-instruction")
    assert [note.code for note in at(9, 1)] == ["!1 = !{i32 7}"]
