"""Each installation comes from a copy of the checkout, and runs kernels once that copy and its build are gone."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest
from harness import BUILD, EXAMPLES, ROOT, SANITIZED

pytestmark = pytest.mark.skipif(SANITIZED, reason="these tests make builds of their own, without sanitizers")

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    for name in "PYTHONPATH", "ASCSIM_ROOT", "ASCSIM_PYTHON", "VIRTUAL_ENV":
        monkeypatch.delenv(name, raising=False)
    cache = (BUILD / "CMakeCache.txt").read_text()
    (tmp_path / "tmp").mkdir()
    variables = {
        "ASCSIM_CACHE_DIR": tmp_path / "cache",
        "TMPDIR": tmp_path / "tmp",
        "CMAKE_GENERATOR": "Ninja",
        "CXX": re.search(r"^CMAKE_CXX_COMPILER:\w+=(.*)", cache, re.MULTILINE)[1],
        "REUSED_BUILD": BUILD,
        "REUSED_CHECKOUT": ROOT,
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))


def call(*command, cwd=None, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def building(*command):
    return call(*command, CMAKE_CXX_COMPILER_LAUNCHER=Path(__file__).with_name("reuse_objects"))


@pytest.fixture
def checkout(tmp_path):
    """What a commit of the working tree would hold."""
    copy = tmp_path / "checkout"
    for name in call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    return copy


def assert_stands_alone(prefix, ascsim, work, **variables):
    for folder in "ascendc/basic_api/interface", "ascendc/highlevel_api/lib", "tiling":
        assert list((prefix / "include" / folder).glob("*.h"))
    for path in prefix.rglob("*"):
        assert not path.is_symlink(), path
        # pip compiles modules with their paths, and the tests' own Python may lie in the checkout.
        if path.is_file() and path.suffix != ".pyc":
            assert os.fsencode(f"{ROOT}/") not in path.read_bytes(), path
    work.mkdir()
    for name in "add.asc", "example_host.h", "tile_softmax.py":
        shutil.copy(EXAMPLES / name, work)
    assert call(ascsim, "--version") == f"ascsim {VERSION}\n"
    for program in "add.asc", "tile_softmax.py":
        assert call(ascsim, "run", program, cwd=work, **variables).endswith("PASS\n")
    manual = prefix / "share/doc/ascsim"
    for page in manual.glob("docs/*.md"):
        assert all((page.parent / link).exists() for link in re.findall(r"\]\((\.\./[^)#]+)", page.read_text())), page
    call(ascsim, "run", manual / "examples/leaky_relu", "--", "x=float16:8x16", cwd=work, **variables)
    (work / "net.csv").write_text("Layer,M,N,K\none,32,32,32\n")
    assert call(ascsim, "run", "net.csv", cwd=work, **variables).endswith("PASS\n")
    call(ascsim, "sweep", "add.asc", "--vary=chip.cores=2,4", "--plots=none", "-o", "sweep", cwd=work, **variables)


def assert_is_a_library(prefix, work):
    project = shutil.copytree(EXAMPLES / "library", work / "library")
    lists = project / "CMakeLists.txt"
    assert "find_package(ASC REQUIRED)" in lists.read_text()
    lists.write_text(lists.read_text().replace("include(AscsimModel)", "find_package(ascsim REQUIRED)"))
    call("cmake", "-S", project, "-B", project / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", project / "build", "--target", "own_memory")
    assert call(project / "build/own_memory").endswith("PASS\n")


def assert_replays_rtl(prefix, work):
    recording = shutil.copy(ROOT / "sc_tests/formats/0.1/recordings/fixpipe.rec", work)
    assert "PASS" in call(prefix / "bin/ascsim", "replay", recording)
    assert "PASS" in call(prefix / "bin/ascsim-fixpipe-bench", f"+recording={recording}", cwd=work)


def test_a_moved_prefix_and_a_debian_package(tmp_path, checkout):
    build = checkout / "build"
    building("cmake", "-S", checkout, "-B", build, "-DASCSIM_BUILD_TESTS=OFF")
    building("cmake", "--build", build, "--parallel", 2)
    call("cmake", "--install", build, "--prefix", tmp_path / "first")
    call("cpack", "--config", build / "CPackConfig.cmake", "-B", tmp_path / "package")
    shutil.rmtree(checkout)

    prefix = (tmp_path / "first").rename(tmp_path / "moved 前缀")
    assert_stands_alone(prefix, prefix / "bin/ascsim", tmp_path / "work", ASCSIM_PYTHON=sys.executable)
    assert_is_a_library(prefix, tmp_path / "work")
    assert_replays_rtl(prefix, tmp_path / "work")
    shutil.rmtree(prefix)

    (package,) = (tmp_path / "package").glob("*.deb")
    call("dpkg-deb", "--extract", package, tmp_path / "root")
    shutil.rmtree(tmp_path / "package/_CPack_Packages")
    depends = call("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libsystemc", "libhwy", "libboost-json", "clang-19", "python3-numpy"))
    usr = tmp_path / "root/usr"
    assert_stands_alone(usr / "lib/ascsim", usr / "bin/ascsim", tmp_path / "more work", ASCSIM_PYTHON=sys.executable)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip(tmp_path, checkout, source):
    venv = tmp_path / "my venv"
    call(sys.executable, "-m", "venv", "--without-pip", venv)
    (packages,) = venv.glob("lib/python*/site-packages")
    # pip, numpy and scikit-build-core come from the tests' own environment, so no network is needed.
    (packages / "tools.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n")
    pip = [venv / "bin/python", "-m", "pip"]
    options = [
        "--no-index",
        "--no-build-isolation",
        "--no-cache-dir",
        "--config-settings=cmake.define.ASCSIM_BUILD_RTL=OFF",
    ]
    if source == "wheel":
        building(*pip, "wheel", *options, "--no-deps", "--wheel-dir", tmp_path, checkout)
        call(*pip, "install", "--no-index", *tmp_path.glob(f"ascsim-{VERSION}-py3-none-linux_*.whl"))
    else:
        for words in ["init"], ["add", "."], ["-c", "user.name=A", "-c", "user.email=a@b.c", "commit", "-m", "All"]:
            call("git", *words, cwd=checkout)
        building(*pip, "install", *options, f"git+{checkout.as_uri()}")
    shutil.rmtree(checkout)
    shutil.rmtree(tmp_path / "tmp")
    (tmp_path / "tmp").mkdir()

    work = tmp_path / "work"
    assert_stands_alone(packages / "ascsim", venv / "bin/ascsim", work)
    assert call(venv / "bin/python", "tile_softmax.py", cwd=work).endswith("PASS\n")
    assert call(venv / "bin/ascsim-cc", "--version") == f"ascsim-cc {VERSION}\n"
