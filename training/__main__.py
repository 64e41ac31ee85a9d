from pathlib import Path

import click
import torch

from streams.styles.second_thoughts.tagger import WEIGHTS
from training import texts
from training.examples import Examples
from training.fit import fit
from training.model import Tagger


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rounds", default=10, show_default=True, help="Passes over the texts.")
@click.option("--seed", default=0, show_default=True)
@click.option("--out", type=click.Path(path_type=Path), default=WEIGHTS, help="The ONNX file.")
def main(folder: Path, rounds: int, seed: int, out: Path) -> None:
    """Train the tagger. FOLDER holds the public texts that training/README.md lists."""
    torch.manual_seed(seed)
    model = Tagger()
    fit(model, Examples(texts.public(folder, "train"), model.similar, seed), rounds, seed)
    model.save(out)


main()
