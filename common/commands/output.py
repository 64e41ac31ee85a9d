"""Tables and progress bars. Data goes to stdout, and everything else to stderr."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click
from rich.cells import cell_len, set_cell_size

from common.printable import printable

Report = Callable[[str, float | None], None]


def tell(*sentences: str) -> None:
    for sentence in filter(None, sentences):
        click.echo(printable(sentence), err=True)


def warn(*sentences: str) -> None:
    tell(*(f"Warning: {sentence}" for sentence in sentences))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """One line a row, however narrow the terminal, so that it can be searched."""
    lines = [headings, *([*map(printable, row)] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(map(set_cell_size, line, widths)).rstrip())


@contextmanager
def progress_bar(*, logged: bool = False) -> Iterator[Report]:
    """Takes a label and a share of 1. Without a terminal, `logged` gives a line a tenth."""
    # Late, since most commands show no bar.
    from rich.console import Console
    from rich.progress import Progress, TextColumn

    console = Console(stderr=True)
    if not console.is_terminal:
        yield _Lines() if logged else lambda label, share: None
        return
    _, *usual_columns = Progress.get_default_columns()
    columns = TextColumn("{task.description}", markup=False), *usual_columns
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:

        def report(label: str, share: float | None) -> None:
            label, total = printable(label), None if share is None else 1
            for task in bar.tasks:
                if (task.description, task.total) != (label, total):
                    bar.remove_task(task.id)
            shown = bar.task_ids[0] if bar.tasks else bar.add_task(label, total=total)
            bar.update(shown, completed=share or 0)

        yield report


class _Lines:
    def __init__(self) -> None:
        self._last = ""

    def __call__(self, label: str, share: float | None) -> None:
        line = label if share is None else f"{label}: {int(share * 10) * 10}%"
        if line != self._last:
            self._last = line
            tell(line)
