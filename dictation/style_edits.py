"""Changes one app rule or one of the owner's styles. Each raises ValidationError."""

from django.core.exceptions import ValidationError
from django.db import transaction

from common.settings_registry import Choice
from dictation import app_rules
from dictation.app_rules import NO_RULE, SHIPPED
from dictation.style_settings import APP_RULES, OWN_STYLES, clean_app, clean_rule, clean_style


@transaction.atomic
def set_rule(app: str, style: str) -> str:
    """Returns the app's name as the rules have it."""
    app, style = clean_rule(app, style or None)
    APP_RULES.set({**APP_RULES.get(), app: style})
    return app


@transaction.atomic
def remove_rule(app: str) -> None:
    app, edits = clean_app(app), APP_RULES.get()
    if not app_rules.style_of(app, edits):
        raise ValidationError(f"There is no rule for {app}.")
    was_own = edits.pop(app, None)
    # A wider or shipped rule would take over, unless its absence is stored.
    if app in SHIPPED or not was_own:
        edits[app] = NO_RULE
    APP_RULES.set(edits)


@transaction.atomic
def save_style(name: str, base: str, instruction: str, *, replace: bool = True) -> str:
    """Returns the name as it is stored."""
    name, style = clean_style(name, {"base": base, "instruction": instruction})
    if not replace and OWN_STYLES.get().get(name, style) != style:
        raise ValidationError(f"You have a style named {name} already. Pick another name.")
    OWN_STYLES.set({**OWN_STYLES.get(), name: style})
    return name


@transaction.atomic
def remove_style(name: str) -> list[str]:
    """Returns sentences about what else was changed."""
    name, styles = Choice().to_python(name), OWN_STYLES.get()
    if not styles.pop(name, None):
        raise ValidationError(f"You have no style named {name}.")
    return OWN_STYLES.set(styles)
