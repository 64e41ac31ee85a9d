"""Whether meetings scale: with their length, and with their number."""

import json
import os
import random
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

from tests.support.hex import eventually
from tests.support.meetings import show


def run(bench):
    short, long = (peak_memory_of_import(bench, minutes) for minutes in (12, 120))
    for process, few, many in zip(("server", "command"), short, long, strict=True):
        measure = f"A 2 h import over a 12 min one ({few / 1e6:.0f} MB), in the {process}"
        bench.targets.at_most(measure, (many - few) / 1e6, 100, " MB")
    bench.targets.at_most("Memory after two hours of audio", long[0] / 1e9, 1.3, " GB")
    few, many = (query_times(count) for count in (50, 5000))
    for query in few:
        measure = f"{query} with 5,000 meetings over 50 ({few[query] * 1000:.1f} ms)"
        bench.targets.at_most(measure, many[query] / few[query], 5)


def peak_memory_of_import(bench, minutes):
    with bench.server("parakeet_v3", "start") as server:
        (server.folder / "meeting.wav").write_bytes(bench.long_file(minutes))
        command, peak = server.spawn("meetings", "import", "meeting.wav", stdout=subprocess.PIPE), 0
        while command.poll() is None:
            peak = bench.peak_memory(command) or peak
        meeting = command.communicate()[0].decode().strip()
        eventually(lambda: show(server, meeting)["meeting"]["status"] == "complete", 14_400, 10)
        return bench.peak_memory(server.process), peak


def query_times(count):
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "HEX_APPLICATION_SUPPORT_DIR": folder}
        command = [sys.executable, "-m", "benchmarks.meetings", str(count)]
        root = Path(__file__).parents[1]
        return json.loads(subprocess.check_output(command, env=environment, cwd=root))


def time_queries_here(count):
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "hexsite.settings"
    django.setup()
    from django.db import transaction

    from hexsite.database import open_data_folder
    from meetings import queries
    from meetings.models import Entry, Meeting, Status
    from meetings.search import index

    open_data_folder()
    chance, words = random.Random(1), [f"word{number}" for number in range(5000)]
    with transaction.atomic():
        for number in range(count):
            meeting = Meeting.begin("", Status.COMPLETE, duration_ms=(count - number) * 60_000)
            texts = [" ".join(chance.choices(words, k=15)) for _ in range(40)]
            texts[7] += " zanzibar" * (number == 25)
            entries = [
                Entry(meeting=meeting, source="system", start_ms=at, end_ms=at + 1, text=text)
                for at, text in enumerate(texts)
            ]
            index.put(meeting, Entry.objects.bulk_create(entries))
    assert len(queries.search("zanzibar")["results"]) == 1
    timed = {"List": queries.listing, "Search": lambda: queries.search("zanzibar")}
    return {name: min(timeit.repeat(query, number=1, repeat=30)) for name, query in timed.items()}


if __name__ == "__main__":
    print(json.dumps(time_queries_here(int(sys.argv[1]))))
