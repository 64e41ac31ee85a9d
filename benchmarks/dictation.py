"""Whether dictation waits for other work. It speaks into a PulseAudio server of its own.

Each figure is the median of nine dictations, alone or beside a stream and a long file. Only the
owner's dictation stops all other work. A program's can end just when overdue work has its turn.
"""

import statistics
import tempfile
import time
from concurrent import futures
from contextlib import closing

from benchmarks import corpus, report
from tests.support.desktop import Sound
from tests.support.streams import StreamClient

DICTATIONS = 9
HEARTBEAT_SECONDS = 3
BEHIND = 115 * 16000


def run(bench):
    clips = [clip for clip in bench.clips if clip.seconds < 7][::3][:DICTATIONS]
    with tempfile.TemporaryDirectory() as folder, Sound(folder) as sound:
        address = sound.start().environment["PULSE_SERVER"]
        with bench.server("parakeet_v3", "start", PULSE_SERVER=address) as server:
            alone = StreamClient(server).send(bench.joined, 8).finish()["text"]
            idle = median_wait(owners_dictation, server, sound, clips)
            busy, disturbed = under_load(owners_dictation, bench, server, sound, clips)
        with bench.server("parakeet_v3", "start", PULSE_SERVER=address) as server:
            lent_idle = median_wait(programs_dictation, server, sound, clips)
            lent_busy, _ = under_load(programs_dictation, bench, server, sound, clips)
    # A program's dictation has no target, since it may not hold other work back for long.
    rows = ("The owner's", idle, busy), ("A program's", lent_idle, lent_busy)
    report.table(
        ("Dictation", "Idle", "Under load"),
        [(whose, *(f"{wait:.0f} ms" for wait in waits)) for whose, *waits in rows],
    )
    bench.targets.at_most("The owner's release to text under load", busy, 1.2 * idle + 50, " ms")
    errors = [100 * corpus.compare_joined(bench.clips, text).wer for text in (disturbed, alone)]
    bench.targets.at_most(
        "The stream's word errors, against undisturbed", errors[0], errors[1] + 0.5, "%"
    )


def under_load(dictation, bench, server, sound, clips):
    file = bench.long_file(30)
    upload = server.raw("POST /transcriptions HTTP/1.1", f"Content-Length: {len(file)}", body=file)
    with closing(upload), futures.ThreadPoolExecutor() as pool:
        stream = StreamClient(server).send(bench.joined[:BEHIND], 8)
        feeding = pool.submit(lambda: stream.send(bench.joined[BEHIND:], 8).post("finish"))
        wait = median_wait(dictation, server, sound, clips)
        feeding.result()
        return wait, stream.finish()["text"]


def median_wait(dictation, server, sound, clips):
    return statistics.median(release_to_text(dictation(server, sound, c.samples)) for c in clips)


def release_to_text(release):
    """In milliseconds."""
    began = time.perf_counter()
    assert release()
    return (time.perf_counter() - began) * 1000


def owners_dictation(server, sound, samples):
    """Speaks as with the hotkey. Returns a function that lets go and waits for the text."""
    server.query("DELETE FROM devices_historyentry")
    assert server.control("dictate", action="start").status == 200
    sound.play(samples)

    def release():
        # With no screen the text can't be typed, and goes only to History.
        server.control("dictate", action="stop")
        [(text,)] = server.query("SELECT text FROM devices_historyentry")
        return text

    return release


def programs_dictation(server, sound, samples):
    """The same through `/dictations`."""
    made = server.post("/dictations", {"source": "The benchmark"}).json
    path, headers = f"/dictations/{made['id']}", {"X-Hex-Dictation-Token": made["ownerToken"]}
    with futures.ThreadPoolExecutor() as pool:
        playing = pool.submit(sound.play, samples)
        while futures.wait([playing], HEARTBEAT_SECONDS).not_done:
            server.post(f"{path}/heartbeat", headers=headers)
        playing.result()
    return lambda: server.post(f"{path}/finish", headers=headers).json["transcript"]
