"""A custom shortcut in GNOME's keyboard settings that runs `hex dictate toggle`."""

import ast
import json
import shlex
import sys
from contextlib import suppress
from typing import Any

from common import folders
from common.errors import OwnerError
from dictation.desktop.interface import DesktopError
from dictation.desktop.wayland.programs import BY_HAND, output, portal_desktop
from dictation.desktop.wayland.shortcuts import bindable, gnome_accelerator, readable

MEDIA_KEYS = "org.gnome.settings-daemon.plugins.media-keys"
LIST = MEDIA_KEYS, "custom-keybindings"
PATH = "/org/gnome/settings-daemon/plugins/media-keys/custom-keybindings/hexsite/"
OURS = f"{MEDIA_KEYS}.custom-keybinding:{PATH}"
ANSWER_SECONDS = 10


class ShortcutError(OwnerError):
    pass


def possible() -> bool:
    return portal_desktop() == "GNOME"


def registered() -> str:
    """Its keys, which the owner may have changed in GNOME's settings. Empty if there is none."""
    with suppress(ShortcutError):
        if possible() and PATH in _get(*LIST):
            return readable(_get(OURS, "binding"))
    return ""


def add(hotkey: str) -> str:
    """Replaces an earlier one of ours, keeps the owner's others, and returns its keys."""
    if not possible():
        raise ShortcutError(f"Only on GNOME can the shortcut be added for you. {BY_HAND}")
    (shortcut,) = bindable([hotkey])
    assert shortcut
    accelerator, others = gnome_accelerator(shortcut), _others()
    for path in others:
        other = f"{MEDIA_KEYS}.custom-keybinding:{path}"
        if _keys(_get(other, "binding")) == _keys(accelerator):
            taken = f"Your shortcut “{_get(other, 'name')}” has {readable(accelerator)}."
            raise ShortcutError(f"{taken} Choose another hotkey, and try again.")
    _set(OURS, "name", "Hexsite: start or stop dictating")
    _set(OURS, "command", _command())
    _set(OURS, "binding", accelerator)
    _set(*LIST, [*others, PATH])
    return readable(accelerator)


def remove() -> bool:
    """Whether there was one."""
    if not possible() or PATH not in _get(*LIST):
        return False
    _set(*LIST, _others())
    _gsettings("reset-recursively", OURS)
    return True


def _others() -> list[str]:
    return [path for path in _get(*LIST) if path != PATH]


def _keys(accelerator: str) -> set[str]:
    names = readable(accelerator).lower().split("+")
    return {"ctrl" if name in ("control", "primary") else name for name in names}


def _command() -> str:
    # GNOME runs it in the home folder, where without -P a folder could stand in for our packages.
    run = sys.executable, "-P", "-m", "hexsite", "dictate", "toggle"
    return shlex.join(["env", f"HEX_APPLICATION_SUPPORT_DIR={folders.data()}", *run])


def _get(schema: str, key: str) -> Any:
    return ast.literal_eval(_gsettings("get", schema, key).removeprefix("@as "))


def _set(schema: str, key: str, value: str | list[str]) -> None:
    _gsettings("set", schema, key, json.dumps(value, ensure_ascii=False))
    # Where it can't store a value, gsettings only warns.
    if _get(schema, key) != value:
        raise ShortcutError(f"GNOME's settings did not keep the change. {BY_HAND}")


def _gsettings(*arguments: str) -> str:
    try:
        return output("gsettings", *arguments, seconds=ANSWER_SECONDS)
    except DesktopError:
        raise ShortcutError(f"gsettings could not reach GNOME's settings. {BY_HAND}") from None
