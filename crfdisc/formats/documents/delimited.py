"""The records of CSV and TSV text. A fault costs its own row, and no other."""

import csv
import re
from collections.abc import Iterator, Sequence

from crfdisc.core.errors import InputError
from crfdisc.formats.files import MAX_FILE_BYTES

Cells = tuple[int, list[str]]
"""A record's first line, counted from 1, and its cells."""


def records(text: str, delimiter: str, source: str) -> Iterator[Cells | InputError]:
    """Read with RFC 4180's quotes. Tab-separated text has them only if it all bears that out."""
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = re.findall(r".*\n|.+", text)
    if delimiter == "\t" and not _is_quoted(lines):
        return ((n, line.rstrip("\n").split("\t")) for n, line in enumerate(lines, 1))
    return _quoted(lines, delimiter, source)


def _is_quoted(lines: Sequence[str]) -> bool:
    """In plain TSV, a text that opens with a quote is malformed, or swallows the next rows."""
    try:
        return not any(
            "\n" in cell and cell.count("\t") >= len(cells) - 1 > 0
            for cells in csv.reader(lines, delimiter="\t", strict=True)
            for cell in cells
        )
    except csv.Error:
        return False


def _quoted(lines: Sequence[str], delimiter: str, source: str) -> Iterator[Cells | InputError]:
    start = 0
    while start < len(lines):
        rest = (lines[number] for number in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            yield start + 1, next(reader)
            start += reader.line_num
        except csv.Error as error:
            line, start = lines[start].rstrip("\n"), start + 1
            if line.count('"') % 2 or not _opens_with_a_quotation(line, delimiter):
                yield InputError(
                    f"{source}:{start}: {error}; close the quote, and double those inside it"
                )
            else:
                yield start, line.split(delimiter)


def _opens_with_a_quotation(line: str, delimiter: str) -> bool:
    """Say whether no quote is meant for the format, as in `1,"Great" was the word`."""
    cells = map(str.strip, line.split(delimiter))
    return all(x.count('"') % 2 == 0 and not re.fullmatch('".*"', x) for x in cells)
