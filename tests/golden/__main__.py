"""Records today's output. It refuses one that has changed without its version."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.golden.output import numbers_to_raise, record, recorded_output, todays_output

with TemporaryDirectory() as folder:
    today = todays_output(Path(folder))
if advice := numbers_to_raise(recorded_output(), today):
    sys.exit("\n".join(advice))
record(today)
