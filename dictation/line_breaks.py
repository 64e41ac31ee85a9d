"""Where a line break may be typed. A terminal runs its line even on Shift+Enter."""

from collections.abc import Mapping

from dictation import app_rules
from dictation.desktop.interface import Field
from streams.styles.style import Style

# Editors with a terminal inside, such as VS Code, Kate and Emacs, are left out.
KNOWN_APPS = (
    "abiword, arc, brave, brave browser, brave-browser, chrome, chromium, chromium-browser, "
    "evolution, firefox, firefox-esr, geary, gedit, gnome-text-editor, google chrome, "
    "google-chrome, kmail, kmail2, kwrite, libreoffice, libreoffice-writer, librewolf, mail, "
    "microsoft edge, microsoft outlook, microsoft word, microsoft-edge, mousepad, msedge, notepad, "
    "notes, notion, obsidian, olk, onenote, opera, outlook, pages, pluma, safari, soffice, "
    "textedit, texteditor, thunderbird, vivaldi, vivaldi-stable, winword, wordpad, xed"
)
HARMLESS = dict.fromkeys(KNOWN_APPS.split(", "), Style.PROSE.value)


def allowed_in(app: str, field: Field, rules: Mapping[str, str], own_base: Style) -> bool | None:
    """None for an unknown app. `own_base` is that of the style which the app gets by itself."""
    if field.multiline is False or app_rules.style_of(app, {}) == Style.TERMINAL:
        return False
    if app and app_rules.style_of(app, rules):
        return own_base is not Style.TERMINAL
    return True if field.multiline or app_rules.style_of(app, HARMLESS) else None


def with_list_apart(before: str, keys: str) -> str:
    """A numbered list starts on a line of its own. Keys with a break are known to allow another."""
    is_list = keys.startswith("1. ") and "\n2. " in keys
    return f"\n{keys}" if is_list and f"{before} ".splitlines()[-1].strip() else keys
