"""Times and retention periods, which do no I/O."""

from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.wording import clock
from meetings import times
from meetings.errors import MeetingError
from meetings.retention_field import Retention, RetentionInput


def ms(*parts, **options):
    return round(datetime(*parts, **options).timestamp() * 1000)


NOW = ms(2026, 3, 31, 15, 0)


@pytest.mark.parametrize(
    ("typed", "since", "until"),
    [
        ("1730700000", 1730700000000, None),
        (1730700000123, 1730700000123, None),
        ("2026-03-01t10:00:00.5z", ms(2026, 3, 1, 10, 0, 0, 500_000, tzinfo=UTC), None),
        ("2026-03-01T12:00:00+02:00", ms(2026, 3, 1, 10, tzinfo=UTC), None),
        ("2026-03-01 10:30", ms(2026, 3, 1, 10, 30), None),
        ("2026/3/1", ms(2026, 3, 1), ms(2026, 3, 2)),
        (" Yesterday ", ms(2026, 3, 30), ms(2026, 3, 31)),
        ("90m", NOW - 5_400_000, None),
        ("2W", NOW - 14 * 86_400_000, None),
    ],
)
def test_moments(typed, since, until):
    assert times.moment_ms(typed, NOW) == since
    assert times.moment_ms(typed, NOW, until=True) == (until or since)


@given(st.text("0123456789-:./ TZ+mdw", max_size=25))
def test_anything_typed_is_a_time_or_a_clear_error(text):
    with suppress(MeetingError):
        assert abs(times.moment_ms(text, NOW, until=True)) < 2**63
    with suppress(MeetingError):
        assert times.offset_ms(text) >= 0


@given(st.integers(0, 10**6))
def test_an_offset_reads_the_same_in_each_spelling(seconds):
    spellings = seconds, clock(seconds * 1000), f"{seconds // 60}:{seconds % 60:02}"
    assert {times.offset_ms(each) for each in spellings} == {seconds * 1000}


@given(st.integers(1, 999_999), st.sampled_from(sorted(times.UNITS)), st.sampled_from(["", " "]))
def test_a_retention_means_the_same_typed_stored_and_shown(number, word, space):
    stored = Retention().clean(f"{number}{space}{word.upper()}")
    assert times.age_ms(stored) == number * times.UNIT_SECONDS[times.UNITS[word]] * 1000
    assert RetentionInput().decompress(stored) == [str(number), times.UNITS[word]]
