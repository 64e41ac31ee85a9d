"""A style never changes a number's value, or joins two."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from streams.styles.numbers.codes import _LABELS
from streams.styles.style import Style
from tests.support.rewrites import cases, styled

VALUES = 2, 3, 5, 9, 12, 15, 19, 20, 30, 45, 200, 3000
SPOKEN = {
    "en": "two,three,five,nine,twelve,fifteen,nineteen,twenty,thirty,forty-five,two hundred,"
    "three thousand",
    "de": "zwei,drei,fünf,neun,zwölf,fünfzehn,neunzehn,zwanzig,dreißig,fünfundvierzig,zweihundert,"
    "dreitausend",
    "fr": "deux,trois,cinq,neuf,douze,quinze,dix-neuf,vingt,trente,quarante-cinq,deux cents,"
    "trois mille",
    "es": "dos,tres,cinco,nueve,doce,quince,diecinueve,veinte,treinta,cuarenta y cinco,doscientos,"
    "tres mil",
}
LEADS = {
    "en": [
        *(f"We saw {label}" for label in sorted(_LABELS)),
        *("We met at", "It was around", "Please call", "On March", "I was"),
    ],
    "de": ["Wir waren in Zimmer", "Ich lese Seite", "Wir kommen um"],
    "fr": ["Nous avons la chambre", "Je suis à la page"],
    "es": ["Yo estoy en la habitación", "Tengo la página"],
}
COUNTED = {
    "en": ["days ago", "times", "big dogs", "of them", "percent", "dollars", "kg", "more guests"],
    "de": ["Tage lang", "Prozent", "Euro"],
    "fr": ["fois", "pour cent", "euros"],
    "es": ["veces", "por ciento", "euros"],
}
STYLES = st.sampled_from(Style)


def spellings(language):
    return dict(zip(VALUES, SPOKEN[language].split(","), strict=True))


@st.composite
def numbers(draw, language):
    value = draw(st.sampled_from(VALUES))
    return value, draw(st.sampled_from([str(value), spellings(language)[value]]))


def values_in(text, language):
    """A time or a decimal stays in one piece, and so equals no value."""
    text = re.sub(r"\b(\d)[,.](\d{3})\b", r"\1\2", text.lower())
    for value, words in sorted(spellings(language).items(), key=lambda pair: -len(pair[1])):
        text = re.sub(rf"\b{words}\b", str(value), text)
    return re.findall(r"\d+(?:[-:.,]\d+)*", text)


@pytest.mark.parametrize("language", SPOKEN)
@settings(max_examples=300)
@given(st.data(), STYLES, st.booleans(), st.sampled_from([" ", " ", ", ", ", uh, "]))
def test_two_numbers_stay_two(language, data, style, auto, gap):
    (first, one), (second, other) = data.draw(numbers(language)), data.draw(numbers(language))
    # "Twenty two" and "two hundred twelve" are one number each.
    is_one = second < first and (first >= 100 or (first in (20, 30) and second < 10))
    is_one = is_one or (second >= 100 and first in (20, 30, 200))
    assume(not (is_one and one[0].isalpha() and other[0].isalpha()))
    lead, counted = (data.draw(st.sampled_from(each[language])) for each in (LEADS, COUNTED))
    said = f"{lead} {one}{gap}{other} {counted}."
    written = styled(said, style, "auto" if auto else language)
    assert values_in(written, language) == [str(first), str(second)], (said, written)


@settings(max_examples=200)
@given(
    numbers("en"),
    numbers("en"),
    st.sampled_from(["${}", "€{}", "¥{}", "{} dollars", "{}%", "{} percent", "{}kg", "-{}", "#{}"]),
    st.sampled_from(["no", "sorry", "I mean"]),
    STYLES,
)
def test_a_correction_gives_the_new_value_or_keeps_both(old, new, form, marker, style):
    said = f"It was {form.format(old[0])}, {marker}, {new[1]}."
    written = styled(said, style, "en")
    assert values_in(written, "en") in ([str(new[0])], [str(old[0]), str(new[0])])
    assert not re.search(r"[$€¥#-]([a-z]{3})", written.replace("forty-", "")), (said, written)


@pytest.mark.parametrize(
    ("said", "written"),
    cases("""
We booked room 12 two days ago.
We booked room twelve two days ago. | We booked room 12 two days ago.
We booked room twenty two days ago.
I read page five three times. | I read page 5 three times.
It is on page five oh I forgot.
Room two oh five works. | Room 205 works.
Take flight two twenty to Boston. | Take flight 220 to Boston.
We had version two point four two days ago.
Be at gate 5, 10 AM sharp.
On March 5 10 AM works.
Call 555 0123 two times.
There were around twenty thirty guests.
In twenty twenty four sales rose. | In 2024 sales rose.
She was nineteen twenty years ago.
It rose two point five twenty people said.
I paid $5 twenty to thirty times. | I paid $5 twenty to 30 times.
I counted twenty, um, five were red. | I counted 20, five were red.
The ticket was five dollars, no, six. | The ticket was $6.
Sell it for €5, sorry, for ten. | Sell it for €10.
It is $5, no, two point five million. | It is $2.5 million.
It is $5, no, 6 euros. | It is €6.
It is $5, no, twenty cents. | It is 20 cents.
It is $5, no, six fifty.
Take 5mg, no, ten.
Take 5mg, no, 10mg. | Take 10mg.
I had room 12 twenty, no, thirty days ago. | I had room 12 twenty, no, 30 days ago.
Wir sind zwischen fünf und zwanzig Leute.
"""),
)
def test_examples(said, written):
    assert styled(said, Style.PROSE, "auto") == written
