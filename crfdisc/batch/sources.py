"""From the paths that a user gives to the files under them, each with its name and folder."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from crfdisc.core.errors import InputError
from crfdisc.formats.files import walk

STDIN = Path("-")


class Source(NamedTuple):
    """A file or a corpus. `name` is the ID of its document, or the stem of its rows' IDs."""

    path: Path
    name: str
    folder: str


def sources_in(
    paths: Sequence[Path], is_corpus: Callable[[Path], bool]
) -> list[Source | InputError]:
    """Where names repeat between the given paths, each file's name starts with its folder's."""
    found: list[tuple[Path | None, Source | InputError]] = []
    # Not `resolve`: a link has the name that its user gave it.
    homes = {x: Path(os.path.abspath(x if os.path.isdir(x) else x.parent)) for x in paths}  # noqa: PTH100, PTH112
    labels = _labels(set(homes.values()))
    for path, home in ((path, homes[path]) for path in paths):
        if _is_plain_folder(path, is_corpus):
            found += ((home, each) for each in _under(path, labels[home], alone=len(labels) == 1))
        else:
            found.append(
                (home, Source(path, "stdin" if path == STDIN else path.stem, labels[home]))
            )
    named = {(x.name, home) for home, x in found if isinstance(x, Source)}
    repeats = len(named) > len({name for name, _ in named})
    return [
        x._replace(name=f"{x.folder}/{x.name}") if repeats and isinstance(x, Source) else x
        for _, x in found
    ]


def _is_plain_folder(path: Path, is_corpus: Callable[[Path], bool]) -> bool:
    try:
        return path.is_dir() and not is_corpus(path)
    except OSError:  # reading it will name the fault
        return False


def _labels(folders: set[Path]) -> dict[Path, str]:
    """Name folders by as few of their last parts as tell them apart."""
    depth = 1
    while len({folder.parts[-depth:] for folder in folders}) < len(folders):
        depth += 1
    return {folder: "/".join(folder.parts[-depth:]) for folder in folders}


def _under(root: Path, label: str, *, alone: bool) -> list[Source | InputError]:
    """In a run of one folder, the folders inside it are the groups."""
    found: list[Source | InputError] = []

    def report(error: OSError) -> None:
        found.append(InputError(f"{error.filename}: {error.strerror}; check its permissions"))

    for file in walk(root, report):
        inner = file.relative_to(root)
        folder = inner.parts[0] if alone and len(inner.parts) > 1 else label
        found.append(Source(file, inner.with_suffix("").as_posix(), folder))
    return found
