"""Writing a corpus in another layout."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from crfdisc.core.annotation import Annotation
from crfdisc.core.errors import UsageError
from crfdisc.core.progress import Progress, silent
from crfdisc.core.senses import Inventory, map_sense
from crfdisc.formats.corpora import conll, pipes
from crfdisc.formats.files import replacing, write_files
from crfdisc.model.store import bundled_syntax
from crfdisc.syntax.preprocessing import Preprocessor

FILES_IN_A_SECTION = 100


def with_senses(found: Annotation, inventory: Inventory) -> Annotation:
    relations = (replace(x, senses=tuple(map_sense(y, inventory) for y in x.senses)) for x in found)
    return replace(found, relations=tuple(relations))


def convert(
    corpus: Sequence[Annotation],
    layout: Literal["conll", "pipe"],
    folder: Path,
    progress: Progress = silent,
    *,
    sections: bool = False,
) -> None:
    """Write a corpus to a new folder. The CoNLL layout gets trees where they are missing."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder}: already holds something; choose a new folder")
    files: Mapping[str, str]
    if layout == "pipe":
        parts = (
            pipes.files(gold, f"{1 + number // FILES_IN_A_SECTION:02}" if sections else "")
            for number, gold in enumerate(corpus)
        )
        files = {name: text for part in parts for name, text in part.items()}
    else:
        preprocess, parsed = Preprocessor(bundled_syntax), []
        for number, gold in enumerate(corpus):
            progress("Parsing the corpus", number, len(corpus))
            parsed.append(Annotation(preprocess(gold.document), gold.relations))
        files = conll.corpus_files(parsed)
    with replacing(folder) as fresh:
        write_files(fresh, files)
