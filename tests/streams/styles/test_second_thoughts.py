"""The conditions hold whatever the tagger says, and the shipped tagger meets its targets."""

from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.second_thoughts import KEPT_BACK, outcomes
from streams.engine.events import Word
from streams.styles.apply import style_final
from streams.styles.second_thoughts import cues, drop_second_thoughts, tagger
from streams.styles.style import ALL, Change, Style
from streams.styles.tokens import render, split
from tests.streams.styles.test_properties import PLAIN, TRIGGERS, final_of, texts
from tests.support.rewrites import cases, styled
from training.texts import keys, pairs, parse


def with_tags(marked, changes=ALL, sure=1.0, is_command=False):
    """As if the tagger had marked what is in braces."""
    text, goes = parse(marked)
    chances = iter(sure * each for each in goes)

    def tag(passage):
        own = [next(chances) for _ in range(2 * len(passage))]
        return tagger.Tags(own[::2], own[1::2])

    with patch.object(tagger, "tag", tag), patch.object(cues, "has_cue", return_value=True):
        return render(drop_second_thoughts(split(text), changes, is_command))


@pytest.mark.parametrize(
    ("marked", "written"),
    cases("""
Please {boil, sorry,} steam{,} the rice. | Please steam the rice.
If it {rains, no,} snows, stay in. | If it snows, stay in.
{The cat, no,} the dog is out. | The dog is out.
Feed {the cat. No wait.} The dog. | Feed the dog.
Feed {Rex. Sorry.} Fido. | Feed Fido.
Ask {marketing. Sorry.} Priya. | Ask Priya.
Use {files. No.} Big tables. | Use big tables.
Ask {her. No wait.} Mark. | Ask Mark.
Come {today. No.} Friday. | Come Friday.
Can you come {today? No wait,} tomorrow. | Can you come tomorrow?
She said {"the cat, no,} the dog". | She said "the dog".
{Where did,} what time is it? | What time is it?
It was {in 1990 or no} in 1967. | It was in 1967.
Come on {Monday, no} Friday. | Come on Friday.
Bring {the saw, no} the drill. | Bring the drill.
I need {to,} to go. | I need to go.
{We can,} we can't go. | We can't go.
Go on {Monday, sorry,} Friday if we can. | Go on Friday if we can.
Go on {Monday, no wait,} Friday I think. | Go on Friday I think.
"""),
)
def test_what_is_marked_goes_and_the_rest_is_joined(marked, written):
    assert with_tags(marked) == written


@pytest.mark.parametrize(
    "marked",
    [
        "Bring the {big} ladder.",
        "Bring {the ladder, no wait.}",
        "{No,} Friday is out.",
        "Go on {Monday, sorry,} Friday I'm at work.",
        "Any {fever? No.} Chills?",
        "Do you {smoke? Uh,} smoke a bit.",
        "Test the {smoke, uh,} alarm.",
        "{No. No.} Okay.",
        "The ankle is {sore. No} swelling.",
        "She has a {cough, no} fever.",
        "The ticker is {A} A P L.",
        "It ends in W A {I} I.",
        "She was {by no} means sure.",
        "It is a {firm no} from us.",
        "{Open the gate} open the gate!",
        "Guard {your keys,} your phone and your bag.",
        "It went {really well,} thanks.",
        "Not {Monday, no,} Friday.",
        "It went {on and} on and on.",
        "{When choosing} what to wear, ask.",
        "Who do I write {to,} to complain?",
        "It is {far,} far too long.",
        "{We could go now, or} we could wait.",
        "Take {the [inaudible], no,} the blue one.",
        "Take {the red one, no,} [inaudible].",
        "Give {ten milligrams, no,} twenty.",
        "It rose by {10%, no,} 12.",
        "We sold {five thousand, no,} six.",
        "We sold twenty {five, no,} six.",
        "Give one point {five, I mean} two milligrams.",
        "We need a hundred and {twenty, sorry,} ninety chairs.",
        "It's ten {percent, no,} fifteen people.",
        "Write to jane at example {dot com, no,} gmail dot com.",
        "Say {quote fix it, no,} test it quote.",
        "The code is {two} two four.",
    ],
)
def test_a_marked_run_stays_without_a_sign_a_repair_or_a_safe_value(marked):
    assert with_tags(marked) == parse(marked)[0]


def test_a_command_keeps_its_repeats_and_a_sign_without_a_pause():
    assert with_tags("{kubectl wait} pod", is_command=True) == "kubectl wait pod"
    assert with_tags("make {and} and test", is_command=True) == "make and and test"
    assert with_tags("git switch {main, no,} next", is_command=True) == "git switch next"


def test_in_doubt_nothing_changes():
    assert with_tags("Go {left, no,} right.", sure=0.6) == "Go left, no, right."
    assert with_tags("Go {left, no,} right.", sure=0.9) == "Go right."
    assert with_tags("It {emits no} code.", sure=0.9) == "It emits no code."


def test_a_sign_makes_a_correction_and_a_restart_a_stutter():
    marked = "{I,} I went {left, no,} right, {um,} and {the, um,} the road ended."
    assert with_tags(marked, {Change.STUTTERS}) == "I went left, no, right, um, and the road ended."
    assert (
        with_tags(marked, {Change.CORRECTIONS})
        == "I, I went right, um, and the, um, the road ended."
    )


@given(texts(PLAIN + TRIGGERS) | st.text(), st.randoms(use_true_random=False))
def test_no_tags_can_write_a_word_or_lose_a_line(text, random):
    def tag(passage):
        return tagger.Tags(*([random.choice((0, 1)) for _ in passage] for _ in range(2)))

    with patch.object(tagger, "tag", tag):
        written = render(drop_second_thoughts(split(text), ALL))
    said = iter(keys(text))
    assert all(word in said for word in keys(written))
    assert written.count("\n") == text.count("\n")
    assert keys(written)[-1:] == keys(text)[-1:]


@given(texts(PLAIN + TRIGGERS), st.integers(1, 30))
def test_passages_hold_the_whole_text_and_fit_the_tagger(text, times):
    tokens = split(" ".join([text] * times))
    found = list(cues.passages(tokens))
    assert [token for passage in found for token in passage] == tokens
    assert all(0 < len(passage) <= cues.LONGEST for passage in found)


@pytest.mark.parametrize(
    ("said", "written"),
    cases("""
We should sell, I mean rent, the house. | We should rent the house.
I'll take the train. Actually, no, I'll drive. | I'll drive.
Give her aspirin, sorry, paracetamol. | Give her paracetamol.
Take thirty, no weight, fifty milligrams. | Take 50 milligrams.
Post it to the office, sorry, to my home address by Monday. | Post it to my home address by Monday.
The rate is three point five, no, four percent. | The rate is 4%.
We need a hundred and twenty, sorry, ninety chairs. | We need 90 chairs.
Um like I'll I'll check the the oil and uh call you. | Like I'll check the oil and call you.
Any rash? No. Any cough? No. The chest is clear. No wheeze.
It is, it isn't ready. | It isn't ready.
Ask Ann about it, no, Bo.
We could do Monday, sorry, Tuesday I'm in Leeds.
I baked six, sorry, four got burnt.
Is the test on Tuesday? No, Thursday.
He was much, much too slow.
I am so, so sorry.
Make it three fifty.
If the label peels, scratch that.
Let's make it two thirty. | Let's make it 2:30.
"""),
)
def test_the_shipped_tagger(said, written):
    assert styled(said, Style.PROSE, "auto") == written


def test_the_shipped_tagger_on_sentences_that_it_never_learned_from():
    kept_back = pairs(KEPT_BACK)
    corrections = outcomes([(said, meant) for said, meant in kept_back if said != meant])
    look_alikes = outcomes([(said, meant) for said, meant in kept_back if said == meant])
    assert corrections.count("right") >= 0.8 * len(corrections) > 0
    assert look_alikes.count("right") >= 0.95 * len(look_alikes) > 0


def test_a_correction_is_found_anywhere_in_a_long_text():
    filler = "The garden was quiet that evening and nobody came by. " * 40
    written = styled(f"{filler}Meet on Monday, no, Friday. {filler}", Style.PROSE, "en")
    assert written == f"{filler}Meet on Friday. {filler}"


def test_the_repair_keeps_its_own_time():
    [segment] = style_final(final_of("Go on Monday, no, Friday."), Style.PROSE, "en").segments
    assert segment.words[-1] == Word("Friday.", 800, 1000)


@pytest.mark.parametrize("odd", ["\ud83d", "\x00", "x" * 5000, "🙂" * 300, "[SEP]"])
def test_odd_text_beside_a_sign_is_kept(odd):
    said = f"I said no to {odd} and to the rest."
    assert styled(said, Style.PROSE, "en") == said


def test_the_weights_are_small():
    assert tagger.WEIGHTS.stat().st_size <= 15e6
