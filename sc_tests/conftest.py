"""Fixtures for the tests that run whole programs."""

import os
from pathlib import Path

import pytest
from harness import BUILD, Runner

os.environ.setdefault("ASCSIM_CACHE_DIR", str(BUILD / "cache"))
os.environ.pop("ASCSIM_OPTIONS", None)


@pytest.fixture(scope="session", autouse=True)
def no_preloading():
    """scripts/sanitize preloads the sanitizer for the tests that load our libraries. Their children do not need it."""
    os.environ.pop("LD_PRELOAD", None)


@pytest.fixture
def sim(tmp_path: Path) -> Runner:
    return Runner(tmp_path)
