"""Whether a word's confidence points at the words that were misheard."""

from difflib import SequenceMatcher

import jiwer
import numpy as np

from benchmarks import corpus


def among_least_sure(texts, transcripts, share):
    """How many misheard words are among that share of all, and how many there are.

    A transcript is a list of words as `hex transcribe --format json` gives them. Added words
    are not misheard ones, since the texts of real talk leave out many that were said.
    """
    wrong, confidences = [], []
    for said, words in zip(texts, transcripts, strict=True):
        heard = corpus.loosely(" ".join(word["text"] for word in words))
        for chunk in jiwer.process_words(corpus.loosely(said), heard).alignments[0]:
            wrong += [chunk.type == "substitute"] * (chunk.hyp_end_idx - chunk.hyp_start_idx)
        confidences += _confidences(heard.split(), words)
    least_sure = np.argsort(confidences)[: round(share * len(wrong))]
    return sum(wrong[index] for index in least_sure), sum(wrong)


def _confidences(normalized, words):
    """The normalizer splits and joins words. Each result gets the least of what it came from."""
    parts = [
        (p, word["confidence"]) for word in words for p in corpus.loosely(word["text"]).split()
    ]
    matcher = SequenceMatcher(None, [part for part, _ in parts], normalized, autojunk=False)
    found = []
    for kind, start, end, first, last in matcher.get_opcodes():
        own = [confidence for _, confidence in parts[start:end]]
        found += own if kind == "equal" else [min(own, default=1)] * (last - first)
    return found
