"""crfdisc segment"""

import gc
import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from crfdisc.batch.inputs import Reader
from crfdisc.batch.jobs import Job, run
from crfdisc.batch.output import ResumableOutput, work_folder
from crfdisc.cli import terminal, writing
from crfdisc.core.errors import UsageError
from crfdisc.core.senses import map_sense
from crfdisc.core.version import VERSION
from crfdisc.formats.shapes import Shape
from crfdisc.pipeline.analyser import Analyser, Options


def segment(
    inputs: Annotated[list[Path], typer.Argument(help="Files, folders, or - for standard input.")],
    model: terminal.ModelOption = "default",
    non_explicit: Annotated[bool, Option("--all", help="Add the non-explicit relations.")] = False,
    minimal: Annotated[bool, Option("--minimal", help="Trim further, to minimal spans.")] = False,
    trim: Annotated[bool, Option(help="Cut attributions and opening words.")] = True,
    format: writing.FormatOption = None,
    output: writing.OutputOption = None,
    senses: writing.SensesOption = "model",
    min_confidence: writing.ConfidenceOption = 0.0,
    min_sense_confidence: writing.SenseConfidenceOption = 0.0,
    connective: writing.ConnectiveOption = None,
    sense: writing.SenseOption = None,
    summary: writing.SummaryOption = False,
    wide: writing.WideOption = False,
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
    given = {k: v for k, v in locals().items() if k not in ("jobs", "scheduler", "resume")}
    settings = json.loads(json.dumps(given, default=str))
    writer, output = writing.destination(format, output, inputs, summary=summary, wide=wide)
    if explain and (writer.format, writer.view) != ("text", "relations"):
        raise UsageError("--explain writes text; drop --format, or choose another -o")
    if resume and not output:
        raise UsageError("--resume needs the -o of the interrupted run")
    analyser = Analyser.load(model, syntax, terminal.own_features(features))
    options = Options(non_explicit=non_explicit, minimal=minimal, senses=senses, trim=trim)
    analyser.check(options)
    inventory = sorted({map_sense(x, senses) for x in analyser.model.stages.sense_inventory})
    selection = writing.selection_of(connective, sense, min_confidence, min_sense_confidence)
    selection.check(inventory)
    about = {"crfdisc": VERSION, "model": analyser.model.about, "senses": inventory}
    writer = replace(writer, about={**about, "options": settings})
    reader = Reader(
        shape=shape,
        encoding=encoding,
        text_field=text_field,
        id_field=id_field,
        sheet=sheet,
        split=None if split == "all" else split,
        ignore=frozenset([output.resolve(), work_folder(output).resolve()] if output else []),
    )
    saving = ResumableOutput(output, writer, writer.about, resume=resume) if output else None
    pending = (x for x in reader.inputs(inputs) if not saving or saving.lacks(x.id, x.stamp))
    gc.freeze()  # spares the collector the model's many objects
    job = Job(analyser, writer, options, selection, explain)
    writing.deliver(run(job, pending, jobs=jobs, scheduler=scheduler), writer, saving)
