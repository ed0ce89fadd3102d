import sys
from pathlib import Path

import click

from wiresieve.cli.paths import FILE
from wiresieve.cli.text_options import finder_model_option, text_column_option


@click.command()
@click.argument("file", type=FILE)
@click.option("--redact", is_flag=True, help="Write each text with its names masked, and not the names.")
@text_column_option
@finder_model_option
def command(file: Path, redact: bool, text_column: str, finder_model: Path | None) -> None:
    """Find people's names in the `text` column of a table or of JSON lines."""
    from encoder.mentions.finder import Finder
    from encoder.mentions.model import read_model
    from workers.mentions.files import read_texts, write_names

    write_names(Finder(read_model(finder_model)), read_texts(file, text_column), sys.stdout.buffer, redact=redact)
