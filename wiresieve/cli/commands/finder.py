from itertools import islice
from pathlib import Path

import click

from wiresieve.cli.paths import FILE, FOLDER
from wiresieve.cli.text_options import finder_model_option, model_out_option, text_column_option


@click.group()
def command() -> None:
    """Grow, rebuild and measure the name finder."""


@command.command()
@click.argument("files", type=FILE, nargs=-1, required=True)
@click.option("--generations", type=click.IntRange(1), default=5, help="The most generations to grow.")
@text_column_option
@finder_model_option
@model_out_option
def grow(
    files: tuple[Path, ...], generations: int, text_column: str, finder_model: Path | None, model_out: Path
) -> None:
    """Learn new spellings of names from your own texts. Prints each generation's words as a JSON line."""
    import json

    from encoder.mentions.generations import grow
    from encoder.mentions.model import read_model, write_model
    from workers.mentions.files import read_texts

    model = read_model(finder_model)
    texts = [text for file in files for _, text in read_texts(file, text_column)]
    for grown, accepted in islice(grow(model, texts), generations):
        model = grown
        click.echo(json.dumps({"generation": model.generation, "accepted": accepted}))
    write_model(model, model_out)
    click.echo(f"Wrote generation {model.generation} to {model_out}", err=True)


@command.command()
@click.argument("data", type=FOLDER)
@click.option("--leave-out", type=FILE, help="A table whose `name` column evaluation uses.")
@click.option("--tagger-only", is_flag=True, help="Keep the shipped clusters and word counts.")
@model_out_option
def build(data: Path, leave_out: Path | None, tagger_only: bool, model_out: Path) -> None:
    """Rebuild generation 0 from the public names and narratives in DATA."""
    from encoder.mentions.building import build, refit
    from encoder.mentions.corpus import read_corpus
    from encoder.mentions.model import read_model, write_model
    from workers.mentions.files import read_texts

    corpus = read_corpus(data, {name.lower() for _, name in read_texts(leave_out, "name")} if leave_out else ())
    write_model(refit(read_model(), corpus) if tagger_only else build(corpus), model_out)


@command.command()
@click.argument("cases", type=FOLDER)
@click.argument("data", type=FOLDER)
@finder_model_option
def evaluate(cases: Path, data: Path, finder_model: Path | None) -> None:
    """Measure the finder on the labelled lines in CASES and the narratives in DATA."""
    from encoder.mentions.model import read_model
    from workers.mentions.evaluation import figures

    for label, figure in figures(cases, data, read_model(finder_model)):
        click.echo(f"{figure:.3f}  {label}")
