"""Boosts the token paths that spell the owner's terms.

Wherever a word begins, those paths are tried, cheapest first. A path's *regret* is how many logits
its tokens lie below the model's own choices. It wins if it spells a whole term with less regret
than that term's boost. Otherwise the greedy search goes on, so no half of a term is written.

The term then takes the place of the model's own words in the same frames, with their confidence,
and the search goes on from those. So the other words are written as they would be without it.
"""

import heapq
import itertools
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from streams.engine.check import BELIEVABLE
from streams.engine.everyday import is_everyday
from streams.engine.parakeet.decoder import Lattice, Search
from streams.engine.parakeet.shape import BLANK
from streams.engine.parakeet.spelling import WORD_START
from streams.engine.text import letters

# A short term sounds like many ordinary words, so the boost grows with each letter past these.
FREE_LETTERS = 2
BOOST_A_LETTER = 1.4
MAX_BOOST = 7.0
MAX_STEPS = 40
# Two paths that begin their next word within so many frames of each other begin the same one.
SLACK = 1
# A term that needs no more of its boost is believed, however unsure the model's own words were.
CLEAR_WIN = 0.8
# A long word of the dictionary, such as "terraform", gets a term's capital in a near tie.
LONG_WORD, CAPITAL_BOOST = 8, 1.0


def boost_of(spelling: str) -> float:
    letters = sum(map(str.isalnum, spelling))
    return min(max(letters - FREE_LETTERS, 0) * BOOST_A_LETTER, MAX_BOOST)


def _does_harm(term: str, written: str, heard: list[str], following: str, regret: float) -> bool:
    """`heard` are the model's own words in the term's place, and `following` is its next one."""
    wanted, said = letters(term), letters("".join(heard))
    # It would take a word with it, as in "no notion", or double one, as in "Erica a call".
    if wanted in map(letters, heard[1:]) or (said != wanted == said + letters(following)):
        return True
    if term.islower() or not is_everyday(term, ["en"]):
        return False
    allowed = CAPITAL_BOOST if len(wanted) >= LONG_WORD else 0
    # Will is listened for as a name, and not as the word that "we'll" sounds like.
    return not written.startswith(term[:2]) or (said == wanted and regret > allowed)


@dataclass(frozen=True)
class _Moves:
    """The tokens that carry on some term, and the most boost that each can still earn."""

    tokens: NDArray[np.intp]
    boosts: NDArray[np.float32]


class Booster:
    def __init__(self, pieces: list[str], terms: Iterable[str]) -> None:
        self._cased = pieces
        self._pieces = [*(piece.lower() for piece in pieces), ""]
        self._ids = defaultdict(list)
        for token, piece in enumerate(self._pieces):
            self._ids[piece].append(token)
        self._terms = {
            "".join(WORD_START + w for w in term.lower().split()): term for term in terms
        }
        self._boosts = {spelling: boost_of(spelling) for spelling in self._terms}
        self._sorted = sorted(self._boosts)
        self._moves: dict[str, _Moves] = {}

    def find_term(self, lattice: Lattice, search: Search) -> Search | None:
        """The search after a term that is spoken from here, if one is."""
        if not self._pieces[lattice.options(search).best].startswith(WORD_START):
            return None
        order = itertools.count()
        paths: list[tuple[float, int, Search, int, str]] = []
        start, regret, spelled = search, 0.0, ""
        for _ in range(MAX_STEPS):
            is_term = regret <= self._boosts.get(spelled, -1) and self._word_ends(lattice, search)
            if is_term and (after := self._put(lattice, start, search, spelled, regret)):
                return after
            for token, total in self._affordable(lattice, search, spelled, regret):
                longer = spelled + self._pieces[token]
                heapq.heappush(paths, (total, next(order), search, token, longer))
            if not paths:
                break
            regret, _, before, token, spelled = heapq.heappop(paths)
            search = lattice.step(before, token)
        return None

    def _affordable(
        self, lattice: Lattice, search: Search, spelled: str, regret: float
    ) -> Iterable[tuple[int, float]]:
        if search.frame >= lattice.end:
            return ()
        options, moves = lattice.options(search), self._moves_after(spelled)
        totals = regret + options.scores[options.best] - options.scores[moves.tokens]
        within = totals <= moves.boosts
        return zip(moves.tokens[within].tolist(), totals[within].tolist(), strict=True)

    def _moves_after(self, spelled: str) -> _Moves:
        if spelled not in self._moves:
            boosts: dict[int, float] = {}
            following = self._sorted[bisect_left(self._sorted, spelled) :]
            for term in itertools.takewhile(lambda term: term.startswith(spelled), following):
                rest = term.removeprefix(spelled)
                tokens = [t for end in range(len(rest)) for t in self._ids.get(rest[: end + 1], ())]
                # A blank waits for the next frame. Before a term, it would drop a word.
                for token in tokens + [BLANK] * bool(spelled and rest):
                    boosts[token] = max(boosts.get(token, 0), self._boosts[term])
            arrays = np.fromiter(boosts, np.intp), np.fromiter(boosts.values(), np.float32)
            self._moves[spelled] = _Moves(*arrays)
        return self._moves[spelled]

    def _put(
        self, lattice: Lattice, start: Search, found: Search, spelled: str, regret: float
    ) -> Search | None:
        """The model's own search, with the term in place of its words. None if they must stay."""
        found, following = self._finish_word(lattice, found)
        own, upcoming = self._next_word(lattice, start)
        while upcoming.frame < min(following.frame - SLACK, lattice.end):
            own, upcoming = self._next_word(lattice, upcoming)
        written, heard = self._text(start, found), self._text(start, own).split()
        next_word = self._text(upcoming, self._next_word(lattice, upcoming)[0])
        if _does_harm(self._terms[spelled], written, heard, next_word, regret):
            return None
        # An unsure word is read again, or taken for another language. A term must not cause that.
        count = len(start.tokens)
        least = BELIEVABLE if regret <= CLEAR_WIN * self._boosts[spelled] else 0
        sure = max(least, min(token.probability for token in own.tokens[count:]))
        new = (token._replace(probability=sure) for token in found.tokens[count:])
        # The model's path would lose the rest of a longer word, or write the stop of Inc. again.
        fits = min(upcoming.frame, lattice.end) <= following.frame + SLACK and spelled[-1].isalnum()
        return replace(own if fits else found, tokens=(*start.tokens, *new))

    def _next_word(self, lattice: Lattice, search: Search) -> tuple[Search, Search]:
        if search.frame < lattice.end:
            search = lattice.step(search, lattice.options(search).best)
        return self._finish_word(lattice, search)

    def _text(self, start: Search, end: Search) -> str:
        spelled = "".join(self._cased[token.id] for token in end.tokens[len(start.tokens) :])
        return spelled.replace(WORD_START, " ").strip()

    def _finish_word(self, lattice: Lattice, search: Search) -> tuple[Search, Search]:
        """The greedy search after the word's last letter, and where the next word begins."""
        spoken = search
        while search.frame < lattice.end:
            piece = self._pieces[token := lattice.options(search).best]
            if piece.startswith(WORD_START):
                break
            search = lattice.step(search, token)
            spoken = search if letters(piece) else spoken
        return spoken, search

    def _word_ends(self, lattice: Lattice, search: Search) -> bool:
        while search.frame < lattice.end:
            if (token := lattice.options(search).best) != BLANK:
                return not self._pieces[token][:1].isalnum()
            search = lattice.step(search, BLANK)
        return True
