"""Reads a CSV file as people and spreadsheets save it. Points files and measurements both come through here."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .errors import UsageError

MAX_CHARACTERS = 64 << 20
MAX_ROWS = 100_000
MAX_COLUMNS = 1000
_NUMBER = re.compile(r"([-+]?\d+)([.,])(\d+)((?:e[-+]?\d+)? *[a-z]*)", re.IGNORECASE)
# `#N/A`, `#DIV/0!` and their kin are cells that a spreadsheet could not compute.
_COMMENT = re.compile(r"sep=|#(?!N/A|[A-Z/0]+[!?])")


def _may_be_thousands(number: re.Match[str]) -> bool:
    return re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", "".join(number.group(1, 2, 3))) is not None


@dataclass(frozen=True)
class Record:
    place: str  # file:line
    cells: dict[str, str]  # by column name, without the empty ones


@dataclass(frozen=True)
class Table:
    place: str  # of the header
    columns: list[str]
    records: list[Record]
    separator: str

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """Those of the numbers that can be read in one way only."""
        numbers = (_NUMBER.fullmatch(cell) for record in self.records for cell in record.cells.values())
        return {number[2] for number in numbers if number and not _may_be_thousands(number)}

    def with_decimal_point(self, record: Record, column: str) -> str:
        """A cell with 1.5 for 1,5. Refuses 1,530, which is 1530 in some countries and 1.53 in others."""
        cell = record.cells[column]
        number = _NUMBER.fullmatch(cell)
        if number is None:
            return cell
        whole, mark, fraction, unit = number.groups()
        # Semicolons come from countries that write a thousand as 1.000.
        point_is_decimal = self.separator != ";" or self._decimal_marks == {"."}
        if _may_be_thousands(number) and not (mark == "." and point_is_decimal):
            raise UsageError(
                f'{record.place}: {column} is "{cell}", which is ambiguous; '
                f"write {whole}{fraction}{unit} or {whole}.{fraction}0{unit}"
            )
        return f"{whole}.{fraction}{unit}"


def _read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f'{path}: the file is not UTF-8 text; save it as "CSV UTF-8"') from None
    if len(text) > MAX_CHARACTERS:
        raise UsageError(f"{path}: a table may have 64 MiB at most; split it")
    if "\0" in text:
        raise UsageError(f'{path}: the file holds NUL bytes; save it as "CSV UTF-8"')
    return text


def _lines(text: str) -> Iterator[str]:
    return ("" if _COMMENT.match(line) else line for line in io.StringIO(text))


def _rows(path: Path, lines: Iterator[str], separator: str) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not _COMMENT.match(cells[0]):
                yield f"{path}:{reader.line_num}", cells
    except csv.Error as error:
        raise UsageError(f"{path}:{reader.line_num}: {error}; check the quotes") from None


def read_table(path: Path) -> Table:
    """The first row that is neither blank nor a comment names the columns."""
    text = _read_text(path)
    separator = max(",;\t", key=next((line for line in _lines(text) if line.strip(",; \t\n")), "").count)
    rows = _rows(path, _lines(text), separator)
    header_place, header = next(rows, (str(path), []))
    names = {index: name for index, name in enumerate(header) if name}
    columns = list(names.values())
    if len(columns) > MAX_COLUMNS:
        raise UsageError(
            f"{header_place}: there are {len(columns)} columns, and the limit is {MAX_COLUMNS}; remove some"
        )
    if len(set(columns)) != len(columns):
        twice = next(name for name in columns if columns.count(name) > 1)
        raise UsageError(f'{header_place}: two columns are named "{twice}"; remove one')
    records: list[Record] = []
    for place, cells in rows:
        if len(records) == MAX_ROWS:
            raise UsageError(f"{place}: a table may have {MAX_ROWS} rows at most; split it")
        for index, cell in enumerate(cells):
            if cell and index not in names:
                raise UsageError(
                    f'{place}: "{cell}" in column {index + 1} has no key in the header, {header_place}; '
                    "name every column there, and start a title with #"
                )
        records.append(Record(place, {names[index]: cell for index, cell in enumerate(cells) if cell}))
    return Table(header_place, columns, records, separator)
