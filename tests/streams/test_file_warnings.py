"""Each door tells its user about an audio track that was left out, and lets them pick it."""

import json

import openai
import pytest
from playwright.sync_api import expect

from tests.support.meetings import once
from tests.support.openai_client import client_of
from tests.support.recordings import with_tracks
from tests.support.scripted import TEXT
from tests.support.speech import OTHER_SENTENCE, SENTENCE, say, words

LEFT_OUT = "without track 2 (Gäst\ufffd[2J)"
NAME = "call\x1b[2J\x9b.mkv"


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    path = tmp_path_factory.mktemp("call") / NAME
    path.write_bytes(with_tracks(say(), say(OTHER_SENTENCE), title="Gäst\x1b[2J"))
    return path


def test_the_command(parakeet, call):
    done = parakeet.run("transcribe", call, f"missing {NAME}", "--format", "json")
    result = json.loads(done.stdout)
    assert (result["file"], words(result["text"])) == (str(call), words(SENTENCE))
    assert LEFT_OUT in result["warnings"][0]
    assert LEFT_OUT in done.stderr
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()
    picked = parakeet.run("transcribe", call, "--track", "2")
    assert (words(picked.stdout), picked.stderr) == (words(OTHER_SENTENCE), "")


def test_the_hex_route(parakeet, call):
    def post(query):
        return parakeet.post(f"/transcriptions{query}", call.read_bytes())

    assert LEFT_OUT in post("").json["warnings"][0]
    picked = post("?track=2").json
    assert set(picked) == {"transcript", "durationMs"}
    assert words(picked["transcript"]) == words(OTHER_SENTENCE)
    assert post("?track=3").refusal == (400, "invalid-audio")
    assert post("?track=two").refusal == (400, "invalid-request")


def test_the_openai_route(parakeet, call):
    client = client_of(parakeet)
    route, fields = client.audio.transcriptions, {"model": "whisper-1", "file": call.read_bytes()}
    assert LEFT_OUT in route.create(**fields).warnings[0]
    assert LEFT_OUT in [*route.create(**fields, stream=True)][-1].warnings[0]
    subtitles = route.with_raw_response.create(**fields, response_format="srt")
    assert LEFT_OUT in json.loads(subtitles.headers["X-Hex-Warnings"])[0]
    assert words(route.create(**fields, extra_body={"track": 2}).text) == words(OTHER_SENTENCE)
    with pytest.raises(openai.BadRequestError) as refusal:
        route.create(**fields, extra_body={"track": 0})
    assert refusal.value.param == "track"


def test_home(parakeet, call, open_dashboard):
    page = open_dashboard(parakeet)
    page.set_input_files("#file", call)
    newest = page.locator(".file").first
    expect(newest.locator(".warning")).to_contain_text(LEFT_OUT)
    page.get_by_text("Pick a file's language or audio track").click()
    page.get_by_label("Read only track").fill("2")
    page.set_input_files("#file", call)
    expect(newest.locator(".preview")).to_contain_text("brother")
    expect(newest.locator(".warning")).to_be_hidden()
    expect(page.get_by_label("Read only track")).to_have_value("")


def test_an_import(scripted, call, open_dashboard):
    app = scripted().start(command="start")
    done = app.run("meetings", "import", call)
    assert LEFT_OUT in done.stderr
    assert LEFT_OUT in once(app, done.stdout.strip())["meeting"]["warnings"][0]
    assert app.run("meetings", "import", call, "--track", "2").stderr == ""
    page = open_dashboard(app, "Meetings")
    complete = page.locator("#meetings .row:not(:has(.badge)) a.title")
    page.set_input_files("#file", call)
    expect(complete).to_have_count(3)
    complete.first.click()
    page.wait_for_url("**/meetings/*-*/")
    expect(page.get_by_text(LEFT_OUT)).to_be_visible()
    page.get_by_role("navigation").get_by_role("link", name="Meetings").click()
    page.get_by_text("Pick a file's language or audio track").click()
    page.get_by_label("Read only track").fill("2")
    page.set_input_files("#file", call)
    expect(complete).to_have_count(4)
    complete.first.click()
    page.wait_for_url("**/meetings/*-*/")
    expect(page.locator("#lines")).to_contain_text(TEXT)
    expect(page.get_by_text(LEFT_OUT)).to_have_count(0)
