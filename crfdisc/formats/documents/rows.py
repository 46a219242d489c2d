"""Documents that come one to a row of a table, or one to an object in JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from crfdisc.core.errors import InputError
from crfdisc.formats.documents.delimited import Cells, records
from crfdisc.formats.documents.office import read_sheets
from crfdisc.formats.files import numbered_lines, parse_json

_TITLE_ROWS = 20
_OPENING = 200_000  # characters in which to look for the header


class Row(NamedTuple):
    """A table's row or a JSON object, with its place in the file."""

    place: str
    fields: Mapping[str, Any]


class TextRow(NamedTuple):
    place: str
    id: str | None
    text: str
    columns: dict[str, str]


class NoHeader(InputError):
    """No line of a table names the wanted columns."""


Rows = Iterator[Row | InputError]


def _key(name: str) -> str:
    """A spreadsheet that opened UTF-8 as Windows-1252 keeps the BOM as three letters."""
    return " ".join(name.removeprefix("\xef\xbb\xbf").lower().split())


def column(names: Iterable[str], wanted: str, place: str) -> str | None:
    """Find a column by its exact name, or else in any letter case."""
    alike = [name for name in names if _key(name) == _key(wanted)]
    found = [name for name in alike if name.strip() == wanted.strip()] or alike
    if len(found) > 1:
        raise InputError(f"{place}: two columns have the name '{wanted}'; rename one")
    return found[0] if found else None


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _header(table: Iterable[Cells | InputError], wanted: Sequence[str]) -> Cells | None:
    """Find the row that names the columns. A title may repeat one name, alone in its row."""
    rows = (row for row in table if not isinstance(row, InputError) and _filled(row[1]))
    keys = set(map(_key, wanted))
    naming = [row for row in islice(rows, _TITLE_ROWS) if keys <= set(map(_key, row[1]))]
    return min(naming, key=lambda row: _filled(row[1]) == 1, default=None)


def _no_header(source: str, wanted: Sequence[str], opening: str) -> NoHeader:
    return NoHeader(
        f"{source}: no header line names {' and '.join(map(repr, wanted))}; "
        f"choose columns from the header (the file starts '{opening.strip()[:80]}')"
    )


def _below(
    header: Cells, table: Iterable[Cells | InputError], source: str, wanted: Sequence[str]
) -> Rows:
    first, names = header
    for name in wanted:
        column(names, name, f"{source}:{first}")
    started = False
    for row in table:
        if isinstance(row, InputError):
            yield from [row] * started
        elif not started:
            started = row[0] == first
        elif _filled(row[1][len(names) :]):
            yield InputError(
                f"{source}:{row[0]}: more cells than the header has; "
                "put quotes around text that holds the delimiter"
            )
        elif _filled(row[1]) and row[1] != names:
            yield Row(f"{source}:{row[0]}", dict(zip(names, row[1], strict=False)))


def delimited_rows(
    text: str, source: str, wanted: Sequence[str], *, tabs: bool = False, least_columns: int = 1
) -> Rows:
    """Read CSV or TSV. The header shows the delimiter, and titles may come before it."""
    opening = text[:_OPENING]
    headers = {
        delimiter: header
        for delimiter in ("\t,;|" if tabs else ",;\t|")
        if (header := _header(records(opening, delimiter, source), wanted))
        and len(header[1]) >= least_columns
    }
    if not headers:
        raise _no_header(source, wanted, opening.lstrip().partition("\n")[0])
    delimiter = min(headers, key=lambda each: _filled(headers[each][1]) == 1)
    return _below(headers[delimiter], records(text, delimiter, source), source, wanted)


def sheet_rows(data: bytes, source: str, wanted: Sequence[str], sheet: str | None = None) -> Rows:
    """Read the named sheet of a workbook, or else the only one that has the columns."""
    sheets = read_sheets(data, source)
    if sheet:
        if (name := column(sheets, sheet, source)) is None:
            raise InputError(f"{source}: no sheet '{sheet}'; choose from {', '.join(sheets)}")
        sheets = {name: sheets[name]}
    headers = {name: found for name, rows in sheets.items() if (found := _header(rows, wanted))}
    if len(headers) > 1:
        raise InputError(f"{source}: sheets {', '.join(headers)} all fit; choose one with --sheet")
    if not headers:
        first = next((rows[0][1] for rows in sheets.values() if rows), [])
        raise _no_header(source, wanted, ",".join(first))
    [(name, header)] = headers.items()
    width = len(header[1])
    # A sheet does not store its empty cells, and a note beside the table misplaces nothing.
    table = ((number, (cells + [""] * width)[:width]) for number, cells in sheets[name])
    return _below(header, table, source, wanted)


def json_rows(text: str, source: str) -> Rows:
    """Read an array of objects, one object, or an object on each line."""
    lines = numbered_lines(text)
    opening = next(lines, (0, ""))[1].strip()
    if opening.startswith("{") and opening.endswith("}") and next(lines, None):
        return json_line_rows(text, source)
    found = parse_json(text, source) if opening else []
    if isinstance(found, dict):  # perhaps only a wrapper, such as {"data": [...]}
        arrays = [x for x in found.values() if isinstance(x, list) and x and isinstance(x[0], dict)]
        found = arrays[0] if len(arrays) == 1 else [found]
    items = enumerate(found if isinstance(found, list) else [found], 1)
    return (_object_row(item, f"{source}: item {number}") for number, item in items)


def json_line_rows(text: str, source: str) -> Rows:
    for number, line in numbered_lines(text):
        try:
            yield _object_row(parse_json(line, source, number), f"{source}:{number}")
        except InputError as error:
            yield error


def _object_row(item: Any, place: str) -> Row:
    return Row(place, item if isinstance(item, dict) else {})


def text_row(row: Row, text_field: str, id_field: str | None) -> TextRow:
    place, fields = row
    text_key = column(fields, text_field, place)
    if text_key is None or not isinstance(fields[text_key], str | None):
        raise InputError(f"{place}: no text in a field '{text_field}'; add it or fix --text-field")
    others = {
        key.strip(): x if isinstance(x, str) else "" if x is None else json.dumps(x)
        for key, x in fields.items()
        if key != text_key and key.strip()
    }
    name = fields.get(column(fields, id_field, place) or "") if id_field else None
    if id_field and (name is None or not str(name).strip()):
        raise InputError(f"{place}: no ID in a field '{id_field}'; add it or drop --id-field")
    return TextRow(
        place, None if name is None else str(name).strip(), fields[text_key] or "", others
    )
