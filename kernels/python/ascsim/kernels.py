"""The kernels of a source: `module.Name[blocks](arguments)`."""

import functools
import numbers
import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .arrays import describe
from .errors import CompileError
from .installation import store
from .library import Library
from .memory import Allocation
from .report import Report
from .scalars import DTYPES
from .session import session
from .signature import Signature, Value

MAX_BLOCKS = 65535
_INSTANCE = "ascsim_instance"


def _integer(what: str, given: object, least: int, most: int) -> int:
    if not isinstance(given, numbers.Integral) or not least <= int(given) <= most:
        raise ValueError(f"{what} is {given!r}; give one integer from {least} to {most}")
    return int(given)


def block_count(given: object) -> int:
    return _integer("the number of blocks", given, 1, MAX_BLOCKS)


class Kernel:
    """`kernel[blocks](arguments)` launches it, waits, and returns a Report."""

    def __init__(self, name: str, library: Library, export: str) -> None:
        self.name, self._library = name, library
        # It may have overloads.
        self._signatures = {
            number: Signature(
                name, entry["parameter_names"].split(",")[:-1], [*map(Value.from_json, entry["parameters"])]
            )
            for number, entry in enumerate(library.exports)
            if entry["name"] == export and "parameters" in entry
        }

    def __repr__(self) -> str:
        return f"<kernel {'; '.join(signature.text for signature in self._signatures.values())}>"

    def __call__(self, *args: Any, **keywords: Any) -> Report:
        raise TypeError(f"launch a kernel with its number of blocks: {self.name}[blocks](...)")

    def __getitem__(self, launch: int | np.integer[Any] | tuple[int, int]) -> Callable[..., Report]:
        """The bytes of dynamic UB may follow the number of blocks, as between <<< and >>>."""
        blocks, ub_bytes = launch if isinstance(launch, tuple) and len(launch) == 2 else (launch, 0)
        request = {
            "blocks": block_count(blocks),
            "dynamic_ub_bytes": _integer("the size of dynamic UB", ub_bytes, 0, 2**32 - 1),
        }
        return functools.partial(self._launch, request)

    def _launch(self, request: dict[str, Any], /, *args: Any, **keywords: Any) -> Report:
        number, words, allocations = self._choose_overload(args, keywords)
        request = request | {"library": str(self._library.file), "export": number, "arguments": words}
        return session().launch(self._library.recipe.chip, request, allocations)

    def _choose_overload(
        self, args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> tuple[int, list[Any], list[Allocation]]:
        fitting, refusals = [], []
        for number, signature in self._signatures.items():
            try:
                fitting.append((number, *signature.pack(args, keywords)))
            except (TypeError, ValueError) as error:
                refusals.append(
                    (TypeError if isinstance(error, TypeError) else ValueError)(f"{signature.text}: {error}")
                )
        if len(fitting) > 1:
            texts = " and ".join(self._signatures[number].text for number, _, _ in fitting)
            raise TypeError(f"the arguments fit {texts}; give those kernels different names")
        if not fitting:
            raise (
                refusals[0] if len(refusals) == 1 else TypeError("\n".join(["no overload fits:", *map(str, refusals)]))
            )
        return fitting[0]


def _template_argument(given: Any) -> str:
    if isinstance(given, bool | np.bool_):
        return str(given).lower()
    if isinstance(given, str | numbers.Integral):
        return str(given)
    if isinstance(given, np.dtype) or (isinstance(given, type) and issubclass(given, np.generic)):
        for kind, dtypes in DTYPES.items():
            if dtypes[0] == np.dtype(given).name:
                return kind
    raise TypeError(f"a template argument is {describe(given)}; give a dtype, an integer, a bool, or C++ in a string")


class Template:
    """`template[arguments]` compiles that instance of a kernel template, and gives it as a Kernel."""

    def __init__(self, library: Library, entry: dict[str, Any]) -> None:
        self.name: str = entry["name"]
        self._library, self._entry = library, entry
        self._instances: dict[str, Kernel] = {}

    def __repr__(self) -> str:
        return f"<kernel template {self.name}<{', '.join(self._parameters)}>>"

    @property
    def _parameters(self) -> list[str]:
        return [name or "_" for name in self._entry["template_parameters"].split(",")[:-1]]

    def __getitem__(self, arguments: Any) -> Kernel:
        listed: Sequence[Any] = arguments if isinstance(arguments, tuple) else [arguments]
        name = f"{self.name}<{', '.join(map(_template_argument, listed))}>"
        if name not in self._instances:
            self._instances[name] = Kernel(name, self._instantiate(name), _INSTANCE)
        return self._instances[name]

    def _instantiate(self, name: str) -> Library:
        source = os.path.join(self._library.recipe.folder, self._library.source)
        if "\n" in source or ('"' in source and ">" in source):
            raise CompileError(f"C++ cannot include {source!r}; move it to a path without quotes and line breaks")
        included = f"<{source}>" if '"' in source else f'"{source}"'
        names = self._entry["parameter_names"]
        text = (
            f"#include {included}\n"
            f'#line 1 "ascsim.load"\n'
            f'static const auto* const {_INSTANCE} = ::ascsim::api::export_kernel("", "{_INSTANCE}", "{names}",\n'
            f"    &{name});\n"
        )
        try:
            return Library(str(store(text)), self._library.recipe)
        except CompileError as error:
            usage = f"{self.name}[{', '.join(self._parameters)}][blocks](...)"
            raise CompileError(f"{name} does not compile; a launch is {usage}\n{error}", error.status) from None


class Module:
    """Each kernel is an attribute. `module["space::Name"]` tells those of different namespaces apart."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._kernels: dict[str, Kernel | Template] = {}
        for entry in library.exports:
            if "parameters" in entry:
                self._kernels[entry["name"]] = Kernel(entry["name"], library, entry["name"])
            else:
                self._kernels.setdefault(entry["name"], Template(library, entry))
        if not self._kernels:
            raise CompileError(f"{library.source} defines no kernel; mark one __global__, and check the #if around it")

    def __repr__(self) -> str:
        return f"<kernels of {self._library.source} on {self._library.recipe.chip.name}: {', '.join(self._kernels)}>"

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        raise TypeError(f"only an operator project can be called; launch a kernel, as in module.{dir(self)[0]}[8](...)")

    def __dir__(self) -> list[str]:
        return sorted({name.rpartition("::")[2] for name in self._kernels})

    def __getitem__(self, name: str) -> Any:
        """A Kernel or a Template: only the source knows which."""
        matches = [name] if name in self._kernels else [each for each in self._kernels if each.endswith(f"::{name}")]
        if len(matches) > 1:
            raise KeyError(f"{name} may be {' or '.join(matches)}; write module[{matches[0]!r}]")
        if not matches:
            raise KeyError(f"{self._library.source} has no kernel {name}; it has {', '.join(self._kernels)}")
        return self._kernels[matches[0]]

    def __getattr__(self, name: str) -> Any:
        if "_kernels" not in vars(self):  # while it is copied
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None
