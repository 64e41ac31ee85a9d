"""Chinese and Japanese through each door, with Parakeet held and Whisper base beside it."""

import json
import re

import pytest
from playwright.sync_api import expect

from streams.engine import marks
from tests.support.hex import MODELS, Hex, assert_clean_log, eventually
from tests.support.meetings import imported, once, show
from tests.support.openai_client import client_of
from tests.support.sharing import borrowed
from tests.support.sockets import Socket
from tests.support.speech import (
    CHINESE,
    OTHER_SENTENCE,
    SENTENCE,
    TRADITIONAL_CHINESE,
    encode,
    join,
    say,
    say_chinese,
    say_in,
    silence,
    words,
)
from tests.support.streams import StreamClient

HAN = re.compile("[\u4e00-\u9fff]")


def mixed(pause=0.0):
    return join(say(), silence(pause), say_chinese(), silence(pause), say(OTHER_SENTENCE))


def assert_is_mixed(text, middle=CHINESE):
    before, found, after = text.partition(middle)
    assert found, text
    assert words(before) == words(SENTENCE)
    assert re.findall("[a-z]+", after.lower().replace("7", "seven")) == words(OTHER_SENTENCE)


def computer(folder, *names, **environment):
    """It has these models alone, and the speaker models."""
    (folder / "models").mkdir()
    for name in (*names, "speakers"):
        (folder / "models" / name).symlink_to(MODELS / name)
    return Hex(folder, HEX_MODELS_DIR=folder / "models", **environment)


@pytest.fixture(scope="module")
def standing(tmp_path_factory, prepared):
    names = map(prepared, ["parakeet_v3", "whisper_base"])
    with computer(tmp_path_factory.mktemp("both"), *names) as hex:
        yield hex.start("--no-browser", command="start")


@pytest.fixture
def both(standing):
    with borrowed(standing) as hex:
        yield hex


@pytest.fixture
def alone(tmp_path, prepared):
    with computer(tmp_path, prepared("parakeet_v3")) as hex:
        yield hex
    assert_clean_log(hex)


def test_english_and_streams_never_load_the_second_model(both):
    """It comes first, since a model stays loaded for a while."""
    assert words(both.post("/transcriptions", encode(say())).json["transcript"]) == words(SENTENCE)
    assert StreamClient(both).send(say_chinese()).finish()["text"] == marks.FOREIGN
    refused = both.post(
        "/streams", {"sampleFormat": "s16le", "sampleRate": 16000, "language": "zh"}
    )
    assert refused.refusal == (409, "model-mismatch")
    assert both.control("status").json["guests"] == []


@pytest.mark.parametrize("pause", [0, 1])
@pytest.mark.parametrize("spoken", ["en", "English, Chinese"])
def test_each_passage_of_a_file_gets_its_model(both, spoken, pause):
    both.set(languages=spoken)
    result = json.loads(both("transcribe", "--format", "json", "-", stdin=encode(mixed(pause))))
    assert_is_mixed(result["text"])
    starts = [word["start_ms"] for segment in result["segments"] for word in segment["words"]]
    assert starts == sorted(starts)


def test_live_speech_may_change_language_and_gets_the_owners_script(both):
    both.set(languages="zh-hant, en")
    with Socket(both, both.token) as socket:
        socket.start()
        event = socket.speak(mixed(), 0.1, paced=True).op("end").result()
    assert_is_mixed(event["text"], TRADITIONAL_CHINESE)


def test_the_owners_languages_have_their_model_ready(both, open_dashboard):
    page = open_dashboard(both, "Settings")
    page.get_by_label("Languages you speak").fill("english; Klingon")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("'Klingon' is not a language")).to_be_visible()
    page.get_by_label("Languages you speak").fill("english and Mandarin")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_label("Languages you speak")).to_have_value("English, Chinese")
    page.get_by_role("navigation").get_by_role("link", name="Models").click()
    expect(page.get_by_text("Ready for Chinese")).to_be_visible()
    assert "zh" in both.get("/v1/capabilities").json["languages"]
    both.set(languages="en")
    eventually(lambda: not both.control("status").json["guests"])


def test_a_named_language_goes_to_the_model_that_has_it(both):
    wav = encode(say_chinese())
    assert both("transcribe", "--language", "Chinese", "-", stdin=wav).startswith(CHINESE)
    assert both.post("/transcriptions?language=zh", wav).json["transcript"].startswith(CHINESE)
    reply = client_of(both).audio.transcriptions.create(model="whisper-1", file=wav, language="zh")
    assert reply.text.startswith(CHINESE)
    with Socket(both, both.token) as socket:
        assert socket.transcribe(say_chinese(), language="zh")["text"].startswith(CHINESE)


def test_a_language_that_is_set_asks_no_other_model(both):
    both.set(language="en")
    assert not HAN.search(both.post("/transcriptions", encode(say_chinese())).json["transcript"])


def test_japanese_is_not_taken_for_the_owners_chinese(both):
    both.set(languages="zh, en")
    spoken = say_in("ja", "わたしは まいにち でんしゃで かいしゃに いきます")
    text = both.post("/transcriptions", encode(spoken)).json["transcript"]
    assert "毎日" in text
    assert text.endswith("ます。")


def test_an_import_and_a_dropped_file_can_be_given_a_language(both, open_dashboard, tmp_path):
    (path := tmp_path / "walk.wav").write_bytes(encode(say_chinese()))
    name = both("meetings", "import", path, "--language", "zh-TW")
    assert once(both, name)["entries"][0]["text"].startswith(TRADITIONAL_CHINESE)
    page = open_dashboard(both)
    page.get_by_text("Pick a file's language or audio track").click()
    page.get_by_role("combobox", name="Language").select_option("zh-hant")
    page.set_input_files("#file", path)
    expect(page.locator(".file .preview")).to_contain_text(TRADITIONAL_CHINESE)
    expect(page.get_by_role("combobox", name="Language")).to_have_value("")


def test_without_a_model_no_door_gives_nonsense(alone):
    done = alone.run("transcribe", "-", stdin=encode(mixed(1)))
    assert_is_mixed(done.stdout, marks.FOREIGN)
    assert "Add --download to get Whisper small" in done.stderr
    refused = alone.run("transcribe", "--language", "zh", "-", stdin=encode(say_chinese()))
    assert "`hex models prepare whisper_small`" in refused.stderr
    assert "whisper_small" in alone.run("settings", "set", "languages", "en,zh").stderr
    asked = alone.start().post("/transcriptions?language=zh", encode(say_chinese()))
    assert asked.refusal == (400, "unsupported-language")
    with Socket(alone, alone.token) as socket:
        error = socket.transcribe(say_chinese())["error"]
    assert error == {"code": "no_result", "message": marks.NO_MODEL}


def test_one_button_gets_the_model_and_reads_again(alone, prepared, open_dashboard):
    alone.set(privacy__never_online="on")
    name = imported(alone.start("--no-browser", command="start"), mixed(1))
    assert marks.lacks_model(once(alone, name)["meeting"]["warnings"])
    page = open_dashboard(alone, "Meetings")
    page.locator("#meetings a.title").click()
    page.get_by_role("button", name="Download Whisper small (970 MB) and read it again").click()
    expect(page.get_by_role("alert").filter(has_text="never go online")).to_be_visible()
    # Base stands in for small, whose download is three times as large.
    (alone.folder / "models/whisper_small").symlink_to(MODELS / prepared("whisper_base"))
    page.get_by_role("button", name=re.compile("read it again", re.IGNORECASE)).dblclick()
    expect(page.locator("#lines")).to_contain_text(CHINESE)
    expect(page.get_by_text(marks.WARNINGS[marks.FOREIGN])).to_have_count(0)
    assert_is_mixed(" ".join(entry["text"] for entry in show(alone, name)["entries"]))


def test_a_chinese_computer_pins_no_language_and_translates_nothing(tmp_path, prepared):
    with computer(tmp_path, LC_ALL="zh_CN.UTF-8") as hex:
        (tmp_path / "models/whisper_small").symlink_to(MODELS / prepared("whisper_base"))
        hex.start()
        settings = [hex("settings", "get", key) for key in ("model", "language", "languages")]
        assert settings == ["whisper_small", "auto", "zh,en"]
        assert words(StreamClient(hex).send(say()).finish()["text"]) == words(SENTENCE)
        assert_is_mixed(hex.post("/transcriptions", encode(mixed())).json["transcript"])
