"""The options that the commands with a name finder or a linker share."""

from pathlib import Path

import click

from wiresieve.cli.paths import FILE

_KB_HELP = "A knowledge base of companies: JSON lines or a table, with title and description."
kb_option = click.option("--kb", type=FILE, help=f"{_KB_HELP} Alerts then show the companies that their text names.")
required_kb_option = click.option("--kb", type=FILE, required=True, help=_KB_HELP)
linker_model_option = click.option("--linker-model", type=FILE, help="Your own trained linker.")
finder_model_option = click.option("--finder-model", type=FILE, help="Your own generation of the name finder.")
text_column_option = click.option("--text-column", default="text", help="The table's column to read.")
model_out_option = click.option(
    "--model-out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The file to write."
)
