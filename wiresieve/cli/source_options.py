"""The arguments that `index build` and `sidecar` share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from wiresieve.cli.paths import EXISTING, FILE

_PARAMETERS = (
    click.argument("sources", nargs=-1, required=True, metavar="SOURCE..."),
    click.option(
        "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder of snapshots."
    ),
    click.option(
        "--accept-shrink",
        is_flag=True,
        help="Accepts, this once, a list that is much smaller than before or than it says, or is no longer given.",
    ),
    click.option("--register", type=EXISTING, help="A company register's folder."),
    click.option(
        "--shell-model",
        type=FILE,
        help="A model from 'wiresieve shell train', to score the register's companies.",
    ),
)


def source_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Hands the command `sources`, `out`, `accept_shrink` and `register`: a RegisterSource or None."""

    @functools.wraps(command)
    def with_sources(*args: Any, register: Path | None, shell_model: Path | None, **others: Any) -> Any:
        if not register:
            if shell_model:
                raise click.UsageError("--shell-model needs --register")
            return command(*args, register=None, **others)
        from indexes.snapshot.register import RegisterSource

        return command(*args, register=RegisterSource(register, shell_model), **others)

    decorated: Callable[..., Any] = with_sources
    for parameter in reversed(_PARAMETERS):
        decorated = parameter(decorated)
    return decorated
