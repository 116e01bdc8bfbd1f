"""Open pages follow an index that is being made, and then the tree."""

import pytest
from playwright.sync_api import expect

from indexer.store.open import open_index
from tests.app.test_pending import TREE, has_text
from tests.indexer.test_stages import killed_runs, run
from tests.processes import serving
from tests.trees import write_tree

pytestmark = pytest.mark.slow


def test_pages_learn_without_a_click_that_the_index_has_moved_on(visit, tmp_path, monkeypatch):
    root, db = write_tree(tmp_path / "p", TREE), tmp_path / "p.db"
    next(_ for _ in killed_runs(root, db, monkeypatch) if has_text(open_index(db)))
    with serving("--db", db) as address:
        waiting, file = visit(f"{address}/checks"), visit(f"{address}/xref/p/b.cpp")
        search = visit(f"{address}/search?q=defs:*")
        expect(waiting.locator("h1")).to_have_text("Waiting for the index")
        expect(search.locator("h1")).to_contain_text("No line matches")
        expect(file.locator("#progress")).to_contain_text("No indexer is at work")

        run(root, db)
        expect(waiting.locator("h1")).to_have_text("Checks that no file triggers")
        expect(search.locator("h1")).to_contain_text("Results for")
        file.locator("#fuller").get_by_text("Reload").click()
        expect(file.locator(".listing a[href$='a.h#1']").first).to_be_visible()
        expect(file.locator("#progress")).to_be_hidden()

        run(write_tree(root, {"b.cpp": "int edited;\n"}), db)
        expect(file.locator("#status")).to_contain_text("This file has changed")
        expect(search.locator("#status")).to_contain_text("The index has changed")
        for page in waiting, file, search:
            page.close()
    visit.errors[:] = [each for each in visit.errors if "503" not in each and "409" not in each]
