"""Each kind of installation runs a user's kernels from another folder."""

import os
import shutil
import subprocess
import sys

import pytest
from harness import BUILD, EXAMPLES, ROOT


def call(*command, cwd=ROOT):
    clean = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "ASCSIM_ROOT")}
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, text=True, env=clean | {"ASCSIM_PYTHON": sys.executable}
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def moved_prefix(folder):
    call("cmake", "--install", BUILD, "--prefix", folder / "first")
    prefix = (folder / "first").rename(folder / "moved 前缀")
    return prefix, prefix / "bin/ascsim"


def debian_package(folder):
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder / "package")
    (package,) = (folder / "package").glob("*.deb")
    depends = call("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libsystemc", "libhwy", "clang-19"))
    call("dpkg-deb", "--extract", package, folder / "root")
    return folder / "root/usr/lib/ascsim", folder / "root/usr/bin/ascsim"


@pytest.mark.parametrize("install", [moved_prefix, debian_package])
def test_an_installation_stands_alone(tmp_path, install):
    prefix, ascsim = install(tmp_path)
    for folder in "ascendc/basic_api/interface", "ascendc/highlevel_api/lib", "tiling":
        assert list((prefix / "include" / folder).glob("*.h"))
    assert not [path for path in prefix.rglob("*") if path.is_symlink()]
    assert str(ROOT) not in call("ldd", prefix / "bin/ascsim", prefix / "bin/ascsim-worker")
    work = tmp_path / "work"
    work.mkdir()
    for name in "add.asc", "example_host.h", "tile_softmax.py":
        shutil.copy(EXAMPLES / name, work)
    for program in "add.asc", "tile_softmax.py":
        assert call(ascsim, "run", program, cwd=work).endswith("PASS\n")
    project = "cmake_minimum_required(VERSION 3.22)\nproject(p CXX)\nfind_package(ascsim REQUIRED)\n"
    (work / "CMakeLists.txt").write_text(
        project + "get_target_property(links ascsim::model INTERFACE_LINK_LIBRARIES)\n"
    )
    call("cmake", work, "-B", work / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
