"""`hex meetings`. Each module beside this one adds its commands as it is imported."""

from importlib import import_module

import click

from common.commands.arguments import require_text

# These bring numpy, which would slow every other command.
SLOW_MODULES = ("calls", "changing", "correcting", "notes", "speakers", "voices")
PLACEHOLDERS = {
    "ID": "is `latest`, or an id from `hex meetings list`. Its first characters will do.",
    "TIME": "is a time in the meeting as `show` prints it, such as 12:30, or a number of seconds.",
    "SPEAKER": "is a name or a number from `hex meetings speakers`.",
    "WHEN": "is a date such as 2026-03-31, a date and time, now, today, yesterday, "
    "an age such as 3d, or Unix milliseconds.",
}


class LazyGroup(click.Group):
    def add_command(self, command: click.Command, name: str | None = None) -> None:
        used = {(parameter.metavar or "").strip("[]") for parameter in command.params}
        command.epilog = "\n\n".join(f"{k} {v}" for k, v in PLACEHOLDERS.items() if k in used)
        require_text(command)
        super().add_command(command, name)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in self.commands:
            self.list_commands(context)
        return super().get_command(context, name)

    def list_commands(self, context: click.Context) -> list[str]:
        for module in SLOW_MODULES:
            import_module(f"meetings.commands.{module}")
        return super().list_commands(context)


meetings = LazyGroup("meetings", help="Record, import, read and search meetings.")
