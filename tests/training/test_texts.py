import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.second_thoughts import KEPT_BACK
from training import texts
from training.examples import Examples

WORDS = st.lists(st.sampled_from(["go", "to", "the", "bank", "no"]), min_size=1, max_size=12)


def kept(marked):
    text, goes = texts.parse(marked)
    return [word for word, gone in zip(text.split(), goes[::2], strict=True) if not gone]


@given(WORDS, st.data())
def test_marking_finds_any_deletion(said, data):
    written = [word for word in said if data.draw(st.booleans())]
    assert kept(texts.marked(" ".join(said), " ".join(written))) == written
    assert texts.marked(" ".join(said), " ".join([*written, "home"])) is None


def test_of_two_equal_words_the_later_is_kept():
    assert texts.marked("go to town no to sea", "go to sea") == "go {to town no} to sea"


@pytest.mark.parametrize(("files", "bars"), [("corrections-*", True), ("look-alikes-*", False)])
def test_every_line_has_the_format_of_its_file(files, bars):
    lines = texts.own(files)
    odd = [line for line in lines if bool(texts.CORRECTION.search(line)) != bars]
    assert lines and not odd
    assert not [line for line in lines if {*"|{}"} & {*texts.CORRECTION.sub("", line)}]


def test_no_sentence_that_is_kept_back_is_learned():
    said = (texts.parse(line.replace("|", " "))[0] for line in texts.own("*.txt"))
    learned = {" ".join(texts.keys(line)) for line in said}
    assert not learned & {" ".join(texts.keys(line)) for line, _ in texts.pairs(KEPT_BACK)}


def test_a_seed_fixes_the_examples():
    def first_round(seed):
        public = texts.Public([("Who no what is it?", "What is it?")], ["play the next song"])
        return list(Examples(public, lambda word: ["other"], seed).round())

    examples = first_round(1)
    assert examples == first_round(1) != first_round(2)
    assert any("{Who" in text and "is it" in text for text in examples)
