"""The choice of the chip."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ascsim import SetupError
from ascsim.installation import root

from ..enums import Backend
from .state import state


class _SocNames(type):
    def __getattr__(cls, name: str) -> "Platform":
        if not name.startswith("Ascend"):
            raise AttributeError(f"Platform has no {name}; its members are SoC names, such as Ascend910B1")
        return Platform(re.sub(r"(?<=B\d)_", "-", name))

    def __getitem__(cls, name: str) -> "Platform":
        return cls.__getattr__(name)

    def __iter__(cls) -> Iterator["Platform"]:
        names = sorted(file.stem for file in (root() / "share" / "ascsim" / "socs").glob("*.toml"))
        return (Platform(name) for name in names if re.match(r"Ascend(910B\d|910_93|950|350)", name))


class Platform(str, metaclass=_SocNames):
    """An SoC, as in `Platform.Ascend910B1`. The platform files say which exist."""

    @property
    def name(self) -> str:
        return self.replace("-", "_")

    @property
    def value(self) -> str:
        return str(self)


def set_platform(
    backend: Backend | str = Backend.Model,
    soc_version: str | os.PathLike[str] | None = None,
    device_id: int | None = None,
    check: bool = True,
    *,
    settings: Mapping[str, Any] | None = None,
) -> None:
    """Chooses the chip for the launches that follow.

    `soc_version` is a Platform, a product's name or a TOML file. `settings` changes platform keys, as --set does.
    Every `device_id` names the one simulated chip, and the installation is looked for whatever `check` says.
    """
    if str(backend) != "Model":
        raise SetupError(f"the backend is {backend}; ascsim has only Backend.Model, and the platform comes after it")
    state().choose("atlas-a2" if soc_version is None else soc_version, settings)
    if device_id is not None:
        state().choose_device(device_id)
