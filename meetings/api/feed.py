"""The news of finished meetings and notes, and django-eventstream's view of it.

News is a row, written in the transaction that marks it as told. So a crash can neither lose it
nor tell it twice, as it could between a commit and the library's own `send_event`.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django_eventstream.channelmanager import DefaultChannelManager
from django_eventstream.event import Event
from django_eventstream.storage import EventDoesNotExist

from common.http.replies import dumps
from meetings import tracks
from meetings.models import Meeting, News, Status

CHANNEL = "meetings"
FINISHED, NOTES_WRITTEN = "meeting.finished", "meeting.notes"
KEPT_FOR = timedelta(hours=24)


def announce() -> list[News]:
    untold = Meeting.objects.filter(
        Q(announced=False) | Q(notes_unannounced=True), status=Status.COMPLETE
    )
    if not untold.exists():
        return []
    news = []
    with transaction.atomic():
        for meeting in untold.order_by("ended_ms"):
            due = {FINISHED: not meeting.announced, NOTES_WRITTEN: meeting.notes_unannounced}
            kinds = [kind for kind in due if due[kind]]
            news += [News.objects.create(kind=kind, meeting_id=meeting.id) for kind in kinds]
            meeting.change(announced=True, notes_unannounced=False)
            # A crash may have come between `complete` and this clearing away.
            tracks.drop_uncompressed(meeting.folder)
        News.objects.filter(at__lt=timezone.now() - KEPT_FOR, id__lt=news[0].id).delete()
    return news


def latest_id() -> int:
    return News.objects.values_list("id", flat=True).last() or 0


class Storage:
    def get_current_id(self, channel: str) -> int:
        return latest_id()

    def get_events(self, channel: str, last_id: int, limit: int) -> list[Event]:
        if last_id > latest_id():
            raise EventDoesNotExist("That id is from another data folder.", latest_id())
        missed = News.objects.filter(id__gt=last_id, at__gte=timezone.now() - KEPT_FOR)[:limit]
        return [
            Event(channel, news.kind, dumps({"type": news.kind, "id": news.meeting_id}), news.id)
            for news in missed
        ]


class Channels(DefaultChannelManager):  # type: ignore[misc]
    def is_channel_reliable(self, channel: str) -> bool:
        return channel == CHANNEL
