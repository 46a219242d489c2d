"""Pipe files: the PDTB Annotator's 34 columns, BioDRB's 27 and PDTB-2's 48."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from crfdisc.core.annotation import Annotation, Extent, Record
from crfdisc.core.document import Document
from crfdisc.core.errors import InputError, unknown_name
from crfdisc.core.relation import Attribution, Relation, Span, tokens_within
from crfdisc.core.reporting import THINKING
from crfdisc.formats.corpora import pdtb2
from crfdisc.formats.corpora.gold import TYPE_NAMES, Skipped, gold_relations
from crfdisc.formats.corpora.raw import misplaced, read_raw, read_span_list
from crfdisc.formats.files import child, file_name, numbered_lines, read_text, walk

logger = logging.getLogger(__name__)

Splitter = Callable[[Document, Collection[int]], Document]
"""Gives a document its sentences and tokens, with a token edge at each of some offsets."""


class _Layout(NamedTuple):
    spans: tuple[int, int, int]  # connective, Arg1, Arg2
    senses: tuple[int, ...]


_ANNOTATOR = _Layout((1, 14, 20), (8, 9, 11, 12))
_PDTB2 = _Layout((3, 22, 32), (11, 12, 13, 14))
_COLUMNS, _REJECTION, _ANCHOR = 34, 27, 31
_UNREVIEWED = "unreviewed"
_WSJ_SECTION = re.compile(r"wsj_(\d\d)", re.IGNORECASE)
_WSJ_SPLITS = {"train": range(2, 22), "dev": range(22, 23), "test": range(23, 24)}


def is_pipes(folder: Path) -> bool:
    return bool(child(folder, "raw") and child(folder, "ann", "gold", pdtb2.CSV))


def raw_files(folder: Path) -> dict[str, Path]:
    """Name each raw file by its path under `raw/`, leaving out numbered section folders."""
    raw = child(folder, "raw")
    if raw is None:
        raise InputError(f"{folder}: no raw folder; put the texts in raw/ beside ann/ or gold/")
    return {_name(path, raw): path for path in walk(raw)}


def _name(path: Path, root: Path) -> str:
    parts = [part for part in path.relative_to(root).parts[:-1] if not part.isdigit()]
    name = "/".join([*parts, re.sub(r"(?i)\.(txt|pipe|ann|raw)$", "", path.name)])
    with suppress(UnicodeError):
        if file_name(spelt := unquote(name, errors="surrogatepass")) in (
            name,
            name.replace("%2F", "/"),
        ):
            return spelt
    return name


def has_splits(folder: Path) -> bool:
    return any(map(_WSJ_SECTION.match, raw_files(folder)))


def in_split(name: str, split: str | None) -> bool:
    """Apply the standard WSJ sections: 02-21 train, 22 dev, 23 test."""
    if split is None:
        return True
    if split.lower() not in _WSJ_SPLITS:
        raise unknown_name("split", split, _WSJ_SPLITS)
    section = _WSJ_SECTION.match(name)
    return section is not None and int(section[1]) in _WSJ_SPLITS[split.lower()]


def read_corpus(
    folder: Path, split: str | None, splitter: Splitter, skipped: Skipped
) -> Iterator[Annotation]:
    raws, partly = raw_files(folder), child(folder, _UNREVIEWED)
    unreviewed = {_name(path, partly): path for path in walk(partly)} if partly else {}
    table = child(folder, pdtb2.CSV)
    from_table = pdtb2.read_records(table) if table else {}
    annotations = {} if table else _pipe_files(folder, raws)
    skipped.update(
        "rows of absent documents" for x in from_table.keys() - raws for _ in from_table[x]
    )
    for name in (name for name in raws if in_split(name, split)):
        if name in annotations or name in from_table:
            rows = [row for path in annotations.get(name, ()) for row in _rows(path, skipped)]
            rows += from_table.get(name, ())
            gold = _annotation(name, raws[name], rows, splitter, skipped)
            if name in unreviewed:
                spans = read_span_list(
                    read_text(unreviewed[name]).strip(), str(unreviewed[name])
                ).char_spans
                gold = replace(gold, unreviewed=frozenset(tokens_within(gold.document, spans)))
            yield gold
        else:
            skipped["texts without a pipe file"] += 1


def _pipe_files(folder: Path, raws: Collection[str]) -> dict[str, list[Path]]:
    """Sort the annotation files under the names of their texts."""
    root = child(folder, "ann", "gold")
    if root is None:
        raise InputError(f"{folder}: no ann or gold folder; put the pipe files there, beside raw/")
    by_lower_case, annotations = {name.lower(): name for name in raws}, defaultdict(list)
    for path in walk(root):
        if path.suffix.lower() == ".pdtb":
            raise InputError(
                f"{path}: the PDTB-2 release's own format, and no pipe file; convert it with the "
                f"release's script for pipe files, or put {pdtb2.CSV} beside raw/"
            )
        key = _name(path, root).lower()
        # TED-MDB annotates one talk in two files.
        name = by_lower_case.get(key) or by_lower_case.get(re.sub(r"_int(er|ra)$", "", key))
        if name is None:
            raise InputError(f"{path}: no raw text of this name; add it to {folder / 'raw'}")
        annotations[name].append(path)
    return annotations


def _rows(path: Path, skipped: Skipped) -> Iterator[Record]:
    for number, line in numbered_lines(read_text(path)):
        fields = [field.strip() for field in line.split("|")]
        if len(fields) < 27 or fields[0].lower() not in TYPE_NAMES:
            raise InputError(
                f"{path}:{number}: {len(fields)} columns starting '{fields[0][:20]}'; each line "
                "needs a relation type and 27, 34 or 48 columns, with no title or header"
            )
        layout = _PDTB2 if len(fields) >= 48 else _ANNOTATOR
        if (
            layout is _ANNOTATOR
            and "".join(fields[_REJECTION : _REJECTION + 1]).lower() == "rejected"
        ):
            skipped["rejected rows"] += 1
            continue
        connective, arg1, arg2 = (
            read_span_list(fields[n], f"{path}:{number}") for n in layout.spans
        )
        yield Record(fields[0], connective, arg1, arg2, tuple(fields[n] for n in layout.senses))


def _annotation(
    name: str, raw: Path, rows: list[Record], splitter: Splitter, skipped: Skipped
) -> Annotation:
    spans = [span for row in rows for extent in row.extents for span in extent.char_spans]
    text = read_raw(raw, spans)
    if any(end > len(text) + 1 for _, end in spans) or misplaced(text, spans) > 1 + len(spans) / 30:
        raise InputError(
            f"{raw}: its pipe file's offsets do not fit it; restore the annotated text"
        )
    if inside := [
        n
        for span in spans
        for n in span
        if n and len(pair := text[n - 1 : n + 1]) == 2 and pair.isalpha()
    ]:
        word = text[max(0, inside[0] - 12) : inside[0]] + "|" + text[inside[0] : inside[0] + 12]
        logger.warning(
            "%s: %d offsets fall inside a word, such as %d in '%s'",
            raw,
            len(inside),
            inside[0],
            word,
        )
    document = splitter(Document(name, text), {edge for span in spans for edge in span})

    def placed(row: Record) -> Record:
        connective, arg1, arg2 = (
            Extent(tokens_within(document, x.char_spans)) for x in row.extents
        )
        return row._replace(connective=connective, arg1=arg1, arg2=arg2)

    return Annotation(document, gold_relations(document, map(placed, rows), skipped))


def render(annotation: Annotation) -> str:
    """Write the PDTB Annotator's layout."""
    return "".join(f"{'|'.join(_fields(relation))}\n" for relation in annotation)


def files(annotation: Annotation, section: str = "") -> dict[str, str]:
    """Pair a document's pipe file with the text that its offsets index."""
    document, name = annotation.document, file_name(annotation.document.id)
    if section:  # the Annotator lists only the files directly inside it
        name = f"{section}/{name.replace('/', '%2F')}"
    # Readers take CRLF for one character, so a space stands in for each CR.
    found = {"raw": document.text.replace("\r", " "), "ann": render(annotation)}
    if annotation.unreviewed:
        found[_UNREVIEWED] = _span_list(Span(document, tuple(sorted(annotation.unreviewed))))
    return {f"{folder}/{name}.txt": text for folder, text in found.items()}


def _fields(relation: Relation) -> list[str]:
    fields = [""] * _COLUMNS
    fields[0] = relation.type
    for column, span in zip(
        _ANNOTATOR.spans, (relation.connective, relation.arg1, relation.arg2), strict=True
    ):
        fields[column] = _span_list(span)
    fields[2:7] = _attribution_fields(relation.attribution, ["Wr", "Comm"])
    fields[15:20] = _attribution_fields(relation.arg1_attribution, ["Inh", "Null"])
    fields[21:26] = _attribution_fields(relation.arg2_attribution, ["Inh", "Null"])
    if relation.type != "EntRel":
        for column, sense in zip(_ANNOTATOR.senses, relation.senses, strict=False):
            fields[column] = sense
    fields[_ANCHOR] = _span_list(relation.connective) or str(relation.arg2.char_spans[0][0])
    fields[_ANCHOR + 1] = "DEFAULT"
    return fields


def _span_list(*spans: Span | None) -> str:
    pieces = sorted(piece for span in spans if span for piece in span.char_spans)
    return ";".join(f"{start}..{end}" for start, end in pieces)


def _attribution_fields(attribution: Attribution | None, usual: list[str]) -> list[str]:
    """Give source, type, polarity, determinacy and spans. `usual` is the Annotator's default."""
    if attribution is None:
        return [*usual, "Null", "Null", ""]
    verb = attribution.cue.document.words[attribution.cue.indices[-1]]
    return [
        "Ot" if attribution.source else "Arb",
        "PAtt" if verb in THINKING else "Comm",
        "Neg" if attribution.denied else "Null",
        "Null",
        _span_list(attribution.source, attribution.cue),
    ]
