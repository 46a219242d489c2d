"""crfdisc segment"""

import gc
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from crfdisc.batch.inputs import Reader
from crfdisc.batch.jobs import Job, Result, run
from crfdisc.batch.output import ResumableOutput, check_not_input, work_folder
from crfdisc.cli import terminal
from crfdisc.core.errors import UsageError, unknown_name
from crfdisc.core.senses import Inventory, map_sense
from crfdisc.formats.shapes import Shape
from crfdisc.formats.writers.writer import Format, Writer, format_of
from crfdisc.model.stages import Stages
from crfdisc.pipeline.analyser import Analyser, Options


def segment(
    inputs: Annotated[list[Path], typer.Argument(help="Files, folders, or - for standard input.")],
    model: terminal.ModelOption = "default",
    non_explicit: Annotated[bool, Option("--all", help="Add the non-explicit relations.")] = False,
    minimal: Annotated[bool, Option("--minimal", help="Trim further, to minimal spans.")] = False,
    trim: Annotated[bool, Option(help="Cut attributions and opening words.")] = True,
    format: Annotated[
        Format | None, Option(case_sensitive=False, help="The default is text, or follows -o.")
    ] = None,
    output: Annotated[Path | None, Option("-o", "--output", help="Write here.")] = None,
    senses: Annotated[Inventory, Option(case_sensitive=False, help="Map the senses.")] = "model",
    min_confidence: Annotated[float, Option(min=0, max=1, help="Keep the surer relations.")] = 0.0,
    connective: Annotated[list[str] | None, Option(help="Keep these connectives only.")] = None,
    sense: Annotated[list[str] | None, Option(help="Keep these senses, and those below.")] = None,
    summary: Annotated[bool, Option("--summary", help="Count connectives and senses.")] = False,
    explain: Annotated[bool, Option("--explain", help="Show the reasons for each.")] = False,
    shape: Annotated[
        Shape | None, Option("--from", case_sensitive=False, help="Read the inputs as this.")
    ] = None,
    encoding: Annotated[str | None, Option(help="If not UTF-8, UTF-16 or Windows-1252.")] = None,
    text_field: Annotated[str | None, Option(help="The column or key with the text.")] = None,
    id_field: Annotated[str | None, Option(help="The column or key with the ID.")] = None,
    sheet: Annotated[str | None, Option(help="The sheet of a workbook.")] = None,
    split: Annotated[str | None, Option(help="One split of a corpus.")] = None,
    jobs: Annotated[int, Option(min=1, help="Processes to use.")] = 1,
    scheduler: Annotated[str | None, Option(help="The address of a Dask scheduler.")] = None,
    resume: Annotated[bool, Option("--resume", help="Finish an interrupted run.")] = False,
    syntax: terminal.SyntaxOption = None,
    features: terminal.FeaturesOption = None,
) -> None:
    """Find the discourse relations in texts, trees or a corpus."""
    settings = {k: str(v) for k, v in locals().items() if k not in ("jobs", "scheduler", "resume")}
    format = format or format_of(output) or ("tsv" if summary else "text")
    if summary and format not in ("csv", "tsv"):
        raise UsageError("--summary writes a table; use --format csv or tsv")
    if explain and format != "text":
        raise UsageError("--explain writes text; drop --format, or choose another -o")
    if resume and not output:
        raise UsageError("--resume needs the -o of the interrupted run")
    if output:
        check_not_input(output, inputs)
    analyser = Analyser.load(model, syntax, terminal.own_features(features))
    options = Options(
        non_explicit=non_explicit,
        minimal=minimal,
        min_confidence=min_confidence,
        senses=senses,
        trim=trim,
    )
    analyser.check(options)
    colour = not output and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    writer = Writer(format, summary, to_file=output is not None, colour=colour)
    job = Job(
        analyser,
        writer,
        options,
        connectives=frozenset(map(str.lower, terminal.comma_separated(connective))),
        senses=_known_senses(terminal.comma_separated(sense), analyser.model.stages, senses),
        explain=explain,
    )
    reader = Reader(
        shape=shape,
        encoding=encoding,
        text_field=text_field,
        id_field=id_field,
        sheet=sheet,
        split=None if split == "all" else split,
        ignore=frozenset([output.resolve(), work_folder(output).resolve()] if output else []),
    )
    output_file = ResumableOutput(output, writer, settings, resume=resume) if output else None
    pending = (
        each for each in reader.inputs(inputs) if not output_file or each.id not in output_file.done
    )
    gc.freeze()  # spares the collector the model's many objects
    failures: list[str] = []
    results = _reported(run(job, pending, jobs=jobs, scheduler=scheduler), failures, output_file)
    if output_file:
        _save(results, output_file, failures)
    else:
        _print(results, writer)
    raise typer.Exit(1 if failures else 0)


def _known_senses(wanted: Iterable[str], stages: Stages, inventory: Inventory) -> frozenset[str]:
    """Refuse a filter that could never match, which would look like an empty result."""
    labels = [map_sense(sense, inventory).lower() for sense in stages.sense_inventory]
    for name in map(str.lower, wanted):
        if not any(f".{name}." in f".{label}." for label in labels):
            raise unknown_name("sense", name, {part for x in labels for part in [x, *x.split(".")]})
    return frozenset(map(str.lower, wanted))


def _reported(
    results: Iterable[Result], failures: list[str], output_file: ResumableOutput | None
) -> Iterator[Result]:
    """Pass on the good results, and report the others."""
    with terminal.progress_bar(wanted=bool(output_file) or not sys.stdout.isatty()) as progress:
        for number, result in enumerate(results, 1):
            progress("Documents", number, 0)
            if result.error:
                terminal.report(result.error)
                failures.append(result.id)
            else:
                yield result


def _print(results: Iterable[Result], writer: Writer) -> None:
    sys.stdout.write(writer.header())
    for result in results:
        print(result.output, end="", flush=True)
    print(writer.footer(), end="", flush=True)


def _save(results: Iterable[Result], output_file: ResumableOutput, failures: list[str]) -> None:
    try:
        for result in results:
            output_file.write(result.id, result.output)
    except KeyboardInterrupt:
        terminal.report("interrupted; repeat the command with --resume to finish")
        raise typer.Exit(130) from None
    if failures and not output_file.done:  # do not replace an earlier output with an empty one
        output_file.discard()
    else:
        output_file.finish()
