"""Word documents and Excel workbooks."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from crfdisc.core.errors import CrfdiscError, InputError
from crfdisc.formats.files import OLD_OFFICE

MAX_UNPACKED_BYTES = 200_000_000

Sheet = list[tuple[int, list[str]]]
"""The rows that hold something, each after its number."""


@contextmanager
def _archive(data: bytes, source: str, suffix: str) -> Iterator[io.BytesIO]:
    """Check an archive's size before it is unpacked, and report any failure to read it."""
    if data.startswith(OLD_OFFICE):
        raise InputError(
            f"{source}: an old or locked Office file; save it as {suffix}, with no password"
        )
    try:
        with zipfile.ZipFile(stream := io.BytesIO(data)) as archive:
            parts = (part for part in archive.infolist() if "/media/" not in part.filename)
            if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{source}: unpacks to over the limit of {MAX_UNPACKED_BYTES:,} bytes; split it"
                )
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            yield stream
    except CrfdiscError:
        raise
    except Exception as error:  # the libraries pass on whatever their zip and XML readers raise
        raise InputError(
            f"{source}: damaged, or not a {suffix} file ({error}); open it and save it again"
        ) from error


def word_text(data: bytes, source: str) -> str:
    """Accept tracked changes, leave out comments, and put footnotes at the end."""
    import mammoth

    from crfdisc.formats.documents.web import fragment_text

    with _archive(data, source, ".docx") as stream:
        html = mammoth.convert_to_html(
            stream, convert_image=lambda image: [], include_embedded_style_map=False
        ).value
    return fragment_text(html.replace(">\u2191</a>", "></a>"), source)  # a footnote's way back


def read_sheets(data: bytes, source: str) -> dict[str, Sheet]:
    """Read each sheet's cells as text. A formula gives the value that was saved with it."""
    import openpyxl

    sheets = {}
    with _archive(data, source, ".xlsx") as stream:
        for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            rows = enumerate(sheet.iter_rows(values_only=True), 1)
            sheets[sheet.title] = [
                (number, list(map(_text, row))) for number, row in rows if set(row) - {None}
            ]
    return sheets


def _text(value: object) -> str:
    text = "" if value is None else str(value)
    if not isinstance(value, str):
        return text.removesuffix(".0").removesuffix(" 00:00:00")
    return text.replace("_x000D_", "\r").replace("\r\n", "\n").replace("\r", "\n")
