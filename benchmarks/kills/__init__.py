"""Kills the server at random moments of its work, and checks what each kill leaves.

Each server has scripted models, and gets a random mix of recording, importing, finding speakers,
transcribing again, notes, edits and a backup. After a kill, the database must be sound and hold all
accepted work exactly once, files must agree with it unless they are marked stale, and a backup must
be absent or restore whole. After every tenth kill the server may finish, and then nothing may be
unfinished or left over.
"""

import signal
import tempfile
import threading
from collections import Counter
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from pathlib import Path

import psutil

from benchmarks import report
from benchmarks.kills.ledger import Fault
from benchmarks.kills.site import WORK, Site
from benchmarks.kills.surroundings import chat_service, talking
from tests.support.shortcuts import Shortcuts

# A server mostly waits for sound or for its kill, so several data folders go side by side.
SITES = 4


def run(bench):
    with (
        tempfile.TemporaryDirectory() as name,
        talking(Path(name), bench.joined) as sound,
        chat_service() as chat,
        ThreadPoolExecutor(SITES) as threads,
    ):
        shortcuts = Shortcuts(Path(name, "migrated"), None)
        sites = [
            Site(Path(name, f"site-{n}"), f"{bench.seed}/{n}", shortcuts, sound, chat, bench.joined)
            for n in range(SITES)
        ]
        cut_short = threading.Event()
        runs = [
            threads.submit(site.endure, len(range(n, bench.kills, SITES)), cut_short)
            for n, site in enumerate(sites)
        ]
        # SIGUSR1 ends it early with its figures. Ctrl-C would also reach the servers.
        signal.signal(signal.SIGUSR1, lambda *_: cut_short.set())
        try:
            wait(runs, return_when=FIRST_EXCEPTION)
        finally:
            cut_short.set()
        for finished in runs:
            finished.result()
        judge(bench, sites)


def judge(bench, sites):
    kills = [met for site in sites for met in site.kills]
    rows = [(work, sum(work in met for met in kills)) for work in WORK]
    rows.append(("Two or more of these", sum(len(met) > 1 for met in kills)))
    rows.append(("None", sum(not met for met in kills)))
    report.table(("Under way at the kill", "Kills"), rows)
    accepted = sum((site.ledger.accepted for site in sites), Counter())
    report.table(("Accepted and checked", "Times"), sorted(accepted.items()))

    targets = bench.targets
    targets.at_least("Kills", len(kills), bench.kills)
    faults = Counter(fault for site in sites for fault, _ in site.faults)
    for fault in Fault:
        targets.equals(fault, faults[fault], 0)
    targets.equals("Processes that outlive their server", sum(map(survivors, sites)), 0)
    if losses := sorted(loss for site in sites for loss in site.losses):
        median = f"median of {len(losses)}: {losses[len(losses) // 2]:.2f} s"
        targets.at_most(f"Most that a recording lost ({median})", losses[-1], 1, " s")


def survivors(site):
    return sum(
        (process.info["environ"] or {}).get("HEX_APPLICATION_SUPPORT_DIR") == str(site.server.data)
        for process in psutil.process_iter(["environ"])
    )
