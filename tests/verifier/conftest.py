from textwrap import dedent

import pytest

from indexer.registry import IR
from indexer.stages.read import read_file
from indexer.verifier.choosing import choose_llvm
from indexer.verifier.verify import Verifier
from tests.trees import program


def _verifying(wanted):
    verifier = Verifier(choose_llvm(wanted))

    def verify(source):
        is_text = isinstance(source, str)
        content = dedent(source).lstrip("\n").encode() if is_text else source
        return read_file(
            "test.ll" if is_text else "test.bc", content, verifier, language=IR
        ).findings

    verify.verifier = verifier
    yield verify
    verifier.close()


@pytest.fixture(scope="session")
def verify():
    """From a snippet, or from bitcode, to its findings."""
    yield from _verifying(None)


@pytest.fixture(scope="session")
def verify_15():
    program("llvm-as-15")
    yield from _verifying("15")


@pytest.fixture(params=["verify", "verify_15"])
def verify_each(request):
    return request.getfixturevalue(request.param)
