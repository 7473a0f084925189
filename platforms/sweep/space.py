"""The points of a sweep, from --vary and from a CSV file."""

import csv
import io
import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .platforms import Platforms, canonical_value
from .request import UsageError

MAX_POINTS = 100_000
MAX_FILE_BYTES = 64 << 20

# Values by key. A key that is left out keeps the platform's value, or the program's own macro.
Point = dict[str, str]


@dataclass(frozen=True)
class Space:
    keys: list[str]
    points: list[Point]


def is_macro(key: str) -> bool:
    return key.startswith("-D")


def identify(point: Point) -> tuple[tuple[str, str], ...]:
    return tuple(sorted(point.items()))


def architecture_of(point: Point) -> Point:
    return {key: value for key, value in point.items() if not is_macro(key)}


def cross(spaces: list[Space]) -> Space:
    """Every combination, with the last space changing fastest. A repeated point counts once."""
    keys = [key for space in spaces for key in space.keys]
    for key in keys:
        if keys.count(key) > 1:
            raise UsageError(f"{key} is varied twice; give all its values in one place")
    count = math.prod(len(space.points) for space in spaces)
    if count > MAX_POINTS:
        raise UsageError(f"the sweep has {count} points, and the limit is {MAX_POINTS}; vary fewer values")
    combinations = itertools.product(*(space.points for space in spaces))
    points = ({key: value for part in parts for key, value in part.items()} for parts in combinations)
    return Space(keys, list({identify(point): point for point in points}.values()))


def key_named(name: str, place: str, platforms: Platforms) -> str:
    name = name.strip()
    if name.lower() == "platform":
        return "platform"
    if name[:2].upper() != "-D":
        return platforms.key(name, place).name
    if not re.fullmatch(r"[A-Za-z_]\w*", name[2:]):
        raise UsageError(f'{place}: "{name}" is not a macro\'s name; write it as in -DTILE')
    return "-D" + name[2:]


def checked(keys: list[str], rows: list[tuple[str, Point]], platforms: Platforms) -> Space:
    """Checks rows that come with their place, and gives each value its one spelling."""
    settings: dict[str, str] = {}
    for place, point in rows:
        for key, value in architecture_of(point).items():
            if key != "platform":
                settings.setdefault(f"{key}={value}", place)
                continue
            try:
                platforms.load(value)
            except UsageError as error:
                raise UsageError(f"{place}: {error}") from None
    platforms.check_values(settings)

    def spelled(key: str, value: str) -> str:
        return value if key == "platform" or is_macro(key) else canonical_value(platforms.key(key), value)

    return Space(keys, [{key: spelled(key, value) for key, value in point.items()} for _, point in rows])


def parse_vary(text: str, platforms: Platforms) -> Space:
    name, _, listed = text.partition("=")
    key = key_named(name, "--vary", platforms)
    values = [value.strip() for value in listed.split(",")]
    if not all(values):
        raise UsageError(f"--vary {text}: a value is missing; write {key}=A,B,C")
    return checked([key], [("--vary", {key: value}) for value in values], platforms)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise UsageError(f"{path}: a points file may have 64 MiB at most")
    if data.startswith(b"PK\x03\x04"):
        raise UsageError(f"{path}: this is a spreadsheet or an archive; save it as CSV")
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(f'{path}:{line}: the text is not UTF-8; save it as "CSV UTF-8"') from None
    if "\0" in text:
        raise UsageError(f'{path}: the file holds NUL bytes; save it as "CSV UTF-8"')
    return text


def read_rows(path: Path) -> Iterator[tuple[str, list[str]]]:
    """The rows that are neither blank nor comments, each with its place."""
    text = read_text(path)
    header = next((line for line in text.splitlines() if line.strip(",; \t") and not line.startswith("#")), "")
    delimiter = max(",;\t", key=header.count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if delimiter == ";":  # spreadsheets that separate with semicolons write 1.5 as 1,5
                cells = [re.sub(r"^(\d+),(\d+)$", r"\1.\2", cell) for cell in cells]
            if any(cells) and not cells[0].startswith(("#", "sep=")):
                yield f"{path}:{reader.line_num}", cells
    except csv.Error as error:
        raise UsageError(f"{path}:{reader.line_num}: {error}; check the quotes") from None


def read_points(path: Path, platforms: Platforms) -> Space:
    rows = list(read_rows(path))
    if len(rows) < 2:
        raise UsageError(f"{path}: there are no points; write the keys in the first row, then a row per point")
    place, names = rows[0]
    columns = {index: key_named(name, place, platforms) for index, name in enumerate(names) if name}
    points = []
    for place, cells in rows[1:]:
        point = {}
        for index, cell in enumerate(cells):
            if cell and index not in columns:
                raise UsageError(f'{place}: "{cell}" in column {index + 1} has no key; name one in the first row')
            if cell:
                point[columns[index]] = cell
        if "platform" in point and (path.parent / point["platform"]).is_file():
            point["platform"] = str(path.parent / point["platform"])
        points.append((place, point))
    return checked(list(columns.values()), points, platforms)
