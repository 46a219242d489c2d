"""Reading a reviewed sheet back as gold relations."""

import re
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from crfdisc.core.annotation import Annotation
from crfdisc.core.errors import InputError
from crfdisc.core.relation import Indices, Relation, RelationType, Span, tidy
from crfdisc.core.senses import KNOWN_SENSES
from crfdisc.formats.corpora.quotations import Quoter, letters
from crfdisc.formats.documents.rows import Row, column
from crfdisc.formats.escaping import one_line
from crfdisc.formats.files import read_bytes
from crfdisc.formats.saved_run import SavedRun
from crfdisc.formats.shapes import shape_of, table_rows
from crfdisc.formats.writers.review import ACCEPT, COLUMNS, REJECT, key_of, words_of

_NEEDED = ("document", "connective", "arg1", "arg2", "sense", "verdict")
_VERDICTS = dict.fromkeys(
    "accept accepted ok yes y right correct corrected edited added".split(), ACCEPT
)
_VERDICTS |= dict.fromkeys("reject rejected no n wrong delete".split(), REJECT)
_PARTS = ("connective", "arg1", "arg2")
_FARTHEST = 8  # sentences between a row's own and its Arg1


class _Faults(Exception):
    """What is wrong with a row."""


def read_review(
    run: SavedRun, sheet: Path, *, encoding: str | None = None, new_senses: bool = False
) -> tuple[list[Annotation], list[str]]:
    """Return the documents that have a verdict, and a line for each fault."""
    source, faults, rows = str(sheet), [], []
    shape = shape_of(sheet) or "csv"
    for row in table_rows(shape, read_bytes(sheet), source, _NEEDED, encoding):
        if isinstance(row, InputError):
            faults.append(str(row))
        else:
            names = {name: column(row.fields, name, row.place) or "" for name in COLUMNS}
            rows.append(
                Row(row.place, {k: str(row.fields.get(x, "")).strip() for k, x in names.items()})
            )
    keys, named = ({_plain(row.fields[name]) for row in rows} for name in ("key", "document"))
    about, ids = run.about(), [each.id for each in run.listings()]
    reviews = [
        _Review(found, about, new_senses)
        for found in run
        if len(ids) == 1
        or _plain(found.document.id) in named
        or not keys.isdisjoint(map(key_of, found))
    ]
    by_name = {_plain(each.found.document.id): each for each in reviews}
    by_name |= {each.found.document.id: each for each in reviews} | (
        {"": reviews[0]} if len(ids) == 1 else {}
    )
    by_key = {key: each for each in reviews for key in each.originals}
    for place, cells in rows:
        name, own = cells["document"], by_key.get(cells["key"].lower())
        if own is None or _plain(name) != _plain(
            own.found.document.id
        ):  # a copied row may be moved
            own = by_name.get(name) or by_name.get(_plain(name)) or own
        try:
            if own is None:
                raise _Faults(_unknown("document", name, ids))
            own.add(cells)
        except _Faults as error:
            faults += [f"{place}: {fault}" for fault in error.args]
    corpus = [each.gold() for each in reviews if each.judged]
    if not corpus and not faults:
        faults.append(f"{source}: no row has a verdict; write {ACCEPT} or {REJECT} in that column")
    return corpus, faults


def _plain(name: str) -> str:
    """Spell an ID as it may come back from a spreadsheet."""
    return one_line(name).lower().lstrip("'0")


def _unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    known = {each.lower(): each for each in valid}
    nearest = get_close_matches(name.lower(), known, n=1, cutoff=0)
    return f"unknown {kind} '{name}'" + "".join(f"; did you mean '{known[x]}'?" for x in nearest)


def _is_unedited(words: str, span: Span | None) -> bool:
    """Saving as Windows-1252 loses other letters, so only ASCII is compared."""
    first, second = (re.sub("[^a-z0-9]", "", x.lower()) for x in (words, one_line(words_of(span))))
    return first == second and bool(words) == bool(span)


class _Review:
    """The verdicts on one document."""

    def __init__(self, found: Annotation, about: Mapping[str, Any], new_senses: bool) -> None:
        self.found, self.originals = found, {key_of(relation): relation for relation in found}
        self.judged: set[Relation] = set()
        self._accepted: list[Relation] = []
        self._senses, self._new_senses = {*about["senses"], *KNOWN_SENSES}, new_senses
        filters = ("connective", "sense", "min_confidence", "min_sense_confidence")
        self._is_filtered = any(about["options"].get(name) for name in filters)

    @cached_property
    def _quoter(self) -> Quoter:
        return Quoter(self.found.document)

    def add(self, cells: Mapping[str, str]) -> None:
        original = self.originals.get(cells["key"].lower())
        verdict = _VERDICTS.get(cells["verdict"].lower())
        if cells["verdict"] and not verdict:
            raise _Faults(_unknown("verdict", cells["verdict"], (ACCEPT, REJECT)))
        if verdict == ACCEPT:
            self._accepted.append(self._relation(cells, original))
            self.judged.add(self._accepted[-1])
        elif not verdict and not (
            original
            and cells["sense"] == original.sense
            and all(_is_unedited(cells[part], getattr(original, part)) for part in _PARTS)
        ):
            raise _Faults(f"edited or added, but has no verdict; write {ACCEPT} or {REJECT}")
        # A copy that became another relation is no verdict on its original.
        if original and verdict and (verdict == REJECT or _overlap(self._accepted[-1], original)):
            self.judged.add(original)

    def _relation(self, cells: Mapping[str, str], original: Relation | None) -> Relation:
        document, faults = self.found.document, list[str]()
        kind, sense = self._kind_and_sense(cells, faults)
        given = re.fullmatch(r"(\d{1,9})(?:[.,]0*)?", cells["sentence"])
        number = (
            int(given[1]) - 1 if given and 0 < int(given[1]) <= len(document.sentences) else None
        )
        spans: dict[str, Indices] = {"connective": ()}
        for part in ("arg2", "arg1", "connective")[: 3 if cells["connective"] else 2]:
            before = getattr(original, part, None)
            if _is_unedited(cells[part], before) and before:
                spans[part] = before.indices
            else:
                spans[part] = self._place(part, cells[part], number, before, spans, faults)
            if number is None and spans[part]:
                number = document.sentence_numbers[spans[part][0]]
        if spans["connective"] and kind is RelationType.EXPLICIT:  # "it also fails", typed whole
            spans |= {
                x: tuple(n for n in spans[x] if n not in spans["connective"]) for x in _PARTS[1:]
            }
        if shared := sorted(set(spans["arg1"]) & set(spans["arg2"])):
            words = words_of(Span(document, tuple(shared)))
            faults.append(f"Arg1 and Arg2 overlap in '{words[:80]}'; take those words out of one")
        if faults or not (spans["arg1"] and spans["arg2"]):
            raise _Faults(*faults or ["an argument holds only the connective; give its words"])
        connective, arg1, arg2 = (Span(document, spans[x]) if spans[x] else None for x in _PARTS)
        assert arg1 and arg2
        return Relation(kind, connective, arg1, arg2, (sense,))

    def _kind_and_sense(
        self, cells: Mapping[str, str], faults: list[str]
    ) -> tuple[RelationType, str]:
        senses = {name.lower(): name for name in self._senses}
        sense = senses.get(cells["sense"].lower(), cells["sense"])
        if sense not in self._senses and not (self._new_senses and re.fullmatch(r"[^|\n]+", sense)):
            faults.append(
                f"{_unknown('sense', sense, self._senses)} For names of your own, use --new-senses"
            )
        kinds = {kind.lower(): kind for kind in RelationType}
        kind = kinds.get(cells["type"].lower())
        if cells["type"] and not kind:
            faults.append(_unknown("type", cells["type"], map(str, RelationType)))
        if not cells["connective"]:
            return kinds.get(sense.lower(), RelationType.IMPLICIT), sense
        return kind if kind and kind.startswith("AltLex") else RelationType.EXPLICIT, sense

    def _place(
        self,
        part: str,
        words: str,
        number: int | None,
        before: Span | None,
        others: Mapping[str, Indices],
        faults: list[str],
    ) -> Indices:
        """Find edited words. Where they recur, each clue in turn narrows the choice."""
        document = self.found.document
        if not letters(words):
            faults.append(f"{part} is empty; give its words, or reject the row")
            return ()
        found, sentences = (
            self._quoter.find(words, loosely=part == "connective"),
            document.sentence_numbers,
        )
        if not found:
            first, last = (0, -1) if number is None else (max(0, number - _FARTHEST), number)
            near = range(document.sentences[first].start, document.sentences[last].end)
            nearest = self._quoter.nearest(words, near)
            faults.append(f"{part} '{words[:80]}' is not in the text; did you mean '{nearest}'?")
            return ()
        taken, arg2 = {n for span in others.values() for n in span}, others.get("arg2") or (-9,)
        clues: list[Callable[[Indices], bool]] = [
            lambda x: number is None or 0 <= number - sentences[x[0]] <= _FARTHEST,
            lambda x: sentences[x[0]] == number,
            taken.isdisjoint,
            lambda x: bool(before and set(before.indices) & set(x)),
            lambda x: x[-1] < arg2[0] and not any(document.is_word[x[-1] + 1 : arg2[0]]),
            lambda x: sentences[x[0]] + 1 == number,
        ]
        for clue in clues:
            found = list(filter(clue, found)) or found
        if len(found) > 1:
            places = ", ".join(str(sentences[x[0]] + 1) for x in found[:6])
            faults.append(
                f"{part} '{words[:80]}' is ambiguous (sentences {places}); "
                "add words, or the sentence's number"
            )
            return ()
        return found[0] if part == "connective" else tidy(document, found[0]) or found[0]

    def gold(self) -> Annotation:
        """A sentence counts as reviewed if it has a verdict, and a document if all its rows do."""
        document = self.found.document
        open_rows = {n for x in self.found if x not in self.judged for n in _anchor(x)}
        seen = {n for x in self.judged for n in _anchor(x)}
        if not self._is_filtered:
            around = (n for x in self.judged for n in document.sentence_of(_anchor(x)[0]).indices)
            seen |= set(around) - open_rows if open_rows else set(range(len(document.tokens)))
        relations = sorted(
            dict.fromkeys(self._accepted), key=lambda x: (_anchor(x)[0], x.arg1.indices)
        )
        return Annotation(
            document, tuple(relations), unreviewed=frozenset(range(len(document.tokens))) - seen
        )


def _anchor(relation: Relation) -> Indices:
    return relation.connective.indices if relation.connective else relation.arg2.indices[:2]


def _overlap(first: Relation, second: Relation) -> bool:
    spans = ((x.connective or x.arg2).indices for x in (first, second))
    return bool(set.intersection(*map(set, spans)))
