import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streams.styles.style import ALL, Change, Style
from tests.support.rewrites import cases, sentences, styled

NAMES = """
Her name is Catherine, that's K a T H R Y N. | Her name is Kathryn.
Ask Catherine, spelled K-A-T-H-R-Y-N, to call. | Ask Kathryn to call.
Ask Catherine, K. A. T. H. R. Y. N. to call. | Ask Kathryn to call.
Catherine Jones, that's KATHRYN, is here. | Kathryn Jones is here.
It is John Smith that's S-M Y T H and I have a room. | It is John Smyth, and I have a room.
Call Shivon today. That is spelled S I O B H A N. She knows. | Call Siobhan today. She knows.
Please ask Ana, A, double N, A. | Please ask Anna.
This is Steven Clark, Steven spelled S T E P H E N. | This is Stephen Clark.
It is John, J O N I think. | It is Jon, I think.
Please ask Mr. O'Brian, that's O B R I E N. | Please ask Mr. O'Brien.
Please ask DeShawn, that's D E S H A W N. | Please ask DeShawn.
Ask Ana [inaudible], that's A N N A. | Ask Anna [inaudible].
Ask Anne, that's A N N. | Ask Ann.
Ask Ann, that's A N N E, Bob and Cy. | Ask Anne, Bob and Cy.
Hi Catherine, that's K A T H R Y N, welcome to the team. | Hi Kathryn, welcome to the team.
Hi Catherine, that's K A T H R Y N, is the room free? | Hi Kathryn, is the room free?
If you see Catherine, that's K A T H R Y N, tell her. | If you see Kathryn, tell her.
Catherine, that's K A T H R Y N, called today. | Kathryn called today.
Buy Apple, that's A-A-P-L.
Ask Ann, that's A N N E, Ted and Cy. | Ask Anne, Ted and Cy.
John, that's J O N, runs the shop. | Jon runs the shop.
Buy Google, that's G O O G L.
Buy Adobe, that's A D B E.
Fly to Oslo, that's OSL.
It is the Euro, that's EUR.
Ask Kathryn, that's K A T H R Y, to call.
Ask Catherine, that's K A T H R Y, to call.
Call the agency, that's F B I.
Talk to Zoe, that's CEO now.
We bought Amazon, that's AMZN.
Fly to Denver, that's D E N.
Ask Katherine, spelled K T H R Y N, to call.
This is Alexander Lee, A L E X A N D E R L E E.
Is Catherine spelled K A T H R Y N?
Kathryn is spelled K A T H R Y N.
Ask Smith if that's S M Y T H.
"""


@pytest.mark.parametrize(("said", "written"), cases(NAMES))
def test_examples(said, written):
    assert styled(said, Style.PROSE, "auto") == written
    assert styled(said, Style.CHAT, "auto") == written.removesuffix(".")


def test_it_is_an_english_correction():
    said = "Ask Ana, that's A N N A."
    assert styled(said, Style.PROSE, "en", ALL - {Change.CORRECTIONS, Change.STUTTERS}) == said
    assert styled(said, Style.PROSE, "de") == said


@settings(max_examples=200)
@given(
    sentences("river Tom John that's I a [inaudible]"),
    st.sampled_from(["John, that's J O N", "John J-O-N", "John spelled JON", "Tom, F B I"]),
    sentences("river Tom that's spelled N I a double [inaudible]"),
)
def test_other_words_stay(before, spelled, after):
    said = f"{before} {spelled} {after}".strip()
    written = styled(said, Style.PROSE, "en", {Change.CORRECTIONS})
    others = re.compile(r"river|Tom|F B I|\[inaudible\]")
    assert others.findall(written) == others.findall(said)
    assert styled(written, Style.PROSE, "en", {Change.CORRECTIONS}) == written
