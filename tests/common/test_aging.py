"""Things age by the time that Hexsite has seen pass, or has had reason to believe."""

from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from common.aging import Timeline
from common.commands.settings import set_setting
from common.models import StoredSetting
from dictation.models import HistoryEntry
from dictation.settings import HISTORY_DAYS
from streams.settings import MODEL

HOUR, DAY = 3600, 86_400
START = 1_800_000_000


def running(timeline, hours):
    for _ in range(hours):
        timeline = timeline.advance(timeline.now + HOUR, ran=HOUR)
    return timeline


@given(st.integers(5 * DAY, 20_000 * DAY), st.integers(0, 24), st.integers(1, 90))
def test_a_leap_adds_to_no_age(leap, hours, days):
    ahead = running(Timeline(START).advance(START + leap, ran=0), hours)
    assert ahead.before(days * DAY) == START + hours * HOUR - days * DAY


def test_once_the_clock_is_set_right_ages_are_true_again():
    ahead = running(Timeline(START).advance(START + 365 * DAY, ran=0), 4)
    right = running(ahead.advance(START + 5 * HOUR, ran=HOUR), 2)
    assert right.before(7 * DAY) == right.now - 7 * DAY


def test_what_was_stored_while_the_clock_was_behind_is_not_taken_for_old():
    behind = running(Timeline(START).advance(1000 * DAY, ran=0), 2)
    assert behind.advance(START + 3 * HOUR, ran=0).before(7 * DAY) < 1000 * DAY


def test_on_a_computer_that_is_off_at_night_things_go_within_the_next_working_day():
    timeline = Timeline(START)
    for _ in range(30):
        morning = timeline.advance(timeline.now + 16 * HOUR, ran=0)
        assert morning.before(7 * DAY) == morning.now - 7 * DAY - 16 * HOUR
        timeline = running(morning, 8)
        assert timeline.before(7 * DAY) == timeline.now - 7 * DAY


def test_what_is_stored_after_a_long_absence_goes_on_time():
    back = running(Timeline(START).advance(START + 365 * DAY, ran=0), 8 * 24)
    assert back.before(7 * DAY) == back.now - 7 * DAY


@pytest.mark.django_db
def test_a_deletion_that_the_owner_agrees_to_does_not_wait():
    MODEL.keep_default()
    HISTORY_DAYS.set(30)
    StoredSetting.objects.update(changed_at=timezone.now() - timedelta(days=20))
    for days in (3, 40):
        HistoryEntry.objects.create(text="Hello.", at=timezone.now() - timedelta(days=days))
    HistoryEntry.prune()
    assert HistoryEntry.objects.count() == 2
    for kept_or_raised in ("30", "35"):
        assert CliRunner().invoke(set_setting, [HISTORY_DAYS.key, kept_or_raised]).exit_code == 0
        HistoryEntry.prune()
        assert HistoryEntry.objects.count() == 2
    assert HISTORY_DAYS.deletes(2) == "2 dictations"
    HISTORY_DAYS.set(2)
    HistoryEntry.prune()
    assert HistoryEntry.objects.count() == 0
