"""A checkout of GUM, with its GDTB relations and RST links."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from crfdisc.core.annotation import Annotation, Extent, Links, Record, Unit
from crfdisc.core.brackets import read_brackets
from crfdisc.core.document import Document
from crfdisc.core.errors import InputError, unknown_name
from crfdisc.core.relation import tidy
from crfdisc.formats.corpora.gold import Skipped, gold_relations
from crfdisc.formats.documents.conllu import read_words, split_documents
from crfdisc.formats.files import child, read_bytes, read_text

_Misc = list[dict[str, str]]
_UNIT = re.compile(r"(?P<label>[\w-]+):(?P<unit>\d+)(?:->(?P<head>\d+))?(?P<signals>[^;]*)")
_UNMASKED_TEXT = re.compile(rb"^# text = .*[^_\s]", re.MULTILINE)


def is_gum(folder: Path) -> bool:
    return bool(child(folder, "const") and child(folder, "dep"))


def genre_of(name: str) -> str:
    return "".join(name.split("_")[1:2])


def list_documents(folder: Path, split: str | None, skipped: Skipped) -> list[tuple[Path, Path]]:
    """Pair the CoNLL-U and tree files of a split, or of all documents."""
    dep, const = child(folder, "dep"), child(folder, "const")
    if not dep or not const:
        raise InputError(f"{folder}: not a GUM checkout; give the folder that holds const and dep")
    files = {path.stem: path for path in sorted(dep.glob("[!.]*.conllu"))}
    pairs = []
    for name in sorted(_split_names(folder, split)) if split else files:
        if name not in files:
            skipped["listed but absent documents"] += 1
        elif b"# text = _" in (data := read_bytes(files[name])) and not _UNMASKED_TEXT.search(data):
            skipped["masked documents"] += 1
        else:
            pairs.append((files[name], const / f"{name}.ptb"))
    return pairs


def _split_names(folder: Path, split: str) -> list[str]:
    path = child(folder, "splits.md")
    if path is None:
        raise InputError(f"{folder}: no splits.md; add it, or use --split all")
    sections = (section.split("\n", 1) for section in f"{read_text(path)}\n".split("## ")[1:])
    splits = {title.strip().lower(): re.findall(r"[*-] +(\S+)", body) for title, body in sections}
    if split.lower() not in splits:
        raise unknown_name("split", split, splits)
    return splits[split.lower()]


def read_document(dep: Path, const: Path) -> Document:
    return _read(dep, const)[0]


def _read(dep: Path, const: Path) -> tuple[Document, _Misc]:
    blocks = list(split_documents(read_text(dep), str(dep)))
    if len(blocks) != 1:
        raise InputError(f"{dep}: {len(blocks)} documents; GUM keeps one in each file")
    builder, misc = read_words(blocks[0], str(dep))
    parses = list(read_brackets(read_text(const), str(const)))
    if len(parses) != len(builder.sentences):
        raise InputError(
            f"{const}: {len(parses)} trees for the {len(builder.sentences)} sentences of "
            f"{dep.name}; take both files from one release"
        )
    pairs = zip(builder.sentences, parses, strict=True)
    sentences = tuple(sentence.with_parse(parse, str(const)) for sentence, parse in pairs)
    return Document(dep.stem, builder.text, sentences), misc


def read_annotation(dep: Path, const: Path, skipped: Skipped) -> Annotation:
    document, misc = _read(dep, const)
    units = _units(misc)
    return Annotation(
        document,
        gold_relations(document, _records(document, misc, dep), skipped),
        genre=genre_of(document.id),
        attributions=frozenset(n for x in units if "attribution" in x.label for n in x.indices),
        links=_sentence_links(document, units),
        units=units,
    )


def _records(document: Document, misc: _Misc, path: Path) -> Iterator[Record]:
    for items in misc:
        for row in filter(None, items.get("PDTB", "").split(";")):
            try:
                kind, sense, _, *ranges = row.split(":")
                connective, arg1, arg2 = (_indices(field, len(misc)) for field in ranges)
            except ValueError as error:
                raise InputError(
                    f"{path}: cannot read 'PDTB={row}'; it needs six fields, "
                    "the last three being token ranges within the document"
                ) from error
            arguments = Extent(tidy(document, arg1)), Extent(tidy(document, arg2))
            yield Record(kind, Extent(connective), *arguments, (sense,))


def _indices(ranges: str, count: int) -> tuple[int, ...]:
    """Read 1-based, inclusive ranges such as `5,10-12`."""
    indices: set[int] = set()
    for piece in ranges.split(",") if ranges.strip("_") else ():
        first, _, last = piece.partition("-")
        if not 1 <= int(first) <= int(last or first) <= count:
            raise ValueError(piece)
        indices.update(range(int(first) - 1, int(last or first)))
    return tuple(sorted(indices))


def _units(misc: _Misc) -> tuple[Unit, ...]:
    found = [
        (index, unit)
        for index, items in enumerate(misc)
        if (unit := _UNIT.match(items.get("Discourse", "")))
    ]
    ends = [start for start, _ in found[1:]] + [len(misc)]
    spans = {
        unit["unit"]: range(start, end) for (start, unit), end in zip(found, ends, strict=False)
    }

    def signal(unit: re.Match[str], kinds: str) -> tuple[int, ...]:
        marked = re.findall(rf"(?:{kinds})-(\d[\d,-]*\d|\d)", unit["signals"])
        with suppress(ValueError):  # signals only help training, so a bad one is no fault
            return _indices(",".join(marked), len(misc)) if "attribution" in unit["label"] else ()
        return ()

    return tuple(
        Unit(
            spans[unit["unit"]],
            unit["label"],
            spans.get(unit["head"], range(0)),
            signal(unit, "sem-atsrc"),
            signal(unit, "lex-indwd|lex-indph"),
        )
        for _, unit in found
    )


def _sentence_links(document: Document, units: Sequence[Unit]) -> Links:
    """Give each sentence the first link that leaves it, with the label's coarse class."""
    numbers, links = document.sentence_numbers, dict[int, tuple[int, str]]()
    for unit in units:
        sentence = numbers[unit.indices.start]
        if unit.head and (head := numbers[unit.head.start]) != sentence:
            links.setdefault(sentence, (head, unit.label.split("-")[0]))
    return links
