"""What `segment` and `convert` share: their output options, and where the results go."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from crfdisc.batch.jobs import Result
from crfdisc.batch.output import ResumableOutput, check_not_input, is_stream
from crfdisc.batch.selection import Selection
from crfdisc.cli import terminal
from crfdisc.core.errors import CrfdiscError
from crfdisc.core.senses import Inventory
from crfdisc.formats.writers.writer import Format, Writer

FormatOption = Annotated[
    Format | None, Option(case_sensitive=False, help="The default is text, or follows -o.")
]
OutputOption = Annotated[Path | None, Option("-o", "--output", help="Write here.")]
SensesOption = Annotated[Inventory, Option(case_sensitive=False, help="Map the senses.")]
ConfidenceOption = Annotated[float, Option(min=0, max=1, help="Keep the surer spans.")]
SenseConfidenceOption = Annotated[float, Option(min=0, max=1, help="Keep the surer senses.")]
ConnectiveOption = Annotated[list[str] | None, Option(help="Keep these connectives only.")]
SenseOption = Annotated[list[str] | None, Option(help="Keep these senses, and those below.")]
SummaryOption = Annotated[bool, Option("--summary", help="Count connectives and senses.")]
WideOption = Annotated[
    bool, Option("--wide", help="Add columns: roles, attributions, the sentence, the input's own.")
]


def selection_of(
    connective: list[str] | None, sense: list[str] | None, confidence: float, of_sense: float
) -> Selection:
    connectives, senses = (
        frozenset(map(str.lower, terminal.comma_separated(x))) for x in (connective, sense)
    )
    return Selection(connectives, senses, confidence, of_sense)


def destination(
    format: Format | None, output: Path | None, inputs: list[Path], *, summary: bool, wide: bool
) -> tuple[Writer, Path | None]:
    """Choose the writer. An output that is standard output is printed, so that `>>` appends."""
    writer = Writer.choose(format, output, summary=summary, wide=wide)
    if output and is_stream(output, sys.stdout) and writer.format not in ("xlsx", "sqlite"):
        writer, output = replace(writer, to_file=False), None
    if output:
        check_not_input(output, inputs)
    colour = not output and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return replace(writer, colour=colour), output


def deliver(results: Iterable[Result], writer: Writer, output: ResumableOutput | None) -> None:
    """Print or save the good results, report the others, and exit."""
    failures: list[str] = []

    def good() -> Iterator[Result]:
        with terminal.progress_bar(wanted=bool(output) or not sys.stdout.isatty()) as progress:
            for number, result in enumerate(results, 1):
                progress("Documents", number, 0)
                if result.error:
                    terminal.report(result.error)
                    failures.append(result.id)
                else:
                    yield result

    if output:
        _save(good(), output, failures)
    else:
        parts = (result.output for result in good())
        kept = list(parts) if writer.view == "wide" else parts
        for piece in writer.stream(lambda: kept):
            print(piece, end="", flush=True)
    raise Exit(1 if failures else 0)


def _save(results: Iterable[Result], output: ResumableOutput, failures: list[str]) -> None:
    try:
        for result in results:
            output.write(result.id, result.output)
    except KeyboardInterrupt:
        terminal.report("interrupted; repeat the command with --resume to finish")
        raise Exit(130) from None
    except CrfdiscError:
        if output.is_empty:
            output.discard()
        raise
    if failures and output.is_empty:  # do not replace an earlier output with an empty one
        output.discard()
    else:
        output.finish()
