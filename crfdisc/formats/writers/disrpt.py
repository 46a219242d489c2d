"""DISRPT's connective labels, in the last column of CoNLL-U lines."""

import re

from crfdisc.core.annotation import Annotation
from crfdisc.core.document import Document
from crfdisc.core.relation import runs
from crfdisc.formats.escaping import visible

_WORD_LINE = re.compile(r"\d+\t")
_OLD_LABEL = re.compile(r"(Conn=.*|Seg=[BI]-Conn|_|)")


def render(annotation: Annotation, source_lines: str | None = None) -> str:
    """Label the lines that the document was read from, or else write new ones."""
    labels = ["O"] * len(annotation.document.tokens)
    for indices, _ in annotation.explicit():
        for piece in runs(indices):
            labels[piece.start : piece.stop] = ["B-conn"] + ["I-conn"] * (len(piece) - 1)
    upcoming = iter(labels)

    def labelled(line: str) -> str:
        if not _WORD_LINE.match(line):
            return line
        columns, _, misc = line.rstrip(" ").rpartition("\t")
        kept = [item for item in misc.split("|") if not _OLD_LABEL.fullmatch(item)]
        return f"{columns}\t{'|'.join([*kept, f'Conn={next(upcoming)}'])}"

    lines = (source_lines or _lines_of(annotation.document)).rstrip("\n").split("\n")
    return visible("\n".join(map(labelled, lines))) + "\n\n"


def _lines_of(document: Document) -> str:
    blanks = "\t_" * 8
    sentences = (
        "".join(
            f"{n}\t{' '.join(token.text.split())}{blanks}\n" for n, token in enumerate(s.tokens, 1)
        )
        for s in document.sentences
    )
    return f"# newdoc id = {' '.join(document.id.split())}\n" + "\n".join(sentences)
