"""Finding explicit connectives: look up candidates, then decide which are in discourse use."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from crfdisc.core.annotation import Annotation
from crfdisc.core.connectives import GAP, HEADS, SUBORDINATING, head_of
from crfdisc.core.document import Document, Sentence
from crfdisc.core.relation import Indices
from crfdisc.core.tree import label_of
from crfdisc.features.candidates import Connective
from crfdisc.stages.classifier import NO, YES, Classifier, Labelled, Settings
from crfdisc.stages.findings import ScoredConnective
from crfdisc.stages.gold import gold_connectives, reviewed

LEAST_USES = 2  # of a connective outside the 100, for it to be learned
WIDEST_GAP = 60  # tokens

_Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Lexicon:
    """Connectives in lower case, with `..` between the pieces of a discontinuous one."""

    entries: list[str]

    @classmethod
    def of(cls, corpus: Sequence[Annotation]) -> Lexicon:
        """Add the connectives that recur in a corpus to the PDTB's 100."""
        # Count each document once, however many parses of it the corpus holds.
        distinct = {gold.document.id: gold for gold in corpus}.values()
        uses = Counter(c.text for gold in distinct for c, _ in gold_connectives(gold))
        return cls(sorted(HEADS | {text for text, count in uses.items() if count >= LEAST_USES}))

    @cached_property
    def _by_first_word(self) -> dict[str, list[list[_Phrase]]]:
        table = defaultdict(list)
        for entry in self.entries:
            pieces = [tuple(piece.split()) for piece in entry.split(GAP)]
            if len(pieces) <= 2 and all(pieces):
                table[pieces[0][0]].append(pieces)
        return {word: sorted(found, key=lambda p: -len(p[0])) for word, found in table.items()}

    def candidates(self, document: Document, sentences: Sequence[Sentence]) -> list[Connective]:
        matches = (match for sentence in sentences for match in self._matches(document, sentence))
        return [Connective(document, indices) for indices in dict.fromkeys(matches)]

    def _matches(self, document: Document, sentence: Sentence) -> Iterator[Indices]:
        """Yield the longest unbroken match at each place, and every discontinuous one."""
        words, table, covered = document.words, self._by_first_word, 0
        for start in sentence.indices:
            for first, *rest in table.get(words[start], ()):
                end = start + len(first)
                if end > sentence.end or words[start:end] != first:
                    continue
                if rest:
                    size = len(rest[0])
                    for later in range(end + 1, min(sentence.end - size + 1, end + WIDEST_GAP)):
                        if words[later : later + size] == rest[0]:
                            yield (*range(start, end), *range(later, later + size))
                elif end > covered:
                    covered = end
                    yield tuple(range(start, end))


@dataclass(frozen=True)
class ConnectiveFinder:
    lexicon: Lexicon
    classifier: Classifier
    threshold: float
    subordinator_threshold: float = 0.0  # 0 leaves subordinators to `threshold`

    @classmethod
    def fit(cls, corpus: Sequence[Annotation], settings: Settings) -> ConnectiveFinder:
        lexicon = Lexicon.of(corpus if settings.options["learn_candidates"] else ())
        classifier = settings.learn(*cls.examples(corpus, lexicon))
        lower = settings.options["subordinator_threshold"]
        return cls(lexicon, classifier, settings.options["threshold"], lower)

    @staticmethod
    def examples(corpus: Sequence[Annotation], lexicon: Lexicon) -> Labelled:
        found = (lexicon.candidates(gold.document, gold.document.sentences) for gold in corpus)
        groups = list(map(reviewed, corpus, found))
        return groups, list(map(candidate_labels, corpus, groups))

    def predict(
        self, document: Document, sentences: Sequence[Sentence] = ()
    ) -> list[ScoredConnective]:
        """Search some sentences, or all. Of two connectives that overlap, the longer wins."""
        candidates = self.lexicon.candidates(document, sentences or document.sentences)
        scored = map(ScoredConnective, candidates, self.classifier.chances(candidates, YES))
        accepted = [found for found in scored if found.probability > self._least(found.connective)]
        accepted.sort(key=lambda found: (-len(found.connective.indices), -found.probability))
        taken: set[int] = set()
        kept = []
        for found in accepted:
            if taken.isdisjoint(found.connective.indices):
                taken.update(found.connective.indices)
                kept.append(found)
        return sorted(kept, key=lambda found: found.connective.indices)

    def _least(self, candidate: Connective) -> float:
        """GDTB leaves many a plain "because" or "if" unmarked, so models are unsure of those."""
        opens_clause = candidate.text in SUBORDINATING and label_of(candidate.node.parent) == "SBAR"
        return (opens_clause and self.subordinator_threshold) or self.threshold


def candidate_labels(gold: Annotation, candidates: Sequence[Connective]) -> list[str]:
    """A gold connective makes itself positive or, if it is no candidate, its head."""
    offered = {candidate.indices for candidate in candidates}
    positive = set()
    for indices, _ in gold.explicit():
        head = head_of([gold.document.words[index] for index in indices])
        positive.add(indices if indices in offered else tuple(indices[n] for n in head))
    return [YES if candidate.indices in positive else NO for candidate in candidates]
