"""The raw text that a corpus's character offsets index."""

import codecs
from collections.abc import Sequence
from pathlib import Path

from crfdisc.formats.files import BOM, decode, read_bytes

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
