"""A file with a person on each channel, through each door."""

import json
from functools import partial
from itertools import groupby

import pytest

from streams.commands import transcripts
from streams.engine.events import Final, Segment
from streams.styles.apply import style_final
from streams.styles.style import Style
from tests.support.meetings import once, show
from tests.support.openai_client import client_of
from tests.support.recordings import on_channels, with_channels
from tests.support.speech import OTHER_SENTENCE, SENTENCE, say, words

SAID = [words(line) for line in (SENTENCE, OTHER_SENTENCE, OTHER_SENTENCE, "Thank you.")]


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    """They talk over each other, and each leaks into the other's channel."""
    rows = on_channels(
        (0, 0, say()),
        (1, 2.2, say(OTHER_SENTENCE, "woman")),
        (0, 5, say(OTHER_SENTENCE)),
        (1, 6.5, say("Thank you.", "woman")),
    )
    path = tmp_path_factory.mktemp("call") / "call.wav"
    path.write_bytes(with_channels(*(rows + rows[::-1] / 30)))
    return path


def turns(lines, key):
    runs = groupby(lines, key=lambda line: line[key])
    return [(who, words(" ".join(line["text"] for line in run))) for who, run in runs]


def alternating(first, second):
    return list(zip([first, second] * 2, SAID, strict=True))


def test_the_command(parakeet, call):
    result = json.loads(parakeet("transcribe", call, "--format", "json", "--speakers", "auto"))
    assert turns(result["segments"], "channel") == alternating(1, 2)
    assert turns(result["segments"], "speaker") == alternating("Speaker 1", "Speaker 2")
    rttm = parakeet("transcribe", call, "--format", "rttm").splitlines()
    assert [line.split()[7] for line in rttm] == ["Speaker_1", "Speaker_2"] * 2


def test_the_openai_route_streams_who_spoke(parakeet, call):
    *events, done = client_of(parakeet).audio.transcriptions.create(
        model="whisper-1", file=call.read_bytes(), response_format="diarized_json", stream=True
    )
    segments = [event.model_dump() for event in events if event.type.endswith("segment")]
    assert turns(segments, "speaker") == alternating("A", "B")
    assert "".join(event.delta for event in events if event.type.endswith("delta")) == done.text


def test_an_import_keeps_them_apart_when_it_is_worked_on_again(hex, prepared, call):
    hex.start("--model", prepared("parakeet_v3"), command="start")
    name = hex("meetings", "import", call)
    expected = alternating("Speaker 1", "Speaker 2")
    assert turns(once(hex, name)["entries"], "speaker") == expected
    for command in "transcribe-again", "find-speakers":
        hex("meetings", command, name)
        entries = show(hex, name)["entries"]
        assert turns(entries, "speaker") == expected
        assert turns(entries, "source") == alternating("microphone", "system")


def test_an_import_of_three_channels_says_that_two_were_mixed(scripted):
    app = scripted().start(command="start")
    app.script(no_speaker_models=True)
    rows = on_channels(*((channel, 4 * channel, say()) for channel in range(3)))
    done = app.run("meetings", "import", "-", stdin=with_channels(*rows))
    assert "but the first were mixed" in done.stderr
    entries = once(app, done.stdout.strip())["entries"]
    assert [entry["speaker"] for entry in entries] == ["Speaker 1", "Speaker 2", "Speaker 2"]


def test_a_style_keeps_to_each_channel():
    segments = (
        Segment(0, 0, 2000, "Um, send it.", (), 1),
        Segment(1, 2000, 4000, "Scratch that.", (), 2),
    )
    final = Final("Um, send it. Scratch that.", segments, 4000)
    styled = transcripts.styled_by_channel(
        final, partial(style_final, style=Style.PROSE, language="en")
    )
    assert (styled.segments[0].text, styled.segments[0].channel) == ("Send it.", 1)
