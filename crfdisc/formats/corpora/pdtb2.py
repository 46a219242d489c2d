"""`pdtb2.csv`: the PDTB-2 as one table, whose offsets index the WSJ's raw files."""

from collections import defaultdict
from pathlib import Path

from crfdisc.core.annotation import Record
from crfdisc.core.errors import InputError
from crfdisc.formats.corpora.raw import read_span_list
from crfdisc.formats.documents.rows import column, delimited_rows
from crfdisc.formats.files import read_text

CSV = "pdtb2.csv"

_SPANS = ("Connective_SpanList", "Arg1_SpanList", "Arg2_SpanList")
_SENSES = ("ConnHeadSemClass1", "ConnHeadSemClass2", "Conn2SemClass1", "Conn2SemClass2")
_NEEDED = ("Relation", "Section", "FileNumber", *_SPANS, _SENSES[0])


def read_records(path: Path) -> dict[str, list[Record]]:
    """Group the relations under names such as `wsj_0003`."""
    documents = defaultdict(list)
    for row in delimited_rows(read_text(path), str(path), _NEEDED):
        if isinstance(row, InputError):
            raise row
        place, fields = row
        cells = {
            x: fields.get(column(fields, x, place) or "", "").strip() for x in (*_NEEDED, *_SENSES)
        }
        if not (cells["Section"].isdecimal() and cells["FileNumber"].isdecimal()):
            raise InputError(f"{place}: Section and FileNumber must be numbers; restore the row")
        connective, arg1, arg2 = (read_span_list(cells[name], place) for name in _SPANS)
        senses = tuple(cells[name] for name in _SENSES)
        name = f"wsj_{int(cells['Section']):02}{int(cells['FileNumber']):02}"
        documents[name].append(Record(cells["Relation"], connective, arg1, arg2, senses))
    return documents
