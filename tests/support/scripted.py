"""`hex` with a recognizer that does as a file tells it, for timing and fault cases only.

`$HEX_LIMITS` shortens waits: it is a JSON object of dotted names and their new values.
"""

import json
import os
import pkgutil
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

from streams.engine.models import loading, proof
from streams.engine.models.store import ModelStore
from streams.engine.recognizer import Reading
from streams.files import write_private
from tests.support.hex import Hex

TEXT = "scripted words"


class ScriptedHex(Hex):
    def __init__(self, folder, limits=None, **environment):
        program = (sys.executable, "-m", "tests.support.scripted")
        super().__init__(folder, program, HEX_LIMITS=json.dumps(limits or {}), **environment)
        self.environment["HEX_SCRIPT"] = str(self.folder / "script.json")
        self.script()

    def script(self, **behaviour):
        """`stall`, `stall_loading`, `fail`, `fail_loading`, `seconds` a job, or its `text`.

        `real` names a model that is loaded after all. `clock` is added to the wall clock, in
        seconds, if `$HEX_CLOCK` is set.
        """
        write_private(self.folder / "script.json", json.dumps(behaviour).encode())


def _script():
    return json.loads(Path(os.environ["HEX_SCRIPT"]).read_bytes())


class Scripted:
    device, incremental = "a script", True

    def __init__(self, model, folder):
        while _script().get("stall_loading"):
            time.sleep(0.01)
        if _script().get("fail_loading"):
            raise RuntimeError("as scripted")

    def reader(self, hints):
        return self

    def read(self, audio, abort, settle_before=0):
        done_at = time.monotonic() + _script().get("seconds", 0)
        while _script().get("stall") or time.monotonic() < done_at:
            abort.check()
            time.sleep(0.005)
        if _script().get("fail"):
            raise RuntimeError("as scripted")
        return Reading(_script().get("text", TEXT))


def _load(model, folder, real=loading.load):
    return (real if model.name == _script().get("real") else Scripted)(model, folder)


def _take_over_the_clock():
    from django.utils import timezone

    real = time.time
    time.time = lambda: real() + _script().get("clock", 0)
    time.time_ns = lambda: round(time.time() * 1e9)
    timezone.now = lambda: datetime.fromtimestamp(time.time(), UTC)


if __name__ == "__main__":
    if "HEX_CLOCK" in os.environ:
        _take_over_the_clock()
    import django

    from hexsite.cli import main

    os.environ["DJANGO_SETTINGS_MODULE"] = "hexsite.settings"
    django.setup()
    for name, value in json.loads(os.environ["HEX_LIMITS"]).items():
        owner, _, attribute = name.rpartition(".")
        assert hasattr(pkgutil.resolve_name(owner), attribute), name
        setattr(pkgutil.resolve_name(owner), attribute, value)
    loading.load = _load
    proof.read_by = lambda recognizer: proof.SENTENCE
    ModelStore.installed = lambda store, model: True
    main()
