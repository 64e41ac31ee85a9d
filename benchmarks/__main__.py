from importlib import import_module
from pathlib import Path

import click

from benchmarks import corpus, report
from benchmarks.bench import Bench

SUITES = ("peers", "load", "accuracy", "vocabulary", "dictation", "meetings", "soak")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@click.option("--clips", type=click.IntRange(2), help="Use only this many clips.")
@click.option("--chart", type=click.Path(path_type=Path), help="Draw the waits into this SVG file.")
@click.option("--minutes", type=float, default=20, show_default=True, help="The soak's length.")
def main(folder, suites, clips, chart, minutes):
    """Measure Hexsite on the clips that FOLDER/manifest.tsv lists. All suites run by default."""
    chosen = corpus.load(folder.resolve(), clips)
    print(f"{report.hardware()}; {len(chosen)} clips, {sum(c.seconds for c in chosen):.0f} s")
    for suite in suites or SUITES:
        print(f"\n## {suite.capitalize()}", flush=True)
        bench = Bench(folder.resolve(), chosen, chart, minutes)
        import_module(f"benchmarks.{suite}").run(bench)
        bench.targets.print()


main()
