"""Documents that come one to a row, in CSV, TSV or JSON Lines."""

import csv
import io
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from crfdisc.core.errors import InputError
from crfdisc.formats.files import MAX_FILE_BYTES, numbered_lines, parse_json

_TITLE_LINES = 20


class TextRow(NamedTuple):
    line: int
    id: str | None
    text: str


def csv_rows(
    content: str, source: str, text_field: str, id_field: str | None
) -> Iterator[TextRow | InputError]:
    """Yield each row, or what is wrong with it."""
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = io.StringIO(content)
    above, delimiter, header = _find_header(lines, source, text_field, id_field)
    reader = csv.reader(lines, delimiter=delimiter, strict=delimiter != "\t", skipinitialspace=True)
    line = above + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells[len(header) :])):
                yield InputError(
                    f"{source}:{line}: more cells than the header has; "
                    f"put quotes around text that holds {delimiter!r}"
                )
            elif any(map(str.strip, cells)) and list(map(_key, cells)) != header:
                yield _row(
                    dict(zip(header, cells, strict=False)), source, line, text_field, id_field
                )
            line = above + reader.line_num + 1
    except csv.Error as error:
        yield InputError(f"{source}:{line}: {error}; close the quote, and double those inside it")


def _find_header(
    lines: io.StringIO, source: str, text_field: str, id_field: str | None
) -> tuple[int, str, list[str]]:
    """Read past any titles to the line that names the columns, which shows the delimiter."""
    wanted = {_key(name) for name in (text_field, id_field) if name}
    first = ""
    for number, line in zip(range(1, _TITLE_LINES), lines, strict=False):
        first = first or line.strip()
        for delimiter in (
            ("\t", ",", ";", "|") if source.lower().endswith(".tsv") else (",", ";", "\t", "|")
        ):
            header = [
                _key(x)
                for row in csv.reader([line], delimiter=delimiter, skipinitialspace=True)
                for x in row
            ]
            if any(header.count(name) > 1 for name in wanted):
                raise InputError(
                    f"{source}:{number}: two columns have the name you gave; rename one"
                )
            if wanted <= set(header):
                return number, delimiter, header
    raise InputError(
        f"{source}: no header line names {' and '.join(map(repr, sorted(wanted)))}; "
        f"choose columns from the header (the file starts '{first[:80]}')"
    )


def jsonl_rows(
    content: str, source: str, text_field: str, id_field: str | None
) -> Iterator[TextRow | InputError]:
    """Yield each row, or what is wrong with it."""
    for line, text in numbered_lines(content):
        try:
            found = parse_json(text, source, line)
        except InputError as error:
            yield error
        else:
            fields = {_key(key): x for key, x in found.items()} if isinstance(found, dict) else {}
            yield _row(fields, source, line, text_field, id_field)


def _key(name: str) -> str:
    return name.strip().lower()


def _row(
    fields: Mapping[str, Any], source: str, line: int, text_field: str, id_field: str | None
) -> TextRow | InputError:
    text = fields.get(_key(text_field), False)
    if not isinstance(text, str | None):
        return InputError(
            f"{source}:{line}: no text in a field '{text_field}'; add it or fix --text-field"
        )
    name = fields.get(_key(id_field)) if id_field else None
    if id_field and (name is None or not str(name).strip()):
        return InputError(
            f"{source}:{line}: no ID in a field '{id_field}'; add it or drop --id-field"
        )
    return TextRow(line, None if name is None else str(name).strip(), text or "")
