"""Voices that version 0.2 stored twice."""

import json
import shutil
import sqlite3
from contextlib import closing

import numpy as np

from tests.support.hex import ROOT

VOICES = {
    "Jon": (1, 0, 0),
    "John": (0.8, 0.6, 0),
    "Bob": (0, 0, 1),
    "Robert": (0, 0.3, 0.954),
    "Alike": (0, -0.5, 0.866),
}


def test_twins_become_one_voice_with_the_later_name(hex):
    shutil.copytree(ROOT / "tests/stored/0.2/data", hex.data, dirs_exist_ok=True)
    with closing(sqlite3.connect(hex.data / "hexsite.sqlite3")) as database, database:
        database.executemany(
            "INSERT INTO meetings_voice (name, voiceprint, speech_ms, created) "
            "VALUES (?, ?, 5000, '2026-01-01')",
            [(name, np.float32(vector).tobytes()) for name, vector in VOICES.items()],
        )
    hex("meetings", "rename-voice", "chair", "Zoë")
    *found, renamed = json.loads(hex("meetings", "voices", "--json"))["voices"]
    assert [(voice["name"], voice["speech_ms"]) for voice in found] == [
        ("Alike", 5000),
        ("John", 10_000),
        ("Robert", 10_000),
    ]
    assert renamed["name"] == "Zoë"
    assert "Zoë" in hex("meetings", "speakers", "1798599406323-7499")
