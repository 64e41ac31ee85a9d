"""What a correction offers for the vocabulary."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictation import mishearings
from dictation.models import HistoryEntry
from dictation.offers import SCREENFUL, offers_for
from streams import terms
from streams.engine.vocabulary import Vocabulary
from streams.models import Term
from streams.settings import LANGUAGES

pytestmark = pytest.mark.django_db


def offers(written, corrected, heard=""):
    return offers_for(HistoryEntry(verbatim=heard, original=written, text=corrected))


def named(found):
    return [f"{'!' * offer.is_rash}{offer.terms[0]}" for offer in found]


@pytest.mark.parametrize(
    ("written", "corrected", "offered"),
    [
        ("Ask Rajish.", "Ask Rajesh.", ["Rajish → Rajesh"]),
        ("Rajish's desk, Rajish.", "Rajesh's desk, Rajesh.", ["Rajish → Rajesh"]),
        ("On cooper netties now", "On Kubernetes now", ["cooper netties → Kubernetes"]),
        ("On Cooper, Netties now", "On Kubernetes now", ["Cooper, Netties → Kubernetes"]),
        ("We use postgres.", "We use Postgres.", ["postgres → Postgres"]),
        ("We use sequel light.", "We use SQLite.", ["sequel light → SQLite"]),
        ("We use next JS.", "We use Next.js.", ["next JS → Next.js"]),
        ("Call get user by ID.", "Call getUserById.", ["get user by ID → getUserById"]),
        ("Cube control get pods", "kubectl get pods", ["Cube control → kubectl"]),
        ("On Pi Torch now", "On PyTorch now", ["Pi Torch → PyTorch"]),
        ("Call Ivanvoy check.", "Call Ivan Wojcik.", ["Ivanvoy check → Ivan Wojcik"]),
        ("At Redhat now", "At Red Hat now", ["Redhat → Red Hat"]),
        ("Rajish postgres", "Rajesh Postgres", ["Rajish → Rajesh", "postgres → Postgres"]),
        ("Hi,\nShivon", "Hi,\nSiobhán", ["Shivon → Siobhán"]),
        ("Rajish, postgres", "Rajesh, Postgres", ["Rajish → Rajesh", "postgres → Postgres"]),
        ("请章伟明天来开会。", "请张玮明天来开会。", ["章伟 → 张玮"]),
        ("我和王小明去。", "我和王晓明去。", ["王小明 → 王晓明"]),
        ("我們找張偉。", "我們找張瑋。", ["張偉 → 張瑋"]),
        ("我们用postgres存数据", "我们用Postgres存数据", ["postgres → Postgres"]),
        ("Позвони Раджишу.", "Позвони Раджешу.", ["Раджишу → Раджешу"]),
    ],
)
def test_taking_the_offers_makes_the_same_speech_right(written, corrected, offered):
    found = offers(written, corrected)
    assert named(found) == offered
    terms.add([term for offer in found for term in offer.terms])
    assert Term.vocabulary().rewrite(written) == corrected


@pytest.mark.parametrize(
    ("written", "corrected"),
    [
        ("It is their turn.", "It is there turn."),
        ("Their it is.", "There it is."),
        ("Well you come?", "Will you come?"),
        ("Come on Tuesday.", "Come on Wednesday."),
        ("Come on Tuesday.", "Come on Thursday."),
        ("We should cancel it.", "We should postpone it."),
        ("It will affect us.", "It will effect us."),
        ("He walked home.", "He walks home."),
        ("Ask John.", "Ask Sam."),
        ("We fly today.", "We fly Australia."),
        ("I don't know.", "I didn't know."),
        ("It isn't so.", "It wasn't so."),
        ("It is their turn.", "It is they're turn."),
        ("Ask him.", "Ask Rajesh and him."),
        ("Ask Rajish and him.", "Ask him."),
        ("Its a well known fix, Rajesh", "It's a well-known fix. Rajesh!"),
        ("Take 15mg in Q3.", "Take 50mg in Q4."),
        ("Take fifteen.", "Take fifty."),
        ("Take fifteen.", "Take 15."),
        ("Done, nginx is up.", "Done. Nginx is up."),
        ("Done. Nginx is up.", "Done, nginx is up."),
        ("他在家。", "她在家。"),
        ("这是他的权利。", "这是他的权力。"),
        ("我们明天去。", "我们后天去。"),
        (f"A {'x' * 300}a.", f"A {'x' * 300}o."),
    ],
)
def test_other_edits_offer_nothing(written, corrected):
    assert offers(written, corrected) == []


@pytest.mark.parametrize(
    ("written", "corrected", "offered"),
    [
        ("Ask mark now.", "Ask Marc now.", ["Marc", "!mark → Marc"]),
        ("Ask Mark now.", "Ask Marc now.", ["Marc", "!Mark → Marc"]),
        ("Ask Hunter now.", "Ask Hunta now.", ["Hunta", "!Hunter → Hunta"]),
        ("Ask mark now.", "Ask Mark now.", ["Mark"]),
        ("Ask Neve now.", "Ask Niamh now.", ["Niamh", "!Neve → Niamh"]),
        ("asked Neve now.", "Ask Niamh now.", ["Niamh", "!Neve → Niamh"]),
        ("It is in video.", "It is Nvidia.", ["Nvidia", "!in video → Nvidia"]),
        ("Mark is here.", "Marc is here.", ["Marc", "!Mark → Marc"]),
        ("Ask Mr. Smith.", "Ask Mrs. Smith.", ["Mrs", "!Mr → Mrs"]),
        ("Use the API.", "Use the APIs.", ["APIs", "!API → APIs"]),
        ("Fly to Iran.", "Fly to Iraq.", ["Iraq", "!Iran → Iraq"]),
        ("Austria is far.", "Australia is far.", ["Australia", "!Austria → Australia"]),
        ("In the USA now", "In the US now", ["US", "!USA → US"]),
        ("Send Jason now.", "Send JSON now.", ["JSON", "!Jason → JSON"]),
        ("Send jason now.", "Send JSON now.", ["JSON", "!jason → JSON"]),
        ("Ask Mary Ann.", "Ask Marianne.", ["Marianne", "!Mary Ann → Marianne"]),
        ("Fly to New York.", "Fly to Newark.", ["Newark", "!New York → Newark"]),
        ("Use Jason's now.", "Use JSON now.", ["JSON", "!Jason's → JSON"]),
        ("请理想来。", "请李想来。", ["李想", "!理想 → 李想"]),
    ],
)
def test_a_word_that_may_be_meant_is_replaced_only_after_a_warning(written, corrected, offered):
    assert named(offers(written, corrected)) == offered


@pytest.mark.parametrize(
    ("heard", "written", "corrected", "offered"),
    [
        ("Um, rajish came.", "Rajish came.", "Rajesh came.", ["rajish → Rajesh"]),
        ("Ask Rajish.", "Ask Rajash.", "Ask Rajesh.", ["Rajish → Rajesh"]),
        ("Tell Rajish.", "Tell Rajish.", "Please ask Rajesh.", ["Rajish → Rajesh"]),
        ("Use nest dot JS.", "Use nest.js.", "Use Next.js.", ["nest dot JS → Next.js"]),
        ("Use Nginx now.", "use nginx now", "use nginx later", []),
        ("Use GPT four.", "Use GPT 4.", "Use GPT-5.", []),
    ],
)
def test_offers_are_for_what_was_heard_and_the_owner_changed(heard, written, corrected, offered):
    assert named(offers(written, corrected, heard)) == offered


def test_the_warning_keeps_a_names_capital():
    assert offers("Ask John.", "Ask Jon.")[1].promise.endswith("even where you mean “John”.")


def test_a_rewritten_text_takes_little_work_and_gives_a_screenful():
    names = ["".join(letters) for letters in product("bdklmnprst", repeat=4)][:2400]
    written, corrected = (" ".join(f"Ra{n}{end} {n}" for n in names) for end in ("ish", "esh"))
    found = offers(written, corrected)
    assert (len(found), named(found)[0]) == (SCREENFUL, "Rabbbbish → Rabbbbesh")
    assert len([*mishearings.find(written, written, corrected)]) <= mishearings.MOST_CHANGED_WORDS


def test_a_long_dictation_is_searched_to_its_end():
    heard, written = (" ".join(f"{um}w{n}" for n in range(1000)) for um in ("um ", ""))
    found = offers(f"{written} Rajish", f"{written} Rajesh", f"{heard} and Rajish")
    assert named(found) == ["Rajish → Rajesh"]


def test_the_owners_other_languages_have_everyday_words_too():
    LANGUAGES.set("en,de")
    assert offers("Ihr seit da.", "Ihr seid da.") == []


PIECES = "Rajish Rajesh rajesh cooper netties Kubernetes the 章伟 张玮 的 , . 's - \n 7 <b> é"
TEXTS = st.lists(st.sampled_from([*PIECES.split(" "), *" " * 12]), max_size=16).map("".join)


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_mishearings_are_cut_from_the_texts_and_can_be_replaced(before, old, new, after):
    heard, corrected = f"{before} {old} {after}", f"{before} {new} {after}"
    assert [*mishearings.find(heard, corrected, corrected)] == []
    assert [*mishearings.find(heard, heard, f"{heard} {new}")] == []
    for found in mishearings.find(heard, heard, corrected):
        assert found.heard != found.meant
        assert (found.heard in heard, found.meant in corrected) == (True, True)
        vocabulary = Vocabulary((), ((found.heard, found.meant),), frozenset([found.meant]))
        assert found.meant in vocabulary.rewrite(heard)
