"""What a word's place in a shell command tells: a program, an option, or a path."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from streams.styles.tables.table import words

# They run the command that follows.
WRAPPERS = words("sudo doas env time nohup nice exec xargs watch")
WRAPPER_OPTIONS_WITH_VALUE = words("-u -g -n")
LOOKING = words("cd ls cat less more head tail find du df tree")
COPYING = words("cp mv ln scp")
ERASING = words("rm rmdir shred unlink trash")
# The first word after one of these is no path.
PATH_SECOND = words("grep rg chmod chown chgrp")
PROGRAMS = LOOKING.union(COPYING, ERASING, PATH_SECOND, WRAPPERS) | words(
    "mkdir touch open code vim vi nano source sh bash python python3 node pytest"
)
TOOLS = words("git docker podman npm yarn pnpm pip pip3 uv cargo go apt dpkg brew")
SUBCOMMANDS = words("add restore diff build install rm mv")
SEPARATOR = re.compile(r"\|\|?|&&?|-exec|.*;")
# "/", "/*", "~", "../*" and the like, which name a whole folder.
SWEEPING = re.compile(r"[/~.*]+")


class Command(NamedTuple):
    program: str
    subcommand: str
    operands: list[str]
    """The arguments that are no options."""

    ends_in_name: bool
    """Whether its last word is a known program or subcommand, in the place of one."""


def last_command(line: Sequence[str]) -> Command:
    """The one that is being said, after any pipe, && or sudo."""
    start = max((n for n, word in enumerate(line, 1) if SEPARATOR.fullmatch(word)), default=0)
    program, *rest = _unwrapped(list(line[start:])) or [""]
    operands = [word for word in rest if not word.startswith(("-", "+"))]
    subcommand = operands.pop(0) if program in TOOLS and operands else ""
    is_subcommand = subcommand in SUBCOMMANDS and not operands and rest[-1] == subcommand
    return Command(program, subcommand, operands, is_subcommand if rest else program in PROGRAMS)


def may_stand_apart(argument: str, command: Command) -> bool:
    """Whether a space that nobody said may come before it. `rm build*` is not `rm build *`.

    `/` and `/*` stand apart only as the first argument of a program that only looks, and `*`, `./*`
    and `~/*` only as the first path. `~` may also be a later path of a program that copies, and
    `.` and `..` a later path of any that does not erase.
    """
    erases = command.program in ERASING or command.subcommand in ("rm", "clean")
    is_first = len(command.operands) <= (command.program in PATH_SECOND)
    if not SWEEPING.fullmatch(argument):
        return is_first or not (erases and argument.startswith("*"))
    if argument.startswith("/"):
        return not command.operands and command.program in LOOKING
    if is_first or "*" in argument:
        return is_first
    return command.program in COPYING if argument.startswith("~") else not erases


def _unwrapped(command: list[str]) -> list[str]:
    while command[1:]:
        first, rest = command[0], command[1:]
        if first in WRAPPERS:
            while rest and rest[0].startswith("-"):
                rest = rest[2 if rest[0] in WRAPPER_OPTIONS_WITH_VALUE else 1 :]
        elif first.startswith("python") and rest[0] == "-m":
            rest = rest[1:]
        elif not re.fullmatch(r"\w+=\S*", first):
            break
        command = rest
    return command
