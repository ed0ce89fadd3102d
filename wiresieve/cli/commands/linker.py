from pathlib import Path

import click

from wiresieve.cli.paths import FILE, FOLDER
from wiresieve.cli.text_options import linker_model_option, model_out_option, required_kb_option


@click.group()
def command() -> None:
    """Train and measure the entity linker."""


@command.command()
@click.argument("links", type=FILE)
@required_kb_option
@linker_model_option
@model_out_option
def train(links: Path, kb: Path, linker_model: Path | None, model_out: Path) -> None:
    """Train further on your own LINKS: JSON lines {"mention", "left", "right", "entity": title or null}."""
    from indexes.linking.fitting import train_further
    from indexes.linking.model import read_model

    learned = train_further(links, kb, read_model(linker_model), model_out)
    click.echo(f"Learned from {learned:,} links and wrote {model_out}", err=True)


@command.command()
@click.argument("entities", type=FILE)
@click.option("--distil", is_flag=True, help="Make the word vectors anew from the pretrained encoder.")
@model_out_option
def build(entities: Path, distil: bool, model_out: Path) -> None:
    """Rebuild the shipped weights from simulated mentions of ENTITIES: JSON lines {"title", "description", "kind"}."""
    from indexes.linking import fitting
    from indexes.linking.model import read_model

    if distil:
        from indexes.linking.distil import distil_vectors
    fitting.build(entities, distil_vectors() if distil else read_model().vectors, model_out)


@command.command()
@click.argument("folder", type=FOLDER)
@linker_model_option
def evaluate(folder: Path, linker_model: Path | None) -> None:
    """Measure the linker beside simpler methods on FOLDER's kb.jsonl and *.mentions.jsonl."""
    from indexes.linking.evaluation import accuracies
    from indexes.linking.model import read_model

    for method, accuracy in accuracies(folder, read_model(linker_model)):
        click.echo(f"{accuracy:6.1%}  {method}")
