"""Reporting phrases found by rule. Saved trimmers read them, so these rules never change."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from crfdisc.core.document import Document, Sentence
from crfdisc.core.heads import main_leaf
from crfdisc.core.relation import Indices
from crfdisc.core.reporting import SAYING, THINKING
from crfdisc.core.tree import CLAUSE_LABELS, Node

_CONTENT_LABELS = CLAUSE_LABELS | {"FRAG"}
_SETTING_OFF = frozenset({",", '"', "\u2014", "\u2013", ";"})
_TELLING = frozenset({"tell", "tells", "told"})
_OF_THE_SPEAKERS = frozenset({"i", "we", "you"})
_LONGEST = 25


class ReportingPhrase(NamedTuple):
    """A phrase of one of four kinds.

    A `lead` comes before what is said. An `aside` follows or interrupts it, as does a `hedge`
    such as "I think". A `source` starts with "according".
    """

    kind: str
    indices: range


def reporting_phrases(document: Document, sentence: Sentence) -> Iterator[ReportingPhrase]:
    words = document.words
    for index in sentence.indices:
        leaf = document.leaves[index]
        if words[index] == "according" and leaf.parent and leaf.parent.label == "PP":
            yield ReportingPhrase("source", leaf.parent.indices)
        elif leaf.label[:2] == "VB" and (words[index] in SAYING or words[index] in THINKING):
            found = _around(document, leaf)
            if found and len(found.indices) <= _LONGEST:
                yield found


def _around(document: Document, verb: Node) -> ReportingPhrase | None:
    """Grow an attribution from a reporting verb and its subject."""
    clause = next((node for node in verb.ancestors() if node.label != "VP"), None)
    if not clause or clause.label not in ("S", "SINV", "PRN") or not verb.parent:
        return None
    subjects = [node for node in clause.children if node.label == "NP"]
    if not subjects or verb.start != main_leaf(verb.parent).start:
        return None
    phrases = takewhile(lambda node: node is not clause, verb.ancestors())
    if any(child.label == "CC" for node in phrases for child in node.children):
        return None  # "she said, and smiled" tells of two events
    words = document.words
    start, end = min(subjects[-1].start, verb.start), max(subjects[-1].end, verb.end)
    for node in verb.parent.children[verb.position + 1 :]:
        if node.label in _CONTENT_LABELS and _is_content(document, node):
            opener = words[node.start] == "that" and document.leaves[node.start].label == "IN"
            return ReportingPhrase("lead", range(start, node.start + opener))
        if node.label in _CONTENT_LABELS or words[node.start] in _SETTING_OFF:
            continue
        if node.start == end:
            end = node.end
    sentence = document.sentence_of(start)
    set_off = start > sentence.start and words[start - 1] in _SETTING_OFF
    closed = end == sentence.end or not document.is_word[end]
    has_object = verb.right and verb.right.label == "NP" and words[verb.start] not in _TELLING
    if set_off and closed and not (has_object and verb.parent.label == "VP"):
        reported = words[verb.start] in SAYING and _OF_THE_SPEAKERS.isdisjoint(words[start:end])
        return ReportingPhrase("aside" if reported else "hedge", range(start, end))
    return None


def _is_content(document: Document, clause: Node) -> bool:
    """Tell what is said from an adverbial clause or an infinitive."""
    opener = clause.children[0]
    if clause.label == "SBAR":
        return opener.label in ("S", "SBAR") or document.words[clause.start] == "that"
    return opener.label != "VP"


def outer_phrases(document: Document, argument: Indices) -> Iterator[range]:
    """Yield the phrases that only frame an argument, and are no part of what it says."""
    for kind, phrase in reporting_phrases(document, document.sentence_of(argument[0])):
        if kind != "lead":
            yield phrase
        elif not any(
            document.is_word[n] and document.leaves[n].label not in ("CC", "RB")
            for n in argument
            if n < phrase.start
        ):
            # "I think" and "they believe" are usually what the relation is about.
            personal = document.leaves[phrase.start].label == "PRP"
            if not personal or any(document.words[n] in SAYING for n in phrase):
                yield phrase
