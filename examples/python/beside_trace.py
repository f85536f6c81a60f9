"""Times `torch.add` from 1 us to 10 ms: by gpubench, by PyTorch's profiler, and by `do_bench`."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import torch
import triton

import gpubench

T = TypeVar("T")


def traced_us(call: Callable[[], object]) -> float:
    calls = 30
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        for _ in range(calls):
            call()
        torch.cuda.synchronize()
    # PyTorch splits a very large addition into several equal kernels.
    kernels = [event.device_time for event in profile.events() if event.device_time]
    return float(statistics.median(kernels) * round(len(kernels) / calls))


def with_ms(function: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return function(), 1e3 * (time.perf_counter() - start)


print(f"{'elements':>13} | us: trace     warm     cold do_bench | ms: warm   cold do_bench")
# The first size comes twice, because each timer sets itself up when it is first used.
for n in [1 << 10, 1 << 10, 1 << 18, 1 << 20, 1 << 22, 1 << 24, 3 << 24, 1 << 28, 5 << 29]:
    a, b, c = (torch.rand(n, device="cuda") for _ in range(3))
    call = partial(torch.add, a, b, out=c)
    measure = partial(
        gpubench.measure,
        call,
        bytes=3 * a.nbytes,
        outputs=[c],
        check=partial(torch.equal, c, a + b),
    )
    warm, warm_ms = with_ms(partial(measure, cache="warm"))
    cold, cold_ms = with_ms(measure)
    theirs, their_ms = with_ms(partial(triton.testing.do_bench, call, return_mode="median"))
    times = [traced_us(call), 1e6 * (warm.seconds or 0), 1e6 * (cold.seconds or 0), 1e3 * theirs]
    print(
        f"{n:13,} |  {' '.join(f'{us:8.2f}' for us in times)} | "
        f"{warm_ms:8.1f} {cold_ms:6.1f} {their_ms:8.1f}  {warm.status}, {cold.status}"
    )
