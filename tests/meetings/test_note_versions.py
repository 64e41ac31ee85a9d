"""Good notes are never lost to a bad answer, and hold nothing private unasked."""

import json

import pytest
from asgiref.sync import async_to_sync

from common.outbound.services import Access
from hexsite.dashboard import owner
from meetings import queries
from meetings.chat import note_versions, notes
from meetings.corrections import own_notes
from meetings.errors import MeetingError
from meetings.layout import MANIFEST
from meetings.models import Meeting, NotesVersion
from meetings.recovery import rebuilding
from meetings.search import index
from meetings.settings import NOTES, NOTES_INSTRUCTION
from tests.support.meetings import stored_meeting
from tests.support.service import chat_reply

TALK = [
    "Sorry, I can't help with that. The green glaze cracked again in the second firing.",
    "Then we replace the glaze before the spring market. Which supplier has three buckets?",
    "The pottery in Leeds delivers on Friday, but their prices went up during winter.",
    "I will order the buckets today, and print invitations for our regular customers.",
    "The broken shelf must be fixed first, because nothing larger fits inside otherwise.",
]
GOOD = "The cracked glaze is replaced with three buckets before the spring market."
write = async_to_sync(notes.write_here)


def as_json(title, summary, **more):
    return json.dumps({"title": title, "summary": summary, "decisions": [], **more})


@pytest.fixture
def service(transactional_db, settings, tmp_path, monkeypatch):
    """Gives its `answers` in turn and then good ones, and lists what it was `asked`."""

    async def post(access, route, seconds, json):
        post.asked.append(json["messages"][1]["content"])
        return chat_reply(post.answers.pop(0) if post.answers else as_json("Glaze", GOOD))[1]

    post.asked, post.answers = [], []
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(Access, "post", post)
    NOTES.url.set("http://127.0.0.1/v1")
    return post


@pytest.fixture
def meeting(service):
    write(meeting := stored_meeting(*TALK))
    return meeting


def summary():
    return Meeting.objects.get().summary


def test_no_refusal_replaces_notes(service, meeting):
    for refusal in [
        "I can't help with that.",
        "Sorry, I cannot summarize this meeting. I could instead:\n- Give a template\n- Explain it",
        "Dabei kann ich leider nicht helfen.",
        "抱歉，我无法处理这个请求。",
        '{"error": "This request is against my guidelines."}',
        as_json("", "Je ne peux pas vous aider."),
        as_json("I can't do that.", "I can't do that", decisions=["I can't do that."]),
        as_json("Sorry", "I won't discuss glaze.", refused=True),
        as_json("Request declined", "No puedo ayudar con eso."),
    ]:
        service.answers = [refusal]
        with pytest.raises(MeetingError, match="refused"):
            write(meeting)
    assert (summary(), NotesVersion.objects.count()) == (GOOD, 1)


ON_TOPIC = "I'm sorry, but I can't give advice about green glaze that cracked in the second firing."


@pytest.mark.parametrize("said", [TALK, TALK[:2]])
@pytest.mark.parametrize("decisions", [[], ["Replace the glaze"]])
def test_a_refusal_that_names_the_subject_replaces_nothing(service, said, decisions):
    service.answers = [as_json("Glaze", GOOD, decisions=decisions)]
    write(meeting := stored_meeting(*said))
    for refusal in [
        ON_TOPIC,
        as_json("Glaze", ON_TOPIC, refused=True),
        as_json("Glaze", ON_TOPIC, refused=True, decisions=[ON_TOPIC]),
        as_json("Cracked green glaze", "I can't help with that."),
        *[as_json("Glaze", ON_TOPIC)] * len(decisions),
    ]:
        service.answers = [refusal]
        with pytest.raises(MeetingError, match="refused"):
            write(meeting)
    assert summary().startswith(GOOD)


@pytest.mark.parametrize("refused", [1, 3])
def test_nor_does_it_for_a_part_or_the_summary_of_a_long_meeting(service, refused):
    good = as_json("Glaze", f"{GOOD} Leeds delivers on Friday.", decisions=["Go on"])
    service.answers = [good] * (4 + refused) + [f"{ON_TOPIC} Nor on spring market buckets."]
    write(meeting := stored_meeting(*(f"{line} " * 80 for line in TALK[:3])))
    with pytest.raises(MeetingError, match="much less"):
        write(meeting)


def test_a_declared_refusal_is_notes_only_with_real_lists(service):
    service.answers = [as_json("Glaze", ON_TOPIC, refused=True)]
    with pytest.raises(MeetingError, match="refused"):
        write(meeting := stored_meeting(*TALK))
    service.answers = [as_json("Glaze", "We met.", refused=True, decisions=[GOOD])]
    write(meeting)
    assert GOOD in summary()


def test_no_run_of_poor_answers_loses_good_notes(service, meeting):
    def back():
        note_versions.restore(meeting)
        return summary()

    poor = [f"No glaze {number}." for number in range(8)]
    service.answers = [as_json("Poor", each) for each in poor]
    for _ in poor[:7]:
        write(meeting)
    assert [back() for _ in range(6)] == [*poor[5:1:-1], GOOD, poor[6]]
    assert [back(), back()] == [poor[5], poor[4]]
    write(meeting)
    assert back() == poor[4]


def test_one_word_in_common_makes_no_notes_of_a_short_meeting(service):
    service.answers = ["No. Please ask someone else."]
    with pytest.raises(MeetingError, match="refused"):
        write(stored_meeting("Please bring the green folder."))


@pytest.mark.parametrize("refused", range(4))
def test_a_refused_part_fails_the_whole_and_is_asked_for_again(service, refused):
    meeting = stored_meeting(*(f"{line} " * 80 for line in TALK[:3]))
    service.answers = [GOOD.replace(".", " in Leeds on Friday.")] * refused + ["I'd rather not."]
    with pytest.raises(MeetingError, match="refused"):
        write(meeting)
    assert summary() == ""
    service.answers = [as_json("Glaze", GOOD)] * 4
    write(meeting)
    assert (summary(), len(service.asked)) == (GOOD, 5)


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        (TALK, "They will order buckets of glaze, since it cracked."),
        (TALK, "**Decisions:**\n- Go on"),
        (["Wir bestellen morgen die Glasur."], "Die Glasur wird bestellt."),
        (["我们明天订购绿色釉料。"], "决定订购釉料。"),
        (["내일 유약을 주문하겠습니다."], "유약 주문이 결정되었다."),
    ],
)
def test_a_model_that_keeps_to_no_schema_still_writes_notes(service, said, answer):
    service.answers = [answer]
    write(stored_meeting(*said))
    assert summary() == answer


def test_notes_in_another_language_need_share_no_word(service, meeting):
    NOTES_INSTRUCTION.set("Write in Chinese.")
    service.answers = [as_json("釉料", "决定订购釉料。")]
    write(meeting)
    assert summary() == "决定订购釉料。"


def test_previous_notes_come_back_also_after_a_rebuild(service, meeting):
    with pytest.raises(MeetingError, match="no previous notes"):
        note_versions.restore(meeting)
    service.answers = [as_json("Worse", "Only glaze.")] * 2
    for _ in range(2):
        write(meeting)
    index.remove(meeting)
    Meeting.objects.all().delete()
    [rebuilt] = rebuilding.rebuild().meetings
    note_versions.restore(rebuilt)
    assert (summary(), rebuilt.title) == (GOOD, "Glaze")
    assert rebuilt.notes_at_ms > meeting.notes_at_ms
    note_versions.restore(rebuilt)
    assert summary() == "Only glaze."


def test_the_cards_buttons_act_once_and_removing_leaves_nothing(service, meeting, client):
    def press(button):
        shown = {"replaces": Meeting.objects.get().notes_at_ms}
        url = f"/dashboard/meetings/{meeting.id}/notes/{button}/"
        return [client.post(url, shown, headers={"HX-Request": "true"}) for _ in range(2)][1].text

    client.force_login(owner.user())
    service.answers = [as_json("Quokka", "Only glaze.")]
    write(meeting)
    assert GOOD in press("restore")
    assert "Write notes" in press("remove")
    assert (queries.show(meeting.id)["notes"], NotesVersion.objects.count()) == (None, 0)
    for name in MANIFEST, "transcript.md":
        assert not any(word in (meeting.folder / name).read_text() for word in ("Quokka", GOOD))


def test_own_notes_and_bookmarks_reach_the_model_only_while_that_is_ticked(service, client):
    client.force_login(owner.user())
    meeting = stored_meeting(*TALK, own_notes="Secret")
    own_notes.add_bookmark(meeting, "Private", 0)
    page = f"/dashboard/meetings/{meeting.id}/"
    write(meeting)
    client.post(f"{page}own-notes/use/", {"allowed": "on"})
    write(meeting)
    assert "may have seen" not in client.get(page).text
    client.post(f"{page}own-notes/use/")
    assert "may have seen" in client.get(page).text
    write(meeting)
    sent = [[word in asked for word in ("Secret", "Private")] for asked in service.asked]
    assert sent == [[False, False], [True, True], [False, False]]
