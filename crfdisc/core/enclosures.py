"""Keeping brackets and quotes in pairs."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from crfdisc.core.document import Document
from crfdisc.core.relation import Indices, Relation, Span, tidy

_OPENERS = {")": "(", "]": "[", "}": "{", '"': '"', "'": "'"}
_MARKS = frozenset([*_OPENERS, *_OPENERS.values()])
_DEEPEST = 20


def partners(document: Document) -> dict[int, int | None]:
    """Pair the brackets and quotes of each paragraph. Apostrophes and inch marks are neither."""
    words, found, open_marks = document.words, dict[int, int | None](), list[int]()
    for sentence in document.sentences:
        open_marks = [] if sentence.opens_paragraph else open_marks[-_DEEPEST:]
        for index in (n for n in sentence.indices if words[n] in _MARKS):
            mark = words[index]
            openers = [n for n in open_marks[-_DEEPEST:] if words[n] == _OPENERS.get(mark)]
            if _opens(document, index, bool(openers)):
                open_marks.append(index)
            elif openers:
                open_marks.remove(openers[-1])
                found |= {index: openers[-1], openers[-1]: index}
            inches = mark == '"' and words[index - 1].isdigit()
            if mark != "'" and not inches:
                found.setdefault(index, None)
    return found


def _opens(document: Document, index: int, is_open: bool) -> bool:
    """A straight quote shows its side by the space beside it, or else takes its turn."""
    text, start, end = document.tokens[index]
    if document.words[index] in "\"'":
        before, after = document.text[start - 1 : start], document.text[end : end + 1]
        if text[0] in "\u2018\u201c\u00ab`\u2019\u201d\u00bb":
            return text[0] in "\u2018\u201c\u00ab`"
        if bool(before.strip()) != bool(after.strip()):
            return not before.strip()
        return after.isalnum() or (not is_open and text == '"')
    return document.words[index] in "([{"


def with_whole_brackets(document: Document, relations: Iterable[Relation]) -> Iterator[Relation]:
    """Give each argument the partner of every bracket or quote in it, or else neither."""
    pairs = partners(document)
    for relation in relations:
        signal = relation.connective.indices if relation.connective else ()
        arg1, arg2 = relation.arg1.indices, relation.arg2.indices
        arg1 = _balanced(document, arg1, {*signal, *arg2}, pairs)
        arg2 = _balanced(document, arg2, {*signal, *arg1}, pairs)
        yield replace(relation, arg1=Span(document, arg1), arg2=Span(document, arg2))


def _balanced(
    document: Document, argument: Indices, taken: Collection[int], pairs: dict[int, int | None]
) -> Indices:
    if pairs.keys().isdisjoint(argument):
        return argument
    kept = set(argument)
    for index in pairs.keys() & argument:
        if (partner := pairs[index]) is not None and partner not in kept:
            kept.update(_way_back(document, partner, -1 if partner > index else 1, kept, taken))
    return tuple(sorted(n for n in kept if pairs.get(n, n) in kept)) or argument


def _way_back(
    document: Document, partner: int, step: int, kept: set[int], taken: Collection[int]
) -> range:
    """Cover the marks from a partner to the argument, unless a word lies between them."""
    index = partner
    while index not in kept:
        if document.is_word[index] or index in taken:
            return range(0)
        index += step
    return range(partner, index, step)


def in_scorer_convention(relation: Relation) -> Relation:
    """Undo `with_whole_brackets`: CoNLL's arguments start and end with a word."""
    document = relation.arg1.document
    signal = relation.connective.indices if relation.connective else ()
    arg1, arg2 = (
        Span(document, tidy(document, span.indices, signal) or span.indices)
        for span in (relation.arg1, relation.arg2)
    )
    return replace(relation, arg1=arg1, arg2=arg2)
