"""Ranks 50 configurations of a Triton kernel, and times `triton.testing.do_bench` on the same.

It saves sweep.json, for `gpubench compare` and `gpubench-plot sweep.json -o sweep.html`.
"""

import itertools
import statistics
import time
from functools import partial

import torch
import triton
import triton.language as tl

import gpubench


@triton.jit
def saxpy(x: tl.tensor, y: tl.tensor, z: tl.tensor, block: tl.constexpr) -> None:
    i = tl.program_id(0) * block + tl.arange(0, block)
    tl.store(z + i, 2 * tl.load(x + i) + tl.load(y + i))


x, y, z = torch.rand(3, 1 << 24, device="cuda")
expected = 2 * x + y
rows, ours, theirs = [], [], []
for block, warps in itertools.product([64 << i for i in range(10)], [2, 4, 8, 16, 32]):
    call = partial(saxpy[(len(x) // block,)], x, y, z, block, num_warps=warps)
    call()  # Compiles, which neither timer should pay for.
    start = time.perf_counter()
    rows.append(
        gpubench.measure(
            call,
            name="saxpy",
            params={"warps": warps, "block": block},
            bytes=3 * x.nbytes,
            flops=2 * len(x),
            type="fp32",
            outputs=[z],
            check=lambda: torch.equal(z, expected),
        )
    )
    middle = time.perf_counter()
    triton.testing.do_bench(call)
    ours.append(middle - start)
    theirs.append(time.perf_counter() - middle)

print(gpubench.rank(rows))
gpubench.save(rows, "sweep.json")
for name, seconds in (("gpubench", ours), ("do_bench", theirs)):
    print(f"{name}: {sum(seconds):.2f} s, a median of {1e3 * statistics.median(seconds):.1f} ms")
