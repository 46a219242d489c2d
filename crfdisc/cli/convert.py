"""crfdisc convert"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crfdisc.batch import conversion
from crfdisc.batch.jobs import Result
from crfdisc.batch.output import ResumableOutput
from crfdisc.batch.selection import select_least_sure
from crfdisc.cli import terminal, writing
from crfdisc.core.annotation import Annotation
from crfdisc.core.errors import UsageError
from crfdisc.core.senses import map_sense
from crfdisc.formats.saved_run import SavedRun
from crfdisc.formats.shapes import shape_of
from crfdisc.training.corpora import gold_corpus


def convert(
    source: Annotated[Path, Argument(help="A saved run, or a corpus.")],
    format: writing.FormatOption = None,
    output: writing.OutputOption = None,
    senses: writing.SensesOption = "model",
    min_confidence: writing.ConfidenceOption = 0.0,
    min_sense_confidence: writing.SenseConfidenceOption = 0.0,
    connective: writing.ConnectiveOption = None,
    sense: writing.SenseOption = None,
    summary: writing.SummaryOption = False,
    wide: writing.WideOption = False,
    least_sure: Annotated[
        int | None, Option(min=1, help="Keep this many relations, the least sure.")
    ] = None,
    least_sure_documents: Annotated[
        int | None, Option(min=1, help="Keep this many documents, the least sure.")
    ] = None,
    split: Annotated[str, Option(help="One split of a corpus.")] = "all",
    sections: Annotated[
        bool,
        Option("--sections", help="Put pipe files in numbered folders, for the PDTB Annotator."),
    ] = False,
) -> None:
    """Write a saved run or a corpus in another format."""
    saved = SavedRun(source) if shape_of(source) == "run" else None
    corpus = saved or gold_corpus(source, split, "all")
    about = saved.about() if saved else {"senses": {x.sense for gold in corpus for x in gold}}
    inventory = sorted({map_sense(each, senses) for each in about["senses"]})
    selection = writing.selection_of(connective, sense, min_confidence, min_sense_confidence)
    selection.check(inventory)

    def selected() -> Iterator[Annotation]:
        return (selection.of(conversion.with_senses(each, senses)) for each in corpus)

    documents = selected()
    if least_sure or least_sure_documents:
        documents = select_least_sure(
            selected, relations=least_sure, documents=least_sure_documents
        )
    if format == "pipe" or (format == "conll" and not saved):
        if output is None:
            raise UsageError(f"--format {format} writes a new folder; name it with -o")
        with terminal.progress_bar() as progress:
            conversion.convert(list(documents), format, output, progress, sections=sections)
        return
    writer, output = writing.destination(format, output, [source], summary=summary, wide=wide)
    writer = replace(writer, about={**about, "senses": inventory})
    saving = ResumableOutput(output, writer, None, resume=False) if output else None
    wanted = (each for each in documents if not saving or saving.lacks(each.document.id, ""))
    writing.deliver((Result(x.document.id, writer.render(x)) for x in wanted), writer, saving)
