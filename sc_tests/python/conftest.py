"""Runs asctile in the test's own process, on the build that is under test."""

import os
import sys

import asc.experimental.asctile as asctile
import pytest
from ascsim.session import session
from harness import BUILD

os.environ["ASCSIM_ROOT"] = str(BUILD)
os.environ.setdefault("ASCSIM_PYTHON", sys.executable)


@pytest.fixture(scope="session", autouse=True)
def output_folder(tmp_path_factory):
    """The session reads its options once, and other tests must not inherit them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASCSIM_OPTIONS", f"--brief -o '{tmp_path_factory.mktemp('asctile')}'")
        session()
    yield
    session().close()


@pytest.fixture(params=["atlas-a2", "atlas-350"])
def platform(request):
    asctile.set_platform("Model", request.param)
    return request.param


@pytest.fixture
def atlas_350():
    asctile.set_platform("Model", "atlas-350")


@pytest.fixture
def atlas_a2():
    asctile.set_platform("Model", "atlas-a2")
