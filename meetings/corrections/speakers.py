"""The owner's corrections to who spoke. Bad requests raise MeetingError."""

from django.db import transaction

from common.wording import clock
from meetings import queries, storage, tracks
from meetings.chat import note_basis
from meetings.corrections import voices
from meetings.corrections.phrases import is_respelling
from meetings.documents.speaker_shares import talking_ms
from meetings.errors import LINE_GONE, MeetingError
from meetings.models import (
    MICROPHONE,
    OPEN,
    OWNER,
    Entry,
    Job,
    Kind,
    Meeting,
    NamedBy,
    Speaker,
    Status,
    Voice,
    clean_title,
)
from meetings.work import attribution
from streams.engine.speakers.turns import MAX_SPEAKERS

MIN_MS_TO_REMEMBER = 5000
CANCELLED = "The search for the speakers was cancelled."
BAD_COUNT = f"The number of speakers must be from 1 to {MAX_SPEAKERS}."


def find(meeting: Meeting, label: str) -> Speaker:
    """By their name, `You`, `Speaker 2` or just `2`."""
    label = clean_title(label)
    numbered = voices.NUMBERED.fullmatch(label)
    speakers = list(meeting.speakers.all())
    for speaker in speakers:
        if speaker.label.casefold() == label.casefold() or (
            numbered and int(numbered[1]) == speaker.number
        ):
            return speaker
    if meeting.status in OPEN:
        advice = "Its speakers are found once it is recorded and transcribed."
    elif speakers:
        advice = f"It has {', '.join(speaker.label for speaker in speakers)}."
    else:
        advice = f"Run `hex meetings find-speakers {meeting.id}`."
    raise MeetingError(f"This meeting has no speaker {label!r}. {advice}")


def line_at(meeting: Meeting, offset_ms: int, speaker: Speaker | None = None) -> Entry:
    """The line that starts then, or in that second as transcripts print it, or else spans it."""
    entries = [e for e in queries.transcript(meeting) if speaker in (None, e.said_by)]
    found = (
        [e for e in entries if e.start_ms == offset_ms and offset_ms % 1000]
        or [e for e in entries if e.start_ms // 1000 * 1000 == offset_ms]
        or [e for e in entries if e.start_ms <= offset_ms < e.end_ms]
    )
    if not found:
        raise MeetingError(f"There is no such line at {clock(offset_ms)}.")
    if len(found) > 1:
        choices = ", ".join(f"{e.speaker or 'unknown'} at {e.start_ms / 1000}" for e in found)
        raise MeetingError(f"Several lines fit: {choices}. Give the exact seconds, or --from.")
    return found[0]


@transaction.atomic
def rename(
    speaker: Speaker, name: str, remember: bool = False, same_person: bool | None = None
) -> None:
    """An empty name gives them back their number.

    If they have a remembered voice, `same_person` says whether its name is being corrected, or
    they are someone else. Left open, it is corrected if it was learned from them, or if they are
    to be remembered under another spelling.

    With `remember`, the server learns the voice from the stored audio in the next seconds.
    `speaker.voice_wanted` holds until then, and a failure goes to `meeting.speakers_problem`.
    """
    _refresh(speaker)
    name = _checked_name(speaker, name)
    if remember and not name:
        raise MeetingError("Enter a name to remember this voice by.")
    taught = Voice.objects.filter(learned_from=speaker)
    if name != speaker.name and (voice := taught.first() or speaker.voice):
        if same_person is None:
            same_person = taught.exists() or (remember and is_respelling(name, speaker.name))
        if same_person and name:
            voices.rename(voice, name)
        elif same_person and taught.exists():
            voices.forget(voice)
        else:
            taught.update(learned_from=None)
        speaker.voice = voice if same_person and name else None
    speaker.meeting.failed_speaker_jobs().delete()
    if not name:
        speaker.jobs.all().delete()
    elif remember and not taught.exists():
        _check_can_be_remembered(speaker)
        Job.want(Kind.VOICE, meeting=speaker.meeting, speaker=speaker)
    speaker.name, speaker.named_by = name, NamedBy.OWNER
    speaker.save()
    storage.revise(speaker.meeting)


@transaction.atomic
def confirm(speaker: Speaker) -> None:
    """Accepts the name that was recognized."""
    _refresh(speaker)
    if speaker.recognized:
        rename(speaker, speaker.name)


@transaction.atomic
def reject(speaker: Speaker) -> None:
    """Takes away the name that was recognized. The voice stays remembered."""
    _refresh(speaker)
    if speaker.recognized:
        rename(speaker, "")


@transaction.atomic
def merge(speaker: Speaker, into: Speaker) -> None:
    """Gives all of one's lines to the other. Their name replaces a number or a guess."""
    _refresh(speaker, into)
    if speaker == into or speaker.meeting_id != into.meeting_id:
        raise MeetingError("Pick two different speakers of one meeting.")
    meeting = into.meeting
    up_to_date = meeting.notes_versions.filter(transcript_digest=_digest(meeting))
    speaker.entries.update(said_by=into)
    # The names in notes follow a merge, so it leaves them as good as they were.
    up_to_date.update(transcript_digest=_digest(meeting))
    has_better_name = not into.name or (into.recognized and not speaker.recognized)
    if speaker.name and has_better_name and into.number != OWNER:
        into.name, into.named_by = speaker.name, speaker.named_by
        into.voice = speaker.voice
        into.save()
        into.jobs.all().delete()
        if speaker.voice_wanted:
            Job.want(Kind.VOICE, meeting=meeting, speaker=into)
        Voice.objects.filter(learned_from=speaker).update(learned_from=into)
    Speaker.objects.filter(id=speaker.id).delete()
    storage.revise(meeting)


@transaction.atomic
def reassign(entry: Entry, speaker: Speaker | None) -> Speaker:
    """Gives a line to that speaker, or with None to a new one. Returns who has it now."""
    meeting = Meeting.objects.filter(id=entry.meeting_id, status=Status.COMPLETE).first()
    if not meeting:
        raise MeetingError("Lines can be given to a speaker once the meeting is complete.")
    _add_owner(meeting)
    if speaker is None:
        numbers = meeting.speakers.values_list("number", flat=True)
        speaker = meeting.speakers.create(number=max(numbers, default=OWNER) + 1)
    _refresh(speaker)
    if not speaker.meeting.entries.filter(id=entry.id).update(said_by=speaker):
        raise MeetingError(LINE_GONE)
    entry.said_by = speaker
    meeting.drop_unused_speakers()
    if attribution.is_postponed(meeting):
        # A search that nobody asked for would undo this.
        meeting.cancel(Kind.SPEAKERS)
    storage.revise(meeting)
    return speaker


@transaction.atomic
def request(
    meeting: Meeting, count: int | None = None, shared_microphone: bool | None = None
) -> None:
    """Has the server find the speakers again, or notes the wishes for a meeting still under way.

    `count` is how many people there are to tell apart, which leaves out `You`; None has it worked
    out. `shared_microphone` stays as it is unless given.
    """
    check_count(count)
    meeting.refresh_from_db()
    if meeting.status == Status.COMPLETE and not tracks.has_audio(meeting.folder):
        raise MeetingError("This meeting's audio is gone, so its speakers can't be found.")
    if meeting.status == Status.COMPLETE:
        _add_owner(meeting)
    meeting.change(speaker_count=count)
    if shared_microphone not in (None, meeting.shared_microphone):
        storage.revise(meeting, shared_microphone=shared_microphone)
    if meeting.status == Status.COMPLETE:
        meeting.failed_speaker_jobs().delete()
        meeting.want_speakers()


def cancel(meeting: Meeting) -> bool:
    """False if no search was pending. The page goes on saying that it was cancelled."""
    pending = meeting.jobs.pending().filter(kind=Kind.SPEAKERS)
    return bool(pending.update(state=Job.State.FAILED, problem=CANCELLED))


def check_count(count: int | None) -> None:
    if count is not None and not 1 <= count <= MAX_SPEAKERS:
        raise MeetingError(BAD_COUNT)


def _add_owner(meeting: Meeting) -> None:
    """In a meeting from version 0.1, `You` is a label and not yet a speaker."""
    own = meeting.entries.filter(source=MICROPHONE, said_by=None)
    if meeting.microphone_is_owner and own.exists():
        own.update(said_by=meeting.speakers.get_or_create(number=OWNER)[0])


def _digest(meeting: Meeting) -> str:
    return note_basis.digest(queries.without_word_times(meeting))


def _refresh(*speakers: Speaker) -> None:
    for speaker in speakers:
        try:
            speaker.refresh_from_db()
        except Speaker.DoesNotExist:
            raise MeetingError(f"{speaker.label} is no longer in this meeting.") from None


def _checked_name(speaker: Speaker, name: str) -> str:
    name = clean_title(name)
    if name.casefold() == speaker.default_label.casefold():
        return ""
    if speaker.name_is_taken(name):
        raise MeetingError(f"Another speaker is called {name}. If they are one person, merge them.")
    return voices.checked_name(name)


def _check_can_be_remembered(speaker: Speaker) -> None:
    if talking_ms(list(speaker.entries.all())) < MIN_MS_TO_REMEMBER:
        raise MeetingError(
            f"{speaker.label} says too little here to be recognized later. "
            f"It takes {MIN_MS_TO_REMEMBER // 1000} seconds of speech."
        )
    if not tracks.has_audio(speaker.meeting.folder):
        raise MeetingError("This meeting's audio is gone, so the voice can't be remembered.")
