"""Excel workbooks, with cells read as the text that the author typed."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from lscg.errors import LscgError, first_line
from lscg.reading.rows import LostCell, Row
from lscg.reading.source import MAX_UNZIPPED_BYTES, MAX_VALUES, Source

_OTHER_ARCHIVES = {
    "xl/workbook.bin": "a binary Excel workbook: save it as .xlsx or CSV",
    "word/document.xml": "a Word document: save it as plain text, or paste its table into a sheet",
    "content.xml": "an OpenDocument file: save it as .xlsx, CSV or plain text",
    "Index/Document.iwa": "a Numbers or Pages file: export it as .xlsx, CSV or plain text",
}
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_NUMBER_FORMAT = re.compile(r'"?([$€£]?)"?(#,##)?(0+)(?:\.(0+))?(%?)')
_LAST_ROW = 1_048_576


def read_sheets(raw: bytes, out: Source) -> list[tuple[str, list[Row]]]:
    """The name of each visible sheet, and its rows that are not blank."""
    try:
        has_formulas = _inspect_archive(raw, out.name)
        with warnings.catch_warnings():
            # openpyxl warns about styles and extensions that it would lose on saving.
            warnings.simplefilter("ignore")
            return list(_sheets(raw, has_formulas, out))
    except LscgError:
        raise
    except Exception as error:  # A damaged workbook fails anywhere in zipfile, XML or openpyxl.
        raise LscgError(f"{out.name} is not a readable workbook: {first_line(error)}") from error


def _inspect_archive(raw: bytes, name: str) -> bool:
    """Refuse other archives and oversized ones, and say whether any sheet has a formula."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        members = archive.namelist()
        for member, advice in _OTHER_ARCHIVES.items():
            if member in members:
                raise LscgError(f"{name} is {advice}")
        if "[Content_Types].xml" not in members:
            raise LscgError(f"{name} is a zip archive: unpack the list first")
        if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
            raise LscgError(f"{name} unzips to more than {MAX_UNZIPPED_BYTES // 10**6} MB")
        sheets = (member for member in members if "worksheets/" in member)
        return any(_FORMULA.search(archive.read(member)) for member in sheets)


def _sheets(raw: bytes, has_formulas: bool, out: Source) -> Iterator[tuple[str, list[Row]]]:
    import openpyxl  # Slow to import, and not needed to refuse other archives.

    def load(data_only: bool) -> list[Any]:
        book = openpyxl.load_workbook(
            io.BytesIO(raw), read_only=True, data_only=data_only, keep_links=False
        )
        return list(book.worksheets)

    sheets = load(data_only=True)
    sources = load(data_only=False) if has_formulas else [None] * len(sheets)
    cells = 0
    for sheet, source in zip(sheets, sources, strict=True):
        if sheet.sheet_state != "visible":
            out.report(1, f"skipped the hidden sheet {sheet.title!r}")
            continue
        rows = []
        formulas = _rows_of(source) if source else None
        for number, row in enumerate(_rows_of(sheet), 1):
            cells += len(row)
            if cells > MAX_VALUES or number > _LAST_ROW:
                raise out.error(number, f"a list may have at most {MAX_VALUES:,} cells")
            texts = [_cell_text(cell) for cell in row]
            for index, cell in enumerate(next(formulas) if formulas else ()):
                # A formula whose saved result is the empty text has the type "str".
                if cell.data_type == "f" and not texts[index] and row[index].data_type != "str":
                    texts[index] = _lost(
                        str(cell.value),
                        f"the formula {cell.value}, which has no saved result: "
                        "open and save the workbook, or format the cell as text",
                    )
            if any(texts):
                rows.append(Row(number, texts))
        yield sheet.title, rows


def _rows_of(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs declare a wrong size.
    yield from sheet.iter_rows()


def _cell_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return value.replace("_x000D_", "").strip()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return _number_text(value, cell.number_format or "")
    shown = str(value.date() if isinstance(value, datetime.datetime) else value)
    return _lost(
        shown,
        f"the date or time {shown}, which the spreadsheet made out of what was typed: "
        "format the cell as text and type it again",
    )


def _number_text(value: float, number_format: str) -> str:
    """Show 007, 1.10, $5 and 100% as the sheet does."""
    parts = _NUMBER_FORMAT.match(number_format)
    if not parts or "E" in number_format:
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    currency, grouped, digits, decimals, percent = parts.groups("")
    width = len(digits) + len(decimals) + bool(decimals)
    shown = value * 100 if percent else value
    return f"{currency}{shown:0{width}{',' if grouped else ''}.{len(decimals)}f}{percent}"


def _lost(text: str, reason: str) -> LostCell:
    cell = LostCell(text)
    cell.reason = reason
    return cell
