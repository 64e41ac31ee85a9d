import pytest
from hypothesis import given, settings

from streams.styles.numbers.series import find_series
from streams.styles.style import Style
from tests.support.rewrites import cases, rewritten, sentences, styled

SERIES = """
It was one forty over ninety last week. | It was 140 over 90 last week.
It was one oh five over 60. | It was 105 over 60.
It's two hundred over one ten. | It's 200 over 110.
It was 180 over one ten. | It was 180 over 110.
It was one eighty over one ten. | It was 180 over 110.
It was one twenty over eighty. | It was 120 over 80.
We sold 200 over one ten day stretch.
Invite between five and 15. | Invite between 5 and 15.
It takes eight to 12 weeks. | It takes 8 to 12 weeks.
Count from one to 20. | Count from 1 to 20.
She got nine out of twenty. | She got 9 out of 20.
We won twenty one to seven. | We won 21 to 7.
Buy twelve eggs, two red onions and six limes. | Buy 12 eggs, 2 red onions and 6 limes.
Expect fifty to a hundred people. | Expect 50 to 100 people.
We have three cats and two dogs.
Buy one egg, two onions and 12 limes.
Give 20 to one of them.
Take that one or 20 others.
It was two fifty over 60 monthly payments.
Two or 300 people came.
I am 45 and two of my sons are tall.
See page 12 and two others.
We met in 2020 and two years later.
It is two thirds of 12.
"""
VALUES = {"two": "2", "five": "5", "ten": "10"}


@pytest.mark.parametrize(("said", "written"), cases(SERIES))
def test_examples(said, written):
    assert styled(said, Style.PROSE, "auto") == written
    assert styled(written, Style.PROSE, "auto") == written


@settings(max_examples=300)
@given(sentences("one two five ten 12 300 2.5 and to over of cats"))
def test_a_word_stays_or_becomes_its_own_value(said):
    written = rewritten(find_series, said)
    for before, after in zip(said.split(), written.split(), strict=True):
        word = before.rstrip(",.")
        assert after in (before, before.replace(word, VALUES.get(word, word)))
