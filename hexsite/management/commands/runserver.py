from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from common.errors import OwnerError
from hexsite.commands import serve
from streams.launch import Launch


class Command(BaseCommand):
    help = "Runs the app, as `hex start` does. It does not reload, since it holds a model."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("addrport", nargs="?", help="A port, or 127.0.0.1:port.")
        parser.add_argument("--noreload", action="store_true", help="Has no effect.")

    def handle(self, *args: Any, addrport: str | None, **options: Any) -> None:
        address, _, port = (addrport or "").rpartition(":")
        if address not in ("", "127.0.0.1", "localhost") or (port and not port.isdecimal()):
            raise CommandError("Give a port, or 127.0.0.1:port. The app serves no other address.")
        try:
            serve(int(port) if port else None, Launch(desktop=True))
        except OwnerError as error:
            raise CommandError(error) from error
