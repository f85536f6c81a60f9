"""Takes arrays of any framework, by the CUDA array interface or by DLPack."""

import math
from collections.abc import Iterable
from typing import Any

from gpubench._core import Array, Error

READ_ONLY = "an output is read-only, so it cannot be poisoned; use check=lambda result: ..."


def is_array(candidate: object) -> bool:
    return hasattr(candidate, "__dlpack__") or hasattr(candidate, "__cuda_array_interface__")


def from_interface(interface: dict[str, Any]) -> Array:
    address, is_read_only = interface["data"]
    if is_read_only:
        raise Error(READ_ONLY)
    item_bytes = int(interface["typestr"][2:])
    if strides := interface.get("strides"):
        return Array.from_address(address, item_bytes, interface["shape"], strides)
    return Array.from_address(address, item_bytes, [math.prod(interface["shape"])], [item_bytes])


def as_array(output: Any) -> Array:
    if not is_array(output):
        raise Error(f"outputs must be GPU arrays, and one is a {type(output).__name__}")
    # The interface comes first, because only it says that a JAX array is read-only. It has no name
    # for some types, such as fp8, and each framework then raises an exception of its own.
    try:
        interface = output.__cuda_array_interface__
    except Exception:
        try:
            return Array.from_dlpack(output)
        except TypeError:
            raise Error(
                f"a {type(output).__name__} in outputs gives no writable view of its memory: "
                "it may be read-only or sparse, or need detach() from its gradient"
            ) from None
    return from_interface(interface)


def as_list(outputs: Any) -> list[object]:
    """A single array is iterable too, but must not be taken apart."""
    return [outputs] if is_array(outputs) or not isinstance(outputs, Iterable) else list(outputs)
