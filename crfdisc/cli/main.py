"""The entry point: the list of commands, and how errors become exit statuses."""

import io
import logging
import sys
from typing import Annotated

import typer

from crfdisc.cli import (
    ablate,
    adapt,
    convert,
    correct,
    evaluate,
    info,
    label,
    segment,
    stats,
    train,
    train_syntax,
)
from crfdisc.cli.terminal import report
from crfdisc.core.errors import CrfdiscError, UsageError
from crfdisc.core.version import VERSION

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    segment.segment, convert.convert, stats.stats, correct.correct, adapt.adapt, train.train,
    evaluate.evaluate, ablate.ablate, label.label, train_syntax.train_syntax, info.info,
):  # fmt: skip
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"crfdisc {VERSION}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Find discourse relations in English text: the connective, Arg1, Arg2 and the sense."""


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
        app(prog_name="crfdisc")
    except CrfdiscError as error:
        report(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        report(f"{error.filename or 'output'}: {error.strerror}; check the path and free space")
        sys.exit(1)
