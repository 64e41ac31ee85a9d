"""How many second thoughts `prose` gets right, and what it harms, in texts kept from training."""

import statistics
import time
from pathlib import Path

import click
import psutil

from benchmarks import report
from streams.engine.languages import AUTO
from streams.styles.second_thoughts import tagger
from streams.styles.style import ALL, Change, Style
from tests.support.rewrites import styled
from training import texts

KEPT_BACK = Path(__file__).with_name("second-thoughts.tsv")
OTHER_CHANGES = ALL - {Change.CORRECTIONS, Change.STUTTERS}
WORDS = 30


def run(bench):
    if not bench.real:
        raise click.UsageError("This suite needs --real.")
    process = psutil.Process()
    before = process.memory_info().rss
    tagger.load()
    public = texts.public(bench.real / "text", "test")
    questions = [pair for pair in public.questions if texts.marked(*pair)]
    statements = [(said, meant) for said, meant in texts.pairs(KEPT_BACK) if said != meant]
    look_alikes = [(said, meant) for said, meant in texts.pairs(KEPT_BACK) if said == meant]
    results = {
        "Questions that need only deletions": outcomes(questions, texts.keys),
        "Dictated statements with a correction": outcomes(statements),
        "Sentences that only look like one": outcomes(look_alikes),
        "Everyday sentences": outcomes([(line, line) for line in public.everyday]),
    }
    report.table(
        ("Texts", "Right", "Left as said", "Changed wrongly"),
        [(name, *map(found.count, ("right", "left", "wrong"))) for name, found in results.items()],
    )
    for (name, found), target in zip(results.items(), (70, 80, 95, 99.9), strict=True):
        bench.targets.at_least(name, 100 * found.count("right") / len(found), target, "% right")
    bench.targets.at_most(f"Added wait for {WORDS} words", added_wait(statements), 10, " ms")
    bench.targets.at_most("Added memory", (process.memory_info().rss - before) / 1e6, 60, " MB")


def outcomes(pairs, compared=str):
    """Disfl-QA's punctuation is loose, so there only the words are `compared`."""
    found = []
    for said, meant in pairs:
        written = compared(styled(said, Style.PROSE, AUTO))
        right, left = (compared(styled(t, Style.PROSE, AUTO, OTHER_CHANGES)) for t in (meant, said))
        found.append("right" if written == right else "left" if written == left else "wrong")
    return found


def added_wait(statements):
    """The median, for one sentence with two or three corrections, which is the slowest kind."""
    words = " and ".join(said.rstrip(".?!") for said, _ in statements).split()
    waits = []
    for start in range(0, len(words) - WORDS, WORDS):
        text, times = " ".join(words[start : start + WORDS]), [time.perf_counter()]
        for changes in (ALL, OTHER_CHANGES):
            styled(text, Style.PROSE, "en", changes)
            times.append(time.perf_counter())
        waits.append(1000 * (2 * times[1] - times[0] - times[2]))
    return statistics.median(waits)
