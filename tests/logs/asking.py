"""What a test client says of a log in the project `p`."""

from tests.asking import get, position


def steps(client, name, function="energy"):
    return get(client, "/api/timeline", path=f"p/{name}", function=function, limit=1000)["steps"]


def changing(client, name, function="energy"):
    return [each["pass"] for each in steps(client, name, function) if each["changed"]]


def whole_fate(client, path, token):
    return get(client, "/api/fate", **position(client, path, token))


def fate(client, path, token):
    """Gives the passes that made and removed the first instruction with the token."""
    found = whole_fate(client, path, token)
    return [found[end] and found[end]["pass"] for end in ("created", "removed")]
