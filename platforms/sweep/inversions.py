"""Finds the points of a sweep at which more of a resource is slower, and says what changed there."""

import re
from collections import defaultdict

from .results import Row, fastest_by
from .space import is_macro

TOLERANCE = 1.03
RESOURCE = re.compile(
    r"chip\.(cores|vector_cores_per_core|standalone_vector_cores|clock_mhz)|l2\.clock_mhz|cube\.[mkn]"
    r"|.*\.(size_bytes|bandwidth_gb_per_s|bytes_per_cycle|\w+_ports|\w+_depth|requests_in_flight)"
)


def cause(less: Row, more: Row, macros: list[str]) -> str:
    def grew(column: str, factor: float = TOLERANCE) -> bool:
        return bool(more[column] > factor * less[column])

    if changed := [f"{key[2:]} = {more[key]}" for key in macros if more[key] != less[key]]:
        return f"its best macros differ ({', '.join(changed)})"
    for column, what in ("hbm_read_bytes", "reads from HBM"), ("l2_bytes", "moves through L2"):
        if grew(column):
            return f"the program {what} {more[column]} bytes, not {less[column]}"
    if more["instructions"] != less["instructions"]:
        return f"the program tiles itself into {more['instructions']} instructions, not {less['instructions']}"
    if more["bound"] != less["bound"]:
        return f"it is bound by {more['bound']}, not by {less['bound']}"
    return "the same instructions meet differently in banks or in HBM's channels"


def inversions(rows: list[Row], keys: list[str]) -> list[str]:
    """A line for each key and each architecture on its ladder that is slower than one with less."""
    macros = [key for key in keys if is_macro(key)]
    architecture = [key for key in keys if not is_macro(key)]
    found = []
    for key in filter(RESOURCE.fullmatch, architecture):
        others = [other for other in architecture if other != key]
        ladders: dict[tuple[str, ...], list[Row]] = defaultdict(list)
        for row in fastest_by(rows, architecture).values():
            if row[key]:
                ladders[tuple(row[other] for other in others)].append(row)
        for ladder in ladders.values():
            ladder.sort(key=lambda row: float(row[key]))
            fastest = ladder[0]
            for row in ladder:
                if row["time_us"] > TOLERANCE * fastest["time_us"]:
                    where = "".join(f", {other} = {row[other]}" for other in others)
                    slower = row["time_us"] / fastest["time_us"] - 1
                    row["inversion"] = f"{slower:.0%} slower than {key} = {fastest[key]}: {cause(fastest, row, macros)}"
                    found.append(f"{key} = {row[key]}{where} is {row['inversion']}")
                fastest = min(fastest, row, key=lambda each: each["time_us"])
    return found
