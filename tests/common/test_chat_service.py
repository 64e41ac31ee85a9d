"""What the chat service is sent, by which switch, and where Ollama passes it on to."""

import asyncio
import json
import re
import shutil
import threading

import pytest
from django.template.loader import render_to_string

from common.outbound import chat, completions, local_chat
from common.outbound.chat import CHAT
from common.outbound.endpoint import ServiceError
from common.outbound.services import NEVER_ONLINE
from dictation import style_edits
from dictation.rewriting import rewrite
from dictation.style_settings import OWN_STYLES, REWRITING
from dictation.writing import stored_style_for
from hexsite.dashboard import owner
from meetings import storage
from meetings.pages import files
from meetings.settings import AUTOMATIC_NOTES
from streams.engine.events import Final
from tests.support.hex import PATIENCE, ROOT, Hex
from tests.support.meetings import stored_meeting
from tests.support.service import FakeService, chat_reply

ANSWER = '{"title": "Launch", "summary": "In May."}'
# As Ollama 0.24 lists them after `ollama cp`.
TAGS = {
    "models": [
        {"name": "tiny:latest"},
        {
            "name": "Work:latest",
            "remote_model": "big:120b",
            "remote_host": "https://ollama.com:443",
        },
    ]
}
FORWARDED = "big:120b-cloud", "big:cloud", "work", "WORK:Latest", "registry.ollama.ai/library/work"
SETTINGS, CONSENT = "/dashboard/settings/", "/dashboard/settings/consent/notes/"


@pytest.fixture
def service(transactional_db, monkeypatch):
    with FakeService(lambda body: chat_reply(ANSWER)) as service:
        monkeypatch.setattr(local_chat, "PORTS", {"Ollama": service.server_port})
        monkeypatch.setattr("common.outbound.retries.PAUSES_SECONDS", [0])
        service.tags = 200, TAGS
        yield service


@pytest.fixture
def browser(transactional_db, client):
    client.force_login(owner.user())
    return client


def ask():
    return completions.content(asyncio.run(chat.ask(CHAT.stored(), "Sum up.", "Secret.", PATIENCE)))


def dictate():
    style = stored_style_for("", "formal")
    return asyncio.run(style.write(Final("Hello.", (), 0), "en", private=False))


def a_new_meeting_gets_notes():
    storage.complete(meeting := stored_meeting())
    return meeting.wants("notes")


def drop_zone():
    return render_to_string("meetings/files.html", {"files": files.context(results=False)})


def sent(service):
    return [json.loads(body) for _, _, body in service.requests]


def test_setting_up_for_a_style_sends_no_meeting(service, browser):
    browser.post("/dashboard/meetings/chat-models/use/", {"service": "Ollama", "model": "tiny"})
    style_edits.save_style("formal", "prose", "Make it formal.")
    assert (dictate(), a_new_meeting_gets_notes()) == ((ANSWER, ""), False)
    assert "which writes the notes" not in drop_zone()


def test_setting_up_from_a_meeting_turns_on_notes_and_sends_no_dictation(service, browser):
    style_edits.save_style("formal", "prose", "Make it formal.")
    choice = {"service": "Ollama", "model": "tiny", "meeting": stored_meeting().id}
    browser.post("/dashboard/meetings/chat-models/use/", choice)
    service.requests.clear()
    text, warning = dictate()
    assert (text, "styles.use_chat on" in warning, service.requests) == ("Hello.", True, [])
    assert a_new_meeting_gets_notes()
    assert "127.0.0.1, which writes the notes" in drop_zone()


def test_only_a_new_instruction_turns_styles_on_and_never_against_the_owner(service):
    for name in "formal", "brief":
        style_edits.save_style(name, "prose", "Change it.")
    CHAT.url.set(service.url)
    style_edits.remove_style("brief")
    assert not REWRITING.switch.get()
    assert "goes to" in OWN_STYLES.set({"formal": {"base": "chat", "instruction": "New."}})[0]
    REWRITING.switch.set(False)
    style_edits.save_style("other", "prose", "Change it.")
    assert not REWRITING.switch.get()


@pytest.mark.parametrize("notes", [False, True])
@pytest.mark.parametrize("styles", [False, True])
def test_the_consent_names_what_the_switches_send(browser, notes, styles):
    CHAT.url.set("https://chat.invalid/v1")
    AUTOMATIC_NOTES.switch.set(notes)
    REWRITING.switch.set(styles)
    page = browser.get(CONSENT).text
    assert ("every new meeting" in page, "you dictate" in page) == (notes, styles)
    assert "when you ask" in page


@pytest.mark.parametrize(
    ("release", "url", "switches"),
    [
        ("0.1", "https://chat.invalid/v1", ["true", "false"]),
        ("0.2", "https://chat.invalid/v1", ["true", "true"]),
        ("0.2", "", ["false", "false"]),
    ],
)
def test_a_service_that_a_release_had_keeps_its_uses(tmp_path, release, url, switches):
    hex = Hex(tmp_path)
    shutil.copytree(ROOT / "tests/stored" / release / "data", hex.data)
    hex.store("notes.url", url)
    assert [
        hex("settings", "get", key) for key in ("notes.automatic", "styles.use_chat")
    ] == switches


@pytest.mark.parametrize("model", FORWARDED)
def test_a_cloud_model_needs_consent_and_heeds_the_lock(service, model):
    CHAT.url.set(service.url)
    CHAT.model.set(model)
    CHAT.consent.set("127.0.0.1")
    with pytest.raises(ServiceError, match=r"ollama\.com needs your consent"):
        ask()
    CHAT.consent.set("ollama.com")
    NEVER_ONLINE.set(True)
    with pytest.raises(ServiceError, match="lock is on"):
        ask()
    assert service.requests == []
    NEVER_ONLINE.set(False)
    assert ask() == ANSWER


def test_a_cloud_model_on_another_computer_needs_consent_to_both(browser):
    CHAT.url.set("http://box.invalid:11434/v1")
    CHAT.model.set("big:120b-cloud")
    both = "box.invalid and ollama.com"
    for one in "box.invalid", "ollama.com":
        CHAT.consent.set(one)
        assert f"on to ollama.com. Sending to {both} needs" in str(CHAT.stored().refusal())
    page = browser.get(CONSENT).text
    assert (f"Allow sending to {both}" in page, "runs at ollama.com" in page) == (True, True)
    version = re.search(r'initial-consent" value="(.*?)"', page)[1]
    browser.post(CONSENT, {"host": both, "initial-consent": version})
    for url, model, allowed in (
        ("http://box.invalid/v1", "big:cloud", True),
        ("http://box.invalid/v1", "tiny", True),
        ("http://other.invalid/v1", "big:cloud", False),
    ):
        CHAT.url.set(url)
        CHAT.model.set(model)
        assert CHAT.stored().consented == allowed


def test_the_lock_stops_the_next_try_of_a_copy(service):
    CHAT.url.set(service.url)
    CHAT.model.set("work")
    CHAT.consent.set("ollama.com")
    access = CHAT.stored()
    NEVER_ONLINE.set(True)
    with pytest.raises(ServiceError, match="lock is on"):
        asyncio.run(chat.ask(access, "Sum up.", "Secret.", PATIENCE))
    assert service.requests == []


@pytest.mark.parametrize("tags", [(200, TAGS), (200, {"error": "No."}), (404, {}), (501, {})])
def test_a_local_model_works_under_the_lock(service, tags):
    service.tags = tags
    CHAT.url.set(service.url)
    CHAT.model.set("tiny")
    NEVER_ONLINE.set(True)
    assert ask() == ANSWER


def test_nothing_is_sent_while_ollama_cannot_say_where_a_model_runs(service):
    service.tags = 500, {}
    CHAT.url.set(service.url)
    with pytest.raises(ServiceError, match="answered 500"):
        ask()
    assert service.requests == []


def test_the_pages_know_a_copy_for_what_it_is(service, browser):
    service.answer = lambda body: (200, {"data": [{"id": "tiny:latest"}, {"id": "Work:latest"}]})
    offered = browser.get("/dashboard/meetings/chat-models/").text
    assert ("tiny:latest" in offered, "Work:latest" in offered) == (True, False)
    CHAT.url.set(service.url)
    CHAT.model.set("work")
    assert "Nothing is sent to ollama.com until" in browser.get(SETTINGS).text
    assert "Allow sending to ollama.com" in browser.get(CONSENT).text
    CHAT.consent.set("ollama.com")
    style_edits.save_style("formal", "prose", "Make it formal.")
    assert "it is sent to ollama.com" in browser.get("/dashboard/dictation/").text


def test_a_style_turns_thinking_off_unless_the_service_refuses_the_field(service):
    CHAT.url.set(service.url)
    style_edits.save_style("formal", "prose", "Make it formal.")
    assert dictate() == (ANSWER, "")
    service.answer = lambda body: (422, {}) if b"reasoning_effort" in body else chat_reply("Hi.")
    assert dictate() == dictate() == ("Hi.", "")
    assert [each.get("reasoning_effort") for each in sent(service)] == ["none", "none", None, None]


def test_one_late_request_stays_open_so_that_the_model_loads(service):
    CHAT.url.set(service.url)
    access, loaded = CHAT.stored(), threading.Event()
    service.answer = lambda body: loaded.wait(PATIENCE) and chat_reply("Warm.")

    async def dictations():
        for text in "First.", "Second.":
            with pytest.raises(ServiceError, match="in time"):
                await rewrite(access, "Make it formal.", text, 0.01)
        [late] = chat.late_requests.values()
        loaded.set()
        return completions.content(await late), await rewrite(
            access, "Make it formal.", "Hi.", PATIENCE
        )

    assert asyncio.run(dictations()) == ("Warm.", "Warm.")
    assert "First." in [each["messages"][1]["content"] for each in sent(service)]
    assert chat.late_requests == {}
