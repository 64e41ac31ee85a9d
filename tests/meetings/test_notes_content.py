"""What the model is asked for notes, and what becomes of its answer."""

import json
import re
from contextlib import suppress

import jsonschema
import pytest
from asgiref.sync import async_to_sync
from hypothesis import given
from hypothesis import strategies as st

from hexsite.dashboard import owner
from meetings.chat import answers, notes, prompts, rendering
from meetings.errors import MeetingError
from meetings.settings import NOTES, NOTES_INSTRUCTION
from tests.support.meetings import stored_meeting
from tests.support.service import FakeService, chat_reply

FULL = {
    "title": "Launch",
    "summary": "We met.",
    "decisions": ["Ship in May"],
    "action_items": [
        {"task": "Call the printer", "owner": "Ana", "due": "Friday"},
        {"task": "Book a room", "owner": "", "due": ""},
    ],
    "refused": False,
}
write = async_to_sync(notes.write_here)


@pytest.fixture
def service(transactional_db):
    with FakeService(lambda body: chat_reply(json.dumps(FULL))) as service:
        NOTES.url.set(service.url)
        yield service


def sent(service):
    return [json.loads(body) for _, _, body in service.requests]


def test_a_schema_is_asked_for_and_action_items_name_their_owner(service):
    write(meeting := stored_meeting())
    [request] = sent(service)
    schema = request["response_format"]["json_schema"]["schema"]
    jsonschema.validate(FULL, schema)
    for each in (schema, *schema["$defs"].values()):
        assert (each["required"], each["additionalProperties"]) == ([*each["properties"]], False)
    assert schema["required"] == [*FULL]
    assert '"default"' not in json.dumps(schema)
    assert meeting.summary == (
        "We met.\n\nDecisions:\n- Ship in May\n\nAction items:\n"
        "- **Ana**: Call the printer (Due: Friday)\n- No owner named: Book a room"
    )


@pytest.mark.parametrize("status", [400, 422, 500])
def test_a_service_without_schemas_is_asked_without(service, monkeypatch, status):
    monkeypatch.setattr("common.outbound.retries.PAUSES_SECONDS", ())
    answer = service.answer
    service.answer = lambda body: (status, {}) if b"response_format" in body else answer(body)
    write(meeting := stored_meeting())
    assert "Call the printer" in meeting.summary


def test_the_owner_guides_every_request_and_no_part_loses_its_items(service):
    def answer(body):
        said = re.findall(r"Them: (\w+)", json.loads(body)["messages"][1]["content"])
        return chat_reply(json.dumps({"title": "T", "summary": "wordy " * 2000, "decisions": said}))

    service.answer, topics = answer, ["glaze", "kiln", "clay", "wheel", "slip"]
    own_notes = f"Ask about Zofia.\n{'More. ' * 500}\nMy last thought."
    meeting = stored_meeting(*(f"{topic} " * 1000 for topic in topics), own_notes=own_notes)
    meeting.change(use_own_notes=True)
    meeting.bookmarks.create(at_ms=2, label="Price")
    NOTES_INSTRUCTION.set("Write in Polish.")
    write(meeting)
    assert meeting.summary.endswith("Decisions:\n" + "\n".join(f"- {t}" for t in topics))
    asked = [[message["content"] for message in each["messages"]] for each in sent(service)]
    for instructions, material in asked:
        assert instructions.endswith("Write in Polish.")
        assert "Ask about Zofia." in material
        assert len(material.encode()) <= prompts.PART_BYTES + 50
    everything = "".join(material for _, material in asked)
    assert "clay\n[00:00] (Bookmark) Price" in everything
    assert "My last thought." in everything


@pytest.mark.parametrize(
    "shape",
    [
        "# Plan\nWe met.\n\n## Action items\n- Order WORD\n- Rest",
        "We met.\n\n**Decisions:** none\n**Action items:** Order WORD",
        "Action items\n| Who | What |\n|---|---|\n| Ana | Order WORD |",
        '{"title": "T", "summary": "We met.\\nAction items:\\n- Order WORD", "action_items": []}',
        '{"title": "T", "summary": {"tasks": [{"who": "Ana", "what": "Order WORD"}]}}',
    ],
)
def test_a_part_keeps_its_action_items_when_no_schema_binds_the_model(service, shape):
    def answer(body):
        said = re.search(r"Them: (\w+)", json.loads(body)["messages"][1]["content"])
        return chat_reply(shape.replace("WORD", said[1]) if said else "# Plan\nWe met.")

    service.answer, topics = answer, ["glaze", "kiln", "clay"]
    write(meeting := stored_meeting(*(f"{topic} " * 1500 for topic in topics)))
    assert [meeting.summary.count(f"Order {topic}") for topic in topics] == [1, 1, 1]


@pytest.mark.parametrize(
    "answer",
    [
        '{"summary": "S", "decisions": "Ship", "action_items": "Ana: Call"}',
        '{"summary": "S", "Key Decisions": [{"decision": "Ship"}], "tasks": {"Ana": ["Call"]}}',
        '{"decisions": ["Ship"], "actionItems": [{"assignee": "Ana", "description": "Call"}]}',
        '{"notes": {"summary": "S", "decisions": {"1": "Ship"}, "next_steps": [["Ana", "Call"]]}}',
        '[{"summary": "S", "decisions": "- Ship\\n- Go", "todos": {"who": "Ana", "what": "Call"}}]',
        '{"summary": "S", "decisions": ["Ship"], "decisions": [], "Aufgaben": [{"Ana": "Call"}]}',
        '{"summary": "S"}\n{"decisions": ["Ship"]}\n{"actions": ["Ana: Call"]}',
        '```json\n{"summary": "S"}\n```\nDecisions: Ship\nAction items: Ana will Call',
        '{"summary": {"text": "S", "decisions": ["Ship"]}, "actions": {"Call": {"owner": "Ana"}}}',
        "## Decisions\n- Ship\n\n## Action items\n- Ana: Call",
    ],
)
def test_decisions_and_action_items_in_other_shapes(answer):
    summary = answers.read(answer).markdown
    assert "decisions" in summary.lower()
    assert all(word in summary for word in ("Ship", "Ana", "Call"))
    assert not set(summary) & set("{}[]`")


names = st.sampled_from(["summary", "decisions", "action_items", "owner", "task", "due", "x"])
shapes = st.recursive(
    st.integers(0, 99).map("word{}.".format) | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(names, shapes, max_size=3).map(json.dumps))
def test_no_text_of_any_shape_is_lost(answer):
    summary = ""
    with suppress(MeetingError):
        summary = answers.read(answer).markdown
    assert all(word in summary for word in re.findall(r"word\d+\.", answer))


@given(st.lists(st.text("a 1語😀", max_size=120), max_size=8))
def test_parts_fit_and_hold_everything(lines):
    parts = prompts.parts(lines, 100)
    assert max(map(prompts.size, parts)) <= 100
    assert "".join("".join(parts).split()) == "".join("".join(lines).split())


def test_the_card_is_sent_again_only_once_it_has_changed(db, client):
    client.force_login(owner.user())
    meeting = stored_meeting()
    page = client.get(f"/dashboard/meetings/{meeting.id}/").text
    card = re.search(r'id="notes" .*?hx-get="(.*?)"', page)[1]
    assert client.get(card).status_code == 204
    meeting.change(notes_summary="**New**")
    assert "<strong>New</strong>" in client.get(card).text


def test_markdown_is_rendered_below_the_pages_headings():
    assert rendering.html("# Plan\nSee [00:05] and [00:06].\n\nTo do:\n- **Ana**", [5250]) == (
        '<h3>Plan</h3>\n<p>See <a class="cited" href="#t=5.25">00:05</a> and [00:06].</p>\n'
        "<h3>To do:</h3>\n<ul>\n<li><strong>Ana</strong></li>\n</ul>\n"
    )


PIECES = [
    *("<img src=a>", "<b>", "![a](b)", "[a](b)", "[a]", "[a]: b", "<http://a.invalid>", "[00:00]"),
    *("```", "`", "\n", "\n\n", "# ", "> ", "- ", "a:", "|a|\n|-:|\n", "&lt;i>", "**", "\\"),
]
TAGS = "p|br|h3|ul|li|hr|em|strong|code|pre|blockquote|table|thead|tbody|tr|th|td"


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_rendered_notes_fetch_nothing(text):
    allowed = rf'</?(?:{TAGS})>|<a class="cited" href="#t=0.0">|</a>|<code class="[^"<>]*">'
    assert "<" not in re.sub(allowed, "", rendering.html(text, [0]))
