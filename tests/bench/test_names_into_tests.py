"""The benchmark has to notice a name that leads into a test."""

from app.queries.workspace.catalog import Catalog
from bench.stand_ins import names_in


def test_only_a_name_that_a_test_defines_is_counted(index_of):
    files = {
        "test/mock.h": "int mocked;",
        "lib/a.cpp": '#include "test/mock.h"\nint own;\nint sum = mocked + mocked + own;',
    }
    (project,) = Catalog.open([index_of(files)]).projects.values()
    names = names_in(project, [project.index.file_by_path["lib/a.cpp"]])
    assert {(name.spelling, name.uses, name.test) for name in names} == {
        ("mock.h", 1, "test/mock.h"),
        ("mocked", 2, "test/mock.h"),
        ("own", 1, None),
    }
