"""Grouping tokens into paragraphs and sentences."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from crfdisc.core.document import Document, Sentence, Token
from crfdisc.syntax.boundaries import Paragraph, boundary_model
from crfdisc.syntax.layout import layout_of, without_markup
from crfdisc.syntax.tokens import tokenise

LONGEST_SENTENCE = 1_000  # tokens
LONGEST_RUN = 150  # tokens with no comma, semicolon or colon, as in a transcript

_Marked = tuple[Token, bool]
"""A token, and whether it is a list's marker or a note."""


def split_text(document: Document, tokens: Sequence[Token] | None = None) -> Document:
    """Give a document its sentences, of the caller's `tokens` or else of our own."""
    text, own = document.text, tokens is None
    plain = without_markup(text)
    if tokens is None:
        tokens = list(tokenise(plain))
        if plain != text:
            tokens = [Token(text[start:end], start, end) for _, start, end in tokens]
    layout, offsets = layout_of(plain), [token.start for token in tokens]
    paragraphs = {0, *(bisect_left(offsets, offset) for offset in layout.paragraphs)}
    cuts = paragraphs | {bisect_left(offsets, offset) for offset in layout.lines} | {len(tokens)}
    markers = {
        index
        for start, end in layout.markers
        for index in range(bisect_left(offsets, start), bisect_left(offsets, end))
    }
    sentences: list[Sentence] = []
    for first, last in pairwise(sorted(cuts)):
        marked = [(tokens[n], n in markers) for n in range(first, last)]
        for number, items in enumerate(_sentences(marked, may_join=own)):
            _add(sentences, items, opens_paragraph=not number and first in paragraphs)
    return Document(document.id, text, tuple(sentences))


def split_at(document: Document, edges: Collection[int]) -> Document:
    """Split a text so that a token also ends at each offset in `edges`, as gold spans need."""
    sentences: list[Sentence] = []
    for sentence in split_text(document).sentences:
        items = []
        for index, (_, start, end) in zip(sentence.indices, sentence.tokens, strict=True):
            cuts = [start, *(offset for offset in range(start + 1, end) if offset in edges), end]
            pieces = (Token(document.text[a:b], a, b) for a, b in pairwise(cuts))
            items += [(x, index in sentence.non_words) for x in pieces if x.text.strip()]
        _add(sentences, items, opens_paragraph=sentence.opens_paragraph)
    return replace(document, sentences=tuple(sentences))


def _add(sentences: list[Sentence], items: Sequence[_Marked], *, opens_paragraph: bool) -> None:
    start = sentences[-1].end if sentences else 0
    non_words = frozenset(index for index, (_, aside) in enumerate(items, start) if aside)
    tokens = tuple(token for token, _ in items)
    sentences.append(Sentence(start, tokens, opens_paragraph, non_words=non_words))


def _sentences(items: list[_Marked], *, may_join: bool) -> Iterator[list[_Marked]]:
    """Split a paragraph. With `may_join`, a dot that ends no sentence joins its abbreviation."""
    paragraph = Paragraph([token for token, _ in items])
    found = list(paragraph.boundaries())
    verdicts = boundary_model().ends(list(map(paragraph.row, found)))
    starts, inner = [0], set()
    for boundary, ends in zip(found, verdicts, strict=True):
        mark, following, notes = boundary
        if following == len(items) or (
            ends and not items[mark][1] and not paragraph.in_an_aside(starts[-1], boundary)
        ):
            starts += [following] * (following < len(items))
            for index in notes:
                items[index] = (items[index][0], True)
        elif may_join and _is_abbreviation_dot(paragraph, mark):
            inner.add(mark)
    for start, end in pairwise([*starts, len(items)]):
        sentence: list[_Marked] = []
        pause = start
        for index in range(start, end):
            token, aside = items[index]
            pause = index if token.text in ",;:" else pause
            if index in inner and sentence:
                word, aside = sentence.pop()
                token = Token(word.text + token.text, word.start, token.end)
            elif len(sentence) >= LONGEST_SENTENCE or index - pause >= LONGEST_RUN:
                yield sentence
                sentence, pause = [], index
            sentence.append((token, aside))
        yield sentence


def _is_abbreviation_dot(paragraph: Paragraph, mark: int) -> bool:
    """An exclamation mark in a name counts too."""
    attached = paragraph.clings(mark) and paragraph.forms[mark - 1].isalnum()
    closed = paragraph.form(mark + 1) in "\"'"
    return paragraph.forms[mark] in (".", "!") and attached and not closed
