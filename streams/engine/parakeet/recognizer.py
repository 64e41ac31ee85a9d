import re
from functools import cache, lru_cache, partial
from pathlib import Path

from streams.engine.languages import AUTO
from streams.engine.parakeet.boosting import Booster
from streams.engine.parakeet.decoder import Decoder
from streams.engine.parakeet.encoder import Encoder
from streams.engine.parakeet.reader import ParakeetReader
from streams.engine.parakeet.searching import Searcher
from streams.engine.parakeet.spelling import Speller
from streams.engine.recognizer import Hints


class Parakeet:
    device = "CPU"
    incremental = joins = True

    def __init__(self, folder: Path) -> None:
        self.encoder = Encoder(folder)
        self.decoder = Decoder(folder)
        self.speller = Speller(folder)
        self._booster = lru_cache(maxsize=2)(partial(Booster, self.speller.pieces))
        self._mask = cache(self.speller.mask)

    def reader(self, hints: Hints) -> ParakeetReader:
        terms = (*hints.terms, *_names_in(hints.prompt), *hints.commands)
        booster = self._booster(terms) if terms else None
        mask = None if hints.language == AUTO else self._mask(hints.language)
        return ParakeetReader(Searcher(self.encoder, self.decoder, self.speller, booster, mask))


def _names_in(prompt: str) -> list[str]:
    """The model takes no prompt, but can listen for the names in one."""
    inside_sentences = re.sub(r"(^|[.!?] )\w+ ", " ", prompt)
    return [word for word in re.findall(r"\w{4,}", inside_sentences) if word != word.lower()]
