"""The hotkeys' settings."""

import asyncio
from unittest.mock import AsyncMock

import pytest
from django.core.exceptions import ValidationError

from common.models import StoredSetting
from dictation import hotkeys
from dictation.settings import HOTKEY, SECOND_HOTKEY, SECOND_LANGUAGE, SECOND_STYLE, second_language
from streams.engine.models.store import ModelStore
from streams.settings import MODEL


@pytest.mark.django_db
def test_the_two_hotkeys_must_differ():
    HOTKEY.set("Super + Ctrl")
    for same in "ctrl+super", "left_super+right_ctrl":
        with pytest.raises(ValidationError, match="must differ"):
            SECOND_HOTKEY.set(same)
    SECOND_HOTKEY.set("ctrl+super+space")
    with pytest.raises(ValidationError, match="must differ"):
        HOTKEY.set("Space+Ctrl+Win")
    assert (HOTKEY.get(), SECOND_HOTKEY.get()) == ("ctrl+super", "ctrl+super+space")
    for setting in HOTKEY, SECOND_HOTKEY:
        setting.set("Off")
        assert setting.get() == "off"


@pytest.mark.django_db
def test_a_language_that_no_model_has_is_refused_or_warned_about(monkeypatch):
    installed = set()
    monkeypatch.setattr(ModelStore, "installed", lambda store, model: model.name in installed)
    MODEL.set("whisper_base")
    SECOND_LANGUAGE.set("Japanese")
    assert (SECOND_LANGUAGE.get(), SECOND_LANGUAGE.warning()) == ("ja", "")
    MODEL.set("parakeet_v3")
    assert "No installed model has Japanese" in SECOND_LANGUAGE.warning()
    assert second_language(MODEL.get(), "ja") == ""
    with pytest.raises(ValidationError, match="no language 'Korean'"):
        SECOND_LANGUAGE.set("ko")
    installed.add("whisper_small")
    SECOND_LANGUAGE.set("ko")
    assert (second_language(MODEL.get(), "ko"), SECOND_LANGUAGE.warning()) == ("ko", "")
    SECOND_LANGUAGE.set("")
    assert (SECOND_LANGUAGE.get(), SECOND_LANGUAGE.warning()) == ("", "")


@pytest.mark.django_db
def test_the_style_must_exist():
    SECOND_STYLE.set("Terminal")
    with pytest.raises(ValidationError, match="Pick one of: prose"):
        SECOND_STYLE.set("sonnet")
    assert (SECOND_STYLE.get(), SECOND_STYLE.warning()) == ("terminal", "")
    StoredSetting(SECOND_STYLE.key, "sonnet").save()
    assert "no style sonnet" in SECOND_STYLE.warning()


def test_a_pause_that_no_page_ends_runs_out(monkeypatch):
    async def abandon():
        keys = hotkeys.Hotkeys(typist, print)
        keys.choose("f9", "off")
        keys.pause()
        keys.choose("f9", "f10")
        await asyncio.sleep(0.01)

    monkeypatch.setattr(hotkeys, "PAUSE_SECONDS", 0)
    typist = AsyncMock()
    asyncio.run(abandon())
    watched = [call.args[::2] for call in typist.watch.call_args_list]
    assert watched == [("f9", None), (None, None), ("f9", "f10")]
