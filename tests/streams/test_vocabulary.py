import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from streams import terms
from streams.engine.events import Word
from streams.engine.vocabulary import Vocabulary
from streams.errors import OwnerError
from tests.support.speech import SENTENCE, encode, say
from tests.support.streams import StreamClient

NAMED = "Please call Katrine Larsson about the Zentrix account."
VOCABULARY = Vocabulary(
    ("GitHub", "Mark", "IT", "The Office"),
    (("cube control", "kubectl"), ("cube", "Cube"), ("a b c", r"\1 $&"), ("北京", "Beijing")),
)
PHRASES = st.lists(st.sampled_from(["cube", "control", "Cube-control,", "a", "b", "c.", "x"]))


@pytest.mark.parametrize(
    ("heard", "written"),
    [
        ("Run Cube-Control, then cube.", "Run kubectl, then Cube."),
        ("cubes and icecube", "cubes and icecube"),
        ("mark it on the office github's page", "mark it on the office GitHub's page"),
        ("a b c", r"\1 $&"),
        ("我在北京工作", "我在Beijing工作"),
    ],
)
def test_replacements(heard, written):
    assert VOCABULARY.rewrite(heard) == written


@given(PHRASES)
def test_stable_text_only_grows_and_words_keep_their_times(spoken):
    whole, shown = VOCABULARY.rewrite(" ".join(spoken)), ""
    for count in range(len(spoken) + 1):
        stable = VOCABULARY.rewrite_stable(" ".join(spoken[:count]))
        assert stable.startswith(shown)
        assert whole.startswith(shown := stable)
    timed = VOCABULARY.rewrite_words(tuple(Word(w, at, at + 1) for at, w in enumerate(spoken)))
    assert " ".join(word.text for word in timed) == whole
    assert sum(word.end_ms - word.start_ms for word in timed) == len(spoken)


@given(st.text(st.sampled_from("ab ->→=\t#é\x00"), max_size=12))
def test_any_line_is_refused_or_reads_back_as_itself(line):
    try:
        term = terms.parse(line)
    except OwnerError:
        return
    again = terms.parse(str(term))
    assert (again.heard, again.written, again.key) == (term.heard, term.written, term.key)


def test_the_commands(hex):
    file = "\ufeff# Names\r\n Zoë \r\n\r\nC#\r\nget hub\tGitHub\r\nzoë\r\n".encode()
    assert hex("vocabulary", "import", "-", stdin=file) == "Added 3. The vocabulary now has 3."
    hex("vocabulary", "add", "Zoë", "cube control -> kubectl")
    assert hex("vocabulary", "list") == "Zoë\nC#\nget hub → GitHub\ncube control → kubectl"
    for bad, cause in ((b"fine\n-> x", "Line 2"), ("Zoë".encode("utf-16"), "UTF-8")):
        assert cause in hex.run("vocabulary", "import", "-", stdin=bad).stderr
    assert "not in the vocabulary" in hex.run("vocabulary", "remove", "C#", "nothing").stderr
    hex("vocabulary", "remove", "ZOË", "Get Hub", "cube control -> kubectl")
    assert json.loads(hex("vocabulary", "list", "--json")) == [{"written": "C#", "heard": ""}]


def test_terms_bias_the_model_and_leave_other_speech_alone(either_engine):
    server, names = either_engine, ("Katrine", "Larsson", "Zentrix")
    entries = *names, "Fridley", "folder -> binder"

    def count(text):
        return sum(name in text for name in names)

    before = server.post("/transcriptions", encode(say(NAMED))).json["transcript"]
    server("vocabulary", "add", *entries)
    try:
        after = StreamClient(server).send(say(NAMED)).finish()["text"]
        other = server.post("/transcriptions", encode(say())).json["transcript"]
    finally:
        server("vocabulary", "remove", *entries)
    assert count(after) > count(before), (before, after)
    assert other == SENTENCE.replace("folder", "binder")


def test_the_page(scripted, open_dashboard):
    server = scripted().start()
    page = open_dashboard(server, "Vocabulary")
    for typed, shown in (("a ->", "Line 1"), ("scripted -> <b>bold</b>", "<b>bold</b>")):
        page.get_by_label("Terms, one a line").fill(typed)
        page.get_by_role("button", name="Add").click()
        expect(page.locator("main")).to_contain_text(shown)
    assert StreamClient(server).send(say()).finish()["text"] == "<b>bold</b> words"
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("main")).to_contain_text("Nothing yet")
