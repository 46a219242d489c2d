"""What the layout of plain text says: markup, paragraphs, headings and lists."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from crfdisc.core.vocabulary import LOWER, usual_cases

_LINE_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"</?(?:p|div|li|ul|ol|h[1-6]|blockquote)(?: [^<>]{0,200})?>", re.I)
_SILENT = re.compile(
    r"\A\W*?\.START\b|\x1b\[[\d;]*m|&nbsp;|</?(?:b|i|u|em|strong|span|a)(?: \w+=[^<>]{0,500})?>"
)
_EMPHASIS = re.compile(
    r"(?<![\w*])(\*{1,3}+|_{1,3}+)(?=\S)((?:[^*_\n]|\n(?!\n)){1,1000}+)(?<=\S)\1(?![\w*])"
)
_LINE = re.compile(r"[^\n\r\u2028\u2029\f]*(?:\r\n|[\n\r\u2028\u2029\f]|$)")
_NUMBER = r"(?:\d{1,2}(?:\.\d{1,2}){0,3}|[a-z]|[ivx]{2,4})"
_LIST_MARK = re.compile(
    rf"(?:[-*+\u2022\u2013\u25e6\u25aa\u25cf\u00b7\uf0b7]|#{{1,6}}|{_NUMBER}[.)]"
    rf"|\((?:{_NUMBER}|[A-Z])\)|[A-Z]\)|\d{{1,2}}(?:\.\d{{1,2}}){{1,3}}(?=\s+[A-Z][a-z]))(?=\s+\S)"
)
_INLINE_MARK = re.compile(r"(?<!\S)(\(?)(\d{1,2}|[a-hA-H]|[ivx]{1,4})([.)])(?=\s+(\S))")
_COUNTS = [
    [str(number) for number in range(1, 100)],
    list("abcdefgh"),
    list("ABCDEFGH"),
    "i ii iii iv v vi vii viii ix x".split(),
]
_UNFINISHED = re.compile(
    r"(?:[,(-]|\b(?:a|an|and|as|at|but|by|for|from|in|is|of|on|or|that|the|to|was|with))$"
)
_FINISHED = re.compile(r"[.?!\u2026][\"'\u2019\u201d)\]]*$")
_INNER_STOP = re.compile(r"[a-z]{3}[.?!][\"\u201d]? +[\"\u201c]?[A-Z]")
_WIDEST_WRAP = 135


class Layout(NamedTuple):
    """Offsets where a paragraph starts, those where a sentence must, and the list markers."""

    paragraphs: list[int]
    lines: list[int]
    markers: list[tuple[int, int]]


class _Line(NamedTuple):
    start: int
    text: str


def without_markup(text: str) -> str:
    """Blank out stray tags and emphasis marks, one character for one, so that offsets hold."""
    text = _LINE_TAG.sub(lambda tag: "\n".ljust(len(tag[0])), text)
    text = _BLOCK_TAG.sub(lambda tag: "\n\n".ljust(len(tag[0])), text)
    text = _SILENT.sub(lambda mark: " " * len(mark[0]), text)
    return _EMPHASIS.sub(lambda marked: marked[2].center(len(marked[0])), text)


def layout_of(text: str) -> Layout:
    blocks = list(_blocks(text))
    habits, layout = _Habits.of(blocks), Layout([], [], [])
    for lines in blocks:
        starts, in_list = [lines[0].start], bool(_LIST_MARK.match(lines[0].text))
        for line, following in pairwise(lines):
            item = bool(_LIST_MARK.match(following.text))
            opening = line.start == starts[-1]
            if item and (in_list or line.text.endswith(":")):
                starts.append(following.start)
            elif habits.parts(line.text, following.text, opening=opening, in_list=in_list):
                plain = _FINISHED.search(line.text) and not (item or in_list or habits.long_lines)
                (layout.lines if plain else starts).append(following.start)
                in_list = item
        for start, end in pairwise([*starts, lines[-1].start + len(lines[-1].text)]):
            layout.paragraphs.append(start)
            _add_markers(text, start, end, layout)
    return layout


def _blocks(text: str) -> Iterator[list[_Line]]:
    """Yield the runs of lines between blank ones."""
    lines: list[_Line] = []
    for match in _LINE.finditer(text):
        if line := match[0].strip():
            lines.append(_Line(match.end() - len(match[0].lstrip()), line))
        elif lines:
            yield lines
            lines = []


class _Habits(NamedTuple):
    """How a whole document uses line breaks.

    It is `wrapped` at about `width`, or has `long_lines` that are paragraphs, or else gives
    each sentence a line, perhaps `without_stops`.
    """

    width: int
    wrapped: bool
    long_lines: bool
    without_stops: bool
    lower_case: bool

    @classmethod
    def of(cls, blocks: list[list[_Line]]) -> "_Habits":
        lines = [line.text for block in blocks if len(block) > 1 for line in block]
        breaks = sum(len(block) - 1 for block in blocks)
        lower_case = all(line[0].islower() for line in lines)
        without_stops = not any(_FINISHED.search(x) or _INNER_STOP.search(x) for x in lines)
        running = [
            (a.text, b.text)
            for block in blocks
            for a, b in pairwise(block)
            if _runs_on(a.text, b.text, may_be_whole=without_stops or a is block[0])
        ]
        lengths = sorted(len(line) for line, _ in running) or sorted(map(len, lines)) or [0]
        width = lengths[len(lengths) * 9 // 10]
        full = sum(
            not _has_room(a, b, 0.85 * width) and len(b) < 1.5 * width + 10 for a, b in running
        )
        # Lines of chat all start in lower case too, but they are short or ragged.
        enough, narrowest = (0.9, 45) if lower_case and without_stops else (0.2, 0)
        wrapped = full >= max(1, enough * breaks) and narrowest <= width <= _WIDEST_WRAP
        width = width if wrapped else max(map(len, lines), default=0)
        long_lines = not wrapped and any(map(_INNER_STOP.search, lines))
        return cls(width, wrapped, long_lines, without_stops, lower_case)

    def parts(self, line: str, following: str, *, opening: bool, in_list: bool) -> bool:
        """Say whether the writer meant a line break. `opening` marks a paragraph's first line."""
        short, finished = _has_room(line, following, 0.75 * self.width), _FINISHED.search(line)
        unfinished = _UNFINISHED.search(line[-6:])
        if line.startswith("#") and _LIST_MARK.match(line):
            return True
        if _LIST_MARK.match(following):
            return short or not (self.wrapped or unfinished)
        if not re.match(r"[\"'\u2018\u201c(\[]*[^\W_a-z]", following):
            return self.lower_case and self.without_stops and not (self.wrapped or unfinished)
        if finished:
            return short and in_list if self.wrapped else not _ends_in_a_title(line)
        word = re.findall(r"\w+", following)[0]
        opener = word.istitle() and usual_cases().get(word.lower()) == LOWER
        if unfinished:
            return opener and short and not self.wrapped
        if self.wrapped:
            return short or (opening and opener and _has_room(line, following, self.width - 3))
        return opener or self.without_stops or _has_room(line, following, self.width)


def _runs_on(line: str, following: str, *, may_be_whole: bool) -> bool:
    """Say whether a break seems to fall inside a sentence. A heading `may_be_whole` as it is."""
    stopless = not may_be_whole and len(line) > 55 and not _FINISHED.search(line)
    inside = following[0].islower() or _UNFINISHED.search(line[-6:]) or stopless
    return bool(inside) and not _LIST_MARK.match(following)


def _has_room(line: str, following: str, width: float) -> bool:
    return len(line) + 1 + len(following.split(maxsplit=1)[0]) <= width


def _ends_in_a_title(line: str) -> bool:
    return bool(re.search(r"\b(?:[A-Z][a-z]{0,3}|[a-z]\.[a-z]|al|vs)\.$", line[-8:]))


def _add_markers(text: str, start: int, end: int, layout: Layout) -> None:
    """Note a paragraph's own marker, and those of a list that counts on inside it."""
    if marker := _LIST_MARK.match(text, start):
        layout.markers.append(marker.span())
    marks = list(_INLINE_MARK.finditer(text, start, end))
    for names in _COUNTS if len(marks) > 1 else ():
        run: list[re.Match[str]] = []
        for mark in marks:
            if (
                run
                and names[len(run) :][:1] == [mark[2]]
                and mark.group(1, 3) == run[0].group(1, 3)
            ):
                run.append(mark)
            elif mark[2] == names[0] and _may_open_a_list(mark, start):
                run = [mark]
            else:
                continue
            for each in run if len(run) == 2 else run[2:][-1:]:
                layout.markers.append(each.span())
                if each[4].isupper() and run[0][4].isupper() and _after_a_pause(run[0], start):
                    layout.paragraphs.append(each.start())


def _after_a_pause(mark: re.Match[str], start: int) -> bool:
    return mark.string[max(start, mark.start() - 4) : mark.start()].rstrip()[-1:] in ":."


def _may_open_a_list(mark: re.Match[str], start: int) -> bool:
    """Tell a list from "see Table 1. Then ..." and from "(as in step 1) we"."""
    before = mark.string[max(start, mark.start() - 60) : mark.start()]
    if mark[3] == ".":
        return not mark[1] and not mark[2].isupper() and _after_a_pause(mark, start)
    return before.count("(") <= before.count(")") and not re.search(r"[A-Z]\w+\.? $", before)
