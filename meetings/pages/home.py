"""What meetings add to Home."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from meetings import queries
from meetings.models import Upload
from meetings.pages import files

MAX_RECENT = 4


def context() -> dict[str, object]:
    return _recent() | {"files": files.context(results=True)}


def recent(request: HttpRequest) -> HttpResponse:
    return render(request, "meetings/recent.html", _recent())


def _recent() -> dict[str, object]:
    """Without those that the list of files shows."""
    in_files = set(Upload.objects.values_list("meeting", flat=True))
    limit = min(MAX_RECENT + len(in_files), queries.MAX_LISTED)
    found = queries.listing(limit=limit)["meetings"]
    meetings = [each for each in found if each["id"] not in in_files]
    return {"meetings": meetings[:MAX_RECENT], "any_meeting": bool(found)}
