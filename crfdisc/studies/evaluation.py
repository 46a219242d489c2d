"""Scoring a model, a system file or a set of analyses against a corpus."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from crfdisc.batch.reading import read
from crfdisc.core.annotation import Annotation, Record
from crfdisc.core.document import Document
from crfdisc.core.enclosures import in_scorer_convention
from crfdisc.core.errors import InputError, UsageError
from crfdisc.core.progress import Progress, silent
from crfdisc.core.relation import RelationType
from crfdisc.core.senses import Inventory
from crfdisc.formats.corpora import conll, jsonl
from crfdisc.formats.files import child
from crfdisc.formats.shapes import CORPUS_SHAPES, shape_of
from crfdisc.pipeline.analysis import Analysis
from crfdisc.pipeline.parser import Parser, load
from crfdisc.scoring.matching import Match
from crfdisc.scoring.scorer import Gold, Scorer
from crfdisc.scoring.scores import Scores
from crfdisc.training.corpora import Corpus, corpus_folder, fingerprints, gold_corpus
from crfdisc.training.derived import derived_gold

System = Parser | str | PathLike[str] | Iterable[Annotation]
Output = Mapping[str, Sequence[Record]]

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
    trim: bool | None = None,
    derived: bool = False,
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
        trim: Let a parser trim. The default is to, except on GUM's own gold.
        derived: Score against GUM's gold as the PDTB would mark it, without attributions.
    """
    scorer = Scorer(match=match, threshold=threshold, official=official, senses=senses)
    truth = read_gold(gold, split, derived=derived)
    running = Running(reparse=reparse, paragraphs=paragraphs, minimal=minimal, trim=trim)
    return score_system(load() if system is None else system, truth, scorer, running, progress)[0]


class GoldSet(NamedTuple):
    """Gold relations by document. `corpus` is empty for a bare relations file."""

    documents: Mapping[str, Gold]
    corpus: Sequence[Annotation] = ()
    derived: bool = False

    @property
    def is_gdtb(self) -> bool:
        """Whether the spans are GDTB's, which keep attributions. A converted GUM counts too."""
        named = any(name.startswith(("GUM_", "GENTLE_")) for name in self.documents)
        return not self.derived and (named or any(gold.units for gold in self.corpus))


@dataclass(frozen=True, kw_only=True)
class Running:
    """How a parser is run. See `evaluate`."""

    reparse: bool = False
    paragraphs: bool = True
    minimal: bool = False
    trim: bool | None = None


def read_gold(gold: Corpus, split: str | None = None, *, derived: bool = False) -> GoldSet:
    corpus = []
    if isinstance(gold, str | PathLike) and shape_of(Path(gold)) == "run":
        gold = read(gold)
    if isinstance(gold, str | PathLike) and (path := corpus_folder(gold)).is_file():
        if conll.is_conll(path.parent) and path == child(path.parent, *conll.RELATIONS):
            return read_gold(path.parent, derived=derived)
        documents = {name: Gold(records) for name, records in jsonl.read_records(path).items()}
    else:
        corpus = gold_corpus(gold, split, "dev")
        documents = {x.document.id: Gold.of(derived_gold(x) if derived else x) for x in corpus}
    if derived and not any(each.units for each in corpus):
        raise UsageError("--derived needs RST attributions; give a GUM checkout as the gold")
    return GoldSet(documents, corpus, derived)


def score_system(
    system: System, gold: GoldSet, scorer: Scorer, running: Running, progress: Progress
) -> tuple[Scores, Output]:
    """Collect the relations for the gold documents, running the system if it is a parser."""
    settings = "|gold:derived" if gold.derived else ""
    if isinstance(system, Parser):
        trim = running.trim
        if trim is None:  # an older trimmer learned GDTB's own spans
            to_pdtb = system.about.get("recipe", {}).get("trimmer", {}).get("derived")
            trim = running.minimal or not (gold.is_gdtb and to_pdtb)
        seen = set(system.about.get("trained_on", "").split()) & set(
            fingerprints(gold.corpus).split()
        )
        if seen:
            logger.warning(
                "the model was trained on %d of these documents, so it scores too well", len(seen)
            )
        output = _run(system, gold, replace(running, trim=trim), scorer.official, progress)
        settings += "" if trim else "|trim:no"
    elif running != Running():
        raise UsageError(
            "--reparse, --minimal, --no-trim and --no-paragraphs apply to a model, not to a file"
        )
    else:
        output = _read(system, gold.documents, scorer.official)
    types = {record.type for each in gold.documents.values() for record in each.records}
    if types == {RelationType.EXPLICIT} and not scorer.official:  # the others were never marked
        explicit = {name: [x for x in own if x.type in types] for name, own in output.items()}
        settings += "" if explicit == output else "|types:explicit"
        output = explicit
    scores = scorer.score(gold.documents, output)
    if gold.is_gdtb and not isinstance(system, Parser):
        _hint_if_trimmed(scores, output, gold, scorer)
    return replace(scores, signature=scores.signature + settings), output


def _run(
    parser: Parser, gold: GoldSet, running: Running, official: bool, progress: Progress
) -> Output:
    output = {}
    for number, (name, each) in enumerate(gold.documents.items()):
        progress("Segmenting", number, len(gold.documents))
        found = parser(
            _unannotated(each, running),
            non_explicit=parser.finds_non_explicit,
            minimal=running.minimal,
            trim=bool(running.trim),
        )
        output[name] = _records(found, official)
    return output


def _read(
    system: str | PathLike[str] | Iterable[Annotation], gold: Mapping[str, Gold], official: bool
) -> Output:
    if isinstance(system, str | PathLike) and shape_of(Path(system)) in ("run", *CORPUS_SHAPES):
        system = read(system)
    if isinstance(system, str | PathLike):
        output = jsonl.read_records(Path(system))
    else:
        output = {found.document.id: _records(found, official) for found in system}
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


def _hint_if_trimmed(scores: Scores, output: Output, gold: GoldSet, scorer: Scorer) -> None:
    """Trimmed output shows itself by fitting the derived gold better."""
    derived = {each.document.id: Gold.of(derived_gold(each)) for each in gold.corpus if each.units}
    key = "explicit", "both"
    if derived and scorer.score(derived, output)[key].correct > scores[key].correct:
        logger.warning(
            "the system's arguments look trimmed, and GUM's own are not; "
            "segment with --no-trim, or evaluate with --derived"
        )


def _records(found: Annotation, official: bool) -> list[Record]:
    ours = official and isinstance(found, Analysis)
    return [Record.of(in_scorer_convention(each) if ours else each) for each in found]


def _unannotated(gold: Gold, running: Running) -> Document:
    document = gold.document
    if document is None:
        raise UsageError("a relations file holds no text to segment; also give a system file")
    # Pipe files have no trees, and their tokens were cut to fit the gold spans.
    if running.reparse or not any(sentence.root for sentence in document.sentences):
        return Document(document.id, document.text)
    if running.paragraphs:
        return document
    sentences = (replace(s, opens_paragraph=not s.start) for s in document.sentences)
    return replace(document, sentences=tuple(sentences))
