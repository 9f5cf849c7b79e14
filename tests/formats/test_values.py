from datetime import UTC, datetime

import pytest

from apps.formats import values

SAME_INSTANT = [
    "2026-03-01T02:00:00Z",
    "2026-03-01t02:00:00z",
    "2026-03-01T02:00:00",
    "2026-03-01T02:00Z",
    "2026-03-01T03:00:00.000000000+01:00",
    "2026-03-01T03:00:00+0100",
    "2026-03-01T03:00:00+01:00[Europe/Paris]",
    "2026-03-01 02:00:00,000",
    "2026-03-01 02:00:00 UTC",
    "2026-02-28 21:00:00 -0500",
    "2026/03/01 02:00:00",
    "20260301T020000Z",
    " 2026-03-01T02:00:00Z\n",
    "Sun, 01 Mar 2026 02:00:00 GMT",
    "Sun Mar 01 02:00:00 UTC 2026",
    "Sun Mar  1 02:00:00 2026",
    "Sat Feb 28 21:00:00 -0500 2026",
    "Mar 1, 2026, 2:00:00 AM",
    "1 March 2026 03:00 +01:00",
    "01-MAR-2026 02:00:00",
    "2026-03-01T02:00:00+00:00Z",
    "2026-03-01 03:00:00.000 +0100 CET",
    "1772330400.000",
    1772330400,
    1772330400.0,
    1772330400000,
    "1772330400000",
]

NO_ONE_INSTANT = ["03/01/2026", "01.03.2026 02:00", "2026-03-01 02:00 CST", "2026-02-30", "02:00", "soon", ""]
NO_ONE_INSTANT += ["Sun Mar 01 02:00:00 CST 2026", "2026-03-01T02:00:00+01:00Z", "1 Mayhem 2026 02:00"]
NO_ONE_INSTANT += ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59Z", "2026", 5, 10**400, True, None, []]


@pytest.mark.parametrize("spelling", SAME_INSTANT)
@pytest.mark.pitfall("time-spellings")
def test_unambiguous_times(spelling):
    assert values.timestamp(spelling) == datetime(2026, 3, 1, 2, tzinfo=UTC)


@pytest.mark.parametrize("spelling", NO_ONE_INSTANT, ids=lambda spelling: str(spelling)[:30])
@pytest.mark.pitfall("time-spellings")
def test_anything_else_is_no_time(spelling):
    assert values.timestamp(spelling) is None
