"""Whether all that was said is written, on real talk and on exchanges made from single sentences.

`--real` names the recordings. `--only` picks parts, and how the exchanges are sent: `files` whole,
and `paced` as streams at the pace of speech. `--seed` picks the exchanges' sentences. The engine
was tuned on seeds 0 to 5.
"""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import click
import jiwer

from benchmarks import commits, corpus, doubts, exchanges, report
from benchmarks.talk import DOORS
from streams.engine import marks

EXCHANGES = 24
MOST_LOST = {"files": 1, "paced": 2}


def interviews(bench, server, version):
    for name, clips in ("interviews", corpus.load(bench.real / "calls")), ("clips", bench.clips):
        began = time.perf_counter()
        results = _transcribed(server, clips)
        speed = sum(clip.seconds for clip in clips) / (time.perf_counter() - began)
        said = [corpus.loosely(clip.text) for clip in clips]
        errors = 100 * jiwer.wer(said, [corpus.loosely(result["text"]) for result in results])
        measure = f"Word errors in the {name}{version}, read at {speed:.1f} times their speed"
        bench.targets.at_most(measure, errors, 6.6 if name == "interviews" else 2.95, "%")
        words = [[w for s in result["segments"] for w in s["words"]] for result in results]
        if not version:
            found, total = doubts.among_least_sure([clip.text for clip in clips], words, 0.1)
            measure = f"Misheard words of the {name} in the least sure tenth ({found} of {total})"
            bench.targets.at_least(measure, 100 * found / total, 60, "%")


def lost(bench, server, version):
    kinds = exchanges.build(bench.clips, bench.real, bench.seed, EXCHANGES)
    for door in bench.wanted(MOST_LOST):
        rows = []
        for kind, cases in kinds.items():
            report.progress(f"{door}{version}: {kind}")
            texts = _heard(bench, server, door, cases)
            missing = sum(len(case.lost(text)) for case, text in zip(cases, texts, strict=True))
            total = sum(len(case.sentences) for case in cases)
            marked = sum(text.count(marks.INAUDIBLE) for text in texts)
            rows.append((kind, missing, total, f"{corpus.word_errors(cases, texts):.1f}%", marked))
        report.table((f"{door.title()}{version}", "Lost", "Of", "Word errors", "Marks"), rows)
        share = 100 * sum(row[1] for row in rows) / sum(row[2] for row in rows)
        bench.targets.at_most(f"Sentences lost, {door}{version}", share, MOST_LOST[door], "%")


def live(bench, server, version):
    as_files, paced = (
        corpus.word_errors(bench.clips, _heard(bench, server, door, bench.clips))
        for door in ("files", "paced")
    )
    measure = f"Live errors{version} ({paced:.2f}%), above those in files"
    bench.targets.at_most(measure, paced - as_files, 0.5, " points")


def sounds(bench, server, version):
    noises, digits = (corpus.load(bench.real / name) for name in ("noise", "digits"))
    worded = sum(map(bool, _heard(bench, server, "files", noises)))
    bench.targets.at_most(f"Noises that give words{version}, of {len(noises)}", worded, 1)
    errors = corpus.word_errors(digits, _heard(bench, server, "files", digits, "en"))
    bench.targets.at_most(f"Word errors in single digits{version}", errors, 20, "%")


def _heard(bench, server, door, cases, language="auto"):
    with ThreadPoolExecutor(bench.sessions if door == "paced" else 1) as pool:
        return list(pool.map(lambda case: DOORS[door](server, case.samples, language), cases))


def _transcribed(server, clips):
    output = server("transcribe", "--format", "json", *(clip.path for clip in clips))
    return [json.loads(line) for line in output.splitlines()]


MEASURES = {"interviews": interviews, "lost": lost, "live": live, "sounds": sounds}
PARTS = (*MEASURES, *MOST_LOST)


def run(bench):
    if not bench.real:
        raise click.UsageError("This suite needs --real.")
    versions = {"": {}}
    if bench.against:
        versions[f" at {bench.against}"] = commits.environment(bench.against)
    for version, environment in versions.items():
        with bench.server("parakeet_v3", **environment) as server:
            server.set(streams__max_live=bench.sessions, language="auto")
            server.wait_until_ready()
            for name in bench.wanted(MEASURES):
                MEASURES[name](bench, server, version)
