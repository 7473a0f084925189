"""Ranks platform keys by what 20% less and 20% more do to the time."""

import math
from dataclasses import dataclass

from .errors import UsageError
from .platforms import Key, Platforms, canonical_value, number_text
from .request import Request
from .results import Row
from .session import Session
from .space import Point, Space, cross

LOW, HIGH = 0.8, 1.2
COLUMNS = [
    *("key", "effect_percent", "value", "low_value", "high_value", "time_us"),
    *("low_change_percent", "high_change_percent", "low_status", "high_status", "format"),
]


@dataclass(frozen=True)
class Study:
    space: Space
    tilings: list[Point]
    steps: dict[str, tuple[str, str | None, str | None]]  # by key: its value, the lower and the higher


def step(key: Key, value: float, factor: float, platforms: Platforms, settings: list[str]) -> str | None:
    """The possible value nearest to the scaled one. A count moves by one at least, and a power of two by a factor."""
    if key.type == "real":
        candidates = [float(f"{value * factor:.6g}")]
    else:
        unit = 1 if key.unit != "bytes" else 1024 if value >= 8192 else 64 if value >= 512 else 8
        distance = max(1, round(value * abs(factor - 1) / unit)) * unit
        candidates = [value - distance, value // 2] if factor < 1 else [value + distance, value * 2]
    for text in (number_text(candidate) for candidate in candidates if candidate > 0):
        if platforms.objection([*settings, f"{key.name}={text}"]) is None:
            return text
    return None


def best_of(session: Session, architecture: Point, tilings: list[Point]) -> Row:
    results = [session.result_of(architecture | tiling) for tiling in tilings]
    return min(results, key=lambda result: result.get("time_us", math.inf))


def plan(request: Request, platforms: Platforms, session: Session, named: list[Key], tilings: Space) -> Study:
    keys = platforms.load(platforms.base).keys
    values = {name: key.value for name, key in keys.items()}
    for setting in request.settings:
        name, _, text = setting.partition("=")
        key = platforms.key(name.strip())
        values[key.name] = canonical_value(key, text.strip())
    for key in named:
        if key.type not in ("whole", "real") or float(values[key.name]) == 0:
            raise UsageError(f"--vary {key.name}: its value {values[key.name]} cannot be scaled; name another key")
    chosen = named or [
        key
        for key in keys.values()
        if key.present
        and key.type in ("whole", "real")
        and float(values[key.name]) != 0
        and not key.name.endswith(("chip.arch", "alignment_bytes"))
    ]
    # The base point sets every key to its own value, so that the run says which of them cannot matter.
    base = {key.name: values[key.name] for key in chosen}
    points = [base | tiling for tiling in tilings.points]
    session.run(points)
    reference = best_of(session, base, tilings.points)
    if reference["status"] != "ok":
        raise UsageError(
            f"--sensitivity needs a base point that runs; it is {reference['status']}: {reference['message']}"
        )
    idle = [
        session.result_of(point)["unused_settings"] for point in points if session.result_of(point)["status"] == "ok"
    ]
    steps = {}
    for key in chosen:
        if named or not all(key.name in unused for unused in idle):
            low, high = (step(key, float(base[key.name]), f, platforms, request.settings) for f in (LOW, HIGH))
            steps[key.name] = (base[key.name], low, high)
    moved = [{key: value} for key, (_, *sides) in steps.items() for value in sides if value is not None]
    return Study(cross([Space(list(steps), [base, *moved]), tilings]), tilings.points, steps)


def rank(study: Study, session: Session) -> list[Row]:
    """The effect is the change of time from 0.8 to 1.2 times the value; other steps are scaled to that."""
    time = best_of(session, study.space.points[0], study.tilings)["time_us"]
    rows = []
    for key, (value, *sides) in study.steps.items():
        row: Row = {"key": key, "value": value, "time_us": time}
        samples = [(float(value), time)]
        for side, moved in zip(("low", "high"), sides, strict=True):
            result = {"status": "invalid"} if moved is None else best_of(session, {key: moved}, study.tilings)
            row |= {f"{side}_value": moved or "", f"{side}_status": result["status"]}
            if moved is not None and result["status"] == "ok":
                row[f"{side}_change_percent"] = round(100 * (float(result["time_us"]) / time - 1), 3)
                samples.append((float(moved), result["time_us"]))
        (low, slow), (high, fast) = min(samples), max(samples)
        slope = math.log(fast / slow) / math.log(high / low) if high > low else 0
        rows.append(row | {"effect_percent": round(100 * ((HIGH / LOW) ** slope - 1), 3)})
    return sorted(rows, key=lambda row: -abs(math.log1p(row["effect_percent"] / 100)))
