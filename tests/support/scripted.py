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

from common.files import write_private
from streams.engine.models.catalog import CATALOG, SPEAKERS
from streams.engine.models.store import ModelStore
from tests.support.hex import Hex

TEXT = "scripted words"
# These start sooner without the recognizer's imports.
WITHOUT_A_MODEL = ("devices", "settings", "labs", "meetings show", "meetings list", "open")


class ScriptedHex(Hex):
    def __init__(self, folder, limits=None, **environment):
        program = (sys.executable, "-m", "tests.support.scripted")
        super().__init__(folder, program, HEX_LIMITS=json.dumps(limits or {}), **environment)
        self.environment["HEX_SCRIPT"] = str(self.folder / "script.json")
        self.script()

    def script(self, **behaviour):
        """`stall`, `stall_loading`, `fail`, `fail_loading`, `seconds` a job, or its `text`.

        With `say_language`, the text is the language that was asked for.
        `only` names the one speech model that is installed.
        `real` names a model that is loaded after all. `clock` is added to the wall clock, in
        seconds, if `$HEX_CLOCK` is set.

        The diarizer finds one speaker, or as many as it is told to, in equal turns. Or it finds
        `turns`, each `(speaker, start_ms, end_ms)`, where a lower count merges the last speakers.
        `voiceprints` has one for each speaker: see `scripted_diarizer.voiceprint`. There are also
        `speakers_seconds` a search, `stall_speakers`, `fail_speakers`, `real_speakers`, and
        `no_speaker_models`, whose download fails or, with `stall_download`, never ends.
        """
        write_private(self.folder / "script.json", json.dumps(behaviour).encode())


def current_script():
    return json.loads(Path(os.environ["HEX_SCRIPT"]).read_bytes())


def _installed(store, model):
    if model in CATALOG and (only := current_script().get("only")):
        return model.name == only
    return model != SPEAKERS or not current_script().get("no_speaker_models")


def _take_over_the_clock():
    from django.utils import timezone

    real = time.time
    time.time = lambda: real() + current_script().get("clock", 0)
    time.time_ns = lambda: round(time.time() * 1e9)
    timezone.now = lambda: datetime.fromtimestamp(time.time(), UTC)


if __name__ == "__main__":
    if "HEX_CLOCK" in os.environ:
        _take_over_the_clock()
    from hexsite import imports
    from hexsite.cli import main

    os.environ["DJANGO_SETTINGS_MODULE"] = "hexsite.settings"
    with imports.lasting():
        import django

        django.setup()
        if not " ".join(sys.argv[1:]).startswith(WITHOUT_A_MODEL):
            from tests.support import scripted_diarizer, scripted_recognizer

            scripted_recognizer.install()
            scripted_diarizer.install()
    for name, value in json.loads(os.environ["HEX_LIMITS"]).items():
        owner, _, attribute = name.rpartition(".")
        assert hasattr(pkgutil.resolve_name(owner), attribute), name
        setattr(pkgutil.resolve_name(owner), attribute, value)
    ModelStore.installed = _installed
    main()
