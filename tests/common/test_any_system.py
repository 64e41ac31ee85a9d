"""What was written for Windows and macOS, as far as it runs anywhere."""

import signal
import sys
from types import SimpleNamespace

import pytest

from common import libraries
from streams import settings
from streams.engine import languages
from streams.engine.engine import explain_load_failure
from streams.engine.models import catalog
from streams.engine.models.store import ModelStore


def test_pipes_carry_utf8_whatever_the_locale(hex):
    hex.environment["PYTHONIOENCODING"] = "cp1252"
    done = hex.without_shortcuts().run("settings", "set", "model", "-", stdin="\ufeffŁé".encode())
    assert "Łé" in done.stderr
    assert "ufeff" not in ascii(done.stderr)


@pytest.mark.parametrize(
    "error",
    [
        ImportError("libgomp.so.1: cannot open shared object file"),
        FileNotFoundError("Could not find module 'ctranslate2.dll' (or one of its dependencies)."),
    ],
)
def test_a_library_that_does_not_load_is_not_a_damaged_model(error):
    message = explain_load_failure(catalog.find("whisper_tiny"), error)
    assert str(error) in message
    assert "damaged" not in message


def test_a_missing_model_file_is_not_a_library():
    assert not libraries.failed_to_load(FileNotFoundError(2, "No such file", "model.bin"))


def test_a_crash_is_told_from_a_kill():
    assert "SIGILL" in libraries.explain_crash(-signal.SIGILL)
    assert libraries.explain_crash(-signal.SIGKILL) is None


@pytest.fixture
def mac(monkeypatch):
    """A stand-in for macOS, whose menus are in the given language and whose locale names none."""

    def speak(*tags):
        locale = SimpleNamespace(preferredLanguages=lambda: tags)
        monkeypatch.setitem(sys.modules, "Foundation", SimpleNamespace(NSLocale=locale))
        monkeypatch.setattr(languages, "sys", SimpleNamespace(platform="darwin"))
        monkeypatch.setenv("LC_ALL", "C.UTF-8")

    return speak


@pytest.mark.parametrize(
    ("tags", "language"),
    [(["zh-Hans-HK", "en"], "zh"), (["zh-Hant-US"], "zh-hant"), (["nb-NO"], "no"), ([], "en")],
)
def test_the_system_is_asked_for_its_language(mac, tags, language):
    mac(*tags)
    assert languages.of_user() == language


@pytest.mark.parametrize(
    ("installed", "choice"), [([], "whisper_small"), (["parakeet_v3"], "parakeet_v3")]
)
def test_an_upgrade_keeps_the_model_that_the_locale_chose(mac, monkeypatch, installed, choice):
    mac("ja-JP")
    monkeypatch.setattr(ModelStore, "installed", lambda store, model: model.name in installed)
    assert settings.first_model() == catalog.find(choice)
