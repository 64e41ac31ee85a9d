"""Which style a dictation gets, the owner's own styles, and the page and commands for them."""

import asyncio
import json
import threading

import pytest
from django.contrib.auth.models import User

from common.outbound.chat import CHAT
from common.outbound.services import NEVER_ONLINE
from dictation import style_edits
from dictation.models import HistoryEntry
from dictation.style_settings import APP_RULES, DEFAULT_STYLE, OWN_STYLES, WAIT_SECONDS
from dictation.writing import stored_style_for
from streams.engine.events import Final
from tests.support.service import FakeService, chat_reply
from tests.support.sockets import Socket
from tests.support.speech import encode, say

PAGE, HISTORY = "/dashboard/dictation/", "/dashboard/history/"
HEARD, PLAIN = "Um, we ship today.", "We ship today."


@pytest.fixture
def owner(db, client):
    client.force_login(User.objects.create_superuser("owner"))
    return client


@pytest.fixture
def service(db):
    with FakeService(lambda body: chat_reply("Dear all,\r\nwe\x1b ship.")) as service:
        CHAT.url.set(service.url)
        style_edits.save_style("formal", "prose", "Make it formal.")
        yield service


def write(named, private=False):
    style = stored_style_for("", named)
    return asyncio.run(style.write(Final(HEARD, (), 0), "en", private=private))


def names(*apps):
    return [stored_style_for(app).name for app in apps]


def test_shipped_rules_know_each_systems_names(db):
    terminals = "Gnome-terminal", "org.kde.konsole", "iTerm2", "WindowsTerminal", "XTerm"
    assert {*names(*terminals)} == {"terminal"}
    assert {*names("Slack", "\u200eWhatsApp", "org.telegram.desktop", "ms-teams")} == {"chat"}
    assert {*names("", "firefox", "Signal Analyzer", "org.example.desktop")} == {"prose"}
    assert stored_style_for("kitty", "verbatim").name == "verbatim"
    gone = stored_style_for("kitty", "gone")
    assert (gone.name, "no style gone" in gone.warning) == ("terminal", True)


def test_rules_are_edited_on_the_page(owner):
    for _ in range(2):
        owner.post(PAGE, {"action": "save_rule", "app": " <b>Mail</b> ", "style": "chat"})
        owner.post(PAGE, {"action": "save_rule", "app": "slack", "style": "verbatim"})
        assert owner.post(PAGE, {"action": "remove_rule", "app": "kitty"}).url == PAGE
    assert names("<b>mail</b>", "Slack", "kitty") == ["chat", "verbatim", "prose"]
    assert "<b>mail" not in owner.get(PAGE).text
    refused = owner.post(PAGE, {"action": "save_rule", "app": "typed", "style": "gone"}).text
    assert "Pick one of" in refused
    assert 'value="typed"' in refused
    owner.post(PAGE, {"action": "reset_rules"})
    assert names("<b>mail</b>", "Slack", "kitty") == ["prose", "chat", "terminal"]


def test_a_switch_changes_what_the_box_gives(owner):
    def tried():
        return owner.post(f"{PAGE}try/", {"text": f"{HEARD} <b>", "style": "prose"}).text

    assert f"{PLAIN} &lt;b&gt;" in tried()
    form = {"action": "settings", "initial-styles.fillers": "True", "styles.default": "chat"}
    assert owner.post(PAGE, form).url == PAGE
    assert HEARD in tried()
    assert names("") == ["chat"]


def test_own_styles_on_the_page(owner):
    form = {"action": "save_style", "was": "", "name": "Very formal", "base": "chat"}
    for _ in range(2):
        assert owner.post(PAGE, {**form, "instruction": "First"}).url == PAGE
    for name, why in (("very-formal", "already"), ("Prose", "built in"), ("a/b", "letters")):
        refused = owner.post(PAGE, {**form, "name": name, "instruction": "Second"}).text
        assert why in refused
        assert ">Second</textarea>" in refused
    assert OWN_STYLES.get() == {"very_formal": {"base": "chat", "instruction": "First"}}
    DEFAULT_STYLE.set("Very formal")
    style_edits.set_rule("mail", "very formal")
    said = owner.post(PAGE, {"action": "remove_style", "name": "very_formal"}, follow=True).text
    assert "Chat is now used in place of very_formal" in said
    assert (DEFAULT_STYLE.get(), APP_RULES.get()) == ("chat", {"mail": "chat"})


def test_the_service_rewrites_the_plain_text_unless_it_is_private(service):
    assert write("formal", private=True) == write("prose") == (PLAIN, "")
    assert service.requests == []
    assert write("formal") == ("Dear all,\nwe ship.", "")
    system, user = json.loads(service.requests[0][2])["messages"]
    assert (system["content"].endswith("Make it formal."), user["content"]) == (True, PLAIN)
    style_edits.save_style("formal", "terminal", "Make it a command.")
    assert write("formal").text == "Dear all, we ship."


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ((503, {}), "answered 503"),
        (chat_reply(None), "no answer"),
        (chat_reply("<think>Hm.</think> "), "empty"),
        (chat_reply("Dear", "length"), "cut off"),
        (chat_reply("I\u2019m sorry, but I can\u2019t help with that."), "refused"),
        (chat_reply("ship " * 1000), "far longer"),
    ],
)
def test_a_bad_answer_gives_the_plain_text_at_once(service, reply, why):
    service.answer = lambda body: reply
    text, warning = write("formal")
    assert (text, why in warning, len(service.requests)) == (PLAIN, True, 1)


def test_a_silent_service_is_not_waited_for(service):
    WAIT_SECONDS.set(1)
    done = threading.Event()
    service.answer = lambda body: done.wait() and chat_reply("Late")
    text, warning = write("formal")
    done.set()
    assert (text, "in time" in warning) == (PLAIN, True)


def test_consent_and_the_lock_hold(service, monkeypatch):
    monkeypatch.setattr(CHAT, "always_guarded", True)
    assert "needs your consent" in write("formal").warning
    CHAT.consent.set("127.0.0.1")
    NEVER_ONLINE.set(True)
    assert "lock is on" in write("formal").warning
    assert service.requests == []


def test_history_is_searched_in_both_texts(owner):
    entry = HistoryEntry.objects.create(text="Élan costs $49", verbatim="elan, um, forty nine")
    HistoryEntry.objects.create(text="From the first release", app="Mail")
    for query, found in (("ÉLAN $49", 1), ("forty", 1), ("mail first", 1), ("%", 0), ("", 2)):
        assert len(owner.get(HISTORY, {"q": query}).context["page"]) == found
    assert owner.get(HISTORY).text.count(">Heard<") == 1
    assert "q=forty" in owner.post(f"{HISTORY}{entry.id}/forget/?q=forty").url
    assert HistoryEntry.search("forty") == []


def test_history_is_searched_by_chinese_words_in_either_script(owner):
    for text in ("中国的经济发展很快", "中國的經濟發展很快", "国中的经理"):
        HistoryEntry.objects.create(text=text)
    for query, found in (("中国经济发展", 2), ("中國經濟", 2), ("經理", 1), ("中国经理", 0)):
        assert len(owner.get(HISTORY, {"q": query}).context["page"]) == found


def test_the_commands(hex):
    assert "No service is set up" in hex.run("styles", "add", "Formal", "Be formal").stderr
    hex("styles", "apps", "set", "Mail", "formal")
    hex("styles", "apps", "remove", "kitty")
    rules = dict(line.rsplit(maxsplit=1) for line in hex("styles", "apps").splitlines())
    assert (rules["mail"], rules["slack"], "kitty" in rules) == ("formal", "chat", False)
    assert hex("styles", "try", HEARD, "--app", "Slack") == PLAIN.removesuffix(".")
    hex("settings", "set", "styles.own", hex("settings", "get", "styles.own"))
    assert "Be formal" in hex("styles", "list")
    assert "JSON object" in hex.run("settings", "set", "styles.apps", "[1]").stderr
    assert "Pick one of" in hex.run("styles", "try", "a", "--style", "gone").stderr
    assert "no style named" in hex.run("styles", "remove", "prose").stderr


def test_files_and_devices_are_verbatim_unless_they_ask(scripted, tmp_path):
    server, clip = scripted(), tmp_path / "clip.wav"
    clip.write_bytes(encode(say()))
    server.script(text=HEARD)
    assert server("transcribe", clip, "--style", "prose") == PLAIN
    server.start()
    assert server("transcribe", clip) == HEARD
    for output_format in ("text", "json", "srt", "vtt"):
        output = server("transcribe", clip, "--style", "prose", "--format", output_format)
        assert (PLAIN in output, "Um" in output) == (True, False)
    with Socket(server, server.token) as socket:
        assert socket.op("start", style="formal").error() == ("bad_request", None)
        assert socket.transcribe(say(), style="chat")["text"] == PLAIN.removesuffix(".")
        assert socket.transcribe(say())["text"] == HEARD


def test_subtitles_keep_the_words_that_count_a_list(scripted, tmp_path):
    server, clip = scripted(), tmp_path / "clip.wav"
    clip.write_bytes(encode(say()))
    server.script(text="First, book it. Second, pay.")
    assert server("transcribe", clip, "--style", "prose") == "1. Book it.\n2. Pay."
    assert "First, book it." in server("transcribe", clip, "--style", "prose", "--format", "srt")


def test_a_microphone_session_may_ask_too(scripted, sound):
    server = scripted(PULSE_SERVER=sound.environment["PULSE_SERVER"]).start(command="start")
    server.script(text=HEARD)
    session = server.post("/v1/sessions", {"style": "prose"}).json["id"]
    sound.play(say())
    server.post(f"/v1/sessions/{session}/stop")
    assert server.get(f"/v1/sessions/{session}?wait=25").json["text"] == PLAIN
