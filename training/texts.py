"""Reads the texts to learn from. In marked text, what should go is in braces: "{a, no,} b"."""

import csv
import re
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from streams.styles.tokens import split

OWN = Path(__file__).with_name("text")
CORRECTION = re.compile(r"\[([^\[\]|]*)\|([^\[\]|]*)\|([^\[\]|]*)\]")


class Public(NamedTuple):
    questions: list[tuple[str, str]]
    """From Disfl-QA: what was said, and what was meant."""

    everyday: list[str]


def own(pattern: str) -> list[str]:
    paths = sorted(OWN.glob(pattern))
    return [line for path in paths for line in path.read_text("utf-8").splitlines() if line]


def public(folder: Path, part: str) -> Public:
    """The part `train`, `tune` or `test`. A line's checksum decides its part."""
    everyday = (folder / "fluent.txt").read_text("utf-8").splitlines()
    everyday = [line for line in everyday if _part(line, test=4) == part]
    if part == "test":
        return Public(pairs(folder / "disfl-qa-dev.tsv"), everyday)
    questions = pairs(folder / "disfl-qa-train.tsv")
    return Public([pair for pair in questions if _part(pair[1], test=0) == part], everyday)


def pairs(path: Path) -> list[tuple[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(row["said"], row["written"] or row["said"]) for row in rows]


def keys(text: str) -> list[str]:
    return [token.key for token in split(text) if token.key]


def marked(said: str, written: str) -> str | None:
    """With the fewest and earliest runs that give `written`. None, if deleting is not enough."""
    tokens = [token for token in split(said) if token.key]
    wanted = keys(written)

    @cache
    def runs(index: int, done: int, inside: bool) -> tuple[int, tuple[bool, ...]] | None:
        if index == len(tokens):
            return (0, ()) if done == len(wanted) else None
        ways = []
        if rest := runs(index + 1, done, True):
            ways.append((rest[0] + (not inside), (False, *rest[1])))
        is_next = wanted[done : done + 1] == [tokens[index].key]
        if is_next and (rest := runs(index + 1, done + 1, False)):
            ways.append((rest[0], (True, *rest[1])))
        return min(ways, default=None)

    if not (best := runs(0, 0, False)):
        return None
    words = (t.text if stays else f"{{{t.text}}}" for t, stays in zip(tokens, best[1], strict=True))
    return " ".join(words).replace("} {", " ")


def parse(text: str) -> tuple[str, list[bool]]:
    """The plain text, and for each word and each word's mark whether it should go."""
    goes: list[bool] = []
    inside = False
    for word in text.split():
        inside = inside or word.startswith("{")
        goes += inside, inside or word.endswith("{,}")
        inside = inside and not word.endswith("}")
    return " ".join(re.sub("[{}]", "", text).split()), goes


def _part(line: str, test: int) -> str:
    """Of 16 shares, one is to tune on, and `test` are kept back."""
    share = zlib.crc32(line.lower().encode()) % 16
    return "test" if share < test else "tune" if share == 15 else "train"
