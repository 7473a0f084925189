"""Builds kernels and runs them on the simulated chip, which lives in a worker process."""
