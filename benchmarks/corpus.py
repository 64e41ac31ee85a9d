"""A folder of clips with a `manifest.tsv`, and how texts are scored against it.

jiwer counts the errors, after whisper-normalizer on both sides. In 50 clips one word is about 0.1
points, so differences under 0.5 are noise.
"""

import csv
import re
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import jiwer
from whisper_normalizer.english import EnglishTextNormalizer

from streams.audio import files, pcm

normalize = EnglishTextNormalizer()


@dataclass(frozen=True)
class Clip:
    path: Path
    text: str
    samples: pcm.Samples
    rare_words: str = ""
    speaker: str = ""

    @property
    def seconds(self):
        return len(self.samples) / pcm.SAMPLE_RATE


def read_audio(path):
    with path.open("rb") as file:
        return files.read_all(file)


def load(folder, most=None):
    """With `most`, the clips are spread over the manifest, so that every speaker is heard."""
    with (folder / "manifest.tsv").open(encoding="utf-8-sig", newline="") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
    if most and most < len(rows):
        rows = [rows[index * len(rows) // most] for index in range(most)]
    return [
        Clip(
            path,
            row["text"],
            read_audio(path),
            row.get("rare_words") or "",
            row.get("speaker") or "",
        )
        for row in rows
        if (path := folder / row["file"])
    ]


def loosely(text):
    """For transcripts of real talk, which spell two words freely and leave out most stutters."""
    spelled = re.sub(r"\bok\b", "okay", normalize(text)).replace("all right", "alright")
    return " ".join(word for word, _ in groupby(spelled.split()))


def compare(clips, texts):
    return jiwer.process_words([normalize(c.text) for c in clips], [*map(normalize, texts)])


def compare_joined(clips, text):
    return jiwer.process_words(normalize(" ".join(c.text for c in clips)), normalize(text))


def word_errors(clips, texts):
    """In percent, over the whole set."""
    return 100 * compare(clips, texts).wer
