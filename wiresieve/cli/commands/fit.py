from pathlib import Path

import click

from wiresieve.cli.paths import FOLDER
from wiresieve.cli.screening_options import index_option


@click.group()
def command() -> None:
    """Rebuild the matcher's shipped tables from public data."""


@command.command()
@click.option("--data", required=True, type=FOLDER, help="The folder that holds names/ and narratives/.")
@click.option("--cases", required=True, type=FOLDER, help="The folder with cases.csv, whose names are not counted.")
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file to write.")
def rarity(data: Path, cases: Path, out: Path) -> None:
    """Count how rare each word is."""
    from encoder.text.counting import write_rarity_table
    from workers.fitting.cases import read_cases

    write_rarity_table(data, {case.text.lower() for case in read_cases(cases / "cases.csv")}, out)


@command.command()
@click.option("--data", required=True, type=FOLDER, help="The folder that holds names/.")
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file to write.")
def words(data: Path, out: Path) -> None:
    """Choose the common words, which an index prepares ahead."""
    from encoder.text.counting import write_common_words

    write_common_words(data, out)


@command.command()
@index_option
@click.option("--data", required=True, type=FOLDER, help="The folder that holds names/ and narratives/.")
@click.option("--cases", required=True, type=FOLDER, help="The folder with cases.csv and texts.csv.")
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file to write.")
@click.option("--folds", default=5, type=click.IntRange(2), help="Folds of the cross-validation, split by party.")
@click.option("--seed", default=0)
def score(index: Path, data: Path, cases: Path, out: Path, folds: int, seed: int) -> None:
    """Fit the combining score, and print the cross-validated share of each kind of case that alerts."""
    import logging

    from encoder.embedding.embedder import Embedder
    from indexes.matching.matcher import Matcher
    from indexes.snapshot.store import Store
    from workers.fitting.fit import all_cases, fit
    from workers.fitting.pairings import best_scores, pairings
    from workers.fitting.report import alert_rates

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    embedder = Embedder()
    names = Store(index).open(embedder).indexes[0]
    every = all_cases(cases, data, names, seed)
    found = pairings(every, names, Matcher(embedder))
    click.echo(alert_rates(every, best_scores(found, every, fit(every, found, folds, seed, out))))
