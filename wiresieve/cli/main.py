"""The `wiresieve` command: finds the sub-command, loads it alone, and turns a user's mistake into one line."""

import gc
import importlib
import os
import pkgutil
import sys
from pathlib import Path

import click

from encoder.errors import InputError
from wiresieve.cli import commands
from wiresieve.cli.paths import FILE
from wiresieve.cli.settings import apply_settings, read_settings


class Commands(click.Group):
    """Imports a command only when it runs, which keeps start-up short and the extras optional."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        command.name = cmd_name
        return command


@click.group(cls=Commands, context_settings={"show_default": True, "help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wiresieve")
@click.option(
    "--config",
    type=FILE,
    envvar="WIRESIEVE_CONFIG",
    help="A TOML file of settings.",
)
@click.pass_context
def wiresieve(ctx: click.Context, config: Path | None) -> None:
    """Screen payments and customers against sanctions lists."""
    apply_settings(ctx, read_settings(config) if config else {})


def main() -> None:
    # One process is one core: idle library threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and batches make many objects and few cycles, so frequent collections would find nothing.
    gc.set_threshold(200_000)
    try:
        sys.exit(wiresieve(prog_name="wiresieve", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        sys.exit(130)
    except (InputError, OSError) as error:
        _fail(str(error))
    except ModuleNotFoundError as error:
        _fail(f"this needs the package {error.name}: install Wiresieve with the extra 'all' ('train' for training)")


def _fail(message: str, status: int = 1) -> None:
    click.echo(f"wiresieve: {' '.join(message.split())}", err=True)
    sys.exit(status)
