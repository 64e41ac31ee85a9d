"""Questions about a meeting, MCP's pages, and finding a chat model to answer."""

import json

import pytest
from asgiref.sync import async_to_sync
from mcp.server.mcpserver.exceptions import ToolError
from playwright.sync_api import expect

from common.errors import OwnerError
from common.outbound import local_chat
from common.outbound.services import NEVER_ONLINE, Access
from hexsite.dashboard import owner
from meetings import queries
from meetings.api import mcp_server
from meetings.chat import excerpts, prompts, questions
from meetings.models import Entry
from meetings.settings import NOTES
from tests.support.meetings import imported, once, stored_meeting
from tests.support.service import FakeService, chat_reply
from tests.support.speech import say

LINES = [
    Entry(source="system", start_ms=start_ms, end_ms=start_ms + 9000, text=text)
    for start_ms, text in [(5_400, "Come at 10:30."), (65_000, "Yes."), (3_723_000, "Bye.")]
]
MODELS = {"data": [{"id": "tiny<b>"}, {"id": "nomic-embed-text"}, {"id": "big:120b-cloud"}]}
ask = async_to_sync(questions.ask)


@pytest.fixture
def service(monkeypatch):
    answer = {"answer": "**May** [44:44].", "times": ["00:00"], "title": "T", "summary": "Met."}
    reply = chat_reply(json.dumps(answer))
    with FakeService(lambda body: reply if body else (200, MODELS)) as service:
        monkeypatch.setattr(local_chat, "PORTS", {"Ollama": service.server_port})
        yield service


@pytest.mark.parametrize(
    ("reply", "text", "cited"),
    [
        ("Yes [1:05], no [01:06] [09:99].", "Yes [01:05], no.", ["Yes."]),
        ("So [00:05, 00:07-1:02:03].", "So [00:05] [1:02:03].", ["Come at 10:30.", "Bye."]),
        ("At 11:00 (10:30) (12:12) (62:03)", "At 11:00 (10:30) [1:02:03]", ["Bye."]),
        ("See [02:00](#t=120).", "See.", []),
        ('{"answer": "A [01:05].", "times": ["01:05", "[07:00]"]}', "A [01:05].", ["Yes."]),
        ('{"Answer": ["a"], "citations": [{"time": "0:01:05"}]}', "- a [01:05]", ["Yes."]),
    ],
)
def test_only_times_of_the_transcript_are_cited(reply, text, cited):
    answer, lines = questions.checked(reply, LINES)
    assert (answer, [line.text for line in lines]) == (text, cited)


@pytest.mark.parametrize(
    ("said", "question"),
    [
        ("The glazes cost forty.", "What does the glaze cost?"),
        ("釉薬は四十円です。", "釉薬の値段は"),
        ("예산이 부족합니다.", "예산은 얼마인가요?"),
        ("Бюджета не хватит.", "Какой бюджет?"),
    ],
)
def test_a_long_meeting_fits_with_the_lines_that_matter(said, question):
    texts = ["What does the rest of the team think of that?"] * 2000
    texts[1777] = said
    entries = [Entry(source="system", start_ms=n * 5000, text=t) for n, t in enumerate(texts)]
    shown = excerpts.choose(entries, question, prompts.PART_BYTES)
    assert said in [entry.text for entry in shown]
    assert prompts.size("\n".join(map(prompts.line_of, shown))) <= prompts.PART_BYTES


def test_an_answer_says_what_it_lacks(transactional_db, service):
    NOTES.url.set(service.url)
    service.answer = lambda body: chat_reply("Nobody said.")
    long, uncited = ask(stored_meeting(*["word " * 400] * 9), "Who?").warnings
    assert "only the 4 of its 9 lines" in long
    assert "cites no line" in uncited


def test_nothing_is_sent_without_a_question_or_leave(transactional_db, service, monkeypatch):
    def refusal(question="Who?"):
        with pytest.raises(OwnerError) as raised:
            ask(meeting, question)
        return str(raised.value)

    meeting = stored_meeting()
    assert "notes.url" in refusal()
    NOTES.url.set(service.url)
    assert refusal(" ") == refusal("a" * 501) == "Type a question of up to 500 characters."
    monkeypatch.setattr(Access, "on_this_computer", False)
    assert "needs your consent" in refusal()
    NOTES.consent.set("127.0.0.1")
    NEVER_ONLINE.set(True)
    assert "never go online" in refusal()
    assert service.requests == []


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ((200, MODELS), "Test and use tiny&lt;b&gt;"),
        ((200, {"data": None}), "no chat model yet"),
        ((401, {}), "wants an API key"),
        ((503, {}), "still loading"),
        ((404, {}), "None was found"),
        ((200, ["another program"]), "None was found"),
    ],
)
def test_looking_for_models(db, client, service, reply, shown):
    client.force_login(owner.user())
    service.answer = lambda body: reply
    page = client.get("/dashboard/meetings/chat-models/").text
    assert shown in page
    assert "nomic" not in page
    assert "120b" not in page


def test_a_model_is_adopted_only_if_it_passes_and_gets_no_other_key(db, client, service):
    client.force_login(owner.user())
    NOTES.url.set(f"{service.url}/other")
    NOTES.key.set("sk-secret")
    choice = "/dashboard/meetings/chat-models/use/", {"service": "Ollama", "model": "tiny"}
    working, service.answer = service.answer, lambda body: chat_reply("{}")
    assert "summary is empty" in client.post(*choice).text
    assert (NOTES.model.get(), NOTES.key.get()) == ("", "sk-secret")
    service.answer = working
    assert "API key is removed" in client.get(client.post(*choice)["HX-Redirect"]).text
    assert (NOTES.url.get(), NOTES.model.get(), NOTES.key.get()) == (service.url, "tiny", "")
    assert not any("Authorization" in headers for _, headers, _ in service.requests)


def test_from_no_model_to_an_answer_that_plays(scripted, service, open_dashboard):
    app = scripted({"common.outbound.local_chat.PORTS": local_chat.PORTS})
    app.start(command="start")
    meeting = imported(app, say())
    [entry] = once(app, meeting)["entries"]
    page = open_dashboard(app)
    page.goto(f"{page.url}meetings/{meeting}/")
    page.get_by_role("link", name="Find a model").click()
    page.get_by_role("button", name="Test and use").click()
    page.get_by_label("Ask about this meeting").fill("When <i>?")
    page.keyboard.press("Enter")
    expect(page.locator(".answer h3")).to_have_text("When <i>?")
    expect(page.locator(".answer .prose")).to_have_text("May. 00:00")
    link = page.locator(".answer .prose a")
    expect(link).to_have_attribute("href", f"#t={entry['start_ms'] / 1000}")
    link.click()
    expect(page.locator("audio")).not_to_have_js_property("currentTime", 0)
    page.emulate_media(media="print")
    expect(page.locator("#ask")).to_be_hidden()
    printed = app("meetings", "ask", "latest", "When", "is", "it?")
    assert printed == f"**May**. [00:00]\n\n[00:00] Speaker 1: {entry['text']}"
    assert json.loads(app("meetings", "ask", meeting, "When?", "--json"))["entries"] == [entry]


def test_mcp_pages_add_up_to_the_transcript(db):
    meeting = stored_meeting(*(f"{number} {'word ' * 100}" for number in range(100)))
    get = async_to_sync(mcp_server.get_transcript)
    whole, pages = get(meeting.id), [get(meeting.id, page=1)]
    while number := pages[-1]["paging"]["next_page"]:
        pages.append(get(meeting.id, page=number))
    assert whole == queries.show(meeting.id)
    assert [entry for page in pages for entry in page["entries"]] == whole["entries"]
    paging = pages[0]["paging"]
    assert (paging["pages"], paging["total_entries"]) == (len(pages), 100)
    assert paging["total_characters"] == pytest.approx(len(json.dumps(whole, indent=2)), rel=0.05)
    assert max(len(json.dumps(page, indent=2)) for page in pages) < 22_000
    for number in (0, len(pages) + 1):
        with pytest.raises(ToolError, match=f"from 1 to {len(pages)}"):
            get(meeting.id, page=number)
