"""What every plot needs."""

from pathlib import Path
from typing import Any

from crfdisc.core.errors import UsageError, require_extra
from crfdisc.formats.escaping import one_line


def new_figure(path: Path, height: float = 4.0) -> Any:
    """Make an empty figure, after checking that it can be drawn and saved."""
    require_extra("plot", "matplotlib", purpose="drawing a plot")
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, height), layout="constrained")
    if path.suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
        raise UsageError(f"{path}: not a kind of picture; end the name in .png, .svg or .pdf")
    return figure


def plain_label(text: str) -> str:
    """Keep matplotlib from reading dollar signs as mathematics."""
    return one_line(text).replace("$", r"\$")
