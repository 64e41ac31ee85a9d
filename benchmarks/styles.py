"""How much a style leaves to mend in dictations, and whether it harms read speech.

Two synthesized voices speak each dictation to Parakeet. The measure is the characters that a person
would have to change to get the wanted text, with the style and without it.
"""

import asyncio
import csv
import time

import jiwer

from benchmarks import corpus, report
from streams.engine.clips import feed
from streams.engine.engine import Engine
from streams.engine.events import Final
from streams.engine.languages import AUTO
from streams.engine.models import catalog
from streams.engine.models.store import ModelStore
from streams.engine.recognizer import Hints
from streams.engine.scheduler import Priority
from streams.styles.apply import commands, style_final
from streams.styles.style import Style
from tests.support import speech
from tests.support.hex import MODELS

# With the silence that `say` leaves on each side, this makes two seconds.
PAUSE_SECONDS = 1.6


def run(bench):
    asyncio.run(_run(bench))


async def _run(bench):
    engine = Engine(ModelStore(MODELS), catalog.from_stored("parakeet_v3"), AUTO)
    await engine.loaded
    try:
        await dictations(bench, engine)
        await read_speech(bench, engine)
    finally:
        await engine.close()


async def dictations(bench, engine):
    with (bench.folder.parent / "dictation/cases.tsv").open(encoding="utf-8", newline="") as file:
        cases = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows, seconds = [], []
    for voice in speech.VOICES:
        before = after = exact = 0
        for case in cases:
            style, wanted = Style(case["style"]), case["written"].replace("\\n", "\n")
            audio = spoken(case["said"], voice)
            before += to_mend((await hear(engine, audio, Style.VERBATIM)).text, wanted)
            heard = await hear(engine, audio, style)
            began = time.perf_counter()
            written = style_final(heard, style, AUTO).text
            seconds.append(time.perf_counter() - began)
            after += to_mend(written, wanted)
            exact += written == wanted
            if written != wanted:
                report.progress(f"{voice}: {heard.text!r} gave {written!r}")
        rows.append((voice, before, after, f"{exact} of {len(cases)}"))
    report.table(("Voice", "To mend, verbatim", "To mend, styled", "Need no mending"), rows)
    left = 100 * sum(row[2] for row in rows) / sum(row[1] for row in rows)
    bench.targets.at_most("Characters left to mend", left, 20, "%")
    bench.targets.at_most("The slowest dictation's styling", 1000 * max(seconds), 10, " ms")


async def read_speech(bench, engine):
    errors = {}
    for style in (Style.VERBATIM, Style.PROSE):
        finals = [await hear(engine, clip.samples, style) for clip in bench.clips]
        texts = [style_final(final, style, AUTO).text for final in finals]
        errors[style] = corpus.word_errors(bench.clips, texts)
    report.table(("Style", "Word errors"), [(style, f"{e:.2f}%") for style, e in errors.items()])
    added = round(errors[Style.PROSE] - errors[Style.VERBATIM], 2)
    bench.targets.at_most("Errors that prose adds to read speech", added, 0.3, " points")


def spoken(said, voice):
    parts = [speech.say(part.strip(), voice) for part in said.split("…")]
    pause = speech.silence(PAUSE_SECONDS)
    return speech.join(*[piece for part in parts for piece in (pause, part)][1:])


async def hear(engine, audio, style):
    events = feed(
        engine, iter([audio]), Priority.INTERACTIVE, "", Hints(commands=commands(style, AUTO))
    )
    [final] = [event async for event in events if isinstance(event, Final)]
    return final


def to_mend(text, wanted):
    edits = jiwer.process_characters(wanted, text)
    return edits.substitutions + edits.deletions + edits.insertions
