"""ascsim.load."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from .kernels import Module
from .library import Library, Recipe
from .projects import Project
from .session import session

PathName = str | os.PathLike[str]


def _macro(name: str, value: object) -> str:
    return name if value is None else f"{name}={int(value) if isinstance(value, bool) else value}"


def _listed(what: str, given: Iterable[PathName]) -> list[str]:
    if isinstance(given, str | os.PathLike):
        raise TypeError(f"{what} is {given!r}; put it in a list")
    return [os.fspath(each) for each in given]


def load(
    source: PathName,
    platform: PathName | None = None,
    *,
    defines: Mapping[str, object] | None = None,
    settings: Mapping[str, object] | None = None,
    includes: Iterable[PathName] = (),
    flags: Iterable[str] = (),
) -> Module | Project:
    """Compiles an .asc or .cpp source and returns its kernels, or an operator project and returns its operators.

    `platform` is a product, an SoC or a TOML file, and `settings` changes its keys, as --set does. `defines` holds
    macros, `includes` the folders of headers, and `flags` more flags for ascsim-cc.
    """
    path = os.fspath(source)
    if not os.path.exists(path):
        raise FileNotFoundError(f"{path}: no such source file or project folder")
    for what, given in ("defines", defines), ("settings", settings):
        if not isinstance(given, Mapping | None):
            raise TypeError(f"{what} is {given!r}; give a dict of names and values")
    options = [
        *(f"--define={_macro(name, value)}" for name, value in (defines or {}).items()),
        *(f"--include={os.path.abspath(folder)}" for folder in _listed("includes", includes)),
        *(f"--compiler-flag={flag}" for flag in _listed("flags", flags)),
    ]
    recipe = Recipe(session().choose(platform, settings), tuple(options), Path.cwd())
    # The program may change its folder, and faults and reports have to find the source from anywhere.
    path = os.path.abspath(path)
    if os.path.isdir(path):
        return Project(path, recipe, settings, platform is None and not session().has_platform)
    return Module(Library(path, recipe))
