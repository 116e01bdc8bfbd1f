"""Hierarchies agree with libclang's, and the benchmark notices where they do not."""

import sys

import pytest

from bench.hierarchies.__main__ import main
from tests.trees import llvm_19, write_tree

SOURCE = """
    struct Target { virtual void define(); virtual ~Target(); };
    struct X86 : Target { void define() override; };
    struct Arm : Target { ~Arm(); };
    template <class T> struct Os : T { void define() override; };
    template <class T> using Apple = Os<T>;
    namespace { struct Mac : Apple<X86> { void define() override; }; }
    struct Phone : Os<Arm> { void define(); };
    """


@pytest.mark.parametrize(
    ("indexed", "expected"),
    [
        (SOURCE, ["6 6 0", "7 7 0", "2 2 0"]),
        (SOURCE.replace("Apple<X86>", "Apple<Arm>"), ["6 5 1", "7 6 0", "2 1 0"]),
    ],
)
def test_pairs_are_counted(index_of, tmp_path, monkeypatch, capsys, indexed, expected):
    tree, db = (
        write_tree(tmp_path, {"llvm/lib/a.cpp": SOURCE}),
        index_of({"llvm/lib/a.cpp": indexed}),
    )
    monkeypatch.setattr(sys, "argv", ["", str(tree), "--db", str(db), "--llvm", str(llvm_19())])
    main()
    rows = capsys.readouterr().out.splitlines()[-3:]
    assert [" ".join(row.split()[-3:]) for row in rows] == expected
