"""Word vectors in the word2vec and GloVe formats, and Brown clusters."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from crfdisc.core.errors import InputError
from crfdisc.formats.files import BOM, numbered_lines, read_text

_Vector = NDArray[np.float32]


def read_vectors(path: Path, words: Collection[str]) -> dict[str, _Vector]:
    """Stream a file of any size, keeping the vectors of `words`, which are in lower case.

    A name ending in `.bin` means word2vec's binary format; anything else is UTF-8 text.
    """
    wanted, found = set(words), {}
    try:
        with path.open("rb") as file:
            entries = _binary(file) if path.suffix.lower() == ".bin" else _text(file, wanted)
            for word, vector in entries:
                if word in wanted or (word.lower() in wanted and word.lower() not in found):
                    found[word.lower()] = vector
    except (OSError, ValueError) as error:
        raise InputError(
            f"{path}: cannot read word vectors ({error}); give GloVe or word2vec text in UTF-8, "
            "or a word2vec file named .bin"
        ) from error
    if len({len(vector) for vector in found.values()}) != 1:
        raise InputError(f"{path}: no vectors of one length for the corpus's words; check the file")
    return found


def _text(file: BinaryIO, wanted: set[str]) -> Iterator[tuple[str, _Vector]]:
    size = 0
    for line in file:
        fields = line.decode(errors="replace").removeprefix(BOM).split()
        if len(fields) > 2:  # word2vec's header has two fields
            size = size or len(fields) - 1
            if (word := " ".join(fields[:-size])).lower() in wanted:
                yield word, np.array(fields[-size:], np.float32)


def _binary(file: BinaryIO) -> Iterator[tuple[str, _Vector]]:
    count, size = map(int, file.readline().split())
    for _ in range(count):
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b""):
            word += byte
        yield word.decode(errors="replace").strip(), np.frombuffer(file.read(4 * size), "<f4", size)


def read_clusters(path: Path) -> dict[str, str]:
    """Read a `paths` file: a bit string, a word and its count on each line."""
    clusters: dict[str, str] = {}
    for number, line in numbered_lines(read_text(path)):
        bits, *rest = line.split()
        if not rest or bits.strip("01"):
            raise InputError(f"{path}:{number}: not a cluster line; write it as '0110 word 25'")
        if rest[0].islower() or rest[0].lower() not in clusters:
            clusters[rest[0].lower()] = bits
    return clusters
