"""CSV files. Producers choose the names, and a spreadsheet would run one that looks like a formula."""

import csv
import io
import re
from collections.abc import Iterable

# Where the list separator is a semicolon or a tab, a spreadsheet ignores our quotes and starts a cell there.
_FORMULA = re.compile(r"""^(?=[\t\r\n]|\s*[=+@-])|(?<=[;\t\r\n])(?=[ "]*[=+@-])""")


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(map(_as_text, row) for row in rows)
    return out.getvalue()


def _as_text(cell: object) -> object:
    return _FORMULA.sub("'", cell) if isinstance(cell, str) else cell
