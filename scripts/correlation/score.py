"""The error of simulated times."""

import math
from itertools import combinations
from statistics import fmean, median

from .times import PIPES, TOTALS, Row


def scored_column(row: Row) -> str:
    """The task's time, else the timed region's, else the longest pipe's."""
    return next(
        (column for column in TOTALS if column in row.measured), max(row.measured, key=row.measured.__getitem__)
    )


def error(row: Row, column: str | None = None) -> float:
    """Relative. A row that did not run is wrong by 100%."""
    column = column or scored_column(row)
    return row.simulated.get(column, 0) / row.measured[column] - 1


def busiest_pipe_agrees(row: Row) -> bool | None:
    pipes = [column for column in PIPES if column in row.measured]
    if len(pipes) < 2:
        return None
    return bool(row.simulated) and max(pipes, key=row.measured.__getitem__) == max(pipes, key=row.simulated.__getitem__)


def ordered_pairs(rows: list[Row]) -> list[bool]:
    """For each two rows of an example that differ by over 10% on silicon: whether they come out in that order."""
    verdicts = []
    for a, b in combinations(rows, 2):
        column = scored_column(a)
        if a.example and a.example == b.example and column == scored_column(b):
            gap = math.log(a.measured[column] / b.measured[column])
            if abs(gap) > math.log(1.1):
                verdicts.append(
                    bool(a.simulated and b.simulated) and gap * (a.simulated[column] - b.simulated[column]) > 0
                )
    return verdicts


def summary(rows: list[Row]) -> dict[str, str]:
    errors = [abs(error(row)) for row in rows]
    predicted = [abs(error(row)) for row in rows if row.role != "fitted"]
    busiest = [verdict for row in rows if (verdict := busiest_pipe_agrees(row)) is not None]
    pairs = ordered_pairs(rows)
    figures = {
        "Rows that ran": f"{sum(bool(row.simulated) for row in rows)} of {len(rows)}",
        "Median error": f"{median(errors):.1%}",
        "Mean error": f"{fmean(errors):.1%}",
        "Within 15%": f"{sum(value <= 0.15 for value in errors)} of {len(rows)}",
        "Median error, rows not fitted to": f"{median(predicted):.1%}" if predicted else "",
        "Busiest pipe right": f"{sum(busiest)} of {len(busiest)}",
        "Pairs in the right order": f"{sum(pairs)} of {len(pairs)}",
    }
    for column in PIPES:
        values = [abs(error(row, column)) for row in rows if column in row.measured and row.simulated]
        figures[f"Median error of `{column}`"] = f"{median(values):.0%}" if values else ""
    return figures
