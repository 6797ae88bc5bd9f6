"""A delimited text file, and the way in which it was written, which an upload has to follow."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import CourseError
from autograder.limits import MB

from .limits import MAX_SHEET_BYTES

SEPARATORS = ",;\t"
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass
class Row:
    """`raw` holds the cells as they are written. `number` is the row's in a spreadsheet."""

    number: int
    raw: list[str]
    ending: str

    def __getitem__(self, column: int) -> str:
        cell = self.raw[column].strip().lstrip("\ufeff") if column < len(self.raw) else ""
        is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
        return (cell[1:-1].replace('""', '"') if is_quoted else cell).strip()

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]


@dataclass
class Sheet:
    rows: list[Row]
    separator: str
    encoding: str

    @property
    def is_unicode(self) -> bool:
        return not any(re.search("[\udc80-\udcff]", cell) for row in self.rows for cell in row.raw)

    def in_the_same_form(self, table: list[list[str]]) -> bytes:
        first, text = self.rows[0], io.StringIO()
        text.write("\ufeff" if first.raw[0].startswith("\ufeff") else "")
        is_quoted = all(cell.endswith('"') for cell in first.raw)
        csv.writer(
            text,
            delimiter=self.separator,
            lineterminator=first.ending or "\n",
            quoting=csv.QUOTE_ALL if is_quoted else csv.QUOTE_MINIMAL,
        ).writerows(table)
        return text.getvalue().encode(self.encoding, "surrogateescape")


def read_text(path: Path) -> tuple[str, str]:
    """The text and its encoding. Bytes that aren't UTF-8, as Excel's may be, pass through."""
    try:
        if path.stat().st_size > MAX_SHEET_BYTES:
            raise CourseError(f"{path} is larger than the limit of {MAX_SHEET_BYTES // MB} MB.")
        data = path.read_bytes()
        encoding = _UTF_16.get(data[:2], "utf-8")
        text = data.decode(encoding, "surrogateescape")
    except OSError as error:
        raise CourseError(f"{path} can't be opened: {error.strerror}.") from error
    except UnicodeError as error:
        raise CourseError(f"{path} is cut short or damaged. Download it again.") from error
    if data.startswith(_WORKBOOKS):
        raise CourseError(f"{path} is a workbook or a zip. Save the sheet as CSV, and give that.")
    if "\0" in text:
        raise CourseError(f"{path} is not text in a known encoding. Save it as CSV UTF-8.")
    return text, encoding


def split_rows(text: str, separator: str) -> Iterator[Row]:
    cell = re.compile(
        rf'((?:[\ufeff ]*"(?:[^"]++|"")*+")?[^{separator}\r\n]*)({separator}|\r\n|\r|\n|\Z)'
    )
    raw, number = [], 1
    for match in cell.finditer(text):
        raw.append(match[1])
        if match[2] != separator:
            yield Row(number, raw, match[2])
            raw, number = [], number + 1
        if not match[2]:
            return
