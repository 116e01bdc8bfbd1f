"""The manual names everything that can be used, and its examples work."""

import re
import shutil

import pytest
from fastapi.testclient import TestClient
from typer.main import get_command

from app.cli import cli
from app.main import create_app
from app.query_language.tokens import FIELDS
from app.settings import Settings
from tests.checkouts import commit
from tests.trees import ROOT

DOCS = {path.name: path.read_text() for path in (ROOT / "docs").glob("*.md")}
CURLS = re.findall(r"curl 'localhost:8000(.*)'", "".join(DOCS.values()))


@pytest.fixture(scope="module")
def examples(index_of, tmp_path_factory):
    checkout = shutil.copytree(ROOT / "examples", tmp_path_factory.mktemp("docs") / "examples")
    commit(checkout, "Add the examples", {})
    settings = Settings(db=[index_of(checkout, name="examples")], repository=[checkout])
    return TestClient(create_app(settings), base_url="http://localhost")


@pytest.mark.parametrize("url", CURLS)
def test_each_curl_example_finds_something(examples, url):
    response = examples.get(url)
    assert response.status_code == 200
    if "json" in response.headers.get("content-type", "") and isinstance(response.json(), dict):
        assert all(
            value != []
            for key, value in response.json().items()
            if key not in ("hints", "made", "changed", "pending", "caveats")
        )


def test_every_api_route_has_an_example(examples):
    paths = examples.get("/openapi.json").json()["paths"]
    routes = {path for path, methods in paths.items() if "/api/" in path and "get" in methods}
    routes = {path.replace("{project}", "examples") for path in routes}
    assert routes == {url.partition("?")[0] for url in CURLS if "/api/" in url}


def test_every_link_between_the_pages_leads_to_a_heading():
    def anchors(page):
        headings = re.findall(
            r"^#+ (.*)", DOCS.get(page) or (ROOT / page).read_text(), re.MULTILINE
        )
        return {"", *(re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings)}

    readme = (ROOT / "README.md").read_text().replace("(docs/", "(")
    for name, text in (*DOCS.items(), ("README.md", readme)):
        for page, anchor in re.findall(r"\]\(([\w-]+\.md|(?=#))#?([\w-]*)\)", text):
            assert anchor in anchors(page or name), (name, page, anchor)


def test_every_setting_flag_and_query_term_is_documented():
    text = DOCS["commands.md"]
    assert [name for name in Settings.model_fields if f"LLXR_{name.upper()}`" not in text] == []
    options = [each for command in get_command(cli).commands.values() for each in command.params]
    flags = [each.opts + each.secondary_opts for each in options if each.opts[0].startswith("--")]
    assert [names for names in flags if not any(name in text for name in names)] == []
    assert [field for field in FIELDS if f"{field}:" not in DOCS["search.md"]] == []
