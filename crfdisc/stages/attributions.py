"""Who says what: the attributions in a document, and the one that each relation falls under."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from crfdisc.core.annotation import Annotation
from crfdisc.core.document import Document
from crfdisc.core.enclosures import partners
from crfdisc.core.relation import Attribution, Indices, Span, tidy
from crfdisc.core.reporting import DENYING, SPEAKING, THINKING
from crfdisc.features.candidates import Report
from crfdisc.stages.classifier import NO, YES, Classifier, Settings
from crfdisc.stages.findings import Finding
from crfdisc.stages.reports import reports_in

_SHORTEST_SPEECH = 4  # tokens between quotes; fewer are a name or a term


@dataclass(frozen=True)
class AttributionFinder:
    """Without a classifier, the known verbs of saying, thinking and denying decide."""

    classifier: Classifier | None = None
    threshold: float = 0.5

    @classmethod
    def fit(cls, corpus: Sequence[Annotation], settings: Settings) -> AttributionFinder:
        marked = [gold for gold in corpus if gold.attributions]
        if settings.method == "rules" or not marked:
            return cls()
        groups = [_candidates(gold.document) for gold in marked]
        labels = [
            [YES if report.verb in gold.attributions else NO for report in group]
            for gold, group in zip(marked, groups, strict=True)
        ]
        return cls(settings.learn(groups, labels), settings.options["threshold"])

    def predict(self, document: Document) -> Voices:
        found = _candidates(document)
        if self.classifier is None:
            known = SPEAKING | THINKING | DENYING | {"according"}
            return Voices(document, [x for x in found if document.words[x.verb] in known])
        scored = zip(found, self.classifier.chances(found, YES), strict=True)
        # GUM has too few asides and denials to teach these, which are hardly ever anything else.
        sure = SPEAKING | DENYING | {"according"}
        return Voices(
            document, [x for x, p in scored if p > self.threshold or document.words[x.verb] in sure]
        )


def _candidates(document: Document) -> list[Report]:
    return [report for sentence in document.sentences for report in reports_in(document, sentence)]


class Voices:
    """A document's attributions, whose content follows each quotation to its end."""

    def __init__(self, document: Document, reports: Sequence[Report] = ()) -> None:
        self._document = document
        self._by_sentence: dict[int, list[Report]] = defaultdict(list)
        self._quoted: dict[int, Report] = {}
        for report in reports:
            self._by_sentence[document.sentence_numbers[report.verb]].append(report)
        if reports:
            self._follow_quotations()

    def in_sentence_of(self, index: int) -> Sequence[Report]:
        return self._by_sentence.get(self._document.sentence_numbers[index], ())

    def over(self, index: int) -> Report | None:
        """Find who says a token: the innermost source, where "I" is the one who is quoted."""
        holding = sorted(
            (x for x in self.in_sentence_of(index) if index in x.content),
            key=lambda report: len(report.content),
        )
        quoted = self._quoted.get(index)
        others = (x for x in holding if x.denied or not x.is_personal)
        return next(others, quoted)

    def _follow_quotations(self) -> None:
        numbers = self._document.sentence_numbers
        speaker: Report | None = None
        for paragraph, quotations, carries_on in _quotations(self._document):
            reports = [x for number in paragraph for x in self._by_sentence.get(number, ())]
            inside = {index for quotation in quotations for index in quotation}
            outside = [x for x in reports if x.verb not in inside]
            for quotation in quotations:
                before = [x for x in outside if x.verb < quotation.start]
                last = numbers[quotation.stop - 1]
                after = [x for x in outside if x.verb >= quotation.stop and numbers[x.verb] == last]
                own = [x for x in before if quotation.start in x.content]
                asides = [x for x in after if x.kind != "lead"]
                speaker = next(iter(own[-1:] + asides + before[-1:]), speaker)
                if speaker and len(quotation) >= _SHORTEST_SPEECH:
                    self._quoted |= dict.fromkeys(quotation, speaker)
            speaker = (
                (speaker if quotations else next(reversed(outside), None)) if carries_on else None
            )


def _quotations(document: Document) -> Iterator[tuple[list[int], list[range], bool]]:
    """Yield each paragraph's sentence numbers and quotations, and whether its speaker goes on.

    The speaker does after a colon, and where the last quotation is left open.
    """
    words, pairs = document.words, partners(document)
    starts = [
        n for n, sentence in enumerate(document.sentences) if sentence.opens_paragraph or not n
    ]
    for first, last in pairwise([*starts, len(document.sentences)]):
        index, end = document.sentences[first].start, document.sentences[last - 1].end
        quotations, is_open = [], False
        while index < end:
            partner = pairs.get(index, -1) if words[index] in "\"'" else -1
            is_open = partner is None and index + 1 < end and document.is_word[index + 1]
            if is_open or (partner and partner > index):
                quotations.append(range(index + 1, partner or end))
                index = partner or end
            index += 1
        yield list(range(first, last)), quotations, is_open or words[end - 1] == ":"


def attributed(found: Finding, voices: Voices) -> Finding:
    """Note who asserts a relation, and any other attribution that its arguments have lost."""
    first, second = found.pair.both
    if found.connective:
        report = voices.over(found.connective[0])
    else:
        report, other = voices.over(second[0]), voices.over(first[-1])
        report = report if report and other and report.source == other.source else None

    def lost(argument: Indices) -> Report | None:
        own = (x for x in voices.in_sentence_of(argument[0]) if x is not report)
        cut = (x for x in own if x.verb not in argument and not x.content.isdisjoint(argument))
        return min(cut, key=lambda x: len(x.content), default=None)

    return found._replace(reports=(report, lost(first), lost(second)))


def attribution_of(report: Report | None, document: Document) -> Attribution | None:
    if report is None:
        return None
    source = tidy(document, report.source)
    cue = Span(document, tuple(report.cue))
    return Attribution(Span(document, source) if source else None, cue, report.denied)
