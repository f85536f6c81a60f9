"""Turns a call's arguments into what the harness takes."""

import math
import numbers
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Literal, SupportsFloat

from gpubench import _core
from gpubench._arrays import as_list, output_view
from gpubench._checks import CheckedByResult, takes_an_argument, verdict
from gpubench._core import Error, Row


def as_param(value: object) -> bool | int | float | str:
    """A number stays one if JSON holds it exactly. All else, such as a dtype, becomes text."""
    if isinstance(value, bool):
        return value
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) <= 2**53 else str(value)
    if isinstance(value, numbers.Real) and math.isfinite(value):
        return float(value)
    return str(value)


def as_number(option: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, SupportsFloat):
        raise Error(f"{option} must be a number, and is {value!r}")
    return float(value)


def require(option: str, value: object, kind: Any, what: str) -> None:
    if not isinstance(value, kind):
        raise Error(f"{option} must be {what}, and is a {type(value).__name__}")


def measure(
    call: Callable[[], object],
    *,
    bytes: SupportsFloat | None = None,
    flops: SupportsFloat | None = None,
    type: str | None = None,
    cache: Literal["cold", "warm"] = "cold",
    outputs: Iterable[object] | object = (),
    check: Callable[[], object] | Callable[[Any], object] | None = None,
    setup: Callable[[], object] | None = None,
    name: str | None = None,
    params: Mapping[str, object] | None = None,
    device: int | None = None,
    max_time: float = 0.25,
) -> Row:
    """Times the GPU work of `call`, checks it, and compares it with the GPU's peak.

    Args:
        call: Starts the work, in any streams. It is called many times.
        bytes: What one call must read and write.
        flops: The arithmetic of one call. It needs `type`, such as "fp32" or "tensor-bf16".
        cache: "cold" empties the GPU's cache before each call, and "warm" does not.
        outputs: Arrays that a call writes whole. They are overwritten before each call.
        check: Returns whether the result is right, or asserts it. If it takes an argument, it gets
            what `call` returned. Without a check, the row's status is "unchecked".
        setup: Runs before each call, untimed, for work that changes its input.
        name: Names the row, together with `params`. By default it is the function's name.
        device: By default the GPU that holds `outputs`, or else the current one.
        max_time: The seconds after which sampling stops, even if the times are not steady.

    Raises:
        Error: For bad input, no usable GPU, or an error on the GPU. What `call`, `check` or `setup`
            raise is passed on unchanged.
    """
    require("call", call, Callable, "a function, such as lambda: kernel(x)")
    for option, function in (("check", check), ("setup", setup)):
        require(option, function, (Callable, None.__class__), "a function")
    for option, text in (("name", name), ("type", type), ("cache", cache or 0)):
        require(option, text, str | None, "a string")
    require("params", params, Mapping | None, "a dict")
    require("device", device, int | None, "a GPU's index")
    own_name = str(getattr(call, "__name__", ""))
    # This list keeps the arrays alive, if `outputs` made them on the way.
    arrays = as_list(outputs)
    judge = None if check is None else partial(verdict, check)
    if check is not None and takes_an_argument(check):
        checked = CheckedByResult(call, check, setup, has_outputs=bool(arrays))
        call, judge = checked.call, partial(checked.verdict)
    return _core.measure(
        call=call,
        name=(own_name if own_name.isidentifier() else "kernel") if name is None else name,
        params=[(str(key), as_param(value)) for key, value in (params or {}).items()],
        bytes=None if bytes is None else as_number("bytes", bytes),
        flops=None if flops is None else as_number("flops", flops),
        type=type,
        cache=cache,
        outputs=[output_view(array) for array in arrays],
        check=judge,
        setup=setup,
        device=device,
        max_time=as_number("max_time", max_time),
    )
