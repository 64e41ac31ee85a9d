from dataclasses import dataclass

import pytest

from streams.engine.scheduler import PATIENCE_SECONDS, Need, Priority, Turns


@dataclass(eq=False)
class Client:
    priority: Priority
    wants: Need | None = Need.FINAL
    label: str = ""

    def need(self):
        return self.wants


def turns_of(*clients):
    turns = Turns()
    for client in clients:
        turns.add(client)
    return turns


def order(turns, count):
    served = []
    for _ in range(count):
        served.append(turns.choose())
        turns.record(served[-1], served[-1].need())
    return served


def test_the_highest_class_goes_first():
    clients = [Client(priority) for priority in reversed(Priority)]
    turns = turns_of(*clients)
    for client in reversed(clients):
        assert turns.choose() is client
        turns.remove(client)


def test_callers_of_one_class_take_turns():
    a, b = Client(Priority.STREAM), Client(Priority.STREAM)
    assert order(turns_of(a, b), 4) == [a, b, a, b]


def test_finals_come_before_partials_within_a_class():
    partial, final = Client(Priority.STREAM, Need.PARTIAL), Client(Priority.STREAM)
    assert order(turns_of(partial, final), 2) == [final, final]


def test_partials_do_not_starve_a_lower_class():
    live, file = Client(Priority.INTERACTIVE, Need.PARTIAL), Client(Priority.BACKGROUND)
    turns = turns_of(live, file)
    assert order(turns, 4) == [live, file, live, file]
    assert not turns.must_yield(file, Need.FINAL)


@pytest.mark.parametrize("priority", [Priority.STREAM, Priority.BACKGROUND])
def test_a_dictation_with_nothing_to_do_yet_holds_the_lower_classes(priority):
    dictation, other = Client(Priority.DICTATION, None), Client(priority)
    turns = turns_of(dictation, other)
    assert turns.choose() is None
    assert turns.must_yield(other, Need.FINAL)
    turns.remove(dictation)
    assert turns.choose() is other


def test_a_dictation_does_not_hold_someone_who_waits_for_a_clip():
    clip = Client(Priority.INTERACTIVE)
    assert turns_of(Client(Priority.DICTATION, None), clip).choose() is clip


def test_only_a_more_urgent_final_aborts_a_job():
    stream, peer = Client(Priority.STREAM, None), Client(Priority.STREAM)
    turns = turns_of(stream, peer, Client(Priority.BACKGROUND))
    assert not turns.must_yield(stream, Need.FINAL)
    assert turns.must_yield(stream, Need.PARTIAL)
    turns.add(Client(Priority.INTERACTIVE))
    assert turns.must_yield(stream, Need.FINAL)


def test_the_job_of_a_caller_that_left_is_aborted():
    assert turns_of().must_yield(Client(Priority.DICTATION), Need.FINAL)


def test_a_clip_that_is_being_decoded_holds_streams_but_not_those_who_wait():
    stream, session = Client(Priority.STREAM), Client(Priority.INTERACTIVE, None)
    turns = turns_of(stream, session)
    turns.expected = 1
    assert turns.choose() is None
    assert turns.must_yield(stream, Need.FINAL)
    assert not turns.on_hold(session)
    turns.expected = 0
    assert turns.choose() is stream


@pytest.mark.parametrize("priority", [Priority.INTERACTIVE, Priority.STREAM, Priority.BACKGROUND])
def test_waiting_work_gets_a_turn_among_endless_clips(priority):
    waiting = Client(priority)
    turns = turns_of(waiting)
    turns.record(waiting, Need.FINAL)
    turns.expected, served = 1, []
    for half_seconds in range(12):
        turns.add(clip := Client(Priority.INTERACTIVE))
        served.append(chosen := turns.choose(now=half_seconds / 2))
        assert not turns.must_yield(chosen, Need.FINAL)
        turns.record(chosen, Need.FINAL)
        turns.remove(clip)
    assert [turn for turn, client in enumerate(served) if client is waiting] == [4, 9]


def test_only_the_first_abort_starts_the_wait_again():
    stream, clip = Client(Priority.STREAM), Client(Priority.INTERACTIVE, None)
    turns = turns_of(stream, clip)
    for now, next_served in ((0, clip), (10, stream)):
        clip.wants = None
        turns.record(turns.choose(now), Need.FINAL, aborted=True)
        clip.wants = Need.FINAL
        assert turns.choose(now + PATIENCE_SECONDS) is next_served


def test_only_the_owners_dictation_holds_overdue_work():
    stream, lent, own = Client(Priority.STREAM), *(Client(Priority.DICTATION, None) for _ in "12")
    turns = turns_of(stream)
    turns.add(lent, exclusive=False)
    assert (turns.choose(now=0), turns.next_change(0)) == (None, PATIENCE_SECONDS)
    assert turns.choose(now=PATIENCE_SECONDS) is stream
    turns.add(own)
    assert turns.must_yield(stream, Need.FINAL)
    assert turns.choose(now=1000) is None


def test_a_deferred_caller_leaves_the_model_to_others_until_its_time():
    clip, file = Client(Priority.INTERACTIVE), Client(Priority.BACKGROUND)
    turns = turns_of(clip, file)
    turns.defer(clip, until=1)
    assert (turns.choose(now=0), turns.next_change(0)) == (file, 1)
    assert turns.choose(now=1) is clip


def test_a_caller_with_many_overdue_uploads_counts_as_one():
    turns, session = Turns(), Client(Priority.INTERACTIVE, label="Pendant")
    for _ in range(32):
        turns.add(Client(Priority.INTERACTIVE, label="Greedy"))
    turns.advance(now=0)
    turns.add(session)
    turns.advance(now=1)
    turns.remove(turns.choose(now=10))
    assert turns.choose(now=11) is session
