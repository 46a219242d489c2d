"""CoNLL-U files, and DISRPT's `.tok` files, which lack sentence breaks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import conllu

from crfdisc.core.document import DocumentBuilder
from crfdisc.core.errors import InputError

_NEW_DOCUMENT = re.compile(r"^(?=# ?newdoc\b)", re.MULTILINE | re.IGNORECASE)
_DOCUMENT_ID = re.compile(r"# ?newdoc[ _]id *= *(.*\S)", re.IGNORECASE)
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
    for lines in _NEW_DOCUMENT.split(text):
        if lines.strip():
            named = _DOCUMENT_ID.match(lines)
            yield Block(named[1] if named else None, lines)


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
