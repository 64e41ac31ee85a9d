"""What the owner's vocabulary gains on rare words, and what it costs.

The list of terms holds the clips' rare words, mixed with words that are never said. Whisper gains
less than Parakeet, because only about 30 terms fit into its prompt.

Other words are those that are not rare. Their errors are counted against the manifest, which has no
capitals or marks. Their changes are counted against the text without the list, with both.
"""

import re
import time
from collections import Counter
from itertools import groupby

import jiwer

from benchmarks import corpus, report

ROUNDS = 3


def run(bench):
    file, rows = bench.folder / "vocabulary.txt", []
    listed = {corpus.normalize(line) for line in file.read_text().splitlines()} - {""}
    for model in ("parakeet_v3", "whisper_base"):
        with bench.server(model) as plain, bench.server(model) as taught:
            taught("vocabulary", "import", file)
            results = in_turn(bench.clips, (plain, taught), ROUNDS if model == "parakeet_v3" else 1)
        scores = [score(bench.clips, texts, listed) for texts, _ in results]
        without = results[0][0]
        for name, (rare, errors, decoys), (texts, seconds) in zip(
            ("without", "with"), scores, results, strict=True
        ):
            speed = f"{sum(clip.seconds for clip in bench.clips) / seconds:.1f}×"
            changed = count_changed(without, texts, listed)
            wrongly = ", ".join(decoys) or "none"
            rows.append((f"{model}, {name}", rare, errors - rare, changed, wrongly, speed))
        if model == "parakeet_v3":
            (before, after), targets = scores, bench.targets
            targets.at_most("Rare words wrong, with over without", after[0] / before[0], 0.75)
            targets.at_most("Other errors, with", after[1] - after[0], before[1] - before[0])
            targets.at_most("Speed lost", 100 * (1 - results[0][1] / results[1][1]), 10, "%")
    rare_count = sum(len(rare_places(clip)) for clip in bench.clips)
    others = "Other errors", "Other words and marks changed", "Terms wrongly written"
    report.table(("", f"Rare words wrong, of {rare_count}", *others, "Speed"), rows)


def count_changed(without, taught, listed):
    """Words and marks that differ in any way, but for a term and the words that it replaced."""
    sides = ([" ".join(re.findall(r"[\w']+|\S", t)) for t in texts] for texts in (without, taught))
    found, changed = jiwer.process_words(*sides), 0
    for chunks, words in zip(found.alignments, found.hypotheses, strict=True):
        for is_equal, run in groupby(chunks, key=lambda chunk: chunk.type == "equal"):
            if not is_equal:
                own = [*run]
                new = words[own[0].hyp_start_idx : own[-1].hyp_end_idx]
                lost = own[-1].ref_end_idx - own[0].ref_start_idx
                changed += sum(corpus.normalize(w) not in listed for w in new) if new else lost
    return changed


def in_turn(clips, servers, rounds):
    """Each server's texts, and the sum of its best time on each clip."""
    texts, best = {server: [] for server in servers}, Counter()
    for clip in clips:
        times = {server: [] for server in servers}
        for turn in range(rounds):
            for server in servers:
                began = time.perf_counter()
                reply = server.post("/transcriptions", clip.path.read_bytes())
                times[server].append(time.perf_counter() - began)
                texts[server] += [reply.json["transcript"]] * (turn == 0)
        best.update({server: min(times[server]) for server in servers})
    return [(texts[server], best[server]) for server in servers]


def rare_places(clip):
    rare = corpus.normalize(clip.rare_words).split()
    return {place for place, word in enumerate(corpus.normalize(clip.text).split()) if word in rare}


def score(clips, texts, listed):
    found, rare, decoys = corpus.compare(clips, texts), 0, []
    for clip, chunks, heard in zip(clips, found.alignments, found.hypotheses, strict=True):
        for chunk in (chunk for chunk in chunks if chunk.type != "equal"):
            rare += len(rare_places(clip) & set(range(chunk.ref_start_idx, chunk.ref_end_idx)))
            decoys += [w for w in heard[chunk.hyp_start_idx : chunk.hyp_end_idx] if w in listed]
    return rare, found.substitutions + found.deletions + found.insertions, decoys
