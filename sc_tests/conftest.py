"""Fixtures for the tests that run whole programs."""

import os
from pathlib import Path

import pytest
from harness import BUILD, Runner

os.environ.setdefault("ASCSIM_CACHE_DIR", str(BUILD / "cache"))
os.environ.pop("ASCSIM_OPTIONS", None)


@pytest.fixture
def sim(tmp_path: Path) -> Runner:
    return Runner(tmp_path)
