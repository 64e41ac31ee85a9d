import asyncio
import sys

import click

from common.commands.output import table, tell
from common.outbound import chat
from common.stdio import take_stdin
from common.text_files import lines_of
from dictation import app_rules, style_edits
from dictation.style_settings import APP_RULES, BUILT_IN, DEFAULT_STYLE, OWN_STYLES, REWRITING
from dictation.trying import as_heard, vocabulary_for
from dictation.writing import stored_style_for
from streams.engine import languages
from streams.engine.text import one_line
from streams.settings import LANGUAGE
from streams.styles.style import Style


@click.group()
def styles() -> None:
    """Choose how your dictations are written. The default is the setting styles.default."""


@styles.command("list")
def list_styles() -> None:
    """Show the built-in styles and your own."""
    default = DEFAULT_STYLE.get()
    rows = [(name, "", "") for name, _ in BUILT_IN]
    rows += [(name, s["base"], one_line(s["instruction"])) for name, s in OWN_STYLES.get().items()]
    table(
        ("STYLE", "DEFAULT", "BASE", "INSTRUCTION"),
        ((name, "yes" * (name == default), *rest) for name, *rest in rows),
    )


@styles.command()
@click.argument("name")
@click.argument("instruction")
@click.option(
    "--base",
    type=click.Choice([name for name, _ in BUILT_IN], case_sensitive=False),
    default=Style.PROSE.value,
    help="The style that is applied first, and alone if the service fails.",
)
def add(name: str, instruction: str, base: str) -> None:
    """Add or replace a style that has your chat service follow an INSTRUCTION."""
    click.echo(f"Saved {style_edits.save_style(name, base, instruction)}.")
    if refusal := REWRITING.stored().refusal():
        click.echo(f"Its instruction can't be applied yet. {refusal}", err=True)
    else:
        click.echo("What you dictate in it goes to your chat service.", err=True)


@styles.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a style of your own."""
    tell(*style_edits.remove_style(name))


@styles.command("try")
@click.argument("text")
@click.option("--style", default="", metavar="NAME", help="By default, the app's or your default.")
@click.option("--app", default="", help="Pick the style as if this app were in front.")
@click.option("--language", metavar="CODE", type=click.Choice([*languages.NAMES]))
def try_style(text: str, style: str, app: str, language: str | None) -> None:
    """Print TEXT as it would be typed, had the model heard it.

    With - as TEXT, print a line for each line of standard input, with \\n for a line break.
    """
    chosen = stored_style_for(app, style and DEFAULT_STYLE.field.clean(style))
    language = language or LANGUAGE.get()
    vocabulary, warned = vocabulary_for(language), {""}
    # Lines are awaited outside the loop, where one Ctrl-C ends the wait.
    with asyncio.Runner() as loop:
        for line in lines_of(take_stdin()) if text == "-" else [text]:
            heard = as_heard(line, vocabulary)
            written, warning = loop.run(chosen.write(heard, language, private=False))
            click.echo(written.replace("\n", "\\n") if text == "-" else written)
            if warning not in warned:
                warned.add(warning)
                click.echo(warning, err=True)
        if chat.late_requests and sys.stderr.isatty():
            tell("Its model may be loading. Waiting for that, until you press Ctrl-C.")
            loop.run(asyncio.wait([*chat.late_requests.values()]))


@styles.group(invoke_without_command=True)
@click.pass_context
def apps(context: click.Context) -> None:
    """Show or change which app gets which style."""
    if not context.invoked_subcommand:
        table(("APP", "STYLE"), sorted(app_rules.in_force(APP_RULES.get()).items()))


@apps.command("set")
@click.argument("app")
@click.argument("style")
def set_rule(app: str, style: str) -> None:
    """Use STYLE in APP, named as History names it."""
    style_edits.set_rule(app, style)


@apps.command("remove")
@click.argument("app")
def remove_rule(app: str) -> None:
    """Have APP use the default style."""
    style_edits.remove_rule(app)


@apps.command("reset")
def reset_rules() -> None:
    """Go back to the rules that Hexsite comes with."""
    APP_RULES.set({})
