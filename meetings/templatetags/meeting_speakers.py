from django import template

from meetings.models import MICROPHONE, OWNER, SPEAKERS, Entry, Speaker

register = template.Library()

# In speakers.css, besides the owner's. More speakers than this share them.
COLOURS = 7
# About a lane's width in pixels.
MAX_BARS = 300


@register.filter
def colour(speaker: Speaker | None, label: str = "") -> str:
    """A CSS class. Lines without a speaker of their own have none, unless they are the owner's."""
    if speaker and speaker.number != OWNER:
        return f"voice-{(speaker.number - 1) % COLOURS + 1}"
    return "voice-0" if speaker or label == SPEAKERS[MICROPHONE] else ""


@register.filter
def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.01 else f"{share:.0%}"


@register.filter
def bars(turns: list[Entry], duration_ms: int) -> list[tuple[int, int]]:
    """A lane's starts and ends, with turns joined that could not be told apart on it."""
    joined: list[tuple[int, int]] = []
    for turn in turns:
        if joined and turn.end_ms - joined[-1][1] < duration_ms / MAX_BARS:
            joined[-1] = joined[-1][0], max(joined[-1][1], turn.end_ms)
        else:
            joined.append((turn.start_ms, turn.end_ms))
    return joined
