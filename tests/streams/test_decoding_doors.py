"""The server's files: every door uses a child, and they take turns at the decoders."""

import asyncio
import base64
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from streams.audio import pcm
from streams.engine.places import FOR_A_CALLER, IN_ALL, Places
from tests.support.hex import ROOT, eventually
from tests.support.meetings import once
from tests.support.processes import has_ended
from tests.support.scripted import TEXT
from tests.support.speech import encode, join, say, silence

CLIP = pcm.to_wav(say())
LONG = pcm.to_wav(join(*[say(), silence(10)] * 30))
NO_READING_IN_THE_SERVER = """
import sys
if "service" in sys.orig_argv:
    import av
    real = av.open
    def only_writing(file, mode, *more):
        assert mode == "w"
        return real(file, mode, *more)
    av.open = only_writing
"""


def uploads(server):
    """The bodies that have arrived whole."""
    for path in Path(f"/proc/{server.process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            if path.stat().st_size == len(LONG):
                yield path


def decoders(server):
    """Those that have a file."""
    return [
        each for warm in psutil.Process(server.process.pid).children() for each in warm.children()
    ]


def test_no_caller_takes_every_place():
    async def scenario():
        places, inside = Places(), []

        async def hold(caller):
            async with places.take(caller):
                inside.append(caller)
                await asyncio.Event().wait()

        tasks = [asyncio.create_task(hold(caller)) for caller in "a" * 20 + "b" * 20 + "c"]
        await asyncio.sleep(0)
        assert inside == ["a"] * FOR_A_CALLER + ["b"] * (IN_ALL - FOR_A_CALLER)
        assert places.would_wait("d")
        tasks[0].cancel()
        await asyncio.wait([tasks[0]])
        await asyncio.sleep(0)
        assert inside[IN_ALL:] == ["c"]

    asyncio.run(scenario())


def test_long_files_wait_their_turn_and_a_crash_costs_only_one(scripted):
    server = scripted({"streams.engine.places.FOR_A_CALLER": 1}).start()
    server.script(stall=True)
    with ThreadPoolExecutor(3) as pool:
        replies = [pool.submit(server.post, "/transcriptions", LONG) for _ in range(3)]
        eventually(lambda: len([*uploads(server)]) == 3)
        # This passes them, after each has been found to be long.
        assert server.post("/transcriptions", b"no audio").refusal == (400, "invalid-audio")
        [holder] = eventually(lambda: len(found := decoders(server)) == 1 and found)
        holder.kill()
        server.script()
        results = sorted((reply.result() for reply in replies), key=lambda reply: reply.status)
    assert [reply.status for reply in results] == [200, 200, 400]
    assert {reply.json["durationMs"] for reply in results[:2]} == {pcm.to_ms(len(LONG) // 2 - 22)}
    eventually(lambda: not decoders(server))


def test_no_door_opens_a_file_in_the_server(scripted, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NO_READING_IN_THE_SERVER)
    server = scripted(PYTHONPATH=os.pathsep.join(map(str, [tmp_path, ROOT])))
    server.without_shortcuts().start()
    clip = encode(say(), "ipod", "aac")
    (tmp_path / "a.m4a").write_bytes(clip)
    assert server.post("/transcriptions", clip).json["transcript"] == TEXT
    assert server("transcribe", tmp_path / "a.m4a", "--speakers", 1) == f"Speaker 1: {TEXT}"
    fields = {
        "response_format": "diarized_json",
        "known_speaker_names": "Ana",
        "known_speaker_references": f"data:audio/mp4;base64,{base64.b64encode(clip).decode()}",
    }
    form = httpx.Request("POST", "https://a", data=fields, files={"file": ("a.m4a", clip)})
    headers = {"Content-Type": form.headers["Content-Type"]}
    assert server.post("/v1/audio/transcriptions", form.read(), headers=headers).status == 200
    meeting = server("meetings", "import", tmp_path / "a.m4a")
    once(server, meeting)
    server.script(text="other words")
    server("meetings", "transcribe-again", meeting)
    assert "other words" in server("meetings", "show", meeting)


def test_a_hung_decoder_holds_up_neither_others_nor_the_end(scripted):
    server = scripted().start()
    server.script(stall=True)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(server.post, "/transcriptions", LONG)
        [hung] = eventually(lambda: decoders(server))
        hung.suspend()
        server.script()
        assert server.post("/transcriptions", CLIP).json["transcript"] == TEXT
        family = psutil.Process(server.process.pid).children(recursive=True)
        assert server.stop(signal.SIGTERM) == 0
    eventually(lambda: all(map(has_ended, family)))
