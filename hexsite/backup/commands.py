"""These import the audio libraries only when they run."""

import os
from functools import partial
from pathlib import Path

import click
from django.conf import settings

from common.commands.output import progress_bar, tell
from common.printable import printable
from common.settings_registry import all_settings
from common.wording import counted
from hexsite.backup import contents
from hexsite.database import open_data_folder
from meetings.commands.rebuild import mention_unlisted

MAX_NAMED = 5


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace FILE, once the new backup is whole.")
def backup(file: Path, replace: bool) -> None:
    """Save your meetings, settings and devices in one ZIP file. The app may be running."""
    from hexsite.backup.writing import back_up

    file = file.expanduser().absolute()
    with progress_bar() as report:
        index, foreign = back_up(file, replace, partial(report, "Backing up"))
    meetings, written = counted(contents.meeting_count(index), "meeting"), file.stat()
    click.echo(f"Saved the database and {meetings} in {file} ({written.st_size / 1e6:,.1f} MB).")
    tell("Left out: models, which can be prepared again, and the keys of this run.")
    if foreign:
        more = f" and {len(foreign) - MAX_NAMED} more" if foreign[MAX_NAMED:] else ""
        tell(f"Left out, as not Hexsite's: {', '.join(foreign[:MAX_NAMED])}{more}.")
    tell("It holds your recordings, tokens and keys, and is not encrypted.")
    if os.name != "nt" and written.st_mode & 0o077:
        tell("This disk keeps no permissions, so other users may be able to read the file.")
    mention_unlisted()


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Bring a backup back, into an empty data folder."""
    from hexsite.backup import restoring
    from meetings import storage

    with progress_bar() as report:
        index = restoring.restore(file, partial(report, "Restoring"))
    open_data_folder()
    storage.refresh_files()
    meetings, created = counted(contents.meeting_count(index), "meeting"), printable(index.created)
    click.echo(f"Restored the backup of {created}, with {meetings}, into {settings.DATA_DIR}.")
    tell("Models are not in a backup. `hex start` prepares the one that it needs.")
    for setting in all_settings():
        if lost := setting.deletes(setting.get()):
            tell(f"Once started, Hexsite will delete {lost}, unless you lengthen {setting.key}.")
    mention_unlisted()
