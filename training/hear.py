"""Has Piper speak some of the texts to Parakeet, to learn its punctuation and its mishearings."""

import asyncio
import re
from difflib import SequenceMatcher
from random import Random

import click

from benchmarks.styles import hear
from streams.engine.engine import Engine
from streams.engine.models import catalog
from streams.engine.models.store import ModelStore
from streams.styles.style import Style
from streams.styles.tokens import split
from tests.support import speech
from tests.support.hex import MODELS
from training import texts
from training.examples import Examples


@click.command()
@click.option("--lines", default=900, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(lines: int, seed: int) -> None:
    """Write text/heard.txt anew."""
    random, examples = Random(seed), Examples(texts.Public([], []), lambda word: [], seed)
    said = [*map(examples.spoken, random.sample(texts.own("corrections-*.txt"), lines * 2 // 3))]
    said += random.sample(texts.own("look-alikes-*.txt"), lines // 3)
    random.shuffle(said)
    asyncio.run(_hear([(text, random.choice(speech.VOICES)) for text in said]))


async def _hear(said: list[tuple[str, str]]) -> None:
    engine = Engine(ModelStore(MODELS), catalog.from_stored("parakeet_v3"), "en")
    await engine.loaded
    try:
        with (texts.OWN / "heard.txt").open("w", buffering=1, encoding="utf-8") as file:
            for text, voice in said:
                heard = await hear(engine, speech.say(texts.parse(text)[0], voice), Style.VERBATIM)
                if marked := _marked_like(text, heard.text):
                    print(marked, file=file)
    finally:
        await engine.close()


def _marked_like(marked: str, heard: str) -> str:
    """Empty, if a mishearing spans the edge of what was taken back."""
    text, goes = texts.parse(marked)
    said, words = split(text), split(heard)
    matcher = SequenceMatcher(None, *([t.key for t in each] for each in (said, words)), False)
    written = []
    for kind, start, end, first, last in matcher.get_opcodes():
        if kind != "equal" and (last == first or len({*goes[2 * start : 2 * end : 2]}) != 1):
            return ""
        for offset, word in enumerate(words[first:last]):
            index = start + offset if kind == "equal" else end - 1
            is_stray = goes[2 * index + 1] and (kind == "equal" or first + offset == last - 1)
            kept = re.sub(",$", "{,}", word.text) if is_stray else word.text
            written.append(f"{{{word.text}}}" if goes[2 * index] else kept)
    return " ".join(written).replace("} {", " ").replace("{, ", "{,} {")


main()
