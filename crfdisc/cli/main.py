"""The entry point: the list of commands, and how errors become exit statuses."""

import io
import logging
import sys
from importlib import import_module
from typing import Annotated

import typer

from crfdisc.cli.terminal import report
from crfdisc.core.errors import CrfdiscError, UsageError
from crfdisc.core.version import VERSION

# Each is a function in the module of the same name.
COMMANDS = (
    "segment", "convert", "stats", "correct", "adapt", "train", "evaluate", "ablate", "label",
    "train_syntax", "info",
)  # fmt: skip


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"crfdisc {VERSION}")
        raise typer.Exit


def options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Find discourse relations in English text: the connective, Arg1, Arg2 and the sense."""


def _app(arguments: list[str]) -> typer.Typer:
    """Import only the command that is named, so that it starts sooner, or else all of them."""
    app = typer.Typer(
        callback=options,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [name for name in COMMANDS if name.replace("_", "-") in arguments[:1]] or COMMANDS:
        app.command()(getattr(import_module(f"crfdisc.cli.{name}"), name))
    return app


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        report(f"warning: {record.getMessage()}")


def main() -> None:
    """Exit with 0 when done, 1 when an input failed, and 2 on wrong usage."""
    logger = logging.getLogger("crfdisc")
    logger.handlers, logger.propagate = [_Warnings()], False
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _app(sys.argv[1:])(prog_name="crfdisc")
    except CrfdiscError as error:
        report(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        report(f"{error.filename or 'output'}: {error.strerror}; check the path and free space")
        sys.exit(1)
