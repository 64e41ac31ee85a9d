"""Finds the running server's port and the owner token."""

import json
import os
import sys
from pathlib import Path


def data_folder():
    if chosen := os.environ.get("HEX_APPLICATION_SUPPORT_DIR"):
        return Path(chosen)
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/hex"
    if sys.platform == "win32":
        return Path(os.environ["APPDATA"], "hex")
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "hex")


def find_server():
    try:
        return json.loads((data_folder() / "local-api.json").read_bytes())
    except FileNotFoundError:
        sys.exit("Hexsite is not running. Start it with `hex start`.")
