"""Asking a test client, and reading what it answers."""

from dataclasses import dataclass, field
from html.parser import HTMLParser

from indexer.tree.sources import decode

VOID_TAGS = {"meta", "link", "input", "br", "col"}


def get(client, route, **parameters):
    response = client.get(route, params=parameters or None)
    assert response.status_code == 200, response.text
    return response.json()


def position(client, path, token, line=None):
    """Of the token's first occurrence in the file, or on that line."""
    for number, text in enumerate(decode(client.get(f"/raw/{path}").content).split("\n"), 1):
        if token in text and line in (None, number):
            return {"path": path, "line": number, "column": text.index(token) + 1}
    raise AssertionError(f"no {token} in {path}")


def places(locations):
    return [f"{each['path']}:{each['line']}" for each in locations]


@dataclass
class Element:
    tag: str
    attributes: dict
    children: list = field(default_factory=list)

    @property
    def text(self):
        return "".join(each if isinstance(each, str) else each.text for each in self.children)

    @property
    def words(self):
        return " ".join(self.text.split())

    @property
    def classes(self):
        return self.attributes.get("class", "").split()

    def all(self, selector):
        """By `tag`, `.class` or `#id`."""
        found = []
        for child in self.children:
            if isinstance(child, Element):
                names = child.tag, f"#{child.attributes.get('id')}"
                if selector in names or (selector[0] == "." and selector[1:] in child.classes):
                    found.append(child)
                found += child.all(selector)
        return found

    def one(self, selector):
        return self.all(selector)[0]


class _TreeBuilder(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("document", {})]

    def handle_starttag(self, tag, attributes):
        element = Element(tag, dict(attributes))
        self.open[-1].children.append(element)
        if tag not in VOID_TAGS:
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag, "the elements are not nested properly"

    def handle_data(self, data):
        self.open[-1].children.append(data)


def page(client, url, status=200, **parameters):
    response = client.get(url, params=parameters or None)
    assert response.status_code == status, response.text
    builder = _TreeBuilder()
    builder.feed(response.text)
    builder.close()
    return builder.open[0]
