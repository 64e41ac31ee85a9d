"""A term is written as the owner wrote it, and leaves everyday words alone."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.engine.events import Final, Word
from streams.engine.vocabulary import Vocabulary
from streams.styles.apply import style_final
from streams.styles.style import Style
from tests.support.rewrites import cases, styled
from tests.support.speech import encode, say

JARGON = "Postgres", "Next.js", "getUserById", "npm", "iPhone", "Krishnamurthy", "kubectl", "AWS"
MARKED = "C++", ".NET", "GPT-4.1", "S3", "O'Neil", "Zyx, Inc.", "Yahoo!", "St. Kitts", "max_rows"
EVERYDAY = "Mark", "Will", "Slack", "Go", "IT", "US", "Notion", "LogIn", "Therapist", "Ram", "AI"
PHRASES = "WeWork", "The Office", "Point of Sale", "Datadog", "Shell", "lobster", "OpenAI"
NAMES = "Kathryn", "Erica", "Justin", "Isabel", "Andy", "Robin", "Herman", "Iran", "Johnson"


def listed(*terms):
    return Vocabulary(terms, (), frozenset(terms))


def timed(text):
    return tuple(Word(word, at, at + 1) for at, word in enumerate(text.split()))


VOCABULARY = listed(*JARGON, *MARKED, *EVERYDAY, *PHRASES, *NAMES)


@pytest.mark.parametrize(
    ("heard", "written"),
    cases("""
in postgres, on next JS, call get user by ID. | in Postgres, on Next.js, call getUserById.
POSTGRES or post gres or Post-Gres | Postgres or Postgres or Postgres
next dot js, next.JS, nextjs, next js, next J S | Next.js, Next.js, Next.js, Next.js, Next.js
Get user by id. get_user_by_id (Max Rows) | getUserById. getUserById (max_rows)
postgres's logs and Krishna Murthy's | Postgres's logs and Krishnamurthy's
NPM is slow. Npm is. N P M is. Iphone is. | npm is slow. npm is. npm is. iPhone is.
my I phone, kube CTL, kube C T L, A W S | my I phone, kubectl, kubectl, AWS
a postgres-backed app | a Postgres-backed app
c++, dot net, .net, gpt 4.1, s 3 | C++, .NET, .NET, GPT-4.1, S3
o'neil, O Neil and Oneil | O'Neil, O'Neil and O'Neil
At zyx inc. Or Zyx, inc. is. In st. kitts. | At Zyx, Inc. Or Zyx, Inc. is. In St. Kitts.
a Data Dog, open AI, the Login, the login, I T | a Datadog, OpenAI, the LogIn, the LogIn, IT
我们用postgres数据库 | 我们用Postgres数据库
What is next. JS is. What is next? JS. Next, JS. Next - JS.
plan c, the net, GPT 41, GPT 4 1, it's 3, postgresql
postgres.conf, kathryn@example.org, src/postgres, /postgres, postgres_user, #postgres
Mark the date, mark it, and we will go. Go! It suits us. Cut me some slack.
I had no notion. Log in, log in, a log-in, the therapist, the rapist.
It has 8 GB of RAM. Lobster at Red Lobster. We got an A I think.
We work at the office, at the point of sale. She'll see the data dog.
Give Eric a call just in time. This is Abel. Is Abel here? Plot X and Y.
I saw Rob in town with her man, so I ran. John's on it.
Kathryn, that's K A T H R Y N, or K-A-T-H-R-Y-N.
"""),
)
def test_what_is_written(heard, written):
    assert VOCABULARY.rewrite(heard) == written
    assert " ".join(word.text for word in VOCABULARY.rewrite_words(timed(heard))) == written


@pytest.mark.parametrize(
    ("heard", "written"),
    cases("""
Write to jane at shop dot net. | Write to jane@shop.net.
Go to example dot net. | Go to example.net.
Go to example, dot net. | Go to example.net.
Go to docs dot example dot net slash help. | Go to docs.example.net/help.
We use dot net. | We use .NET.
Dot net is fast, and it runs on dot net. | .NET is fast, and it runs on .NET.
"""),
)
def test_a_term_that_begins_with_a_dot_leaves_addresses_alone(heard, written):
    text = VOCABULARY.rewrite(heard)
    assert styled(text, Style.PROSE, "en") == written
    assert " ".join(word.text for word in VOCABULARY.rewrite_words(timed(heard))) == text


def test_each_language_keeps_its_everyday_words():
    vocabulary, heard = listed("Maison", "Claro", "ZUG", "Mark"), "maison, claro, Zug, mark"
    assert vocabulary.speaking(["fr", "zh-Hant"]).rewrite(heard) == "maison, Claro, ZUG, mark"
    assert vocabulary.speaking(["es", "de"]).rewrite(heard) == "Maison, claro, Zug, mark"


def test_of_two_terms_with_the_same_letters_the_newer_mends_what_is_neither():
    assert listed("Next.js", "NextJS").rewrite("NextJS, next JS") == "NextJS, Next.js"


def test_the_longer_phrase_wins_and_else_the_replacement():
    vocabulary = Vocabulary(("Next.js", "Postgres"), (("next", "then"), ("postgres", "PG")))
    assert vocabulary.rewrite("next JS, next postgres") == "Next.js, then PG"


def test_only_what_may_become_a_term_is_held_back():
    assert VOCABULARY.rewrite_stable("Please call (get user by") == "Please call"
    assert VOCABULARY.rewrite_stable("Please get user names") == "Please get user names"


@given(st.sampled_from(["Postgres", "Next.js", "getUserById", "kubectl", "max_rows"]), st.data())
def test_any_case_and_spacing_of_a_terms_parts(term, data):
    parts = re.findall(r"[A-Z]?[a-z]+", term)
    case, gap = st.sampled_from([str.upper, str.title]), st.sampled_from(["", " ", "-", "_", "."])
    heard = "".join(data.draw(gap) + data.draw(case)(part) for part in parts).lstrip(" -_.")
    assert VOCABULARY.rewrite(f"See “{heard}'s”, too.") == f"See “{term}'s”, too."


SPOKEN = "next Next next. (next JS JS, dot net get user by ID post gres gres's N P M zyx inc. a"


@given(st.lists(st.sampled_from(SPOKEN.split())))
def test_no_letter_changes_and_stable_text_only_grows(spoken):
    heard, shown = " ".join(spoken), ""
    whole = VOCABULARY.rewrite(heard)
    assert re.sub(r"\W|dot", "", whole.lower()) == re.sub(r"\W|dot", "", heard.lower())
    for count in range(len(spoken) + 1):
        stable = VOCABULARY.rewrite_stable(" ".join(spoken[:count]))
        assert stable.startswith(shown)
        assert whole.startswith(shown := stable)
    words = VOCABULARY.rewrite_words(timed(heard))
    assert " ".join(word.text for word in words) == whole
    assert sum(word.end_ms - word.start_ms for word in words) == len(spoken)


@pytest.mark.parametrize("style", [Style.PROSE, Style.CHAT])
@pytest.mark.parametrize(
    ("heard", "written"),
    [
        ("Um, NPM is slow! Uh, iphone too!", "npm is slow! iPhone too!"),
        ("Done, new line, kubectl's next!", "Done\nkubectl's next!"),
        ("Um, lobster on next dot js!", "Lobster on Next.js!"),
    ],
)
def test_a_style_gives_a_term_no_capital(style, heard, written):
    text = VOCABULARY.rewrite(heard)
    final = Final(text, (), 0, lower_case=VOCABULARY.lower_case(text))
    assert style_final(final, style, "en").text == written


def test_from_any_model_through_a_style(scripted, tmp_path):
    server, clip = scripted(), tmp_path / "clip.wav"
    clip.write_bytes(encode(say()))
    server("vocabulary", "add", "npm", "Next.js", "Maison")
    server.start().script(text="Um, NPM runs next JS in the maison.")
    asked = "transcribe", clip, "--style", "prose", "--format", "json", "--language"
    reply = json.loads(server(*asked, "en"))
    assert (reply["text"], "lower_case" in reply) == ("npm runs Next.js in the Maison.", False)
    assert json.loads(server(*asked, "fr"))["text"].endswith("Next.js in the maison.")
