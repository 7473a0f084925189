"""The points of a sweep, from --vary and from a CSV file."""

import itertools
import math
import re
from dataclasses import dataclass
from pathlib import Path

from .errors import UsageError
from .platforms import Platforms, canonical_value
from .tables import read_table

MAX_POINTS = 100_000

# Values by key. A key that is left out keeps the platform's value, or the program's own macro.
Point = dict[str, str]


@dataclass(frozen=True)
class Space:
    keys: list[str]
    points: list[Point]


def is_macro(key: str) -> bool:
    return key.startswith("-D")


def is_argument(key: str) -> bool:
    """Whether the key is an input, attribute or output of an operator project."""
    return key.startswith("arg.")


def identify(point: Point) -> tuple[tuple[str, str], ...]:
    return tuple(sorted(point.items()))


def architecture_of(point: Point) -> Point:
    return {key: value for key, value in point.items() if not is_macro(key) and not is_argument(key)}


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
    if is_argument(name):
        return name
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
        is_free = key == "platform" or is_macro(key) or is_argument(key)
        return value if is_free else canonical_value(platforms.key(key), value)

    return Space(keys, [{key: spelled(key, value) for key, value in point.items()} for _, point in rows])


def split_outside_brackets(text: str) -> list[str]:
    values: list[str] = []
    for piece in text.split(","):
        is_open = bool(values) and values[-1].count("[") > values[-1].count("]")
        values.append(f"{values.pop()},{piece}" if is_open else piece)
    return values


def parse_vary(text: str, platforms: Platforms) -> Space:
    name, _, listed = text.partition("=")
    key = key_named(name, "--vary", platforms)
    values = [value.strip() for value in (split_outside_brackets(listed) if is_argument(key) else listed.split(","))]
    if not all(values):
        raise UsageError(f"--vary {text}: a value is missing; write {key}=A,B,C")
    if grouped := re.search(r"\b\d{1,3},0\d\d\b", listed):
        raise UsageError(f"--vary {text}: commas separate the values; write {grouped[0]} without one")
    return checked([key], [("--vary", {key: value}) for value in values], platforms)


def read_points(path: Path, platforms: Platforms) -> Space:
    table = read_table(path)
    if not table.records:
        raise UsageError(f"{path}: there are no points; write the keys in the first row, then a row per point")
    keys = {column: key_named(column, table.place, platforms) for column in table.columns}
    points = []
    for record in table.records:
        point = {}
        for column, cell in record.cells.items():
            key = keys[column]
            point[key] = cell if is_argument(key) else table.with_decimal_point(record, column)
            if is_macro(key) and point[key] != cell:
                raise UsageError(
                    f'{record.place}: {column} is "{cell}", which is ambiguous; '
                    f"write {point[key]} for a number, or {cell.replace(',', ', ')} for a list"
                )
        if "platform" in point and (path.parent / point["platform"]).is_file():
            point["platform"] = str(path.parent / point["platform"])
        points.append((record.place, point))
    return checked(list(keys.values()), points, platforms)
