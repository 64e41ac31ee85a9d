"""The search and the join between two steps, with a decoder whose answers are written out."""

import re
from itertools import pairwise

import numpy as np
import pytest

from streams.engine.parakeet.decoder import Lattice, Options, Search
from streams.engine.parakeet.repeats import Repeats
from streams.engine.parakeet.searching import Searcher
from streams.engine.parakeet.shape import BLANK
from streams.engine.parakeet.spelling import Speller
from streams.engine.recognizer import Abort

SPELLER = Speller.__new__(Speller)
SPELLER.pieces = ["▁se", "ven", "▁hors", "es", "▁at", "▁all", "▁At", "▁two", "."]
START = Search(0, (), np.zeros(1), None)
END = 40


class ScriptedDecoder:
    """From pieces such as `_se@12+2`: `_` starts a word, then come the frame and the skip."""

    def __init__(self, script):
        self.answers = {
            int(frame): (SPELLER.pieces.index(piece.replace("_", "▁")), int(skip or 1))
            for piece, frame, skip in re.findall(r"(\S+)@(\d+)\+?(\d*)", script)
        }

    def predict(self, token, memory):
        return np.array([token]), None

    def weigh(self, frame, prediction, mask):
        return Options(np.zeros(BLANK + 1), *self.answers.get(frame, (BLANK, 1)))


SEARCHER = Searcher(None, None, SPELLER)


def lattice(script):
    return Lattice(ScriptedDecoder(script), np.arange(END), 0, Abort())


def text(tokens):
    return " ".join(word.text for word in SPELLER.words(tokens))


@pytest.mark.parametrize(
    ("script", "heard"),
    [
        ("_se@0+3 ven@3 _hors@6 es@7", "seven horses"),
        ("_se@0+2 _two@1 ven@2", "seven"),
        ("_two@0+4 _two@9", "two two"),
        ("_two@0+4 _two@3", "two"),
        ("_two@38+4", "two"),
    ],
)
def test_the_search_skips_as_many_frames_as_the_model_says(script, heard):
    tokens = SEARCHER.search(lattice(script), START, END).tokens
    assert text(tokens) == heard
    assert all(a.frame + a.frames <= b.frame for a, b in pairwise(tokens))


@pytest.mark.parametrize(
    ("earlier", "later", "heard"),
    [
        ("_se@8 ven@9 _hors@11", "_se@10 ven@12 _hors@14 es@15", "seven horses"),
        ("_se@9 ven@10 _hors@11", "ven@10 _se@11 ven@12 _hors@14 es@15", "seven horses"),
        ("_At@7 _all@9 _two@11", "_at@10 _all@13 _two@16", "At all two"),
        ("_two@8 _two@12", "_two@13 _hors@16 es@17", "two two horses"),
        ("_two@5 _two@8 _hors@13", "_two@11 _hors@14 es@15", "two two two horses"),
        ("_two@2 _hors@13", "_two@11 _hors@14 es@15", "two two horses"),
        ("_se@6 ven@8 _hors@11", "_two@10 _two@12 _hors@15 es@16", "seven two two horses"),
    ],
)
def test_a_repeat_at_the_join_goes_unless_both_readings_have_it(earlier, later, heard):
    settled = SEARCHER.search(lattice(earlier), START, 10)
    tokens = SEARCHER.search(lattice(earlier), settled, 20).tokens
    resumed = Repeats(SEARCHER).skip(lattice(later), settled, tokens, 20)
    assert text(SEARCHER.search(lattice(later), resumed, END).tokens) == heard


@pytest.mark.parametrize(("frame", "heard"), [(10, "horses"), (12, "two horses")])
def test_a_word_that_was_sent_comes_again_only_from_new_audio(frame, heard):
    repeats = Repeats(SEARCHER)
    repeats.drop(SEARCHER.search(lattice("_two@28 .@29"), START, END).tokens)
    repeats.forget(20)
    later = lattice(f"_two@{frame} _hors@18 es@19")
    resumed = repeats.skip(later, START.earlier(-10), (), 13)
    assert text(SEARCHER.search(later, resumed, END).tokens) == heard
