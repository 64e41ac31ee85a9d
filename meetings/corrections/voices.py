"""The voices that the owner asked to have recognized. No other voiceprint is ever stored."""

import re

from django.db import transaction

from meetings import storage
from meetings.corrections import twins
from meetings.errors import MeetingError
from meetings.models import MAX_NAME_LENGTH, Job, NamedBy, Speaker, Voice, clean_title

NUMBERED = re.compile(r"(?:speaker ?)?([0-9]{1,4})", re.IGNORECASE)


def listed() -> list[Voice]:
    """By name. Two people may share one."""
    return sorted(Voice.objects.all(), key=lambda voice: (voice.name.casefold(), voice.id))


def named(name: str) -> list[Voice]:
    name = clean_title(name)
    if not (found := [voice for voice in listed() if voice.name.casefold() == name.casefold()]):
        raise MeetingError(f"No voice is remembered as {name!r}.")
    return found


def checked_name(name: str) -> str:
    """A person's name, which may be empty."""
    if len(name := clean_title(name)) > MAX_NAME_LENGTH:
        raise MeetingError(f"A name is {MAX_NAME_LENGTH} characters at most.")
    if NUMBERED.fullmatch(name):
        raise MeetingError("Numbers are given automatically. Enter a name.")
    return name


@transaction.atomic
def rename(voice: Voice, name: str) -> None:
    """Also in its meetings. It joins a voice of that name that sounds alike."""
    if not (name := checked_name(name)):
        raise MeetingError("Enter a name to remember this voice by.")
    certain = (each for each in voice.speakers.exclude(name=name) if not each.recognized)
    if clash := next((each.meeting for each in certain if each.name_is_taken(name)), None):
        raise MeetingError(
            f"Another speaker is called {name} in the meeting \u201c{clash.title}\u201d "
            f"({clash.id}). Rename them first, or merge the two if they are one person."
        )
    voice.name = name
    for twin in Voice.objects.exclude(id=voice.id):
        if twin.name.casefold() == name.casefold() and twins.are_one_person(voice, twin):
            twins.unite(voice, twin)
    voice.save()
    for speaker in voice.speakers.exclude(name=name):
        if not speaker.name_is_taken(name):
            speaker.name = name
            speaker.save()
            storage.revise(speaker.meeting)
        elif speaker.recognized:
            _drop_guess(speaker)


@transaction.atomic
def learn(speaker: Speaker, heard: Voice) -> None:
    """Stores the voice, or adds it to that person's. Raises MeetingError if it has another name."""
    known = [voice for voice in listed() if twins.are_one_person(voice, heard)]
    namesakes = [voice for voice in known if voice.name.casefold() == heard.name.casefold()]
    if voice := speaker.voice or next(iter(namesakes), None):
        twins.add_speech(voice, heard)
    elif known:
        raise MeetingError(
            f"It sounds like the voice of {known[0].name}, and then neither would be recognized. "
            "If they are one person, rename that voice. If not, forget it first."
        )
    else:
        voice, heard.learned_from = heard, speaker
    voice.save()
    speaker.voice = voice
    speaker.save()


@transaction.atomic
def forget(voice: Voice) -> None:
    """For good. Names that the owner gave or confirmed stay; those only recognized go."""
    Job.objects.pending().filter(speaker__name=voice.name).delete()
    for guess in Speaker.objects.filter(voice=voice, named_by=NamedBy.VOICE):
        _drop_guess(guess)
    Voice.objects.filter(id=voice.id).delete()


def _drop_guess(guess: Speaker) -> None:
    guess.name, guess.named_by, guess.voice = "", NamedBy.NOBODY, None
    guess.save()
    storage.revise(guess.meeting)
