"""Who spoke."""

import json
from dataclasses import asdict

import click

from common.commands.output import table, tell
from common.wording import clock
from meetings import queries
from meetings.commands.group import meetings
from meetings.commands.options import count_option, json_option, meeting_argument, speaker_argument
from meetings.commands.waiting import on_interrupt, wait_for
from meetings.corrections import speakers
from meetings.documents.speaker_shares import SpeakerShare, speaker_shares
from meetings.errors import MeetingError
from meetings.models import Job, Kind, Meeting, Status


@meetings.command("speakers")
@meeting_argument
@json_option
def list_speakers(meeting: Meeting, as_json: bool) -> None:
    """Show who spoke in a meeting, and how much."""
    found = speaker_shares(meeting)
    if as_json:
        click.echo(json.dumps({"version": queries.VERSION, "speakers": [*map(_describe, found)]}))
    elif found:
        table(("SPEAKER", "SHARE", "TALKING", "SAMPLE", "VOICE"), map(_row, found))
    tell(_activity(meeting), meeting.speakers_problem)


@meetings.command("find-speakers")
@meeting_argument
@count_option
@click.option(
    "--shared-microphone/--own-microphone",
    default=None,
    help="Whether several people spoke into the microphone.",
)
def find_speakers(meeting: Meeting, count: int | None, shared_microphone: bool | None) -> None:
    """Tell a meeting's speakers apart again, from its stored audio."""
    speakers.request(meeting, count, shared_microphone)
    if meeting.status != Status.COMPLETE:
        click.echo("Its speakers will be found when the meeting is finished.", err=True)
        return
    with on_interrupt(lambda: speakers.cancel(meeting)):
        _have_done(meeting)
    click.get_current_context().invoke(list_speakers, name=meeting.id)


@meetings.command("cancel-speakers")
@meeting_argument
def cancel_speakers(meeting: Meeting) -> None:
    """Stop `find-speakers`. The meeting keeps the speakers that it had."""
    if not speakers.cancel(meeting):
        click.echo("This meeting's speakers are not being found again.", err=True)


@meetings.command("rename-speaker")
@meeting_argument
@speaker_argument
@click.argument("new_name", metavar="NAME")
@click.option("--remember", is_flag=True, help="Recognize this voice in future.")
@click.option(
    "--same-person/--someone-else",
    default=None,
    help="For a speaker with a remembered voice: correct that voice's name everywhere, or say "
    "that this speaker is not that person.",
)
def rename_speaker(
    meeting: Meeting, label: str, new_name: str, remember: bool, same_person: bool | None
) -> None:
    """Name a speaker."""
    speaker = speakers.find(meeting, label)
    voice = speaker.voice
    speakers.rename(speaker, new_name, remember, same_person)
    if voice and speaker.name and not speaker.voice and same_person is None:
        advice = "If this is the same person, correct that with `hex meetings rename-voice`."
        click.echo(f"The remembered voice is still called {voice.name}. {advice}", err=True)
    if remember:
        _have_done(meeting)


@meetings.command("confirm-speaker")
@meeting_argument
@speaker_argument
def confirm_speaker(meeting: Meeting, label: str) -> None:
    """Accept a name that was recognized by voice."""
    speakers.confirm(speakers.find(meeting, label))


@meetings.command("reject-speaker")
@meeting_argument
@speaker_argument
def reject_speaker(meeting: Meeting, label: str) -> None:
    """Take away a name that was recognized by voice."""
    speaker = speakers.find(meeting, label)
    if not speaker.recognized:
        raise MeetingError(f"{speaker.label} was not recognized by voice. Use rename-speaker.")
    speakers.reject(speaker)


@meetings.command("merge-speakers")
@meeting_argument
@speaker_argument
@click.argument("into")
def merge_speakers(meeting: Meeting, label: str, into: str) -> None:
    """Give all of SPEAKER's lines to the speaker INTO."""
    speakers.merge(speakers.find(meeting, label), speakers.find(meeting, into))


def _describe(each: SpeakerShare) -> queries.Found:
    return {
        "speaker": each.speaker.label if each.speaker else None,
        "number": each.speaker.number if each.speaker else None,
        "recognized": each.recognized,
        "talking_ms": each.talking_ms,
        "share": round(each.share, 3),
        "sample": asdict(each.sample) if each.sample else None,
    }


def _row(each: SpeakerShare) -> tuple[str, ...]:
    remembered = each.speaker and each.speaker.voice_id
    return (
        each.label or "Unknown",
        f"{each.share:.0%}",
        clock(each.talking_ms),
        clock(each.sample.start_ms) if each.sample else "",
        "recognized, not confirmed" if each.recognized else "remembered" if remembered else "",
    )


def _activity(meeting: Meeting) -> str:
    if job := meeting.speakers_search:
        return f"{job.progress}."
    return "The speakers are waiting to be found." if meeting.wants(Kind.SPEAKERS) else ""


def _have_done(meeting: Meeting) -> None:
    wait_for(meeting, *Job.ON_SPEAKERS)
    if problem := meeting.speakers_problem:
        raise MeetingError(problem)
