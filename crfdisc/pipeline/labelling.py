"""The shared tasks' sense-only route: senses for supplied arguments."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from crfdisc.core.annotation import Record
from crfdisc.core.document import Document
from crfdisc.core.errors import InputError
from crfdisc.core.relation import Indices, Span, tidy
from crfdisc.formats.corpora import conll, jsonl
from crfdisc.formats.corpora.rels import Rels
from crfdisc.formats.files import child
from crfdisc.pipeline.analyser import Analyser, Options
from crfdisc.stages.findings import Finding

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


def label_rels(analyser: Analyser, path: Path) -> str:
    """Label a DISRPT file. Its units include their connective, so that is found here."""
    analyser.check(Options(non_explicit=True))
    rels, stages, senses = Rels(path), analyser.model.stages.untrimmed(), dict[int, str]()
    for bare, units in rels.documents():
        document = analyser.prepare(bare)
        explicit = stages.find(document, non_explicit=False)
        spans = [_as_relation(document, *pair, explicit) for pair in units.values()]
        senses |= zip(units, (found.sense for found in stages.label(document, spans)), strict=True)
    return rels.with_senses(senses)


def _as_relation(
    document: Document, first: Indices, second: Indices, explicit: Sequence[Finding]
) -> tuple[Indices, Indices, Indices]:
    """Take the connective in one unit whose Arg1 lies most in the other, if there is one."""
    options = []
    for arg1, arg2 in ((first, second), (second, first)):
        for found in (each for each in explicit if each.connective[0] in arg2):
            theirs = set(found.pair.arg1)
            rest = tidy(document, set(arg2) - set(found.connective), found.connective)
            outward = not theirs.isdisjoint(arg1) or (arg2 is second and theirs.isdisjoint(arg2))
            if rest and outward:
                options.append(
                    (len(theirs.intersection(arg1)) / len(theirs), found.connective, arg1, rest)
                )
    if not options:
        return (), tidy(document, first) or first, tidy(document, second) or second
    _, connective, arg1, arg2 = max(options)
    return connective, tidy(document, arg1) or arg1, arg2
