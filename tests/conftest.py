import gc
import os
import signal

import pytest
from anyio.from_thread import start_blocking_portal
from fastapi.testclient import TestClient
from hypothesis import settings

from app.main import create_app
from app.settings import Settings
from indexer.options.given import Options
from indexer.stages.pipeline import build_index
from tests.processes import InProcess
from tests.trees import ROOT, write_tree

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Without bytecode, each of the many processes that the tests start would compile LLXR again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
gc.set_threshold(50_000)  # As the command does.
os.environ["LLXR_WORKERS"] = "1"  # More would only make each server slower to start.
# A shell's background job ignores SIGINT, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _without_waiting_for_the_disk():
    """No test can cut the power, and a small index would spend much of its time in `fsync`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("indexer.store.holding.sync", lambda path: None)
        yield


@pytest.fixture(autouse=True)
def _surviving_a_closed_pipe():
    """`llxr search` lets SIGPIPE end its process, and a test may have run that in this one."""
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)


@pytest.fixture(scope="session")
def index_of(tmp_path_factory):
    """Indexes a folder, or a dict of paths and contents, as the project `p`."""

    def build(tree, **options):
        folder = tmp_path_factory.mktemp("index")
        root = write_tree(folder / "p", tree) if isinstance(tree, dict) else tree
        defaults = {"name": "p", "executor": None if "jobs" in options else InProcess()}
        build_index(root, folder / "index.db", Options(**defaults | options))
        return folder / "index.db"

    return build


@pytest.fixture(scope="session")
def client_of(index_of):
    def serve(tree, **options):
        app = create_app(Settings(db=[index_of(tree, **options)]))
        client = TestClient(app, base_url="http://localhost")
        client.portal = portal  # Without one, each request starts an event loop and its threads.
        return client

    with start_blocking_portal() as portal:
        yield serve


@pytest.fixture(scope="session")
def examples(client_of):
    return client_of(ROOT / "examples", name="examples")
