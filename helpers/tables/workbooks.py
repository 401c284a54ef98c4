"""The cells of an .xlsx workbook, with Excel's own types."""

import re
from datetime import date, time
from itertools import islice
from pathlib import Path
from typing import Any

from helpers._course import _
from helpers.tables.cells import Percent, TableError

# openpyxl's quick reader reports neither of these, so we look in the sheet's XML.
MERGED = rb'<mergeCell ref="(([A-Z]+)(\d+):[A-Z]+(\d+))"'
UNSAVED = rb'<c r="([A-Z]+(\d+))"(?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'


def sheet_rows(path: Path, name: str | int | None, most: int) -> tuple[list[list], bytes]:
    """At most `most` rows of the sheet that holds the table, and that sheet's XML."""
    from openpyxl.reader.excel import ExcelReader  # slow to import

    reader = ExcelReader(path, read_only=True, data_only=True)
    with reader.archive as archive:
        reader.read()
        sheet = _choose_sheet(reader.wb.worksheets, name)
        files = {entry.name: link.target for entry, link in reader.parser.find_sheets()}
        return _rows(sheet, most), archive.read(files[sheet.title])


def require_every_value(xml: bytes, rows: range) -> None:
    """Refuse cells of these rows that show a value in Excel, but would be read as empty."""
    xml = re.sub(rb"<(/?)x:", rb"<\1", xml)  # some programs write <x:c> for <c>
    merged = [
        cells.decode()
        for cells, column, top, bottom in re.findall(MERGED, xml)
        if int(bottom) in rows and (top != bottom or column != b"A")  # or it is a line of text
    ]
    if merged:
        message = _("The cells {cells} are merged. Unmerge them, and put the value in every one.")
        raise TableError(message.format(cells=", ".join(merged[:5])))
    if unsaved := [cell.decode() for cell, row in re.findall(UNSAVED, xml) if int(row) in rows]:
        message = _(
            "The cells {cells} hold formulas with no saved value. Open the workbook in Excel or "
            "LibreOffice, and save it again."
        )
        raise TableError(message.format(cells=", ".join(unsaved[:5])))


def _choose_sheet(sheets: list, name: str | int | None) -> Any:
    """The sheet named, or else the first visible one, unless another is clearly larger."""
    if name is None:
        visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        sizes = {sheet: _size(sheet) for sheet in visible}
        used = [sheet for sheet in visible if sizes[sheet]] or visible
        if sizes[used[0]] >= 0.9 * max(sizes.values()):
            if len(sheets) > 1:
                print(_("Reading the sheet {name!r}.").format(name=used[0].title))
            return used[0]
    for number, sheet in enumerate(sheets):
        if name in (number, sheet.title):
            return sheet
    message = _("The workbook has the sheets {names}. Choose one with the option sheet_name=...")
    raise TableError(message.format(names=[sheet.title for sheet in sheets]))


def _size(sheet: Any) -> int:
    return sum(cell != "" for row in _rows(sheet, 500) for cell in row)


def _rows(sheet: Any, most: int) -> list[list]:
    sheet.reset_dimensions()  # some programs record a wrong size
    rows = [list(map(_value, row)) for row in islice(sheet.rows, most)]
    for row in rows:
        while row and row[-1] == "":
            row.pop()
    while rows and not rows[-1]:
        rows.pop()
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _value(cell: Any) -> object:
    match cell.value:
        case None:
            return ""
        case bool():
            return str(cell.value).upper()
        case date() | time():
            return str(cell.value).removesuffix(" 00:00:00")
        case int() | float() if "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format):
            return Percent(cell.value)
    return cell.value
