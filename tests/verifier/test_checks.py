import pytest

from indexer.languages import cpp
from indexer.linking.checks import find_checks
from indexer.model import Analyzed

SOURCE = """void Verifier::visit(Value &V) {
  Check(a, "a plain message", &V);
  Check(b, "a message that is "
           "split in two", &V);
  Check(c, "Attribute '" + V.name() + "' is misplaced", &V);
  Check(d, "held in two places");
  Check(e, "held in two places");
}
"""


def checks(*messages):
    file = Analyzed.of(SOURCE, cpp.analyze(SOURCE, "cpp"))
    return find_checks([("IR/Verifier.cpp", file)], messages)


@pytest.mark.parametrize(
    ("message", "lines"),
    [
        ("a plain message", [2]),
        ("a message that is split in two", [3]),
        ("Attribute 'nonnull' is misplaced", [5]),
        ("held in two places", [6, 7]),
        ("held nowhere", []),
    ],
)
def test_a_message_leads_to_the_lines_that_hold_it(message, lines):
    assert [check.line for check in checks(message) if check.messages] == lines


def test_checks_that_nothing_triggers_are_listed():
    assert [check.line for check in checks() if check.in_verifier] == [2, 3, 5, 6, 7]
