"""Training the syntactic parser on treebanks."""

from collections.abc import Sequence
from pathlib import Path

from crfdisc.core.brackets import read_brackets
from crfdisc.core.errors import InputError, require_extra
from crfdisc.core.progress import Progress, silent
from crfdisc.core.tree import Parse
from crfdisc.formats.corpora import gum
from crfdisc.formats.corpora.gold import Skipped
from crfdisc.formats.files import read_text, walk
from crfdisc.formats.shapes import shape_of
from crfdisc.model.folder import check_replaceable, provenance
from crfdisc.model.store import save_syntax

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS = 16


def read_treebank(path: Path, split: str = "train") -> list[Parse]:
    """Read a tree file, the tree files under a folder, or one split of GUM."""
    if shape_of(path) == "gum":
        files = [const for _, const in gum.list_documents(path, split, Skipped())]
    else:
        files = [f for f in walk(path) if shape_of(f) == "trees"] if path.is_dir() else [path]
    parses = [p for file in files for p in read_brackets(read_text(file), str(file)) if p.brackets]
    if not parses:
        raise InputError(f"{path}: no trees; give .ptb, .mrg or .tree files, or a GUM checkout")
    return parses


def train_syntax(
    treebanks: Sequence[Path],
    folder: Path,
    *,
    base: str = BASE_MODEL,
    epochs: int = EPOCHS,
    progress: Progress = silent,
) -> None:
    """Train and save a parser. An interrupted run resumes from a checkpoint beside `folder`."""
    require_extra("neural", "torch", "transformers", "onnx", purpose="train-syntax")
    check_replaceable(folder)
    banks = list(map(read_treebank, treebanks))
    from crfdisc.syntax.export import export
    from crfdisc.syntax.training import train_network

    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    checkpoint = folder.with_name(f"{folder.name}.checkpoint")
    trained = train_network(
        banks, base=base, epochs=epochs, checkpoint=checkpoint, progress=progress
    )
    about = {
        "name": "syntax",
        "recipe": {"base": base, "epochs": epochs},
        "training_data": {"trees": list(map(len, banks))},
        "libraries": provenance(),
    }
    save_syntax(export(trained), folder, about)
    checkpoint.unlink()
