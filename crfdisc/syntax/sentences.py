"""Grouping tokens into paragraphs and sentences."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from crfdisc.core.document import Document, Sentence, Token
from crfdisc.core.reporting import SAYING
from crfdisc.core.words import plain_form
from crfdisc.syntax.tokens import TITLES, tokenise

LONGEST_SENTENCE = 150  # tokens; a longer run is cut

_LINE = re.compile(r"[^\n\r\u2028\u2029\f]*(?:\r\n|[\n\r\u2028\u2029\f]|$)")
_LIST_MARK = re.compile(r"(?:[-*+\u2022\u2013\u25e6]|\d{1,2}[.)]|#{1,6})\s")
_UNFINISHED = re.compile(
    r"(?:[,-]|\b(?:a|an|and|as|at|but|by|for|from|in|is|of|on|or|that|the|to|was|with))$"
)
_STOP = re.compile(r"[.?!\u3002\uff01\uff1f\u0964\u061f]+")
_CLOSERS = frozenset("\"')]}")
_SPEECH = SAYING | {"ask", "asks", "asked", "called", "cried", "shouted", "whispered"}
_OPENERS = frozenset(
    """a after although an and as but for he however i if in it she so that the then there these
    they this we when while you""".split()
)


def split_text(document: Document, tokens: Sequence[Token] | None = None) -> Document:
    """Give a document its sentences, of the caller's `tokens` or else of our own."""
    tokens = tuple(tokenise(document.text)) if tokens is None else tokens
    breaks = sorted(_block_starts(document.text), reverse=True)
    blocks = [0]
    for index, token in enumerate(tokens):
        while breaks and breaks[-1] <= token.start:
            breaks.pop()
            blocks += [index] if index > blocks[-1] else []
    sentences = []
    for first, last in pairwise([*blocks, len(tokens)]):
        starts = [first + start for start in _sentence_starts(tokens[first:last])]
        for start, end in pairwise([*starts, last]):
            sentences.append(Sentence(start, tuple(tokens[start:end]), start == first))
    return Document(document.id, document.text, tuple(sentences))


def split_at(document: Document, edges: Collection[int]) -> Document:
    """Split a text so that a token also ends at each offset in `edges`, as gold spans need."""
    tokens = []
    for _, start, end in tokenise(document.text):
        cuts = [start, *(offset for offset in range(start + 1, end) if offset in edges), end]
        tokens += [Token(document.text[a:b], a, b) for a, b in pairwise(cuts)]
    return split_text(document, [token for token in tokens if token.text.strip()])


def _block_starts(text: str) -> Iterator[int]:
    """Yield the offsets where a paragraph, a heading or a list item starts."""
    paragraph: list[tuple[int, str]] = []
    for match in _LINE.finditer(text):
        if line := match[0].strip():
            paragraph.append((match.start(), line))
        elif paragraph:
            yield paragraph[0][0]
            yield from _deliberate_breaks(paragraph)
            paragraph = []


def _deliberate_breaks(lines: Sequence[tuple[int, str]]) -> Iterator[int]:
    """Tell the ends of headings and list items from hard wrapping, which fills its lines."""
    width = min(80, max(len(line) for _, line in lines))
    in_list = bool(_LIST_MARK.match(lines[0][1]))
    for (_, line), (offset, following) in pairwise(lines):
        item = bool(_LIST_MARK.match(following))
        short = len(line) + 1 + len(following.split(maxsplit=1)[0]) < 0.75 * width
        finished = _STOP.search(line[-3:])
        heading = (
            short and following[0].isupper() and not (finished or _UNFINISHED.search(line[-6:]))
        )
        listed = item and (in_list or short or line.endswith(":"))
        if listed or heading or line.startswith("# ") or (in_list and short and finished):
            in_list = item
            yield offset


def _sentence_starts(tokens: Sequence[Token]) -> list[int]:
    forms = [plain_form(token.text) for token in tokens]
    starts = [0] if tokens else []
    index = 0
    while index + 1 < len(tokens):
        following = index + 1
        if forms[index][-1:] == "." or _STOP.fullmatch(forms[index]):
            following = _past_closers(tokens, forms, following)
            numbering = index == starts[-1] + 1 and forms[index - 1].isdigit()
            if following < len(tokens) and not numbering and _ends(tokens, forms, index, following):
                starts.append(following)
        if following - starts[-1] >= LONGEST_SENTENCE and following < len(tokens):
            starts.append(following)
        index = following
    return starts


def _past_closers(tokens: Sequence[Token], forms: Sequence[str], index: int) -> int:
    """Step over the closing quotes, brackets and footnote marks that cling to a stop."""
    limit = min(len(tokens), index + 30)
    while index < limit:
        if forms[index] in _CLOSERS and (
            tokens[index].start == tokens[index - 1].end or forms[index] in ")]"
        ):
            index += 1
        elif (
            forms[index] == "["
            and "]" in forms[index + 2 : index + 5]
            and forms[index + 1][0].isdigit()
        ):
            index = forms.index("]", index) + 1
        else:
            break
    return index


def _ends(tokens: Sequence[Token], forms: Sequence[str], stop: int, following: int) -> bool:
    """Decide whether a stop, or an abbreviation's dot, ends its sentence."""
    mark, word = forms[stop], forms[following]
    if word in (",", ";", ":") or _STOP.fullmatch(word):
        return False
    if not _STOP.fullmatch(mark):
        return mark[:-1].lower() not in TITLES and word.istitle() and word.lower() in _OPENERS
    if tokens[following].start == tokens[following - 1].end and mark.isascii():
        return word.istitle() and len(word) > 1 and forms[stop - 1].islower()  # a missing space
    if mark != "." and forms[following - 1] == '"':  # "Sorry!" Pete said.
        return not word[0].islower() and _SPEECH.isdisjoint(forms[following + 1 : following + 3])
    if mark.startswith(".."):
        return word[0].isupper() and word != "I"
    # After a bare stop, lower case is only casual typing; after a quote it continues the sentence.
    return not word[0].islower() or following == stop + 1
