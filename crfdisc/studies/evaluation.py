"""Scoring a model, a system file or a set of analyses against a corpus."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from crfdisc.core.annotation import Annotation, Record
from crfdisc.core.document import Document
from crfdisc.core.enclosures import in_scorer_convention
from crfdisc.core.errors import InputError, UsageError
from crfdisc.core.progress import Progress, silent
from crfdisc.core.senses import Inventory
from crfdisc.formats.corpora import conll, jsonl
from crfdisc.formats.files import child
from crfdisc.pipeline.analysis import Analysis
from crfdisc.pipeline.parser import Parser, load
from crfdisc.scoring.matching import Match
from crfdisc.scoring.scorer import Gold, Scorer
from crfdisc.scoring.scores import Scores
from crfdisc.training.corpora import Corpus, gold_corpus

System = Parser | str | PathLike[str] | Iterable[Annotation]

logger = logging.getLogger(__name__)


def evaluate(
    gold: Corpus,
    system: System | None = None,
    *,
    split: str | None = None,
    match: Match = "exact",
    threshold: float | None = None,
    official: bool = False,
    senses: Inventory | None = None,
    reparse: bool = False,
    paragraphs: bool = True,
    minimal: bool = False,
    progress: Progress = silent,
) -> Scores:
    """Score a system against gold relations.

    Args:
        gold: A corpus folder, a JSON Lines file of relations, or documents from `read`.
        system: A parser, a JSON Lines file or analyses. The default is the default model.
        split: The default is "dev" where the corpus has splits, and otherwise everything.
        match: "exact", CoNLL's "partial", or "relaxed" with a `threshold`.
        official: Count as the CoNLL-2016 scorers do.
        senses: Compare senses in this inventory. The default is the finest that both sides have.
        reparse: Give a parser only the raw text, without the corpus's tokens and trees.
        paragraphs: If false, hide paragraph breaks from a parser that reads the corpus's trees.
        minimal: Let a parser trim to minimal arguments.
    """
    scorer = Scorer(match=match, threshold=threshold, official=official, senses=senses)
    truth = read_gold(gold, split)
    output = read_system(
        load() if system is None else system,
        truth,
        reparse=reparse,
        paragraphs=paragraphs,
        minimal=minimal,
        official=official,
        progress=progress,
    )
    return scorer.score(truth, output)


def read_gold(gold: Corpus, split: str | None = None) -> dict[str, Gold]:
    if isinstance(gold, str | PathLike) and (path := Path(gold)).is_file():
        if conll.is_conll(path.parent) and path == child(path.parent, *conll.RELATIONS):
            return read_gold(path.parent)
        return {name: Gold(records) for name, records in jsonl.read_records(path).items()}
    return {each.document.id: Gold.of(each) for each in gold_corpus(gold, split, "dev")}


def read_system(
    system: System,
    gold: Mapping[str, Gold],
    *,
    reparse: bool = False,
    paragraphs: bool = True,
    minimal: bool = False,
    official: bool = False,
    progress: Progress = silent,
) -> dict[str, Sequence[Record]]:
    """Collect the relations for the gold documents, running the system if it is a parser."""
    output: dict[str, Sequence[Record]] = {}
    if isinstance(system, Parser):
        for number, (name, each) in enumerate(gold.items()):
            progress("Segmenting", number, len(gold))
            document = _unannotated(each, reparse, paragraphs)
            found = system(document, non_explicit=system.finds_non_explicit, minimal=minimal)
            output[name] = _records(found, official)
        return output
    if reparse or minimal or not paragraphs:
        raise UsageError("--reparse, --minimal and --no-paragraphs apply to a model, not to a file")
    if isinstance(system, str | PathLike):
        output.update(jsonl.read_records(Path(system)))
    else:
        output.update((found.document.id, _records(found, official)) for found in system)
    if strangers := sorted(set(output) - set(gold)):
        if len(strangers) == len(output):
            raise InputError(
                f"no system document, such as '{strangers[0]}', is in the gold set; "
                "check the DocIDs and --split"
            )
        if all(each.document for each in gold.values()):
            logger.warning("left out %d system documents that the gold set lacks", len(strangers))
            return {name: records for name, records in output.items() if name in gold}
    return output


def _records(found: Annotation, official: bool) -> list[Record]:
    ours = official and isinstance(found, Analysis)
    return [Record.of(in_scorer_convention(each) if ours else each) for each in found]


def _unannotated(gold: Gold, reparse: bool, paragraphs: bool) -> Document:
    document = gold.document
    if document is None:
        raise UsageError("a relations file holds no text to segment; also give a system file")
    # Pipe files have no trees, and their tokens were cut to fit the gold spans.
    if reparse or not any(sentence.root for sentence in document.sentences):
        return Document(document.id, document.text)
    if paragraphs:
        return document
    sentences = (replace(s, opens_paragraph=not s.start) for s in document.sentences)
    return replace(document, sentences=tuple(sentences))
