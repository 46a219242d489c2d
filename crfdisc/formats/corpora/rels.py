"""DISRPT's `.rels` files: a pair of units on each line, to be given one of the task's labels."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import groupby, product
from pathlib import Path

from crfdisc.core.document import Document
from crfdisc.core.errors import InputError
from crfdisc.core.relation import Indices
from crfdisc.formats.escaping import visible
from crfdisc.formats.files import numbered_lines, read_text

_NEEDED = (
    "doc",
    "unit1_toks",
    "unit2_toks",
    "s1_toks",
    "s2_toks",
    "unit1_sent",
    "unit2_sent",
    "label",
)
# The first pattern that is found in a lower-case sense gives the task's class.
_CLASSES = {
    r"cause\+": "explanation",
    "cause": "causal",
    "condition": "condition",
    "purpose": "purpose",
    "concession": "concession",
    "contrast|substitution|exception|chosen": "contrast",
    "similarity|manner": "mode",
    "conjunction": "conjunction",
    "disjunction|alternative": "alternation",
    "equivalence|restatement": "reformulation",
    "hypophora": "query",
    "temporal": "temporal",
    "comparison": "concession",
    "contingency": "condition",
}


def class_of_sense(sense: str) -> str:
    return next(
        (x for pattern, x in _CLASSES.items() if re.search(pattern, sense.lower())), "elaboration"
    )


class Rels:
    """A file's rows. Of their columns, only the units and their sentences are read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        lines = [(n, line.rstrip(" ").split("\t")) for n, line in numbered_lines(read_text(path))]
        self._header = lines[0][1] if lines else []
        for number, cells in lines or [(1, [])]:
            if len(cells) != len(self._header) or not set(_NEEDED) <= set(self._header):
                raise InputError(
                    f"{path}:{number}: not a row of DISRPT's relations; give the task's header "
                    "and its 15 tab-separated columns"
                )
        self._rows = {n: dict(zip(self._header, cells, strict=True)) for n, cells in lines[1:]}

    def documents(self) -> Iterator[tuple[Document, dict[int, tuple[Indices, Indices]]]]:
        """Yield each document, made of the sentences that its rows quote, and each line's units."""
        by_name = defaultdict(list)
        for number, row in self._rows.items():
            by_name[row["doc"]].append(number)
        for name, numbers in by_name.items():
            words, edges = dict[int, str](), set[int]()
            for number, side in product(numbers, "12"):
                ranges = self._ranges(number, f"s{side}_toks")
                quoted = self._rows[number][f"unit{side}_sent"].replace("<*> ", "").split(" ")
                places = [n for each in ranges for n in each]  # overlapping ranges repeat words
                if len(places) == len(quoted):
                    words |= zip(places, quoted, strict=True)
                    edges.update(edge for each in ranges for edge in (each.start, each.stop))
            order, starts = sorted(words), sorted(edges)
            sentences = groupby(order, partial(bisect_right, starts))
            document = Document.from_tokens(([words[n] for n in x] for _, x in sentences), id=name)
            indices = {place: index for index, place in enumerate(order)}
            yield (
                document,
                {n: (self._unit(n, 1, indices), self._unit(n, 2, indices)) for n in numbers},
            )

    def _ranges(self, number: int, name: str) -> list[range]:
        cell = self._rows[number][name]
        found = [re.fullmatch(r"(\d{1,7})(?:-(\d{1,7}))?", piece) for piece in cell.split(",")]
        if not all(found):
            raise InputError(f"{self._path}:{number}: '{cell[:30]}' in {name}; write it as 5,10-12")
        return [range(int(x[1]), int(x[2] or x[1]) + 1) for x in found if x]

    def _unit(self, number: int, side: int, indices: Mapping[int, int]) -> Indices:
        ranges = self._ranges(number, f"unit{side}_toks")
        if unit := sorted({indices[n] for each in ranges for n in each if n in indices}):
            return tuple(unit)
        raise InputError(
            f"{self._path}:{number}: unit {side} is not in its sentence; restore the row"
        )

    def with_senses(self, senses: Mapping[int, str]) -> str:
        """Write the file again, with each line's `label` and `orig_label` from its sense."""
        rows = (
            row | {"label": class_of_sense(senses[n]), "orig_label": senses[n].lower()}
            for n, row in self._rows.items()
        )
        table = [self._header, *([row[name] for name in self._header] for row in rows)]
        return visible("".join("\t".join(cells) + "\n" for cells in table))
