"""From lines placed on pages to running text: reading order, margins and paragraphs."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from crfdisc.core.words import mend_hyphens

_PAGE_NUMBER = re.compile(r"\W*(?:page|p\.)?\W*(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*", re.I)
_FINISHED = re.compile(r"[.?!:][\"'\u2019\u201d)\]\d]*$")
_BULLET = re.compile("[\u2022\u25e6\u25aa\u25cf\uf0a7\uf0b7]")
_LABEL = re.compile(r"\W|\(?\w{1,3}[.)]")
_MARGIN_ROWS = 3
_NARROWEST_COLUMN, _WIDEST_INDENT = 80, 30  # points


class Line(NamedTuple):
    """Text in a box. `top` and `bottom` grow down the page."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    is_cell: bool = False

    @property
    def height(self) -> float:
        return self.bottom - self.top


def running_text(pages: Sequence[list[Line]]) -> str:
    """Write paragraphs, joined across columns and pages, with a blank line between them."""
    columns = [column for rows in _without_margins(pages) for column in _columns(rows)]
    texts = ("\n".join(line.text for line in lines) for lines in _paragraphs(columns))
    return "\n\n".join(_unwrapped(text) for text in texts)


def _unwrapped(text: str) -> str:
    return re.sub(r"(?<=\w)-\n", "-", mend_hyphens(text)).replace("\u00ad\n", "").replace("\n", " ")


def _rows(lines: list[Line]) -> list[list[Line]]:
    """Group the lines that lie on one level."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.top):
        if rows and line.top + line.height / 2 < rows[-1][0].bottom:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def _without_margins(pages: Sequence[list[Line]]) -> Iterator[list[list[Line]]]:
    """Drop page numbers, and the heads and feet that recur but for their numbers."""

    def key(line: Line) -> str:
        return re.sub(r"[\d\s]+", "", line.text)

    tables = list(map(_rows, pages))
    margins = [_margin(rows) | _margin(rows[::-1]) for rows in tables]
    uses = Counter(name for margin in margins for name in set(map(key, margin)))
    for rows, margin in zip(tables, margins, strict=True):
        extra = {x for x in margin if uses[key(x)] > 1 or _PAGE_NUMBER.fullmatch(x.text)}
        extra |= {x for row in rows[:1] + rows[-1:] for x in row if x.text.isdigit()}
        yield [kept for row in rows if (kept := [line for line in row if line not in extra])]


def _margin(rows: list[list[Line]]) -> set[Line]:
    """Take the first few rows, if a gap parts them from the rest."""
    for count, (row, following) in enumerate(pairwise(rows[: _MARGIN_ROWS + 1]), 1):
        if abs(following[0].top - row[0].top) > 1.5 * row[0].height:
            return {line for row in rows[:count] for line in row}
    return set()


def _gutters(rows: list[list[Line]]) -> list[float]:
    """Find where a second or third column starts: there, prose stands beside prose."""
    lefts = Counter(
        round(second.left)
        for row in rows
        for first, second in pairwise(row)
        if min(first.text.count(" "), second.text.count(" ")) >= 2
    )
    gutters: list[float] = []
    for left, count in lefts.most_common():
        if count > 1 and all(abs(left - other) > _NARROWEST_COLUMN for other in gutters):
            gutters.append(min(x for x in lefts if 0 <= left - x < _WIDEST_INDENT) - 2)
    return sorted(gutters)


def _columns(rows: list[list[Line]]) -> Iterator[list[Line]]:
    """Read a page's columns in turn, between the lines that run across them."""
    gutters = _gutters(rows)

    def is_across(row: list[Line]) -> bool:
        return any(line.left < gutter < line.right for line in row for gutter in gutters)

    for across, band in groupby(rows, is_across):
        columns = defaultdict(list)
        for line in (line for row in band for line in row):
            columns[0 if across else bisect_right(gutters, line.left)].append(line)
        for _, lines in sorted(columns.items()):
            yield [line for row in _rows(lines) for line in _mended(row)]


def _mended(row: list[Line]) -> list[Line]:
    """Join a bullet to its text, and a line that justification stretched. Cells stay apart."""
    lines = row[:1]
    for line in row[1:]:
        last = lines[-1]
        prose = line.text[:1].islower() or _FINISHED.search(last.text) or last.text.count(" ") > 2
        stretched = prose and line.left - last.right < 2.5 * line.height
        if stretched or (len(lines) == 1 and _LABEL.fullmatch(last.text)):
            lines[-1] = line._replace(text=f"{last.text} {line.text}", left=last.left)
        else:
            lines.append(line)
    return [line._replace(is_cell=len(lines) > 1) for line in lines]


def _paragraphs(columns: Sequence[list[Line]]) -> list[list[Line]]:
    steps = [
        (b.top - a.top) / a.height
        for column in columns
        for a, b in pairwise(column)
        if b.top > a.top and a.height and b.text[:1].islower()
    ]
    spacing = median_low(steps) if steps else 1.2
    paragraphs: list[list[Line]] = []
    unfinished: list[list[Line]] = []  # footnotes and captions may come before their next line
    for column in columns:
        for number, line in enumerate(column):
            before = column[number - 1] if number else None
            if line.is_cell:
                paragraphs.append([line])
                continue
            if (
                before
                and not before.is_cell
                and _continues(before, line, column[max(0, number - 6) : number + 6], spacing)
            ):
                paragraph = next(x for x in reversed(paragraphs) if x[-1] is before)
            else:
                paragraph = _resumed(unfinished, line, opens_column=not before)
            if not paragraph:
                paragraphs.append(paragraph)
            paragraph.append(line)
            unfinished = [x for x in unfinished if not _same_size(x[-1], line)][-3:]
            if not _FINISHED.search(line.text) and _is_full(line, "word", column):
                unfinished.append(paragraph)
    return paragraphs


def _resumed(unfinished: list[list[Line]], line: Line, *, opens_column: bool) -> list[Line]:
    """Find the paragraph whose sentence a line goes on with, or else start a new one."""
    for paragraph in unfinished:
        prose = sum(len(each.text.split()) for each in paragraph) > 4
        if prose and _same_size(paragraph[-1], line) and (opens_column or line.text[:1].islower()):
            return paragraph
    return []


def _same_size(first: Line, second: Line) -> bool:
    return abs(first.height - second.height) <= 0.08 * first.height


def _is_full(line: Line, following: str, neighbours: list[Line]) -> bool:
    """Say whether the next word would not have fitted on a line."""
    letter = (line.right - line.left) / max(1, len(line.text))
    needed = (1.3 * len(following.partition(" ")[0]) + 3) * letter
    return line.right + needed > max(other.right for other in neighbours)


def _continues(before: Line, line: Line, neighbours: list[Line], spacing: float) -> bool:
    finished, step = _FINISHED.search(before.text), line.top - before.top
    if step > 1.25 * spacing * before.height or _BULLET.match(line.text):
        return False
    if line.text[:1].islower() and not finished:
        return True
    indented = line.left - before.left > 0.7 * line.height
    return (
        _same_size(before, line)
        and _is_full(before, line.text, neighbours)
        and not (indented and finished)
    )
