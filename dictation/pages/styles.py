"""The Dictation page."""

from typing import Any

from asgiref.sync import sync_to_async
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from common.pages.settings import SettingsForm
from common.pages.stale_fields import conflict, is_stale, is_untouched, version_of
from common.settings_registry import Setting
from dictation import app_rules, style_edits
from dictation.models import HistoryEntry
from dictation.style_settings import (
    APP_RULES,
    BUILT_IN,
    DEFAULT_STYLE,
    OWN_STYLES,
    REWRITING,
    WAIT_SECONDS,
    label_of,
    style_choices,
)
from dictation.trying import as_heard, vocabulary_for
from dictation.writing import stored_style_for
from streams.settings import LANGUAGE, STYLE_CHANGES

MAX_TRIED_LENGTH = 2000
RECENT_DICTATIONS = 200
STYLE_PARTS = {"base": "The base style", "instruction": "The instruction"}
NOT_DONE = "Nothing was done. Try again if you still mean to."


def page(request: HttpRequest) -> HttpResponse:
    action, problems = request.POST.get("action"), {}
    settings: list[Setting[Any]] = [DEFAULT_STYLE, *STYLE_CHANGES.values(), WAIT_SECONDS]
    form = SettingsForm(settings, request.POST if action == "settings" else None)
    if form.is_valid():
        messages.success(request, " ".join(["Saved.", *form.save()]))
        return redirect("dictation")
    if action in EDITS:
        try:
            with transaction.atomic():
                messages.success(request, EDITS[action](request.POST))
            return redirect("dictation")
        except ValidationError as error:
            # A rule's own row has no typed text to hand back.
            if action.startswith("save") and "initial-style" not in request.POST:
                problems[action] = " ".join(error.messages)
            else:
                messages.warning(request, " ".join(error.messages))
                return redirect("dictation")
    context = {
        "default": form.shown(DEFAULT_STYLE),
        "switches": [form.shown(switch) for switch in STYLE_CHANGES.values()],
        "wait": form.shown(WAIT_SECONDS),
        "choices": style_choices(),
        "max_tried": MAX_TRIED_LENGTH,
        "problems": problems,
        **_rules(),
        **_own_styles(request.POST if "save_style" in problems else QueryDict()),
    }
    return render(request, "dictation/styles.html", context)


@require_POST
async def try_sentence(request: HttpRequest) -> HttpResponse:
    chosen = await sync_to_async(stored_style_for)("", request.POST.get("style", ""))
    typed = request.POST.get("text", "")[:MAX_TRIED_LENGTH]
    language = await sync_to_async(LANGUAGE.get)()
    heard = as_heard(typed, await sync_to_async(vocabulary_for)(language))
    written = await chosen.write(heard, language, private=False)
    return TemplateResponse(request, "dictation/tried.html", {"written": written})


def _rules() -> dict[str, Any]:
    edits = APP_RULES.get()
    rules = sorted(app_rules.in_force(edits).items())
    recent = HistoryEntry.kept().values_list("app", flat=True)[:RECENT_DICTATIONS]
    return {
        "rules_edited": bool(edits),
        "rules_version": version_of(APP_RULES),
        "own_rules": [rule for rule in rules if rule[0] in edits],
        "shipped_rules": [rule for rule in rules if rule[0] not in edits],
        "recent_apps": sorted(filter(None, set(recent))),
    }


def _own_styles(refused: QueryDict) -> dict[str, Any]:
    """A form for each and one for a new style. The one that was refused keeps what was typed."""
    stored = [
        {"was": name, "name": label_of(name), "stored": style, **style}
        for name, style in OWN_STYLES.get().items()
    ]
    forms: list[dict[str, Any]] = [*stored, {"was": ""}]
    if refused:
        form = next((each for each in forms if each["was"] == refused.get("was")), forms[-1])
        typed = [key for key in STYLE_PARTS if not form["was"] or not is_untouched(refused, key)]
        form |= {key: refused.get(key) for key in typed}
        form.setdefault("name", refused.get("name"))
        form["refused"] = True
    return {"own_styles": forms, "bases": BUILT_IN, "chat": REWRITING.stored().for_page()}


def _require_rule_as_shown(form: QueryDict, wanted: str) -> None:
    app, edits = app_rules.app_key(form.get("app", "")), APP_RULES.get()
    now = app_rules.in_force(edits).get(app, app_rules.NO_RULE)
    # The form for a new rule shows no rule, and knows only when any was last changed.
    unseen = app in edits and is_stale(form, "rules", version_of(APP_RULES))
    if now != wanted and (unseen or is_stale(form, "style", now)):
        fate = f"changed to {label_of(now)}" if now else "removed"
        raise ValidationError(f"The rule for {app} was {fate} somewhere else. {NOT_DONE}")


def _save_rule(form: QueryDict) -> str:
    _require_rule_as_shown(form, form.get("style", ""))
    app = style_edits.set_rule(form.get("app", ""), form.get("style", ""))
    return f"The rule for {app} is saved."


def _remove_rule(form: QueryDict) -> str:
    _require_rule_as_shown(form, app_rules.NO_RULE)
    style_edits.remove_rule(app := form.get("app", ""))
    return f"The rule for {app} is removed."


def _reset_rules(form: QueryDict) -> str:
    if APP_RULES.get() and is_stale(form, "rules", version_of(APP_RULES)):
        raise ValidationError(f"The rules were changed somewhere else. {NOT_DONE}")
    APP_RULES.set({})
    return "The rules are as Hexsite came with them."


def _save_style(form: QueryDict) -> str:
    name, was = form.get("name", ""), form.get("was", "")
    parts = {key: form.get(key, "") for key in STYLE_PARTS}
    if was and was not in OWN_STYLES.get():
        raise ValidationError(f"{label_of(was)} was removed somewhere else. Save to add it again.")
    for key, stored in OWN_STYLES.get().get(was, {}).items():
        if is_untouched(form, key):
            parts[key] = str(stored)
        elif is_stale(form, key, stored) and parts[key].split() != str(stored).split():
            raise conflict(STYLE_PARTS[key], stored)
    saved = style_edits.save_style(name, parts["base"], parts["instruction"], replace=bool(was))
    return f"{label_of(saved)} is saved."


def _remove_style(form: QueryDict) -> str:
    name = form.get("name", "")
    if any(is_stale(form, *part) for part in OWN_STYLES.get().get(name, {}).items()):
        raise ValidationError(f"{label_of(name)} was changed somewhere else. {NOT_DONE}")
    return " ".join([f"{label_of(name)} is removed.", *style_edits.remove_style(name)])


EDITS = {
    "save_rule": _save_rule,
    "remove_rule": _remove_rule,
    "reset_rules": _reset_rules,
    "save_style": _save_style,
    "remove_style": _remove_style,
}
