"""Speed, as ratios measured in one run. Import the shared part as `from benchmarks.common import ...`."""
