"""Which files under `meetings/` are ours. The Hex app may keep its own meetings there too."""

import re
import secrets
from pathlib import Path

from meetings.models import SOURCES, Meeting, Upload, root

ID = re.compile(r"[0-9]{13}-[0-9]{1,10}")
MANIFEST = "hexsite-meeting.json"
TEXT_FILES = MANIFEST, "transcript.json", "transcript.md"
FILES = (*TEXT_FILES, "audio.ogg", *(f"{s}.pcm" for s in SOURCES))
# What a kill, or a look with a file manager, leaves in a meeting's folder.
LITTER = re.compile(r"\..*|audio\.ogg\.partial|Thumbs\.db|desktop\.ini")
UPLOAD_PREFIX, UNLISTED_UPLOAD_PREFIX = ".hexsite-upload-", ".hexsite-unlisted-upload-"
UPLOAD = re.compile(r"\.hexsite-(unlisted-)?upload-[0-9a-f-]+")


def is_ours(folder: Path) -> bool:
    """Version 0.1 wrote no manifest, so its folders are known by holding nothing foreign."""
    if not ID.fullmatch(folder.name):
        return False
    names = {path.name for path in folder.glob("*") if not LITTER.fullmatch(path.name)}
    return MANIFEST in names or (bool(names) and names <= {*FILES})


def unlisted() -> list[Path]:
    """Our folders that the database does not know, oldest first."""
    folders = sorted(root().glob("*"))
    listed = set(Meeting.objects.values_list("id", flat=True))
    return [folder for folder in folders if folder.name not in listed and is_ours(folder)]


def upload_path(upload: Upload) -> Path:
    return root() / f"{UPLOAD_PREFIX}{upload.id}"


def unlisted_uploads() -> list[Path]:
    return sorted(root().glob(f"{UNLISTED_UPLOAD_PREFIX}*"))


def set_uploads_aside() -> None:
    """For a new database, which would delete a lost one's queue, or reuse its numbers."""
    for path in list(root().glob(f"{UPLOAD_PREFIX}*")):
        number = path.name.removeprefix(UPLOAD_PREFIX)
        path.rename(root() / f"{UNLISTED_UPLOAD_PREFIX}{number:0>9}-{secrets.token_hex(4)}")
