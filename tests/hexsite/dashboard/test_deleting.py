"""Undo, and forms that arrive twice."""

import re

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session

from devices.models import Device, digest
from dictation.models import HistoryEntry, deleted_dictations
from dictation.settings import HISTORY_DAYS
from streams import term_lines, terms
from streams.models import Term

HISTORY, VOCABULARY = "/dashboard/history/", "/dashboard/vocabulary/"


@pytest.fixture
def owner(db, client):
    client.force_login(User.objects.create_superuser("owner"))
    deleted_dictations.clear()
    terms.undoable.clear()
    return client


def offers(owner, page):
    """What each Undo button would send, newest first."""
    return [{"undo": key} for key in re.findall(r'name="undo" value="(\d+)"', owner.get(page).text)]


def test_a_dictation_is_deleted_once_and_comes_back_whole(owner):
    entry, _ = (HistoryEntry.objects.create(text=text, app="Mail") for text in ("secret", "other"))
    before = list(HistoryEntry.objects.values())
    for _ in range(2):
        reply = owner.post(f"{HISTORY}{entry.id}/forget/?page=2")
        assert reply.url == f"{HISTORY}?page=2"
    assert "Undo" in owner.get(reply.url).text
    assert [entry.text for entry in HistoryEntry.objects.all()] == ["other"]
    assert "secret" not in str(Session.objects.get().get_decoded())
    for _ in range(2):
        assert owner.post(reply.url, {"undo": entry.id}).url == f"{HISTORY}?page=2"
    assert list(HistoryEntry.objects.values()) == before
    assert "Undo" not in owner.get(reply.url).text


@pytest.mark.parametrize("then", [HistoryEntry.forget_all, lambda: HISTORY_DAYS.set(0)])
def test_undo_does_not_outlast_the_history(owner, then):
    entry = HistoryEntry.objects.create(text="secret")
    owner.post(f"{HISTORY}{entry.id}/forget/")
    then()
    assert "too late" in owner.post(HISTORY, {"undo": entry.id}, follow=True).text
    assert not HistoryEntry.objects.exists()


def test_a_refresh_in_the_background_does_not_use_up_a_message(owner):
    owner.post(f"{HISTORY}forget/")
    owner.get(HISTORY, headers={"HX-Request": "true"})
    assert "All dictations are deleted." in owner.get(HISTORY).text


def test_undo_keeps_an_entrys_place_and_spares_a_newer_one(owner):
    terms.add(term_lines.parse_lines(["a -> b", "c"]))
    before, first = list(Term.objects.values()), Term.objects.last().id
    owner.post(f"{VOCABULARY}{first}/remove/")
    owner.post(VOCABULARY, *offers(owner, VOCABULARY))
    assert list(Term.objects.values()) == before
    owner.post(f"{VOCABULARY}{first}/remove/")
    owner.post(VOCABULARY, {"entries": "a -> newer"})
    assert "added again" in owner.post(VOCABULARY, *offers(owner, VOCABULARY), follow=True).text
    assert Term.objects.get(heard="a").written == "newer"


@pytest.mark.parametrize("order", [list, reversed])
def test_every_deletion_can_be_undone_in_any_order(owner, order):
    terms.add(term_lines.parse_lines("abc"))
    HistoryEntry.objects.bulk_create(HistoryEntry(text=text) for text in "abc")
    for page, model, action in (HISTORY, HistoryEntry, "forget"), (VOCABULARY, Term, "remove"):
        before = list(model.objects.values())
        for row in before:
            owner.post(f"{page}{row['id']}/{action}/")
        for count, offer in enumerate(order(offers(owner, page)), 1):
            owner.post(page, offer)
            assert model.objects.count() == count
        assert (list(model.objects.values()), offers(owner, page)) == (before, [])


@pytest.mark.parametrize("form", [{"entries": "Sig -> S"}, {"heard": "sig", "written": ""}])
def test_an_overwritten_entry_is_named_and_can_be_brought_back(owner, form):
    owner.post(VOCABULARY, {"heard": "sig", "written": "Best,\nSam"})
    before = list(Term.objects.values())
    for _ in range(2):
        assert "Overwrote “sig → Best," in owner.post(VOCABULARY, form, follow=True).text
    [offer] = offers(owner, VOCABULARY)
    for _ in range(2):
        assert "Undone." in owner.post(VOCABULARY, offer, follow=True).text
    assert (list(Term.objects.values()), offers(owner, VOCABULARY)) == (before, [])


def test_undoing_an_earlier_overwrite_spares_a_later_one(owner):
    for text in "first", "second", "third":
        owner.post(VOCABULARY, {"entries": f"a -> {text}"})
    later, earlier = offers(owner, VOCABULARY)
    for offer, left in (earlier, "third"), (later, "second"), (earlier, "first"):
        owner.post(VOCABULARY, offer)
        assert Term.objects.get().written == left


@pytest.mark.parametrize(("lines", "cause"), [(5001, "5000 entries"), (60_000, "over 2 MB")])
def test_a_list_that_is_too_long_stays_in_the_form(owner, lines, cause):
    typed = "\n".join(f"a rather long term with number {number}" for number in range(lines))
    page = owner.post(VOCABULARY, {"entries": typed}).text
    assert (cause in page, typed in page, Term.objects.count()) == (True, True, 0)


def test_a_device_form_sent_twice_shows_the_same_token(owner):
    def send(shown):
        form = {"name": "Desk", "audio": "on", "csrfmiddlewaretoken": shown}
        return owner.post("/admin/devices/device/add/", form).text

    first, second = (re.search(r"cdz_[\w-]+", send("one form"))[0] for _ in range(2))
    assert digest(first) == digest(second) == Device.objects.get().token_hash
    assert "already exists" in send("another form")
