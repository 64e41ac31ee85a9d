from importlib import import_module
from pathlib import Path

import click

from benchmarks import corpus, report
from benchmarks.bench import Bench

SUITES = ("accuracy", "dictation")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@click.option("--clips", type=click.IntRange(2), help="Use only this many clips.")
def main(folder, suites, clips):
    """Measure Hexsite on the clips that FOLDER/manifest.tsv lists. All suites run by default."""
    chosen = corpus.load(folder.resolve(), clips)
    print(f"{report.hardware()}; {len(chosen)} clips, {sum(c.seconds for c in chosen):.0f} s")
    for suite in suites or SUITES:
        print(f"\n## {suite.capitalize()}", flush=True)
        bench = Bench(folder.resolve(), chosen)
        import_module(f"benchmarks.{suite}").run(bench)
        bench.targets.print()


main()
