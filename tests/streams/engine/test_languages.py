from unittest.mock import Mock

import pytest
from django.core.exceptions import ValidationError
from faster_whisper.tokenizer import _LANGUAGE_CODES

from streams.engine import languages, text
from streams.engine.models import catalog, choosing
from streams.settings import LANGUAGES


@pytest.mark.parametrize(
    ("typed", "code"),
    [("EN", "en"), ("pt-BR", "pt"), (" de_AT.UTF-8", "de"), ("zh_CN", "zh"), ("zh-TW", "zh-hant")],
)
def test_a_language_may_be_spelled_as_locales_do(typed, code):
    assert languages.normalize(typed) == code


@pytest.mark.parametrize("spell", [str, str.upper, " {} ".format])
def test_every_language_is_found_by_its_name_and_its_code(spell):
    for code, name in languages.NAMES.items():
        assert languages.normalize(spell(name)) == languages.normalize(spell(code)) == code


@pytest.mark.parametrize(
    ("locale", "model", "language"),
    [
        ("C.UTF-8", "parakeet_v3", "en"),
        ("POSIX", "parakeet_v3", "en"),
        ("de_DE.UTF-8", "parakeet_v3", "de"),
        ("ja_JP.UTF-8", "whisper_small", "ja"),
        ("nb_NO", "whisper_small", "no"),
        ("zh_TW.UTF-8", "whisper_small", "zh-hant"),
    ],
)
def test_the_default_model_speaks_the_users_language(monkeypatch, locale, model, language):
    monkeypatch.setenv("LC_ALL", locale)
    assert languages.of_user() == language
    assert choosing.default(language) == catalog.find(model)


def test_whispers_languages_are_all_listed():
    assert set(catalog.find("whisper_large_v3_turbo").languages) == set(_LANGUAGE_CODES)


@pytest.mark.parametrize(
    ("parts", "joined"),
    [
        (["One.", "", "Two."], "One. Two."),
        (["广州市。", "房地产"], "广州市。房地产"),
        (["今日は.", "晴れ"], "今日は.晴れ"),
        (["안녕", "하세요"], "안녕 하세요"),
        (["打开", "Python"], "打开 Python"),
    ],
)
def test_segments_join_as_their_script_is_written(parts, joined):
    assert text.join(parts) == joined


@pytest.mark.parametrize(
    "typed",
    ["zh,en", "Chinese, English", " ZH-cn;en_GB ", "zh en zh", "中文、英语", "chinese and en,"],
)
def test_the_owners_languages_may_be_listed_in_any_usual_way(typed):
    assert LANGUAGES.clean(typed) == "zh,en"


def test_every_list_that_is_shown_can_be_saved_again():
    for code in languages.NAMES.keys() - {"auto", "en"}:
        assert LANGUAGES.clean(LANGUAGES.field.prepare_value(f"{code},en")) == f"{code},en"


@pytest.mark.parametrize("typed", ["", ",", "auto", "en, Klingon"])
def test_a_list_with_no_language_or_an_unknown_one_is_refused(typed):
    with pytest.raises(ValidationError):
        LANGUAGES.clean(typed)


@pytest.mark.parametrize(
    ("installed", "spoken", "second"),
    [
        ("whisper_tiny whisper_large_v3_turbo whisper_small", "en", "whisper_small"),
        ("whisper_base sensevoice_small", "en", "whisper_base"),
        ("whisper_small sensevoice_small", "zh-hant en", "sensevoice_small"),
        ("whisper_small sensevoice_small", "zh ar", "whisper_small"),
        ("parakeet_v3", "zh", None),
    ],
)
def test_the_second_model_has_most_of_the_owners_languages(installed, spoken, second):
    store = Mock(installed=lambda model: model.name in installed.split())
    found = choosing.second(catalog.find("parakeet_v3"), spoken.split(), store)
    assert found == (second and catalog.find(second))
