"""Fits platform values to measured times on a model that is linear in each value."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

NOISE = 0.03  # relative errors under this count by their square, and larger ones by their size
PULL = 0.02  # what it costs to move a key across its whole range, in errors of a family
SWEEPS = 400


@dataclass(frozen=True)
class Bounds:
    least: float
    prior: float
    most: float


@dataclass
class Sample:
    family: str
    weight: float  # within its family
    error: float  # simulated / measured - 1, at the values from which the slopes were taken
    slopes: Vector  # of the error, for each key


def fit(samples: list[Sample], at: Vector, bounds: list[Bounds]) -> Vector:
    """Each family has one vote, however many rows it has, and rows that no key explains do not drag the others."""
    least, prior, most = (
        np.array([getattr(each, name) for each in bounds], float) for name in ("least", "prior", "most")
    )
    votes = np.array(
        [one.weight / sum(each.weight for each in samples if each.family == one.family) for one in samples]
    )
    slopes = np.array([sample.slopes for sample in samples]).reshape(len(samples), len(bounds))
    values = prior.copy()
    errors = np.array([sample.error for sample in samples]) + slopes @ (values - at)
    pull = PULL / (most - least) ** 2
    for _ in range(SWEEPS):
        for key, slope in enumerate(slopes.T):
            weighted = votes * slope / np.maximum(np.abs(errors), NOISE)
            step = -(weighted @ errors + pull[key] * (values[key] - prior[key])) / (weighted @ slope + pull[key])
            step = np.clip(values[key] + step, least[key], most[key]) - values[key]
            values[key] += step
            errors += slope * step
    return values
