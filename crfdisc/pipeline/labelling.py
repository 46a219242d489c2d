"""The shared task's sense-only route: senses for supplied arguments."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crfdisc.core.annotation import Record
from crfdisc.core.errors import InputError
from crfdisc.core.relation import Span
from crfdisc.formats.corpora import conll, jsonl
from crfdisc.formats.files import child
from crfdisc.pipeline.analyser import Analyser, Options

UNLABELLED = "relations-no-senses.json"


def label(analyser: Analyser, folder: Path, *, strict: bool = True) -> Iterator[dict[str, Any]]:
    """Answer each ID once. With `strict`, types and senses are CoNLL's."""
    path = child(folder, UNLABELLED)
    if path is None or not conll.is_conll(folder):
        raise InputError(
            f"{folder}: needs parses.json and {UNLABELLED}; crfdisc convert writes both"
        )
    parses = conll.read_parses(folder)
    for name, records in jsonl.read_records(path).items():
        if name not in parses:
            raise InputError(f"{path}: document {name} is not in parses.json; add it there")
        if not all(record.connective.indices for record in records):
            analyser.check(Options(non_explicit=True))
        document = analyser.prepare(conll.read_document(folder, name, parses[name]))
        spans = [(r.connective.indices, r.arg1.indices, r.arg2.indices) for r in records]
        for connective, *arguments in spans:
            for indices in [*arguments, *filter(None, [connective])]:
                Span(document, indices)  # refuses tokens that the document lacks
        for record, found in zip(
            records, analyser.model.stages.label(document, spans), strict=True
        ):
            answer = record._replace(type=found.type, senses=(found.sense,))
            yield jsonl.to_object(name, _in_conll_terms(answer) if strict else answer)


def _in_conll_terms(record: Record) -> Record:
    """Every ID needs a valid answer, so a sense that CoNLL lacks becomes EntRel."""
    return jsonl.in_conll_terms(record) or record._replace(type="EntRel", senses=("EntRel",))
