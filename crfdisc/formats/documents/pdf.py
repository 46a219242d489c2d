"""The lines of a PDF's pages, with their places."""

from collections.abc import Iterator
from typing import Any

import pypdfium2
from pypdfium2 import raw

from crfdisc.core.errors import InputError
from crfdisc.core.limits import check_length
from crfdisc.formats.documents.pages import Line, running_text

_HYPHENS = frozenset("\x02\ufffe")  # how PDFium reports one at the end of a line
_WIDEST_SPACE = 1.5  # line heights


def pdf_text(data: bytes, source: str) -> str:
    pages, length = [], 0
    try:
        with pypdfium2.PdfDocument(data) as document:
            for page in document:
                pages.append(list(_lines(page.get_textpage(), page.get_rotation())))
                page.close()
                length += sum(len(line.text) for line in pages[-1])
                check_length(length, source)
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise InputError(f"{source}: locked by a password; save a copy without it") from error
        raise InputError(f"{source}: damaged, or not a PDF file; get it again") from error
    text = running_text(pages)
    if not any(map(str.isalpha, text)):
        raise InputError(f"{source}: has no text, like a scan; run it through an OCR program")
    return text


def _characters(page: Any, rotation: int) -> Iterator[Line]:
    """Yield each character with the space before it, and its box on the upright page."""
    space = ""
    for number in range(page.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(page, number), 0x10FFFF))
        if character.isspace():
            space = " "
        elif character >= " " or character in _HYPHENS:
            left, bottom, right, top = page.get_charbox(number, loose=True)
            for _ in range(rotation // 90):
                left, bottom, right, top = bottom, -right, top, -left
            text = space + ("-" if character in _HYPHENS else character)
            yield Line(text, left, right, -top, -bottom)
            space = ""


def _lines(page: Any, rotation: int) -> Iterator[Line]:
    """Join characters that follow one another closely on one level."""
    run: list[Line] = []
    for character in _characters(page, rotation):
        if run:
            last = run[-1]
            height = max(last.height, character.height)
            level = min(last.bottom, character.bottom) - max(last.top, character.top)
            gap = character.left - last.right
            if (
                level < 0.3 * min(last.height, character.height)
                or not -2 * height < gap < _WIDEST_SPACE * height
            ):
                yield _joined(run)
                run = []
        run.append(character)
    if run:
        yield _joined(run)


def _joined(run: list[Line]) -> Line:
    usual = sorted(run, key=lambda character: character.height)[len(run) // 2]
    halves = "".join(character.text for character in run).strip().encode("utf-16", "surrogatepass")
    right = max(character.right for character in run)
    return Line(halves.decode("utf-16", "replace"), run[0].left, right, usual.top, usual.bottom)
