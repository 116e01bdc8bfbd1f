"""What TableGen offers when it is asked."""

from collections.abc import Iterator

import numpy as np

from indexer.caching import cached
from indexer.languages.syntax import QuotedName, Syntax
from indexer.languages.tablegen.quoted_code import names_in
from indexer.model.records import NOWHERE, Role


class TableGenSyntax(Syntax):
    QUOTES_CODE = True

    def quoted_names(self, start: int, end: int) -> Iterator[QuotedName]:
        spans = self.file.spans
        within = spans.within(start, end)
        is_string = (spans.role[within] == Role.STRING) & (spans.target[within] == NOWHERE)
        for span in (np.flatnonzero(is_string) + within.start).tolist():
            yield from (e for e in _names_in(self, span) if start < e.end and e.start < end)


@cached
def _names_in(syntax: TableGenSyntax, span: int) -> list[QuotedName]:
    spans = syntax.file.spans
    return names_in(syntax.file.text, spans.start.item(span), spans.end.item(span))
