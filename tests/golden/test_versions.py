"""A change to what is stored must raise a version, or users' indexes would keep the old output."""

from dataclasses import replace

import pytest

from indexer import registry
from tests.golden.output import HOW_TO_RECORD, numbers_to_raise, recorded_output, todays_output


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    return todays_output(tmp_path_factory.mktemp("golden"))


def test_the_output_is_that_which_is_recorded_for_its_versions(today):
    recorded = recorded_output()
    if advice := numbers_to_raise(recorded, today):
        pytest.fail("\n".join([*advice, f"Then {HOW_TO_RECORD}."]), pytrace=False)
    assert today == recorded, f"A version or the sample has changed: {HOW_TO_RECORD}."


def test_the_sample_has_every_language(today):
    assert {f"text {language.name}" for language in registry.LANGUAGES} <= today.keys()


def test_a_changed_analysis_asks_for_its_version_until_that_is_raised(today, tmp_path, monkeypatch):
    def analyze(text):
        return replace(registry.MIR.analyze(text), problem="it reads otherwise")

    monkeypatch.setitem(registry._BY_NAME, "llvm-mir", replace(registry.MIR, analyze=analyze))
    (advice,) = numbers_to_raise(today, todays_output(tmp_path / "changed"))
    assert "raise the `version` of the language llvm-mir" in advice

    raised = replace(registry.MIR, analyze=analyze, version=registry.MIR.version + 1)
    monkeypatch.setitem(registry._BY_NAME, "llvm-mir", raised)
    assert not numbers_to_raise(today, todays_output(tmp_path / "raised"))
