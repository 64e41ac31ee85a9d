import json
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from common.errors import OwnerError
from streams import term_lines, terms
from streams.engine.events import Word
from streams.engine.vocabulary import Vocabulary
from streams.models import Term
from tests.support.rewrites import cases
from tests.support.speech import SENTENCE, encode, say
from tests.support.streams import StreamClient

NAMED = "Please call Katrine Larsson about the Zentrix account."
VOCABULARY = Vocabulary(
    ("GitHub", "Mark", "IT", "The Office"),
    (("cube control", "kubectl"), ("cube", "Cube"), ("a b c", r"\1 $&"), ("北京", "Beijing")),
)
PHRASES = st.lists(st.sampled_from(["cube", "control", "Cube-control,", "a", "b", "c.", "x", "“"]))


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


NAMES = Vocabulary(
    (),
    (("Don", "Dom"), ("Neil", "Neal"), ("Anna", "Hannah"), ("ray", "Rae"), ("uh", ""), ("o", "Oh")),
)


@pytest.mark.parametrize("apostrophe", "'\u2019\u02bc")
@pytest.mark.parametrize(
    ("heard", "written"),
    cases("""
Don't, DON'T and don't.
O'Neil's at ten o'clock.
Don's car, 'Don' and NEIL'S. | Dom's car, 'Dom' and Neal'S.
Don'll go, as Neil'd say. | Dom'll go, as Neal'd say.
le livre d'Anna, parce qu'Anna l'a lu | le livre d'Hannah, parce qu'Hannah l'a lu
Mr D'Anna
Anna-Lena and Mary-Anna had an X-ray, uh-huh.
a Don-approved, pro-Neil plan | a Dom-approved, pro-Neal plan
"""),
)
def test_a_replacement_takes_whole_words(heard, written, apostrophe):
    heard, written = (text.replace("'", apostrophe) for text in (heard, written))
    assert NAMES.rewrite(heard) == written
    words = NAMES.rewrite_words(tuple(Word(word, 0, 1) for word in heard.split()))
    assert " ".join(word.text for word in words) == written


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
        term = term_lines.parse(line)
    except OwnerError:
        return
    again = term_lines.parse(str(term))
    assert (again.heard, again.written, again.key) == (term.heard, term.written, term.key)


@pytest.mark.parametrize(
    ("lines", "heard", "written"),
    [
        (
            ["gonna -> going to"],
            "Gonna go. “Gonna stay”, I'm Gonna say",
            "Going to go. “Going to stay”, I'm going to say",
        ),
        (["gonna -> going to"], "gonna go", "going to go"),
        (["eye phone -> iPhone", "kates -> k8s"], "Eye phone. Kates.", "iPhone. k8s."),
        (["my mail -> me@example.org"], "My mail.", "me@example.org."),
        (["kubectl", "cube control -> kubectl"], "Cube control runs.", "kubectl runs."),
        (["o\u2019 clock -> o'clock"], "Ten o' clock", "Ten o'clock"),
        (["it's a -> one"], "so it\u2019s a", "so one"),
        (["McDonald\u2019s"], "at mcdonald's", "at McDonald\u2019s"),
    ],
)
def test_capitals_and_apostrophes(db, lines, heard, written):
    terms.add(term_lines.parse_lines(lines))
    vocabulary = Term.vocabulary()
    assert vocabulary.rewrite(heard) == written
    words = vocabulary.rewrite_words(tuple(Word(word, 0, 1) for word in heard.split()))
    assert " ".join(word.text for word in words) == written


def test_entries_as_the_first_release_stored_them(db):
    Term.objects.create(heard="Don\u2019t no", written="old", key="don\u2019t no →")
    Term.objects.create(written="a \u2013> b", key="a \u2013> b")
    assert Term.vocabulary().rewrite("I don't no") == "I old"
    assert terms.add([term_lines.parse("don't no -> new")]).new == 0
    assert Term.vocabulary().rewrite("I don't no") == "I new"
    terms.remove("don't no")
    terms.remove("a \u2013> b")
    assert not Term.objects.exists()


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        *(
            (f"sea sharp{mark}C#", [("sea sharp", "C#")])
            for mark in (",", ";", "\t", " \u2013> ", "—>", " ➔ ", "\uf0e0", " ==> ", "\t->\t")
        ),
        ("```csv\nWritten, Heard\nGitHub, get hub\n```", [("get hub", "GitHub")]),
        ("from -> to\nc", [("from", "to"), ("", "c")]),
        ("sep=;\nHeard;Written\na;b, c\n;\nd;", [("a", "b, c"), ("", "d")]),
        ('acme ink,"Acme, Inc."\n"a", "b"', [("acme ink", "Acme, Inc."), ("a", "b")]),
        ('Acme, Inc.\n"a,b"\n1,000', [("", "Acme, Inc."), ("", "a,b"), ("", "1,000")]),
        ('a -> b,c\n"d -> e, f"', [("a", "b,c"), ("d", "e, f")]),
        ('"Big" Al\nten,10', [("", '"Big" Al'), ("ten", "10")]),
    ],
)
def test_lines_as_people_save_them(text, entries):
    assert [(term.heard, term.written) for term in term_lines.parse_file(text.encode())] == entries


def test_doubtful_commas_are_named():
    with pytest.raises(OwnerError, match="Line 2: It has 3 columns"):
        term_lines.parse_lines(["a", "a,b,c"])
    with pytest.raises(OwnerError, match="Line 2: Headings come first"):
        term_lines.parse_lines(["My words", "heard,written"])
    with pytest.raises(OwnerError, match="Line 1: A quotation mark is not closed"):
        term_lines.parse_lines(['"a', 'b",c'])
    [warning] = term_lines.list_warnings(term_lines.parse_lines(["a, b"]))
    assert "“a, b” was taken as one" in warning


@given(st.text(st.sampled_from('a1 ,;"#→'), max_size=12))
def test_a_listed_entry_is_imported_as_itself(line):
    try:
        term = term_lines.parse(line)
    except OwnerError:
        return
    (again,) = term_lines.parse_lines([term_lines.as_line(term)])
    assert (again.heard, again.written) == (term.heard, term.written)


def test_the_commands(hex):
    file = "\ufeff# Names\r\n Zoë \r\n\r\nC#\r\nget hub\tGitHub\r\nzoë\r\n".encode()
    assert hex("vocabulary", "import", "-", stdin=file) == "Added 3. The vocabulary now has 3."
    hex("vocabulary", "add", "Zoë", "cube control -> kubectl")
    assert hex("vocabulary", "list") == "Zoë\nC#\nget hub → GitHub\ncube control → kubectl"
    for bad, cause in ((b"fine\n-> x", "Line 2"), ("Zoë".encode("cp1252"), "UTF-8")):
        assert cause in hex.run("vocabulary", "import", "-", stdin=bad).stderr
    assert "not in the vocabulary" in hex.run("vocabulary", "remove", "C#", "nothing").stderr
    hex("vocabulary", "remove", "ZOË", "Get Hub", "cube control -> kubectl")
    assert json.loads(hex("vocabulary", "list", "--json")) == [{"written": "C#", "heard": ""}]


def test_a_command_overwrites_nothing_silently(hex):
    hex("vocabulary", "add", "sig -> Best,\nSam", "get hub -> GitHub")
    before = hex("vocabulary", "list")
    hex("vocabulary", "import", "-", stdin=before.encode())
    for refused, cause in (("new\nSig -> SIG", "--replace"), ("a -> b\na -> c", "two different")):
        assert cause in hex.run("vocabulary", "import", "-", stdin=refused.encode()).stderr
    assert hex.run("vocabulary", "add", "sig ->").returncode
    assert hex("vocabulary", "list") == before
    assert "Overwrote get hub → GitHub" in hex.run("vocabulary", "add", "get hub -> Git").stderr
    replaced = hex.run("vocabulary", "add", "--replace", "sig -> S", "Zoë", "zoë").stderr
    assert 'Overwrote "sig","Best,\nSam"' in replaced
    assert "“Zoë” is also spelled “zoë”" in replaced
    assert hex("vocabulary", "list") == "sig → S\nget hub → Git\nzoë"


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
    for typed, shown in (("-> a", "Line 1"), ("scripted -> <b>bold</b>", "<b>bold</b>")):
        page.get_by_label("Terms, one a line").fill(typed)
        page.get_by_role("button", name="Add").click()
        expect(page.locator("main")).to_contain_text(shown)
    assert StreamClient(server).send(say()).finish()["text"] == "<b>bold</b> words"
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("main")).to_contain_text("Nothing yet")


def test_the_commands_say_how_each_line_was_read(hex):
    file = "Zoë\r\nAnna,Marek\r\n".encode("utf-16")
    assert hex.run("vocabulary", "import", "-", stdin=file).stderr.splitlines() == [
        "Replacement: “Anna” will be written as “Marek”.",
        "Term: “Zoë”.",
    ]
    assert hex.run("vocabulary", "add", "Anna,Marek").stderr.strip() == "Term: “Anna,Marek”."


def test_the_page_says_how_each_line_was_read(scripted, open_dashboard):
    page = open_dashboard(scripted().start(), "Vocabulary")
    page.get_by_label("Terms, one a line").fill("\n".join([*"abcdef", "Anna,<b>Marek"]))
    page.get_by_role("button", name="Add").click()
    told = page.locator(".messages")
    expect(told).to_contain_text("Replacement: “Anna” will be written as “<b>Marek”. Term: “a”.")
    expect(told).to_contain_text("Term: “d”. And 2 more")


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("query", "written"),
    [("zoe", "Zoë"), ("ZOË", "Zoe"), ("张伟", "張偉"), ("o'neil", "O\u2019Neil"), ("a-b", "A B")],
)
def test_a_search_ignores_what_historys_does(query, written):
    terms.add([term_lines.parse(line) for line in (written, "Postgres")])
    assert [term.written for term in terms.search(query)] == [written]


def test_entries_are_found_and_removed_together(scripted, open_dashboard):
    server = scripted().start()
    server("vocabulary", "add", "Émile", "a meal -> ÉMILE Z", "100%", "Kathryn", "Postgres")
    before, page = server("vocabulary", "list"), open_dashboard(server, "Vocabulary")
    rows = page.locator("tbody tr")
    page.on("dialog", lambda dialog: dialog.accept())
    for query, count in ("%", 1), ("MEAL z", 1), ("<i>", 0), ("émile", 2):
        page.get_by_label("Search your entries").fill(query)
        page.get_by_label("Search your entries").press("Enter")
        page.wait_for_url(f"**?{urlencode({'q': query})}")
        expect(rows).to_have_count(count)
    page.get_by_role("button", name="Remove all 2 found").click()
    expect(page.locator("main")).to_contain_text("No entry has “émile”")
    assert server("vocabulary", "list") == "100%\nKathryn\nPostgres"
    page.get_by_role("button", name="Undo").click()
    expect(rows).to_have_count(2)
    assert server("vocabulary", "list") == before
    page.get_by_role("link", name="Show all").click()
    for name in "Kathryn", "100%":
        page.get_by_label(f"Tick {name}").check()
    page.get_by_role("button", name="Remove ticked").click()
    expect(rows).to_have_count(3)
    assert server("vocabulary", "list") == "Émile\na meal → ÉMILE Z\nPostgres"
