"""Takes arrays of any framework, by the CUDA array interface or by DLPack."""

import copy
import math
from collections.abc import Iterable
from typing import Any

from gpubench._core import Array, Error


def is_array(candidate: object) -> bool:
    return hasattr(candidate, "__dlpack__") or hasattr(candidate, "__cuda_array_interface__")


def from_interface(interface: dict[str, Any]) -> Array:
    address = interface["data"][0]
    item_bytes = int(interface["typestr"][2:])
    if strides := interface.get("strides"):
        return Array.from_address(address, item_bytes, interface["shape"], strides)
    return Array.from_address(address, item_bytes, [math.prod(interface["shape"])], [item_bytes])


def interface_of(array: Any) -> dict[str, Any] | None:
    # The interface has no name for types such as fp8, and each framework then raises its own error.
    try:
        return dict(array.__cuda_array_interface__)
    except Exception:
        return None


def view(array: Any) -> Array:
    if interface := interface_of(array):
        return from_interface(interface)
    try:
        return Array.from_dlpack(array)
    except TypeError:
        raise Error(
            f"a {type(array).__name__} in outputs gives no writable view of its memory: "
            "it may be read-only or sparse, or need detach() from its gradient"
        ) from None


def output_view(output: object) -> Array:
    if not is_array(output):
        raise Error(f"outputs must be GPU arrays, and one is a {type(output).__name__}")
    # JAX's arrays are immutable, but its DLPack capsules do not say so.
    interface = interface_of(output)
    if type(output).__module__.startswith("jax") or (interface and interface["data"][1]):
        raise Error("a read-only output cannot be poisoned; use check=lambda result: ... instead")
    return view(output)


def as_list(arrays: Any) -> list[object]:
    """A single array is iterable too, but must not be taken apart."""
    if arrays is None:
        return []
    return [arrays] if is_array(arrays) or not isinstance(arrays, Iterable) else list(arrays)


def poisoned_copy(result: object) -> object | None:
    """Of an array, or of a tuple or list with arrays. None if there is no GPU array to copy."""
    parts = list(result) if isinstance(result, tuple | list) else [result]
    try:
        twin = copy.deepcopy(result) if any(map(is_array, parts)) else None
        pairs = zip(parts, twin if isinstance(twin, tuple | list) else [twin], strict=False)
        for part, twin_part in pairs:
            if is_array(twin_part) and view(twin_part).address != view(part).address:
                view(twin_part).poison()
    except (Error, RuntimeError, TypeError):
        # It is on the host, say, or part of a graph of gradients.
        return None
    return twin
