"""`wiresieve shell`: features, training, scores and evaluation for the shell company model."""

import logging
import sys
from pathlib import Path
from typing import Literal

import click

from wiresieve.cli.paths import EXISTING

Order = Literal["day-first", "month-first"] | None

_register = click.argument("register", type=EXISTING)
_labels = click.option("--labels", type=EXISTING, help="A table of company_number and label, if the register has none.")
_date_order = click.option(
    "--date-order",
    type=click.Choice(["day-first", "month-first"]),
    help="How to read 01/02/2020, if no other date tells.",
)


@click.group()
def command() -> None:
    """Score companies that may exist only on paper. REGISTER is a folder of a company register's files."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("indexes.registry").setLevel(logging.INFO)


@command.command()
@_register
@_date_order
def features(register: Path, date_order: Order) -> None:
    """Write a CSV of features, one row a company."""
    from indexes.registry.shell.jobs import csv_by_company, load

    linked, found = load([register], date_order)
    sys.stdout.writelines(csv_by_company(linked, found.table))


@command.command()
@_register
@_labels
@_date_order
@click.option(
    "--out", "out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The model file to write."
)
def train(register: Path, labels: Path | None, date_order: Order, out: Path) -> None:
    """Train a model on your labels."""
    from indexes.registry.shell.jobs import load
    from indexes.registry.shell.model import ShellModel

    model = ShellModel.train(*load([register, labels] if labels else [register], date_order))
    model.save(out)
    click.echo(f"wrote {out}: model {model.version}, {len(model.features)} features", err=True)


@command.command()
@_register
@_date_order
@click.option("--shell-model", type=EXISTING, help="A model from 'shell train'.  [default: one from simulated data]")
def score(register: Path, date_order: Order, shell_model: Path | None) -> None:
    """Write a CSV of scores and their main reasons, one row a company."""
    from indexes.registry.shell.jobs import csv_by_company, load
    from indexes.registry.shell.model import ShellModel

    model = ShellModel.load(shell_model) if shell_model else None
    linked, found = load([register], date_order)
    model = model or ShellModel.stand_in(found.known)
    if model.simulated:
        click.echo("this model was trained on simulated data: use its scores to rank companies, not as proof", err=True)
    sys.stdout.writelines(csv_by_company(linked, model.score(found)))


@command.command()
@click.argument("register", type=EXISTING, required=False)
@_labels
@_date_order
@click.option("--seeds", type=click.IntRange(1), default=5, help="How many splits, or simulated registers.")
@click.option("--companies", type=click.IntRange(1), default=50_000, help="The size of each simulated register.")
def evaluate(register: Path | None, labels: Path | None, date_order: Order, seeds: int, companies: int) -> None:
    """Compare roll-down with three other methods, on your labels or else on simulated registers."""
    from indexes.registry.shell.evaluate import compare
    from indexes.registry.shell.jobs import load, load_simulated

    if labels and not register:
        raise click.UsageError("--labels needs the REGISTER that it labels")
    own = load([register, labels] if labels else [register], date_order) if register else None
    results = compare(own or load_simulated(companies, seed) for seed in range(seeds))
    sys.stdout.write(results.write_csv(float_precision=1))


@command.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--companies", type=click.IntRange(1, 99_999_999), default=50_000, help="How many to make.")
@click.option("--seed", type=int, default=0, help="The same seed gives the same files.")
@click.option("--hub", type=click.IntRange(0), default=0, help="Put one more director on this many boards.")
def simulate(folder: Path, companies: int, seed: int, hub: int) -> None:
    """Write a simulated register with labels."""
    from indexes.registry.shell.simulate import write_simulated

    write_simulated(folder, companies, seed, hub)
