"""CoNLL-U files, and DISRPT's `.tok` files, which lack sentence breaks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import conllu

from crfdisc.core.document import DocumentBuilder
from crfdisc.core.errors import InputError
from crfdisc.core.limits import check_length, check_sentence

_NEW_DOCUMENT = re.compile(r"^(?=# ?newdoc\b)", re.MULTILINE | re.IGNORECASE)
_DOCUMENT_ID = re.compile(r"^# ?newdoc[ _]id *= *(.*\S)", re.MULTILINE | re.IGNORECASE)
_FORM = re.compile(r"^\d+\t([^\t]*)", re.MULTILINE)
_TOKEN_LINE = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){9}\s*")
_KEEP_TEXT = dict.fromkeys(
    ("xpos", "feats", "head", "deps", "misc"), lambda fields, column: fields[column]
)


class Block(NamedTuple):
    """The lines of one document."""

    id: str | None
    lines: str


class Words(NamedTuple):
    """A document's text and sentences, and the MISC items of each token."""

    builder: DocumentBuilder
    misc: list[dict[str, str]]


def split_documents(text: str, source: str) -> Iterator[Block]:
    """Split a file at `# newdoc`, after checking its lines."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.startswith("#") and not _TOKEN_LINE.fullmatch(line):
            raise InputError(
                f"{source}:{number}: not a CoNLL-U line; give ten tab-separated columns "
                "that start with a token number, or start a comment with #"
            )
    opening, *blocks = _NEW_DOCUMENT.split(text)
    if blocks and not _FORM.search(opening):  # only comments, such as a parser's name
        opening, blocks[0] = "", opening.lstrip("\n") + blocks[0]
    for lines in filter(str.strip, [opening, *blocks]):
        named = _DOCUMENT_ID.search(lines)
        yield Block(named[1] if named else None, lines)


def check_limits(block: Block, source: str, *, has_sentences: bool) -> None:
    """Refuse what is too long before the slow work of parsing it."""
    length = 0
    for number, lines in enumerate(re.split(r"\n\s*\n", block.lines), 1):
        forms = _FORM.findall(lines)
        check_sentence(len(forms) if has_sentences else 0, f"{source}: sentence {number}")
        check_length(length := length + sum(map(len, forms)), source)


def read_words(block: Block, source: str) -> Words:
    """Rebuild the text: sentences are joined by a space, and paragraphs by a blank line."""
    try:
        sentences = conllu.parse(block.lines, field_parsers=_KEEP_TEXT)
    except conllu.exceptions.ParseException as error:
        raise InputError(f"{source}: {error}; mend that line") from error
    builder, misc = DocumentBuilder(sentence_gap=" "), []
    for sentence in sentences:
        words, gaps = [], dict[int, str]()
        for token in sentence:
            items = dict(item.partition("=")[::2] for item in token.get("misc", "").split("|"))
            gap = "" if items.get("SpaceAfter") == "No" else " "
            if isinstance(token["id"], int):
                words.append((token["form"], gaps.get(token["id"], gap)))
                misc.append(items)
            elif token["id"] and token["id"][1] == "-":
                first, _, last = token["id"]
                gaps = dict.fromkeys(range(first, min(last, len(sentence))), "") | {last: gap}
        opens = "newpar" in sentence.metadata or "newpar id" in sentence.metadata
        builder.add(words, opens_paragraph=opens)
    return Words(builder, misc)
