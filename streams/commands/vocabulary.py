import json
from typing import IO

import click
from django.db import transaction

from streams import term_lines, terms
from streams.models import Term

entries_argument = click.argument("entries", metavar="ENTRY...", nargs=-1, required=True)
replace_option = click.option("--replace", is_flag=True, help="Also overwrite snippets.")


@click.group()
def vocabulary() -> None:
    """Teach it your names and jargon."""


@vocabulary.command()
@entries_argument
@replace_option
def add(entries: tuple[str, ...], replace: bool) -> None:
    """Add terms, or replacements such as "cube control -> kubectl".

    What is written may have several lines. With nothing after the arrow, the words are left out.
    """
    parsed = [term_lines.parse(entry) for entry in entries]
    _add(parsed, replace)
    for term in parsed:
        click.echo(f"Added {term}")
    for line in (*term_lines.readings(parsed), *term_lines.warnings(parsed)):
        click.echo(line, err=True)


@vocabulary.command()
@entries_argument
def remove(entries: tuple[str, ...]) -> None:
    """Remove terms, or replacements by what is heard."""
    with transaction.atomic():
        for entry in entries:
            terms.remove(entry)


@vocabulary.command("list")
@click.option("--json", "as_json", is_flag=True)
def list_terms(as_json: bool) -> None:
    """Print the entries, oldest first, in the form that `import` reads."""
    found = Term.objects.reverse()
    if as_json:
        click.echo(json.dumps([*found.values("written", "heard")], ensure_ascii=False))
        return
    for term in found:
        click.echo(term_lines.as_line(term))


@vocabulary.command("import")
@click.argument("file", type=click.File("rb"))
@replace_option
def import_file(file: IO[bytes], replace: bool) -> None:
    """Add the entries of a text or CSV file in UTF-8 or UTF-16, one a line. - is stdin."""
    parsed = term_lines.parse_file(file.read(term_lines.LARGEST_FILE + 1))
    click.echo(f"Added {_add(parsed, replace)}. The vocabulary now has {Term.objects.count()}.")
    for line in (*term_lines.readings(parsed), *term_lines.list_warnings(parsed)):
        click.echo(line, err=True)


def _add(parsed: list[Term], replace: bool) -> int:
    """Prints what it overwrites, in the form that `import` reads. Returns how many are new."""
    added = terms.add(parsed, replace_snippets=replace)
    for old in added.replaced:
        click.echo(f"Overwrote {term_lines.as_line(old)}", err=True)
    return added.new
