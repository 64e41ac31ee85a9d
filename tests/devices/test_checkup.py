"""The self-test, where a healthy model does not simply write the English sentence."""

import re

from devices.checkup import Checkup
from streams.engine.models import proof
from streams.engine.vocabulary import Vocabulary


def steps(server, partials):
    return Checkup(server.port, server.token, partials, Vocabulary(), remedy="").run()


def test_a_healthy_whisper_passes_in_german_and_with_a_replacement(whisper):
    language = whisper.control("status").json["language"]
    whisper.store("language", "de")
    whisper.query("INSERT INTO streams_term (heard, written, key) VALUES ('walk', 'ride', 'walk')")
    try:
        assert whisper.control("status").json["language"] == "de"
        assert re.search("ok +The text matches", whisper("doctor"))
    finally:
        whisper.query("DELETE FROM streams_term WHERE key = 'walk'")
        whisper.store("language", language)


def test_a_broken_model_fails_in_german_too(server):
    server.store("language", "de")
    *earlier, last = steps(server, partials=False)
    assert {step.passed for step in earlier} == {True}
    assert (last.title, last.passed) == ("The text matches", False)


def test_a_model_with_no_time_for_running_text_passes(scripted):
    too_slow = {
        "tests.support.scripted_recognizer.Scripted.incremental": False,
        "streams.engine.engine.PARTIALS_WITHIN_SECONDS": -1,
    }
    server = scripted(too_slow).start()
    server.script(text=proof.SENTENCE)
    assert not server.control("status").json["partials"]
    assert all(step.passed for step in steps(server, partials=True))
