"""Recognising an input by its shape, which says what reads it."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from crfdisc.formats.corpora import conll, gum, pipes

Shape = Literal["text", "trees", "conllu", "tok", "csv", "tsv", "jsonl", "conll", "gum", "pipe"]
CORPUS_SHAPES = ("conll", "gum", "pipe")

_SUFFIXES: dict[str, Shape] = {
    ".ptb": "trees", ".mrg": "trees", ".tree": "trees", ".conllu": "conllu", ".tok": "tok",
    ".csv": "csv", ".tsv": "tsv", ".jsonl": "jsonl",
}  # fmt: skip


def shape_of(path: Path) -> Shape | None:
    """Return None for a folder that is no corpus."""
    if not path.is_dir():
        return _SUFFIXES.get(path.suffix.lower(), "text")
    tests: dict[Shape, Callable[[Path], bool]] = {
        "conll": conll.is_conll, "gum": gum.is_gum, "pipe": pipes.is_pipes,
    }  # fmt: skip
    return next((shape for shape, fits in tests.items() if fits(path)), None)
