"""Gold spans as the PDTB would mark them, derived from GDTB's and from GUM's RST attributions.

An attribution phrase is left out of an argument, unless the relation holds of the saying or
thinking itself. So is an opening word that belongs to another relation or to the attribution.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from crfdisc.core.annotation import Annotation, Unit
from crfdisc.core.path import covering_node
from crfdisc.core.relation import Indices, Relation, RelationType, Span, tidy
from crfdisc.core.reporting import SPEAKING
from crfdisc.stages.openers import is_doubled, opener_at

_OF_EVENTS = ("Temporal", "Contingency.Condition", "Contingency.Purpose", "Expansion.Manner")
_NO_STATEMENT = frozenset({"WDT", "WP", "WP$", "WRB", "TO", "VBG"})


def derived_gold(gold: Annotation) -> Annotation:
    """Trim the explicit relations, and make one of "and therefore". Only GUM has what it takes."""
    if not gold.units:
        return gold
    document, derive = gold.document, Deriver(gold)
    explicit = dict(gold.explicit())
    doubled = {
        second: first
        for first, second in pairwise(sorted(explicit))
        if is_doubled(document, first, second)
    }
    relations = []
    for relation in gold:
        signal = relation.connective.indices if relation.connective else ()
        if relation.type is RelationType.EXPLICIT:
            if signal in doubled.values():
                continue
            signal = (*doubled.get(signal, ()), *signal)
            arg1, arg2 = (Span(document, x) for x in derive(relation, signal))
            relation = replace(relation, connective=Span(document, signal), arg1=arg1, arg2=arg2)
        relations.append(relation)
    return replace(gold, relations=tuple(relations))


class Deriver:
    """Trims the arguments of one document's relations."""

    def __init__(self, gold: Annotation) -> None:
        self._document = gold.document
        self._links = {indices[0] for indices, _ in gold.explicit()}
        self._attributions = [unit for unit in gold.units if "attribution" in unit.label]
        self._rest = defaultdict[range, list[int]](list)  # of a unit that another one interrupts
        for unit in gold.units:
            if unit.label == "same-unit":
                self._rest[unit.head] += unit.indices

    def __call__(self, relation: Relation, connective: Indices) -> tuple[Indices, Indices]:
        arg1, arg2 = (
            self._trimmed(x.indices, relation, connective) for x in (relation.arg1, relation.arg2)
        )
        return arg1, arg2

    def _trimmed(self, argument: Indices, relation: Relation, connective: Indices) -> Indices:
        def without(extra: Iterable[int]) -> Indices:
            return tidy(self._document, set(argument) - set(extra), connective) or argument

        argument = without(connective)
        for unit in self._attributions:
            phrase = [*unit.indices, *self._rest[unit.indices]]
            if not set(phrase).isdisjoint(argument) and self._only_frames(
                unit, phrase, argument, relation
            ):
                argument = without(phrase)
        while (opener := self._foreign_opener(argument[0])) and without(opener) != argument:
            argument = without(opener)
        return argument

    def _foreign_opener(self, index: int) -> Indices:
        """GDTB misses many an opening And and So, so those count whether or not it marks them."""
        opener, leaf = opener_at(self._document, index), self._document.leaves[index]
        always = leaf.label == "CC" or self._document.words[index] in ("so", "that")
        return opener if always or index in self._links else ()

    def _only_frames(
        self, unit: Unit, phrase: list[int], argument: Indices, relation: Relation
    ) -> bool:
        document, signal = self._document, (relation.connective or relation.arg2).indices[0]
        words = [n for n in argument if document.is_word[n] and n not in phrase]
        if not words:
            return False
        of_events = relation.sense.startswith(_OF_EVENTS)
        if unit.head.start < unit.indices.start:  # "'Go,' she said as she left" tells of the saying
            return not (of_events and signal == phrase[-1] + 1 and document.is_word[phrase[-1]])
        said = next((n for n in words if n > phrase[-1]), None)
        if said is None or not self._is_statement(phrase[-1], said):
            return False
        if signal > phrase[-1] and signal in document.sentence_of(phrase[-1]).indices:
            joint = covering_node(document, min(said, signal), max(said, signal))
            if joint.start > phrase[-1]:  # the whole relation lies in what is reported
                return True
            of_events |= joint.label == "VP" and document.leaves[signal].label == "CC"
        # From outside, "they believe" and "we also found" are what the relation is about.
        own = {document.words[n] for n in unit.indices}
        speaker = [document.words[n] for n in unit.source if n in unit.indices]
        quoting = "according" in own or (
            own & SPEAKING and speaker not in ([], ["i"], ["we"], ["it"])
        )
        opens = all(opener_at(document, n) for n in words if n < phrase[0])
        within = unit.indices.start < signal < unit.indices.stop
        return bool(quoting and opens and not (of_events or within or "negative" in unit.label))

    def _is_statement(self, before: int, said: int) -> bool:
        """A question or an infinitive cannot stand without its verb."""
        words, tag = self._document.words, self._document.leaves[said].label
        return '"' in words[before:said] or not (tag in _NO_STATEMENT or words[said] == "whether")
