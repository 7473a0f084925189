"""Operator projects: `project(x=x, alpha=0.5)` infers, tiles and launches, and returns the outputs."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .arrays import describe, is_array
from .errors import CompileError
from .installation import Chip
from .library import Recipe, ask_about
from .memory import Part, allocate, pointer_to
from .session import session
from .tensors import Tensor, input_tensor, output_tensor

Groups = dict[str, list[Tensor]]


@dataclass(frozen=True)
class _Parameter:
    name: str
    count: str  # required, optional or dynamic
    dtypes: list[str]
    is_read_on_host: bool

    def members(self, value: Any) -> list[tuple[str, Any]]:
        if value is None:
            return []
        if self.count == "dynamic" and (
            isinstance(value, list) or (isinstance(value, tuple) and all(map(is_array, value)))
        ):
            return [(f"{self.name}[{index}]", member) for index, member in enumerate(value)]
        return [(self.name, value)]


def _checked(reply: dict[str, Any], refusal: type[Exception]) -> dict[str, Any]:
    if reply.get("error") == "build":
        raise CompileError(reply["text"].strip().removeprefix("ascsim: error: "), reply["status"])
    if "error" in reply:
        raise (ValueError if reply["error"] == "tiling" else refusal)(reply["text"])
    return reply


def _attribute_text(name: str, value: Any, is_text: bool) -> str:
    if is_text and isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    try:
        if not is_text and not isinstance(value, str):
            return (
                json.dumps(value, default=lambda each: each.tolist()).replace("Infinity", "inf").replace("NaN", "nan")
            )
    except AttributeError:
        pass
    raise TypeError(f"the attribute {name} is given {describe(value)}, but it is {'a' if is_text else 'no'} string")


class Operator:
    """A call takes the OpDef's inputs, then its attributes, by place or by name. It returns an array or a tuple."""

    def __init__(self, entry: dict[str, Any], chip: Chip, project: dict[str, Any]) -> None:
        self.name: str = entry["type"]
        self._accepts: str = entry["accepts"]
        self._inputs, self._outputs = ([_Parameter(**each) for each in entry[key]] for key in ("inputs", "outputs"))
        self._attributes = {each["name"]: each["is_text"] for each in entry["attributes"]}
        self._positional = [*(parameter.name for parameter in self._inputs), *self._attributes]
        self._chip, self._project = chip, project

    def __repr__(self) -> str:
        return f"<operator {self._accepts}>"

    def takes(self, name: str) -> bool:
        return name in self._positional or any(name == parameter.name for parameter in self._outputs)

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        try:
            given = self._bind(args, keywords)
            inputs = self._input_tensors(given)
            stated = {
                output.name: [output_tensor(*member) for member in output.members(given[output.name])]
                for output in self._outputs
                if output.name in given and output.name not in inputs
            }
            attributes = {
                name: _attribute_text(name, given[name], is_text)
                for name, is_text in self._attributes.items()
                if given.get(name) is not None
            }
        except TypeError as error:
            raise TypeError(f"{error}\n{self._accepts}") from None
        with session().lock:
            results = self._run(inputs, self._plan(inputs, stated, attributes))
        return results[0] if len(results) == 1 else tuple(results)

    def _bind(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
        if len(args) > len(self._positional):
            raise TypeError(f"{self.name} has {len(self._positional)} inputs and attributes, but is given {len(args)}")
        given = dict(zip(self._positional, args, strict=False))
        for keyword, value in keywords.items():
            name = keyword if self.takes(keyword) else keyword.removesuffix("_")  # as in lambda_
            if not self.takes(name):
                raise TypeError(f"{self.name} has no input, attribute or output {keyword}")
            if name in given:
                raise TypeError(f"{self.name} is given {name} twice")
            given[name] = value
        return given

    def _input_tensors(self, given: Mapping[str, Any]) -> Groups:
        """Plain numbers prefer the type of an input before them."""
        inputs: Groups = {}
        for parameter in (each for each in self._inputs if given.get(each.name) is not None):
            seen = [tensor.dtype for tensors in inputs.values() for tensor in tensors]
            dtypes = [dtype for dtype in seen if dtype in parameter.dtypes] + (parameter.dtypes or seen)
            inputs[parameter.name] = [input_tensor(*each, dtypes) for each in parameter.members(given[parameter.name])]
        return inputs

    def _plan(self, inputs: Groups, stated: Groups, attributes: dict[str, str]) -> Groups:
        """Every output, with its type and shape."""
        described = {
            key: {name: [tensor.request for tensor in tensors] for name, tensors in groups.items()}
            for key, groups in (("inputs", inputs), ("outputs", stated))
        }
        for parameter in (each for each in self._inputs if each.is_read_on_host and each.name in inputs):
            for entry, tensor in zip(described["inputs"][parameter.name], inputs[parameter.name], strict=True):
                values = tensor.in_gm()
                entry["values"] = values.astype(values.dtype.newbyteorder("=")).tobytes().hex()
        request = self._project | described | {"operator": self.name, "attributes": attributes}
        planned = _checked(session().exchange(self._chip, request, []), TypeError)["outputs"]
        outputs: Groups = {}
        for parameter, entries in zip(self._outputs, planned, strict=True):
            known = inputs.get(parameter.name) or stated.get(parameter.name) or []
            outputs[parameter.name] = [
                known[i] if i < len(known) and known[i].array is not None
                else Tensor(parameter.name, entry["dtype"], tuple(entry["shape"]))
                for i, entry in enumerate(entries)
            ]  # fmt: skip
        for tensor in (tensor for tensors in outputs.values() for tensor in tensors):
            if tensor.array is not None and not tensor.array.flags.writeable:
                raise ValueError(f"{self.name} writes {tensor.name}, but that array is read-only; pass a copy")
        return outputs

    def _run(self, inputs: Groups, outputs: Groups) -> list[Any]:
        written = {id(tensor): tensor.array is None for tensors in outputs.values() for tensor in tensors}
        tensors = {id(tensor): tensor for groups in (inputs, outputs) for each in groups.values() for tensor in each}
        parts = {key: Part(tensor.in_gm(), key in written, tensor.name) for key, tensor in tensors.items()}
        allocations = allocate(list(parts.values()))
        pointers = {key: pointer_to(part, allocations) for key, part in parts.items()}
        for key, is_fresh in written.items():
            allocations[pointers[key]["array"]].is_fresh = is_fresh
        request = {
            key: [[pointers[id(tensor)] for tensor in groups.get(parameter.name, ())] for parameter in parameters]
            for key, groups, parameters in (("inputs", inputs, self._inputs), ("outputs", outputs, self._outputs))
        }
        reply = session().exchange(self._chip, request, allocations)
        session().record(reply)
        results = []
        for parameter, entries in zip(self._outputs, reply["outputs"], strict=True):
            members = [
                tensor.result(parts[id(tensor)].array, tuple(entry["shape"]))
                for tensor, entry in zip(outputs[parameter.name], entries, strict=True)
            ]
            results.append(members if parameter.count == "dynamic" else members[0] if members else None)
        return results


class Project:
    """Calling it calls its only operator, or the one that `op=NAME` names. Each is an attribute too."""

    def __init__(
        self, folder: str, recipe: Recipe, settings: Mapping[str, object] | None, chooses_platform: bool
    ) -> None:
        self._folder, chip = folder, recipe.chip
        request: dict[str, Any] = {"folder": folder, "options": recipe.options}
        answer = _checked(ask_about(folder, request | {"chooses_platform": chooses_platform}, chip), CompileError)
        if "platform" in answer:
            chip = session().choose(answer["platform"], settings)
            answer = _checked(ask_about(folder, request | {"chooses_platform": False}, chip), CompileError)
        request["load"] = uuid.uuid4().hex
        self._operators = {entry["type"]: Operator(entry, chip, request) for entry in answer["operators"]}

    def __repr__(self) -> str:
        return f"<operators of {self._folder}: {', '.join(self._operators)}>"

    def __dir__(self) -> list[str]:
        return list(self._operators)

    def __getitem__(self, name: str) -> Any:
        """An Operator. The name may also be that of its file, as in add_custom."""
        if name in self._operators:
            return self._operators[name]
        for operator in self._operators.values():
            if operator.name.lower() == str(name).replace("_", "").lower():
                return operator
        raise KeyError(f"{self._folder} has no operator {name}; it has {', '.join(self._operators)}")

    def __getattr__(self, name: str) -> Any:
        if "_operators" not in vars(self):  # while it is copied
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        first, *others = self._operators.values()
        if not others and ("op" not in keywords or first.takes("op")):
            return first(*args, **keywords)
        if "op" not in keywords:
            raise TypeError(
                f"{self._folder} has several operators; choose with op=NAME among {', '.join(self._operators)}"
            )
        try:
            operator = self[keywords.pop("op")]
        except KeyError as error:
            raise TypeError(*error.args) from None
        return operator(*args, **keywords)
