import subprocess
from pathlib import Path

import pytest

from tests.history.test_history import client_for


@pytest.fixture
def serve(index_of):
    return lambda top, **options: client_for(index_of(top, **options), top)


@pytest.fixture
def made(tmp_path):
    """Runs a script of `made`, and gives its repository."""

    def made(name):
        subprocess.run(["sh", Path(__file__).with_name("made") / name, tmp_path], check=True)
        return tmp_path

    return made
