"""Writing a corpus in another layout."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from crfdisc.core.annotation import Annotation
from crfdisc.core.errors import UsageError
from crfdisc.core.progress import Progress, silent
from crfdisc.formats.corpora import conll, pipes
from crfdisc.formats.files import replacing, write_files
from crfdisc.model.store import bundled_syntax
from crfdisc.syntax.preprocessing import Preprocessor


def convert(
    corpus: Sequence[Annotation],
    layout: Literal["conll", "pipe"],
    folder: Path,
    progress: Progress = silent,
) -> None:
    """Write a corpus to a new folder. The CoNLL layout gets trees where they are missing."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder}: already holds something; choose a new folder")
    files: Mapping[str, str]
    if layout == "pipe":
        files = {name: text for gold in corpus for name, text in pipes.files(gold).items()}
    else:
        preprocess, parsed = Preprocessor(bundled_syntax), []
        for number, gold in enumerate(corpus):
            progress("Parsing the corpus", number, len(corpus))
            parsed.append(Annotation(preprocess(gold.document), gold.relations))
        files = conll.corpus_files(parsed)
    with replacing(folder) as fresh:
        write_files(fresh, files)
