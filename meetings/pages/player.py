"""A meeting's audio. A browser seeks only where ranges are served, and Django serves none."""

import re
from collections.abc import AsyncIterator
from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404

from meetings.models import Meeting
from meetings.tracks import COMPRESSED

PIECE_BYTES = 256 * 1024


def audio(request: HttpRequest, meeting_id: str) -> HttpResponseBase:
    path = get_object_or_404(Meeting, id=meeting_id).folder / COMPRESSED
    if not path.exists():
        raise Http404
    size = path.stat().st_size
    asked = re.fullmatch(r"bytes=(\d{1,15})-(\d{0,15})", request.headers.get("Range", ""))
    first, last = (int(asked[1]), min(int(asked[2] or size), size - 1)) if asked else (0, size - 1)
    if first > last:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    headers = {"Accept-Ranges": "bytes", "Content-Length": str(last + 1 - first)}
    headers |= {"Content-Range": f"bytes {first}-{last}/{size}"} if asked else {}
    return StreamingHttpResponse(
        _read(path, first, last + 1), "audio/ogg", 206 if asked else 200, headers=headers
    )


async def _read(path: Path, first: int, end: int) -> AsyncIterator[bytes]:
    with path.open("rb") as file:
        file.seek(first)
        while piece := file.read(min(PIECE_BYTES, end - file.tell())):
            yield piece
