from importlib import import_module
from pathlib import Path

import click

from benchmarks import commits, corpus, report
from benchmarks.bench import Bench

SUITES = (
    "conversation",
    "echo",
    "languages",
    "speed",
    "talk",
    "peers",
    "load",
    "realtime",
    "remote",
    "accuracy",
    "whisper",
    "vocabulary",
    "dictation",
    "styles",
    "second_thoughts",
    "meetings",
    "speakers",
    "soak",
    "kills",
)


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@click.option("--clips", type=click.IntRange(2), help="Use only this many clips.")
@click.option("--chart", type=click.Path(path_type=Path), help="Draw the waits into this SVG file.")
@click.option("--minutes", type=float, default=60, show_default=True, help="The soak's length.")
@click.option("--only", metavar="PARTS", default="", help="Parts of a suite, with commas between.")
@click.option(
    "--against",
    metavar="COMMIT",
    help=f"An earlier commit to measure too. Speed and remote use {commits.RELEASE} by default.",
)
@click.option(
    "--sessions",
    type=click.IntRange(1, 32),
    default=4,
    show_default=True,
    help="How many paced streams run at once.",
)
@click.option(
    "--turns",
    type=click.IntRange(10),
    default=3000,
    show_default=True,
    help="How many turns realtime's long socket carries.",
)
@click.option(
    "--kills",
    type=click.IntRange(1),
    default=1000,
    show_default=True,
    help="How many times kills ends the server.",
)
@click.option("--seed", default=0, show_default=True, help="Picks the exchanges and the kills.")
@click.option(
    "--conversations",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="For speakers: a folder of recordings, each FLAC file with an RTTM file beside it.",
)
@click.option(
    "--real",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A folder of real recordings, for the suites that the README names.",
)
def main(folder, suites, clips, only, **options):
    """Measure Hexsite on the clips that FOLDER/manifest.tsv lists. All suites run by default."""
    modules = {suite: import_module(f"benchmarks.{suite}") for suite in suites or SUITES}
    parts = [part for module in modules.values() for part in getattr(module, "PARTS", ())]
    only = only.replace(",", " ").split()
    if set(only) - set(parts):
        raise click.UsageError(f"The parts of these suites are: {', '.join(parts) or 'none'}.")
    chosen = corpus.load(folder.resolve(), clips)
    print(f"{report.hardware()}; {len(chosen)} clips, {sum(c.seconds for c in chosen):.0f} s")
    for suite, module in modules.items():
        print(f"\n## {suite.capitalize()}", flush=True)
        bench = Bench(folder.resolve(), chosen, only=only, **options)
        module.run(bench)
        if bench.targets.rows:
            bench.targets.print()


main()
