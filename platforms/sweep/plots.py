"""The figures of a sweep. Each shows the fastest row over whatever it does not show."""

import io
import math
import re
import warnings
from itertools import combinations
from operator import itemgetter
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .folder import Folder
from .results import Row, fastest_by
from .space import is_macro

MAX_LINES = 8
MAX_TICKS = 12
MAX_LABELLED_CELLS = 150
MAX_BARS = 20
TIME = "time (µs)"
STYLE: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "ascsim", "font.size": 9}


def is_number(text: str) -> bool:
    return re.fullmatch(r"-?\d+(\.\d+)?", text) is not None


def label(key: str, value: str) -> str:
    if key.endswith("bytes") and value.isdigit():
        for unit, shift in (("GiB", 30), ("MiB", 20), ("KiB", 10)):
            if int(value) and int(value) % (1 << shift) == 0:
                return f"{int(value) >> shift} {unit}"
    return value or "default"


def describe(row: Row, keys: list[str]) -> str:
    return ", ".join(f"{key.removeprefix('-D')} = {label(key, row[key])}" for key in keys)


def values_of(rows: list[Row], key: str) -> list[str]:
    values = list(dict.fromkeys(row[key] for row in rows))
    return sorted(values, key=float) if all(map(is_number, values)) else values


def new_axes(title: str, height: float = 3.8) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(7, height), layout="constrained")
    axes = figure.add_subplot()
    axes.set_title(title)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def ticks_of(key: str, values: list[str], places: list[float]) -> tuple[list[float], list[str]]:
    every = math.ceil(len(values) / MAX_TICKS)
    return places[::every], [label(key, value) for value in values[::every]]


def time_against(rows: list[Row], key: str, keys: list[str], title: str) -> Figure:
    others = [other for other in keys if other != key and not is_macro(other)]
    while len(fastest_by(rows, others)) > MAX_LINES:
        others.pop()
    hidden = [other.removeprefix("-D") for other in keys if other != key and other not in others]
    figure, axes = new_axes(title + (f": best over {', '.join(hidden)}" if hidden else ""))
    values = values_of(rows, key)
    numeric = all(map(is_number, values))
    places = [float(value) if numeric else float(index) for index, value in enumerate(values)]
    fastest = fastest_by(rows, [*others, key])
    for group, example in fastest_by(rows, others).items():
        times = [fastest.get((*group, value), {}).get("time_us", math.nan) for value in values]
        axes.plot(places, times, marker="o", linestyle="-" if numeric else "", label=describe(example, others))
    if numeric and places[0] > 0 and places[-1] >= 8 * places[0]:
        axes.set_xscale("log")
        axes.minorticks_off()
    axes.set_xticks(*ticks_of(key, values, places))
    axes.set(xlabel=key.removeprefix("-D"), ylabel=TIME)
    axes.set_ylim(0, 1.08 * max(row["time_us"] for row in fastest.values()))
    axes.grid(alpha=0.3)
    if others:
        axes.legend(fontsize=7)
    return figure


def heat_map(rows: list[Row], across: str, down: str, title: str) -> Figure:
    figure, axes = new_axes(f"{title}: best {TIME}")
    xs, ys = values_of(rows, across), values_of(rows, down)
    fastest = fastest_by(rows, [across, down])
    times = [[fastest.get((x, y), {}).get("time_us", math.nan) for x in xs] for y in ys]
    image = axes.imshow(times, origin="lower", aspect="auto", cmap="Blues", interpolation="none")
    figure.colorbar(image, label=TIME)
    low, high = image.get_clim()
    statuses = {(row[across], row[down]): row["status"] for row in rows}
    for j, y in enumerate(ys if len(xs) * len(ys) <= MAX_LABELLED_CELLS else []):
        for i, x in enumerate(xs):
            text = f"{times[j][i]:.4g}" if (x, y) in fastest else statuses.get((x, y), "")
            dark = (x, y) in fastest and times[j][i] > 0.4 * low + 0.6 * high
            axes.text(i, j, text, ha="center", va="center", fontsize=8, color="white" if dark else "black")
    axes.set_xticks(*ticks_of(across, xs, list(range(len(xs)))))
    axes.set_yticks(*ticks_of(down, ys, list(range(len(ys)))))
    axes.set(xlabel=across.removeprefix("-D"), ylabel=down.removeprefix("-D"))
    return figure


def pareto_front(rows: list[Row], keys: list[str], title: str) -> Figure:
    figure, axes = new_axes(f"{title}: time against on-chip memory")
    best = {(row["on_chip_bytes"] / 2**20, row["time_us"]): row for row in reversed(rows) if row["best"]}
    front = sorted(place for place, row in best.items() if row["pareto"])
    axes.plot(*zip(*best, strict=True), ".", color="0.65", label="architectures, each with its best macros")
    axes.step(*zip(*front, strict=True), where="post", marker="o", label="Pareto front")
    for place in front if len(front) <= MAX_LINES else []:
        text = ", ".join(label(key, best[place][key]) for key in keys if not is_macro(key))
        axes.annotate(text, place, xytext=(4, 4), textcoords="offset points", fontsize=7)
    axes.set(xlabel="local memories of all cores, and L2 (MiB)", ylabel=TIME)
    axes.margins(0.12)
    axes.grid(alpha=0.3)
    axes.legend(fontsize=7)
    return figure


def cost_fronts(rows: list[Row], keys: list[str], title: str) -> Figure:
    """Each pair of time, energy and area, with the points that nothing beats in both."""
    figure = Figure(figsize=(11, 3.8), layout="constrained")
    figure.suptitle(f"{title}: Pareto fronts")
    names = {"time_us": TIME, "energy_j": "energy (J)", "area_mm2": "area (mm²)"}
    good = [row for row in rows if row["status"] == "ok"]
    for index, (down, across) in enumerate(combinations(names, 2), 1):
        axes = figure.add_subplot(1, 3, index, xlabel=names[across], ylabel=names[down])
        front: list[Row] = []
        for row in sorted(good, key=itemgetter(across, down)):
            if not front or row[down] < front[-1][down]:
                front.append(row)
        axes.plot([row[across] for row in good], [row[down] for row in good], ".", color="0.65")
        axes.step([row[across] for row in front], [row[down] for row in front], where="post", marker="o")
        for row in front if len(front) <= MAX_LINES else []:
            text = ", ".join(label(key, row[key]) for key in keys)
            axes.annotate(text, (row[across], row[down]), xytext=(4, 4), textcoords="offset points", fontsize=7)
        axes.margins(0.15)
        axes.grid(alpha=0.3)
    return figure


def tornado(ranking: list[Row], title: str) -> Figure:
    shown = ranking[:MAX_BARS][::-1]
    figure, axes = new_axes(f"{title}: sensitivity", 1.2 + 0.24 * len(shown))
    for side, name, offset in (("low", "lower value", 0.2), ("high", "higher value", -0.2)):
        changes = [row.get(f"{side}_change_percent", 0) for row in shown]
        axes.barh([index + offset for index in range(len(shown))], changes, 0.4, label=name)
    names = [
        f"{row['key']} ({' / '.join(label(row['key'], row[v] or '-') for v in ('low_value', 'high_value'))})"
        for row in shown
    ]
    axes.set_yticks(range(len(shown)), names)
    axes.axvline(0, color="black", linewidth=0.6)
    axes.set_xlabel("change of time (%)")
    axes.legend(fontsize=7)
    return figure


def draw(folder: Folder, extension: str, title: str, rows: list[Row], keys: list[str], ranking: list[Row]) -> None:
    keys = sorted((key for key in keys if len(values_of(rows, key)) > 1), key=is_macro)
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a font that lacks a glyph of the user's text
        if ranking:
            figures = {"sensitivity": tornado(ranking, title)}
        else:
            figures = {f"time-vs-{key.removeprefix('-D')}": time_against(rows, key, keys, title) for key in keys}
            if len(keys) >= 2:
                figures["heatmap"] = heat_map(rows, keys[0], keys[1], title)
            if keys and not is_macro(keys[0]):
                figures["pareto"] = pareto_front(rows, keys, title)
                figures["time-energy-area"] = cost_fronts(rows, keys, title)
        for name, figure in figures.items():
            image = io.BytesIO()
            figure.savefig(image, format=extension, dpi=130, metadata={"Date": None} if extension == "svg" else None)
            folder.write(f"plots/{name}.{extension}", image.getvalue())
