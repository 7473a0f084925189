"""Finds ascsim, and asks it for platforms and builds."""

import hashlib
import json
import os
import shutil
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

from ..compiler.target import Target
from ..errors import CodegenError, SetupError

_MOST_SOURCES = 2000


@cache
def root() -> Path:
    """The folder that holds bin/ascsim: an installation, or a build folder."""
    package = Path(os.path.abspath(__file__)).parents[4]  # the folder that holds asc/
    on_path = shutil.which("ascsim")
    if chosen := os.environ.get("ASCSIM_ROOT"):
        candidates = [Path(chosen).absolute()]
    else:
        # The package lies in share/ascsim/python of an installation, or in kernels/python of a checkout.
        candidates = [package / "../../..", package / "../../build"]
        candidates += [Path(on_path).resolve().parents[1]] if on_path else []
    for folder in (Path(os.path.normpath(candidate)) for candidate in candidates):
        if (folder / "bin" / "ascsim-worker").is_file():
            return folder
    problem = f"ASCSIM_ROOT is {chosen}, which has no bin/ascsim-worker" if chosen else "ascsim cannot be found"
    raise SetupError(f"{problem}; put ascsim on PATH, or set ASCSIM_ROOT to its build folder or install prefix")


def _ascsim(*arguments: str, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    command = [str(root() / "bin" / "ascsim"), *arguments]
    return subprocess.run(command, capture_output=True, text=True, errors="surrogateescape", cwd=folder, check=False)


def load_target(platform: str, settings: tuple[str, ...]) -> Target:
    done = _ascsim("platforms", platform, *(f"--set={setting}" for setting in settings), "--json")
    if done.returncode != 0:
        raise SetupError(done.stderr.strip().removeprefix("ascsim: error: "))
    values = json.loads(done.stdout)
    return Target.from_platform(values["name"], values)


def _store(source: str) -> Path:
    """Keeps a source beside ascsim's build cache, which recognises a file that has not changed."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("ASCSIM_CACHE_DIR") or caches / "ascsim").absolute() / "asctile"
    file = folder / (hashlib.sha256(source.encode()).hexdigest()[:32] + ".asc")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
        if status.st_uid != os.getuid() or status.st_mode & 0o022:
            raise PermissionError("others can write to it")
        if not file.exists():
            with suppress(FileNotFoundError):  # another process is trimming too
                for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-_MOST_SOURCES]:
                    old.unlink()
            partial = file.with_suffix(f".{os.getpid()}")
            partial.write_text(source)
            partial.replace(file)
    except OSError as error:
        raise SetupError(
            f"cannot use the cache {folder}: {error}; set ASCSIM_CACHE_DIR to a folder of your own"
        ) from None
    return file


def build(source: str, platform: str, settings: tuple[str, ...], debug: bool, afresh: bool) -> Path:
    """The kernel as a shared library, from ascsim's build cache if it has been built before."""
    options = [f"--platform={platform}", *(f"--set={setting}" for setting in settings), "-X-shared", *["-X-g"] * debug]
    file = _store(source)
    done = _ascsim("build", file.name, *options, folder=file.parent)
    if afresh and done.returncode == 0:
        Path(done.stdout.strip()).unlink()
        done = _ascsim("build", file.name, *options, folder=file.parent)
    if done.returncode != 0:
        raise CodegenError(f"the generated Ascend C does not compile:\n{done.stderr.strip()}")
    return Path(done.stdout.strip())
