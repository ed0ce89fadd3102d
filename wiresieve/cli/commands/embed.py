import sys
from io import BufferedIOBase
from pathlib import Path
from typing import cast

import click

from wiresieve.cli.paths import FILE


@click.command()
@click.option("--redis", "redis_url", metavar="URL", help="Cache the vectors in this Redis.")
@click.option("--model", type=FILE, help="Your own trained encoder.")
def command(redis_url: str | None, model: Path | None) -> None:
    """Turn words into vectors: a word a line on stdin, a JSON array a line on stdout."""
    from encoder.embedding.embedder import Embedder
    from encoder.embedding.lines import embed_lines

    embed_lines(Embedder(redis_url, model), cast(BufferedIOBase, sys.stdin.buffer), sys.stdout.buffer)
