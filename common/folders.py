"""Where things are kept. The Hex app may share the data folder, so our names start with hexsite."""

import os
import secrets
from pathlib import Path

import platformdirs

from common.files import write_private


def data() -> Path:
    chosen = os.environ.get("HEX_APPLICATION_SUPPORT_DIR")
    usual = platformdirs.user_data_dir("hex", appauthor=False, roaming=True)
    return Path(chosen or usual).expanduser().absolute()


def models() -> Path:
    chosen = os.environ.get("HEX_MODELS_DIR")
    return Path(chosen).expanduser().absolute() if chosen else data() / "hexsite-models"


def database_file() -> Path:
    return data() / "hexsite.sqlite3"


def discovery_file() -> Path:
    return data() / "local-api.json"


def control_file() -> Path:
    return data() / "hexsite-control.json"


def make_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)


def secret_key() -> str:
    path = data() / "hexsite-secret-key"
    if not path.exists() or not path.stat().st_size:
        make_private(path.parent)
        write_private(path, secrets.token_urlsafe(48).encode())
    return path.read_text()
