from types import SimpleNamespace

from app.queries.workspace.recent import Recent
from indexer.store.parts import File


def test_the_least_recent_go_first_and_the_last_stays_whatever_its_size():
    def file(name, size):
        return File(0, name, "llvm", size, 0, 0, 0, 0, 0, b"", None)

    def open_document(file):
        opened.append(file.path)
        return SimpleNamespace()

    a, b, c, huge = file("a", 40_000), file("b", 40_000), file("c", 40_000), file("huge", 10**6)
    recent, opened = Recent(100_000), []
    for each in a, b, a, c, a, b, huge, huge, a:
        recent.get(each, open_document)
    assert opened == ["a", "b", "c", "b", "huge", "a"]
