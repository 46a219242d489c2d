"""A table as an Excel workbook, whose text stays text."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from crfdisc.formats.escaping import one_line
from crfdisc.formats.writers.tables import Cells

MAX_ROWS = 1_048_576
MAX_CELL = 32_767

_WIDE = frozenset({"arg1", "arg2", "context", "left", "right", "sense", "sentence_text"})

logger = logging.getLogger(__name__)


def write_workbook(
    path: Path, columns: Sequence[str], rows: Iterable[Cells], choices: Mapping[str, Sequence[str]]
) -> None:
    """`choices` gives some columns a drop-down list. Rows past Excel's limit go on a new sheet."""
    from openpyxl import Workbook

    book, cut = Workbook(write_only=True), 0
    sheet = _new_sheet(book, columns, choices)
    for number, row in enumerate(rows):
        if number and not number % (MAX_ROWS - 1):
            logger.warning(
                "a sheet holds at most %s rows, so the rest are on another", f"{MAX_ROWS:,}"
            )
            sheet = _new_sheet(book, columns, choices)
        cut += sum(isinstance(value, str) and len(value) > MAX_CELL for value in row)
        sheet.append([_cell(sheet, value, wrap=bool(choices)) for value in row])
    if cut:
        logger.warning(
            "cut %d cells to Excel's %s characters; .csv keeps them whole", cut, f"{MAX_CELL:,}"
        )
    if choices:
        lists = book.create_sheet("choices")
        for values in zip_longest(*choices.values()):
            lists.append([_cell(lists, value, wrap=False) for value in values])
    book.save(path)


def _new_sheet(book: Any, columns: Sequence[str], choices: Mapping[str, Sequence[str]]) -> Any:
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    sheet = book.create_sheet("relations")
    sheet.freeze_panes = "A2"
    for number, name in enumerate(columns, 1):
        letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = 42 if name in _WIDE else 13
        if name in choices:  # on their own sheet, since a list written out holds 255 characters
            own = get_column_letter(list(choices).index(name) + 1)
            cells = f"choices!${own}$1:${own}${len(choices[name])}"
            rule = DataValidation(
                "list", cells, sqref=f"{letter}2:{letter}{MAX_ROWS}", allow_blank=True
            )
            sheet.data_validations.append(rule)
    sheet.append([_cell(sheet, name, wrap=False) for name in columns])
    return sheet


def _cell(sheet: Any, value: object, *, wrap: bool) -> Any:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment

    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(
        sheet, re.sub("[\ufffe\uffff]", "\ufffd", one_line(value))[:MAX_CELL] or None
    )
    cell.data_type, cell.number_format = "s" if value else "n", "@"  # never a formula or a date
    if wrap:
        cell.alignment = Alignment(wrap_text=True, vertical="top")
    return cell
