import os

import pytest
from playwright.sync_api import expect

from tests.processes import serving
from tests.trees import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture
def site(tmp_path):
    module, settings = ROOT / "examples/emitted/runtime.ll", {"LLXR_TOKEN": "s3cret"}
    with serving(module, "--pastes", tmp_path, env=os.environ | settings) as address:
        yield address


def test_a_token_in_the_address_signs_in_and_gets_into_no_link(site, visit):
    signed = site.replace("://", "://user:s3cret@")
    page = visit(f"{signed}/xref/runtime/runtime.ll?line=2#3")
    page.locator(".listing a", has_text="@").first.hover()
    expect(page.locator("#card")).to_contain_text("@")
    assert page.evaluate("document.URL") == f"{site}/xref/runtime/runtime.ll?line=2#3"
    assert not page.evaluate("[...document.links].some((link) => link.password)")

    page = visit(f"{signed}/paste")
    page.fill("textarea", "@pasted = global i8 0\n")
    page.click("#paste button")
    expect(page.locator(".listing")).to_contain_text("@pasted")
