"""The commands and MCP, with no server running."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest
from mcp import Client, StdioServerParameters

from tests.support.meetings import imported, listed, show
from tests.support.scripted import ScriptedHex
from tests.support.speech import join, say, silence

TEXTS = (
    "The budget for Zürich is <i>approved</i> --> *now*.",
    "Approved, the holiday budget. Budgets, budgets!",
    "广州市房地产中介协会分析",
)


@pytest.fixture(scope="module")
def hex(tmp_path_factory):
    hex = ScriptedHex(tmp_path_factory.mktemp("reading"))
    hex.ids = []
    for text in TEXTS:
        hex.script(text=text)
        hex.ids.append(imported(hex, join(say(), silence(1), say())))
    return hex


def found(hex, *query):
    results = json.loads(hex("meetings", "search", "--json", *query))["results"]
    return [hex.ids.index(result["meeting"]["id"]) for result in results]


def test_listing_by_range(hex):
    everything = listed(hex)
    newest, middle, oldest = everything["meetings"]
    assert everything == {
        "version": 1,
        "meetings": [newest, middle, oldest],
        "skipped": [],
        "truncated": False,
    }
    assert set(newest) == {
        *("id", "title", "timestamp_ms", "duration_ms", "application", "status"),
        *("in_progress", "transcript_source", "warnings"),
    }
    end = middle["timestamp_ms"] + middle["duration_ms"]
    assert listed(hex, "--since", end)["meetings"] == [newest, middle]
    assert listed(hex, "--since", end + 1)["meetings"] == [newest]
    assert listed(hex, "--until", middle["timestamp_ms"])["meetings"] == [oldest]
    assert listed(hex, "--since", "1h", "--until", "today", "--limit", 2)["truncated"] is True
    assert hex("meetings", "list", "--until", "2001-01-01") == ""


def test_showing(hex):
    whole, first = show(hex, "latest"), hex.ids[0]
    assert whole["meeting"]["id"] == hex.ids[2]
    assert set(whole) == {"version", "meeting", "notes", "entries"}
    part = show(hex, hex.ids[2][:-1], "--from", "0:06")
    assert (part["entries"], part["range"]) == (
        whole["entries"][1:],
        {"from_ms": 6000, "to_ms": None},
    )
    assert show(hex, "latest", "--to", "1")["entries"] == whole["entries"][:1]
    markdown = hex("meetings", "show", first)
    assert r"**Speaker 1** [00:00] The budget for Zürich is \<i\>approved" in markdown
    assert markdown == (hex.data / "meetings" / first / "transcript.md").read_text().strip()
    assert "<v Speaker 1>The budget for Zürich\nis &lt;i&gt;" in hex(
        "meetings", "show", first, "--vtt"
    )
    assert hex("meetings", "show", first, "--srt").splitlines()[2].startswith("The budget")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "17"], "6 or more"),
        (["show", "9999999"], "No meeting"),
        (["show", "Planning"], "an id from the list"),
        (["import", "missing.m4a"], "Error: missing.m4a: No such file or directory."),
        (["show", "latest", "--from", "5", "--to", "2"], "before it starts"),
        (["show", "latest", "--srt", "--json"], "Pick one"),
        (["list", "--since", "03/04/2026"], "year first"),
        (["list", "--limit", "201"], "--limit"),
    ],
)
def test_mistakes(hex, arguments, message):
    refused = hex.run("meetings", *arguments)
    assert (refused.returncode > 0, refused.stdout, message in refused.stderr) == (True, "", True)


def test_searching(hex):
    assert found(hex, "BUDGET") == [1, 0]
    assert found(hex, "zurich", "budget") == [0, 1]
    assert found(hex, '"holiday budget" zurich') == [1]
    assert found(hex, "房地产") == [2]
    assert (
        found(hex, "地房")
        == found(hex, 'NEAR( * "')
        == found(hex, "budget", "--since", "now")
        == []
    )


def test_a_damaged_row_is_skipped(hex):
    def set_status(status):
        with closing(sqlite3.connect(hex.data / "hexsite.sqlite3")) as database, database:
            database.execute(
                "UPDATE meetings_meeting SET status = ? WHERE id = ?", [status, hex.ids[1]]
            )

    set_status("?")
    listing = listed(hex)
    set_status("complete")
    assert ([each["id"] for each in listing["skipped"]], len(listing["meetings"])) == (
        [hex.ids[1]],
        2,
    )


def test_a_real_mcp_client(hex):
    async def converse():
        program, *arguments = [*hex.program, "mcp"]
        server = StdioServerParameters(command=program, args=arguments, env=hex.environment)
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            assert {tool.annotations.read_only_hint for tool in tools} == {True}
            calls = [
                ("list_meetings", {"since": "1d", "limit": 2}),
                ("search_transcripts", {"query": "holiday"}),
                ("get_transcript", {"id": hex.ids[1], "start": "0:06"}),
                ("get_meeting_notes", {"id": "latest"}),
                ("get_transcript", {"id": hex.ids[1], "start": "0:06", "page": 1}),
                ("get_transcript", {"id": "9999999"}),
            ]
            return [await client.call_tool(*call) for call in calls]

    *results, missing = asyncio.run(converse())
    listing, search, transcript, notes, page = (result.structured_content for result in results)
    assert page.pop("paging")["next_page"] is None
    assert page == transcript
    assert listing == listed(hex, "--limit", 2)
    assert search["results"][0]["entries"][0]["text"] == TEXTS[1]
    assert transcript == show(hex, hex.ids[1], "--from", "6")
    assert notes["notes"] is None
    assert missing.is_error
    assert "No meeting" in missing.content[0].text
