import pytest

from common.wording import clock


@pytest.mark.parametrize(
    ("ms", "short", "padded"),
    [
        (999, "00:00", "00:00:00"),
        (3_599_999, "59:59", "00:59:59"),
        (3_723_000, "1:02:03", "01:02:03"),
        (36_000_000, "10:00:00", "10:00:00"),
        (360_000_000, "100:00:00", "100:00:00"),
    ],
)
def test_a_clock_shows_hours_where_there_are_any(ms, short, padded):
    assert (clock(ms), clock(ms, padded=True)) == (short, padded)
