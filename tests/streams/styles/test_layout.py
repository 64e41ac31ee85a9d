import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streams import subtitles
from streams.engine.events import Final, Segment, Word
from streams.engine.marks import FOREIGN, INAUDIBLE
from streams.styles.apply import style_final
from streams.styles.style import ALL, Change, Style
from tests.streams.styles.test_properties import final_of
from tests.support.rewrites import cases, styled

# A slash is a line break.
EMAILS = """
Hi, Ann. The room is booked. Best, Tom. | Hi Ann,//The room is booked.//Best,/Tom
Hello team the shop is shut thanks Tom | Hello team,//The shop is shut.//Thanks,/Tom
Hi Ann, Bob and Cy, it works! Cheers. Di. | Hi Ann, Bob and Cy,//It works!//Cheers,/Di
Hi Ann, Bob and I can come. Love, Di. | Hi Ann,//Bob and I can come.//Love,/Di
Dear Dr. Lee, I am ill. | Dear Dr. Lee,//I am ill.
Dear Sir or Madam: I quit. Yours truly, J. Wu. | Dear Sir or Madam://I quit.//Yours truly,/J. Wu
It is here. Thanks, and kind regards, Al Wu, | It is here.//Thanks, and kind regards,/Al Wu
Hi Ann, new line, it works. Regards, Tom. | Hi Ann,/It works.//Regards,/Tom
Hi Ann,//It works./Regards,/Tom
Hi Ann, [inaudible] works. Thanks, Tom. | Hi Ann,//[inaudible] works.//Thanks,/Tom
Hi Sam, are you there?
Hi Sam, are you there? Thanks.
That helped. Thanks, Tom.
Hi Tom, got it. Thanks, Tom.
Hi Sam, we all love Paris.
Hi Sam, I am at Best Buy.
Hi Sam, who is best, Tom?
Dear God, that was loud.
Please give her my best regards.
I mean that, sincerely.
The complaint regards Acme.
I wish you all the best, Sarah.
Sending you best wishes, Tom.
Please send them warm regards, Tom.
Hi Ann, is this bag yours, Bob.
Hi Ann, he never thanks Tom.
Hi Ann, the room is booked. Best wishes, Ann.
Hi Ann, can you come at nine, thanks, Tom. | Hi Ann,//Can you come at nine?//Thanks,/Tom
Hi Ann, is the room free, thanks, Tom. | Hi Ann,//Is the room free?//Thanks,/Tom
Hi Ann, can Bob come, thanks, Tom. | Hi Ann,//Can Bob come?//Thanks,/Tom
Hi Ann, we are back. Love Paris and Rome.
Hi Ann, do come, thanks, Tom. | Hi Ann,//Do come.//Thanks,/Tom
Done. Best regards, Jo Wu, Senior Engineer. | Done.//Best regards,/Jo Wu, Senior Engineer
Done. Best regards, Ludwig van Beethoven. | Done.//Best regards,/Ludwig van Beethoven
Hi Ann, it works. Thanks, Priya and Tom. | Hi Ann,//It works.//Thanks,/Priya and Tom
"""
LISTS = """
Two things, first, book it, and second, pay. Bye. | Two things:/1. Book it./2. Pay.//Bye.
Firstly it is old. Secondly, is it safe? | 1. It is old./2. Is it safe?
The plan first we test second we fix third we ship | The plan:/1. We test./2. We fix./3. We ship
First of all, rest. Then eat. Second, walk, and finally run. | 1. Rest. Then eat./2. Walk./3. Run.
Buy this. Number one, milk, number 2, eggs, | Buy this./1. Milk./2. Eggs.
First, milk. New line. Second, eggs. New paragraph. Bye. | 1. Milk./2. Eggs.//Bye.
First, [inaudible]. Second, [unknown language]. | 1. [inaudible]./2. [unknown language].
Hi all, first, eat. Second, rest, thanks Al. | Hi all,//1. Eat./2. Rest.//Thanks,/Al
- First, milk/- Second, eggs
The first draft is done, the second is not.
First class is full. Second class is not.
First, wait a second, then go.
We are number one, they are number two.
She came first, he came second, and I came third.
Italy first, France second, Spain third, and Greece fourth.
Ann number one, Bob number two, Cy number three, Di number four.
First prize a car, second prize a bike.
First is the cost. Second is the time.
First, second and third place get medals.
Bus number one goes north, number two goes south.
First, we eat. Finally, we sleep.
Check the logs first, please. Secondly, restart it.
Read the manual first, then call me, and second, don't panic.
We should eat first, I think. Second, we should find a hotel.
We should eat first I think. Second, we rest. Third, we leave.
First, we go. Second, the U.K. team arrives. | 1. We go./2. The U.K. team arrives.
First, go. Second, buy pens etc. and ink. | 1. Go./2. Buy pens etc. and ink.
First, go. Second, ask Acme Inc. about it. | 1. Go./2. Ask Acme Inc. about it.
First, go. Second, quote John F. Kennedy. Bye. | 1. Go./2. Quote John F. Kennedy.//Bye.
First, can we go, second, we pay. | 1. Can we go?/2. We pay.
Number one buy milk, number two buy eggs, number three go. | 1. Buy milk./2. Buy eggs./3. Go.
Number one goes north, number two goes south, number three goes east.
Options: first, buy, second, sell, or third, merge. | Options:/1. Buy./2. Sell, or/3. Merge.
"""
EMAIL = "Hi Ann, two things. First, book it. Second, pay. Best regards, Tom."
MARKERS = {"first", "second", "third", "finally", "and", "number", "one", "two", "1", "2", "3", "4"}
PIECES = [
    *("First", "second", "third", "and", "finally", "number one", "number two", "we", "the"),
    *("thanks", "best regards", "Ann", "Tom", "Dr.", "river", "walks", INAUDIBLE, FOREIGN),
]


@st.composite
def dictations(draw):
    gaps = st.sampled_from([" ", " ", ", ", ", ", ". ", "? ", "\n"])
    part = st.lists(st.tuples(st.sampled_from(PIECES), gaps).map("".join), max_size=4).map("".join)
    frame = ("Hi Ann, ", "first, ", "second, ", "first, ", "second, ", "regards, Tom.")
    return "".join(draw(st.sampled_from([each, each, ""])) + draw(part) for each in frame).strip()


@pytest.mark.parametrize(("said", "written"), cases(EMAILS + LISTS))
def test_examples(said, written):
    said, written = said.replace("/", "\n"), written.replace("/", "\n")
    assert styled(said, Style.PROSE, "en") == written
    assert styled(written, Style.PROSE, "en") == written


def test_a_long_message_needs_no_sign_off():
    body = "The boats left early. We stayed behind with the dog. It rained until the evening came."
    body += " Nobody minded that at all."
    assert styled(f"Hi Ann. {body}", Style.PROSE, "auto") == f"Hi Ann,\n\n{body}"


def test_only_english_prose_is_laid_out_and_only_if_wanted():
    assert "\n" in styled(EMAIL, Style.PROSE, "auto", {Change.LAYOUT})
    assert styled(EMAIL, Style.PROSE, "en", ALL - {Change.LAYOUT}) == EMAIL
    assert styled(EMAIL, Style.PROSE, "de") == EMAIL
    assert styled(EMAIL, Style.CHAT, "en") == EMAIL.removesuffix(".")
    assert "\n" not in styled(EMAIL, Style.TERMINAL, "en")


@pytest.mark.parametrize(
    ("said", "written"),
    cases("""
come to 4_Elm_Road/Leeds thanks Tom | Come to 4 Elm Road/Leeds//Thanks,/Tom
come to 4_Elm_Road/Leeds | Come to 4 Elm Road/Leeds
it works. Tom_Lee/Acme_Inc. | It works.//Tom Lee/Acme Inc.
it works. Thanks, Tom_Lee/Acme_Inc. | It works.//Thanks,/Tom Lee/Acme Inc.
it works, Best,/Tom | It works.//Best,/Tom
"""),
)
def test_a_snippet_keeps_its_text(said, written):
    said = [word.replace("_", " ").replace("/", "\n") for word in f"Hi Ann, {said}".split()]
    words = tuple(Word(word, 100 * n + 1, 100 * n + 99) for n, word in enumerate(said))
    final = Final(" ".join(said), (Segment(0, 0, 700, " ".join(said), words),), 700)
    assert style_final(final, Style.PROSE, "en").text == f"Hi Ann,//{written}".replace("/", "\n")


def test_words_keep_their_times_and_subtitles_get_no_blank_line():
    final = style_final(final_of(*re.split(r"(?<=\.) ", EMAIL)), Style.PROSE, "en")
    assert final.text == styled(EMAIL, Style.PROSE, "en")
    assert final.segments[1].words[0] == Word("1.", 800, 1000)
    cues = list(subtitles.cues(final.segments))
    assert " ".join(cue.text for cue in cues).split() == final.text.split()
    assert subtitles.srt(cues).count("\n\n") == len(cues)


@settings(max_examples=300)
@given(dictations())
def test_no_word_is_lost_or_invented(said):
    def others(text):
        return [w for w in re.findall(r"\w+", text.lower()) if w not in MARKERS and w.isalpha()]

    written = styled(said, Style.PROSE, "en", {Change.LAYOUT})
    assert others(written) == others(said)
    assert all(written.count(mark) == said.count(mark) for mark in (INAUDIBLE, FOREIGN, "\n\n\n"))
    assert styled(written, Style.PROSE, "en", {Change.LAYOUT}) == written
