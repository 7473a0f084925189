"""Prints the seconds that numpy takes for one head of attention in float32, by tiles of 128 rows."""

import sys
import timeit

import numpy as np

WIDTH = 128
q, k, v = np.random.default_rng(1).standard_normal((3, int(sys.argv[1]), WIDTH), np.float32)
out = np.empty_like(q)


def attend() -> None:
    for row in range(0, len(q), WIDTH):
        scores = q[row : row + WIDTH] @ k.T * np.float32(WIDTH**-0.5)
        weights = np.exp(scores - scores.max(axis=1, keepdims=True))
        out[row : row + WIDTH] = weights @ v / weights.sum(axis=1, keepdims=True)


print(min(timeit.repeat(attend, number=1, repeat=3)))
