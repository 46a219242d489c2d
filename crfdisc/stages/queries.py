"""How each stage's candidates are put to the discourse network."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from crfdisc.core.relation import Indices
from crfdisc.encoder.queries import Query
from crfdisc.features.candidates import Arguments, Connective, Pair
from crfdisc.stages.segmenter import ARG1, ARG2, NON


def _of_connective(c: Connective) -> Query:
    return Query([c.indices[-1:], c.indices[:1]], c.text)


def _of_arguments(a: Arguments) -> Query:
    signal = _of_connective(a.connective)
    return Query([a.arg1, a.arg2, *signal.spans], signal.kind)


def _of_antecedent(a: Arguments) -> Query:
    first, second = a.sentence_numbers
    breaks = sum(each.opens_paragraph for each in a.document.sentences[first + 1 : second + 1])
    spans = [a.arg1, a.arg2, a.arg1[-1:], a.connective.indices[:1]]
    return Query(spans, f"{second - first} {min(breaks, 2)}")


def _of_pair(p: Pair) -> Query:
    opens = p.document.sentence_of(p.arg2[0]).opens_paragraph
    return Query([p.arg1, p.arg2, p.arg1[-1:], p.arg2[:1]], str(opens))


QUERIES: Mapping[str, Callable[[Any], Query]] = {
    "connectives": _of_connective,
    "antecedent": _of_antecedent,
    "senses": _of_arguments,
    "pairs": _of_pair,
    "pair_senses": _of_pair,
    "clauses": _of_connective,
    "attributions": lambda report: Query([[report.verb]]),
}


def labelling_query(c: Connective) -> Query:
    """Ask for a label on each of the sentence's other words."""
    words = [n for n in c.sentence.indices if c.document.is_word[n] and n not in c.indices]
    return Query([c.sentence.indices, words, c.indices], c.text)


def word_labels(words: Sequence[int], arg1: Indices, arg2: Indices) -> list[str]:
    owners = dict.fromkeys(arg1, ARG1) | dict.fromkeys(arg2, ARG2)
    return [owners.get(index, NON) for index in words]
