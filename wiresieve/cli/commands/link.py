import sys
from pathlib import Path

import click

from wiresieve.cli.paths import FILE
from wiresieve.cli.text_options import linker_model_option, required_kb_option


@click.command()
@click.argument("file", type=FILE)
@required_kb_option
@click.option("--plain-text", is_flag=True, help="FILE is running text, a paragraph a line, as a .txt file is.")
@linker_model_option
def command(file: Path, kb: Path, plain_text: bool, linker_model: Path | None) -> None:
    """Tell which company each mention means.

    FILE has JSON lines {"mention", "left", "right"}, or {"text"} to have the mentions found.
    """
    from indexes.linking.files import link_file
    from indexes.linking.linker import Linker
    from indexes.linking.model import read_model
    from indexes.linking.records import read_entities

    linker = Linker(read_entities(kb), read_model(linker_model))
    link_file(linker, file, sys.stdout.buffer, plain_text=plain_text or file.suffix.lower() == ".txt")
