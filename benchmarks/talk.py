"""Whether Parakeet hears people as they really talk, through each door of the real server.

The read clips are cut at Parakeet's own word times, as `cases.py` describes. `--only` picks parts
and also how the audio is sent: `files` whole, `streams` and `devices` as fast as the server takes
it, and `paced` at the pace of speech. Every text is written to `.cache/talk.tsv`.
"""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from benchmarks import cases, commits, corpus, report, scores
from benchmarks.bench import Bench
from benchmarks.cases import LONG_GAP, SHORT_GAP, Filling
from benchmarks.scores import Mark
from tests.support.hex import ROOT, Hex
from tests.support.sockets import Socket
from tests.support.speech import encode
from tests.support.streams import StreamClient

TEXTS = ROOT / ".cache/talk.tsv"


def as_file(server, samples, language):
    return server.post(f"/transcriptions?language={language}", encode(samples)).json["transcript"]


def as_stream(server, samples, language, **pace):
    return StreamClient(server, language=language).send(samples, **pace).finish()["text"]


def as_device(server, samples, language):
    with Socket(server, server.token) as socket:
        result = socket.transcribe(samples, max_seconds=120, language=language)
    assert result["type"] == "final" or result["error"]["code"] == "no_result", result
    return result.get("text", "")


DOORS = {
    "files": as_file,
    "streams": as_stream,
    "devices": as_device,
    "paced": partial(as_stream, seconds=0.1, paced=True),
}


@dataclass
class Trial:
    """One door of one server."""

    bench: Bench
    server: Hex
    door: str
    name: str

    def hear(self, kind, some_cases, language="auto"):
        report.progress(f"{self.name}: {kind}")
        self.server.set(language=language)
        self.server.wait_until_ready()
        speak = partial(DOORS[self.door], self.server, language=language)
        with ThreadPoolExecutor(self.bench.sessions if self.door == "paced" else 1) as pool:
            texts = list(pool.map(speak, [case.samples for case in some_cases]))
        with TEXTS.open("a", encoding="utf-8") as file:
            for case, text in zip(some_cases, texts, strict=True):
                print(self.name, kind, case.text, text, sep="\t", file=file)
        return texts


def clips(trial):
    plain = [cases.as_it_is(timed) for timed in trial.bench.timed]
    errors = round(corpus.word_errors(plain, trial.hear("as they are", plain)), 2)
    trial.bench.targets.at_most(f"{trial.name}: word errors, clips as they are", errors, 2.95, "%")


def pauses(trial):
    counted = Mark.CAPITAL if trial.door in ("streams", "paced") else Mark.BOTH
    timed_clips, targets = trial.bench.timed, trial.bench.targets
    for filling in trial.bench.wanted(FILLINGS):
        short, long = (
            [cases.with_pauses(timed, seconds, FILLINGS[filling]) for timed in timed_clips]
            for seconds in (SHORT_GAP, LONG_GAP)
        )
        name = f"pauses of {FILLINGS[filling]}"
        usual, texts = trial.hear(f"short {name}", short), trial.hear(name, long)
        errors, baseline = corpus.word_errors(long, texts), corpus.word_errors(short, usual)
        measure = f"{trial.name}: errors with {name} ({errors:.1f}%), above short gaps'"
        targets.at_most(measure, errors - baseline, 2, " points")
        broken = sum(map(partial(scores.broken_pauses, counted=counted), long, texts, usual))
        total = sum(len(case.pauses) for case in long)
        measure = f"{trial.name}: {name} that break the sentence ({broken} of {total})"
        targets.at_most(measure, 100 * broken / total, 15, "%")


def ends(trial):
    pairs = cases.sentence_ends(trial.bench.timed)
    kept = sum(map(scores.surviving_ends, pairs, trial.hear("sentence ends", pairs)))
    measure = f"{trial.name}: sentence ends that survive a pause ({kept} of {len(pairs)})"
    trial.bench.targets.at_least(measure, 100 * kept / len(pairs), 85, "%")


def cuts(trial):
    cut = [case for timed in trial.bench.timed for case in cases.cut_inside_a_word(timed)]
    faults = [*filter(None, map(scores.cut_fault, cut, trial.hear("cut inside a word", cut)))]
    measure = f"{trial.name}: cut clips that are ruined ({_tally(faults)} of {len(cut)})"
    trial.bench.targets.at_most(measure, 100 * len(faults) / len(cut), 1, "%")


def words(trial):
    singles = cases.single_words(trial.bench.timed)
    faults = [*filter(None, map(scores.single_word_fault, trial.hear("words", singles, "en")))]
    measure = f"{trial.name}: single words that are ruined ({_tally(faults)} of {len(singles)})"
    trial.bench.targets.at_most(measure, len(faults), 1)


def _tally(faults):
    return ", ".join(f"{count} {fault}" for fault, count in Counter(faults).items()) or "none"


CASES = {"clips": clips, "pauses": pauses, "ends": ends, "cuts": cuts, "words": words}
FILLINGS = {"tone": Filling.ROOM_TONE, "silence": Filling.SILENCE}
PARTS = (*DOORS, *CASES, *FILLINGS)


def run(bench):
    TEXTS.parent.mkdir(exist_ok=True)
    TEXTS.write_text("door\tcase\tsaid\theard\n")
    measure(bench, "")
    if bench.against:
        measure(bench, f" at {bench.against}", **commits.environment(bench.against))
    print(f"Every text is in {TEXTS}")


def measure(bench, version, **environment):
    with bench.server("parakeet_v3", **environment) as server:
        server.set(streams__max_live=bench.sessions)
        for door in bench.wanted(DOORS):
            name = f"Paced streams, {bench.sessions} at once" if door == "paced" else door.title()
            for case in bench.wanted(CASES):
                CASES[case](Trial(bench, server, door, name + version))
