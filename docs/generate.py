"""Writes the manual's tables of settings and commands from the code. Run `make docs`."""

import json
import os
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click
import django
from django import forms

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hexsite.settings")
django.setup()

from common.settings_registry import Setting, all_settings  # noqa: E402
from hexsite.group import hex_command  # noqa: E402

START, END = "<!-- `make docs` writes this. -->\n", "<!-- end -->\n"
# The pages must come out the same on every computer.
VARYING_DEFAULTS = {
    "model": "By your system's language",
    "languages": "Your system's, and English",
    "dictation.hotkey": "`right_ctrl` (macOS: `right_alt`)",
}


def default(setting: Setting[Any]) -> str:
    if setting.key in VARYING_DEFAULTS:
        return VARYING_DEFAULTS[setting.key]
    value = setting.default() if callable(setting.default) else setting.default
    text = value if isinstance(value, str) else json.dumps(value)
    return f"`{text}`" if text else ""


def meaning(field: forms.Field) -> str:
    label = f"**{field.label}**"
    if isinstance(field, forms.IntegerField):
        label += f" ({field.min_value}–{field.max_value})"
    elif isinstance(field.widget, forms.Textarea) and field.max_length:
        label += f" (up to {field.max_length} characters)"
    return label if field.help_text == field.label else f"{label}. {field.help_text}"


def setting_rows() -> Iterator[tuple[str, ...]]:
    for setting in sorted(all_settings(), key=lambda setting: ("." in setting.key, setting.key)):
        yield f"`{setting.key}`", default(setting), meaning(setting.field)


def command_rows() -> Iterator[tuple[str, ...]]:
    for name, command in sorted(hex_command.commands.items()):
        yield f"`{name}`", command.get_short_help_str(limit=200)


def placeholder(option: click.Option) -> str:
    if option.metavar:
        return option.metavar
    if isinstance(option.type, click.Choice):
        return "|".join(option.type.choices)
    if isinstance(option.type, click.types.IntParamType):
        return "N"
    if isinstance(option.type, click.File | click.Path):
        return "FILE"
    return option.opts[0].lstrip("-").upper()


def option_usage(option: click.Option) -> str:
    names = "|".join([*option.opts, *option.secondary_opts])
    usage = names if option.is_flag else f"{names}={placeholder(option)}"
    return usage if option.required else f"[{usage}]"


def usage_lines(command: click.Command, *path: str) -> Iterator[str]:
    context = click.Context(command)
    if not isinstance(command, click.Group) or command.invoke_without_command:
        arguments = [piece for each in command.params for piece in each.get_usage_pieces(context)]
        options = [option_usage(each) for each in command.params if isinstance(each, click.Option)]
        line = " ".join([*path, *arguments, *options])
        yield textwrap.fill(line, 100, subsequent_indent="    ", break_on_hyphens=False)
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from usage_lines(command.commands[name], *path, name)


def table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in (headings, *rows)]
    head, *body = (f"| {line} |\n" for line in lines)
    return "".join([head, "|---" * len(headings) + "|\n", *body])


def pages() -> Iterator[tuple[Path, str]]:
    """Each page, and its text as the code has it now."""
    settings = table(("Key", "Default", "Meaning"), setting_rows())
    commands = table(("Command", "What it does"), command_rows())
    usage = "\n".join(usage_lines(hex_command, "hex"))
    for name, fresh in (
        ("settings.md", settings),
        ("commands.md", f"{commands}\n## Arguments and options\n\n```text\n{usage}\n```\n"),
    ):
        page = Path(__file__).with_name(name)
        before, rest = page.read_text(encoding="utf-8").split(START)
        _, after = rest.split(END)
        yield page, f"{before}{START}{fresh}\n{END}{after}"


if __name__ == "__main__":
    for page, text in pages():
        page.write_text(text, encoding="utf-8", newline="\n")
