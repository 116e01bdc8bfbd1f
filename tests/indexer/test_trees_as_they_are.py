"""Ignored files and symbolic links."""

import pytest

from app.queries.browser import Browser
from indexer.errors import UserError
from indexer.store.open import open_index
from indexer.tree.ignored import KeptIgnored
from tests.checkouts import commit
from tests.trees import write_tree

SOURCE = "int expr() { return 1; }\n"


def paths(db):
    return [file.path for file in open_index(db).files]


def test_ignored_files_are_labelled_and_last_or_left_out(tmp_path, index_of, caplog):
    commit(tmp_path, "one", {".gitignore": "build/\n", "src/expr.cpp": SOURCE})
    write_tree(tmp_path, {"build/expr.cpp": SOURCE})
    hits = Browser.open([index_of(tmp_path)]).search.results("expr").hits
    ranked = [(each.path, each.is_ignored) for each in hits]
    assert ranked == [("p/src/expr.cpp", False), ("p/build/expr.cpp", True)]
    assert "--gitignore" in caplog.text
    assert paths(index_of(tmp_path, keeps_ignored=KeptIgnored.NONE)) == ["src/expr.cpp"]


def test_links_are_followed_once_and_only_when_asked(tmp_path, index_of):
    write_tree(tmp_path, {"real/lib/a.c": SOURCE, "real/b.c": SOURCE})
    (root := tmp_path / "farm").mkdir()
    for name, target in {
        "b.c": "../real/b.c",
        "lib": "../real/lib",
        "up": "..",
        "no": "no",
    }.items():
        (root / name).symlink_to(target)
    (tmp_path / "real/lib/loop").symlink_to(".")
    with pytest.raises(UserError, match="--follow-links"):
        index_of(root)
    assert paths(index_of(root, follow_links=True)) == ["b.c", "lib/a.c"]


def test_no_link_leads_to_what_is_hidden_or_excluded(tmp_path, index_of):
    write_tree(tmp_path, {"a.c": SOURCE, ".keys/b.c": SOURCE, "gen/c.c": SOURCE})
    (tmp_path / "keys").symlink_to(".keys")
    (tmp_path / "c.c").symlink_to("gen/c.c")
    assert paths(index_of(tmp_path, follow_links=True, excludes=["gen"])) == ["a.c"]
