"""Rule-based arguments (Yoshida et al. 2015, section 4), and the classifier that picks the rule."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from crfdisc.core.connectives import class_of
from crfdisc.core.relation import tidy
from crfdisc.core.tree import Node
from crfdisc.features.candidates import Arguments, Connective
from crfdisc.features.connective import place_in_sentence
from crfdisc.stages.classifier import Classifier, Settings
from crfdisc.stages.gold import GoldArguments
from crfdisc.stages.segmenter import earlier_sentences

SAME, PREVIOUS = "same", "previous"
_CLAUSES = ("S", "SBAR")
_Split = tuple[Sequence[int], Sequence[int]]


@dataclass(frozen=True)
class PositionClassifier:
    """Says whether Arg1 is in the connective's sentence or the previous one."""

    classifier: Classifier

    @classmethod
    def fit(cls, cases: Sequence[GoldArguments], settings: Settings) -> PositionClassifier:
        labels = [PREVIOUS if c.arg1[-1] < c.connective.sentence.start else SAME for c in cases]
        return cls(settings.learn([[case.connective for case in cases]], [labels]))

    def predict(self, connective: Connective) -> float:
        """Return the chance that Arg1 is in the previous sentence."""
        return self.classifier.chances([connective], PREVIOUS)[0]


def extract(connective: Connective, position: PositionClassifier | None = None) -> list[Arguments]:
    """Propose one pair of arguments, or none. `tidy` strips end marks and brackets from them."""
    document, kind = connective.document, class_of(connective.text)
    if position:
        previous = position.predict(connective)
    else:
        opens = kind == "coordinating" and place_in_sentence(connective) == "start"
        previous = float(opens or kind == "adverbial")
    arg1: Sequence[int] = ()
    if previous <= 0.5:
        rule = coordination if kind == "coordinating" else tree_subtraction
        outer, arg2 = rule(document.leaves[connective.end - 1])
        arg1 = tidy(document, set(outer) - {*arg2, *connective.indices}, connective.indices)
    if not arg1:
        arg1 = next(earlier_sentences(document, connective.start), ())
        arg2 = connective.sentence.indices
    arg2 = tidy(document, set(arg2) - set(connective.indices), connective.indices)
    chance = max(previous, 1 - previous)
    return [Arguments(document, tuple(arg1), arg2, connective, chance)] if arg1 and arg2 else []


def _clause_above(node: Node) -> Node:
    """Climb to the next S or SBAR, or stop at the root."""
    above = [node, *node.ancestors()]
    return next((each for each in above[1:] if each.label in _CLAUSES), above[-1])


def tree_subtraction(word: Node) -> _Split:
    """Arg2 is the clause over the connective, and Arg1 the rest of the clause over that."""
    inner = _clause_above(word)
    return _clause_above(inner).indices, inner.indices


def coordination(word: Node) -> _Split:
    """Arg2 runs from the connective to the end of its phrase; Arg1 is the clause to the left."""
    node = word
    while node.parent and node.parent.start == node.start:
        node = node.parent
    if node.parent is None:
        return (), node.indices
    left = [
        sibling for sibling in node.parent.children[: node.position] if sibling.label in _CLAUSES
    ]
    return (left[-1] if left else _clause_above(node)).indices, range(node.start, node.parent.end)
