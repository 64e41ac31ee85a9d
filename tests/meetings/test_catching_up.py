"""The procedure by which a client misses no meeting, followed to the letter."""

import random
import signal
import subprocess
import sys

from tests.support.hex import ROOT, eventually
from tests.support.meetings import listed

# Imports as the command does, but many in one process. Some are far longer than their time apart.
IMPORT_MANY = """
import io, random, sys, django
django.setup()
from meetings.work import importing
from tests.support.speech import encode, silence
for number in range(int(sys.argv[1])):
    file = io.BytesIO(encode(silence(random.Random(number).choice([0.05, 0.05, 0.06, 4]))))
    print(importing.import_audio(file, "").id)
"""


class Client:
    def __init__(self):
        self.cursor, self.handled = 0, []

    def catch_up(self, app):
        found, until = [], []
        while True:
            page = listed(app, "--since", self.cursor, "--limit", 20, *until)
            found += page["meetings"]
            if not page["truncated"]:
                break
            until = ["--until", found[-1]["timestamp_ms"]]
        done = [m for m in found if (m["status"], m["transcript_source"]) == ("complete", "final")]
        self.handled += [m["id"] for m in done if m["id"] not in self.handled]
        newest = max((m["timestamp_ms"] + m["duration_ms"] for m in done), default=self.cursor)
        self.cursor = min([newest, *(m["timestamp_ms"] for m in found if m not in done)])
        return len(done) == len(found)


def test_150_meetings_with_restarts(scripted):
    app, client, made, chance = scripted(), Client(), [], random.Random(1)
    app.store("labs.meeting_finished_event", True)
    environment = {**app.environment, "DJANGO_SETTINGS_MODULE": "hexsite.settings"}
    for _ in range(3):
        command = [sys.executable, "-c", IMPORT_MANY, "50"]
        made += subprocess.check_output(command, env=environment, cwd=ROOT, text=True).split()
        app.start(command="start")
        client.catch_up(app)
        app.stop(chance.choice([signal.SIGKILL, signal.SIGTERM]))
        client.catch_up(app)
    app.start(command="start")
    eventually(lambda: client.catch_up(app), every=0.5)
    assert len(made) == 150
    assert sorted(client.handled) == sorted(made)
