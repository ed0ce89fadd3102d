from functools import partial
from pathlib import Path

import click

from wiresieve.cli.paths import FOLDER


@click.command()
@click.argument("data", type=FOLDER)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the model and its checkpoint. A stopped run resumes from there.",
)
@click.option("--seed", type=click.IntRange(0, 2**32), default=0, help="The same seed and data give the same model.")
@click.option("--steps", type=click.IntRange(1), default=18_000, help="Batches to train on.")
def command(data: Path, out: Path, seed: int, steps: int) -> None:
    """Train the word encoder on a folder of name pairs. Needs the extra 'train'."""
    from encoder.embedding.training import Plan
    from encoder.embedding.training_run import train

    click.echo(train(data, out, Plan(steps, seed), partial(click.echo, err=True)))
