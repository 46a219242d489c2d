"""The raw text that a corpus's character offsets index."""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path

from crfdisc.core.annotation import Extent
from crfdisc.core.errors import InputError
from crfdisc.formats.files import BOM, decode, read_bytes

_SPAN_LIST = re.compile(r";?(\d{1,9}\.\.\d{1,9}(;|$))*")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def read_raw(path: Path, spans: Sequence[tuple[int, int]] = ()) -> str:
    """Read a raw file, with a BOM in front if the offsets count one.

    The PDTB Annotator counts a BOM as a character, but editors add and drop BOMs without
    touching the annotation. So the spans decide: they start and end at the edges of words.
    """
    data = read_bytes(path)
    text = decode(data, str(path))
    as_saved_first = (BOM + text, text) if data.startswith(_MARKS) else (text, BOM + text)
    return min(as_saved_first, key=lambda candidate: misplaced(candidate, spans))


def misplaced(text: str, spans: Sequence[tuple[int, int]]) -> int:
    """Count the spans that lie outside the text, or start or end on a space or inside a word."""
    return sum(
        not 0 <= start < end <= len(text)
        or text[start] in f"{BOM} \n"
        or text[end - 1].isspace()
        or any(
            0 < edge < len(text) and text[edge - 1 : edge + 1].isalpha() for edge in (start, end)
        )
        for start, end in spans
    )


def read_span_list(field: str, place: str) -> Extent:
    if not _SPAN_LIST.fullmatch(field.replace(" ", "")):
        raise InputError(f"{place}: '{field[:30]}' is not a span list; write it as 10..25;40..52")
    pieces = (piece.split("..") for piece in field.split(";") if piece.strip())
    return Extent(char_spans=tuple((int(start), int(end)) for start, end in pieces))
