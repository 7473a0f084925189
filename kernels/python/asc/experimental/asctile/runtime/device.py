"""`asc.lib.runtime`: what a host program asks of its device. A launch has ended when it returns."""

from enum import Enum
from typing import Any

from ascsim import SetupError
from ascsim.session import session

from ..errors import not_implemented
from .config import Platform, set_platform
from .state import state


class Stream:
    """Launches run in the order of their calls, which every set of streams allows."""


class DeviceModuleType(Enum):
    RT_MODULE_TYPE_AICORE = "AI Core"
    RT_MODULE_TYPE_VECTOR_CORE = "vector core"


class DeviceInfoType(Enum):
    INFO_TYPE_CORE_NUM = "number of cores"


_DEFAULT_STREAM = Stream()


def use_model(custom_lib_prefix: str | None = None) -> None:
    """There is no other backend."""


def use_npu(custom_lib_prefix: str | None = None) -> None:
    raise SetupError("ascsim has only Backend.Model; leave out use_npu")


def is_model() -> bool:
    return True


is_available = is_initialized = is_model


def set_soc_version(soc_version: str) -> None:
    set_platform(soc_version=soc_version)


def get_soc_version() -> Platform:
    return Platform(state().target.soc)


def current_platform() -> str:
    return state().target.soc


def default_device() -> int:
    return 0


def device_count() -> int:
    return 1


def current_device() -> int:
    return state().device


def set_device(device_id: int) -> None:
    state().choose_device(device_id)


def reset_device(device_id: int | None = None) -> None:
    """The next launch finds a chip with empty caches."""
    with session().lock:
        session().close()


def device_info(module_type: DeviceModuleType, info_type: DeviceInfoType, device_id: int | None = None) -> int:
    target = state().target
    DeviceInfoType(info_type)
    is_vector = DeviceModuleType(module_type) == DeviceModuleType.RT_MODULE_TYPE_VECTOR_CORE
    return target.cores * (target.vector_cores if is_vector else 1)


def current_stream(device_id: int | None = None) -> Stream:
    return _DEFAULT_STREAM


def create_stream(priority: int = 0) -> Stream:
    return Stream()


def synchronize(stream_handle: Stream | None = None, timeout: int = 0) -> None:
    """Waits for a launch that another thread is making."""
    with session().lock:
        pass


synchronize_device = destroy_stream = synchronize


def __getattr__(name: str) -> Any:
    raise not_implemented(f"asc.lib.runtime.{name}", "pass arrays to a launch, which moves them itself")
