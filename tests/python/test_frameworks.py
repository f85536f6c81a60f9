"""`measure` on a real GPU. Each test is skipped where its framework is not installed."""

import functools
import os
import signal
import statistics
import subprocess
import sys
import threading
import time

import pytest

import gpubench

N = 1 << 24


def need(name):
    if os.environ.get("GPUBENCH_REQUIRE_GPU") == "1":
        return __import__(name)
    try:
        gpubench.peaks()
    except gpubench.Error as error:
        pytest.skip(str(error))
    return pytest.importorskip(name)


@pytest.fixture
def torch():
    return need("torch")


@pytest.fixture
def abc(torch):
    return torch.rand(3, N, device="cuda").unbind()


def adding(torch, abc, call=None, **options):
    a, b, c = abc
    defaults = {"bytes": 3 * a.nbytes, "outputs": [c], "check": lambda: torch.equal(c, a + b)}
    return gpubench.measure(call or (lambda: torch.add(a, b, out=c)), **(defaults | options))


@pytest.mark.parametrize("cache", ["cold", "warm"])
@pytest.mark.parametrize("mebibytes", [1, 4, 8, 16, 24, 32, 48, 64, 128, 256, 1024])
def test_an_honest_kernel_passes_under_its_peak_at_any_size(torch, cache, mebibytes):
    a, c = torch.rand(2, mebibytes << 18, device="cuda").unbind()
    for outputs in ([c], []):
        options = {"outputs": outputs, "cache": cache, "check": lambda: True}
        fill = gpubench.measure(lambda: c.fill_(1.5), bytes=c.nbytes, **options)
        copy = gpubench.measure(lambda: torch.neg(a, out=c), bytes=2 * c.nbytes, **options)
        print(fill, copy, sep="\n")
        assert (fill.status, copy.status) == ("passed", "passed"), (fill, copy)


def test_work_that_is_left_out_or_overstated_does_not_pass(torch, abc):
    a, b, c = abc
    assert "runs a kernel" in adding(torch, abc, lambda: None).reason
    half = adding(torch, abc, lambda: torch.add(a[::2], b[::2], out=c[::2]), check=None)
    assert f"{N // 2} of {N}" in half.reason
    assert adding(torch, abc, lambda: torch.sub(a, b, out=c)).status == "failed"
    assert adding(torch, abc, bytes=6 * a.nbytes).status == "suspect"


def test_streams_graphs_and_waits_on_the_host_give_the_same_time(torch, abc):
    a, b, c = abc
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        torch.add(a, b, out=c)

    def on_stream():
        with torch.cuda.stream(stream):
            torch.add(a, b, out=c)

    def waiting():
        time.sleep(3e-3)
        torch.add(a, b, out=c)
        torch.cuda.synchronize()

    def on_thread():
        thread = threading.Thread(target=on_stream)
        thread.start()
        thread.join()

    plain = adding(torch, abc)
    for call in (on_stream, graph.replay, waiting, on_thread):
        row = adding(torch, abc, call)
        assert row.status == "passed", row
        assert row.seconds == pytest.approx(plain.seconds, rel=0.1), row
        assert row.clock_hz == pytest.approx(plain.clock_hz, rel=0.1), row


def test_each_kernel_gets_its_share(torch, abc):
    a, b, _ = abc
    row = gpubench.measure(lambda: (a + b + a).sum().item())
    assert row.kernels[0].launches == 2
    assert any("reduce" in kernel.name for kernel in row.kernels)
    assert any(kernel.name == "memcpy" for kernel in row.kernels)
    assert sum(kernel.seconds for kernel in row.kernels) == pytest.approx(row.seconds, rel=0.05)


@pytest.mark.parametrize("name", ["uint8", "int64", "bfloat16", "float8_e4m3fn", "complex128"])
def test_outputs_of_any_type_and_layout_are_judged(torch, name):
    dtype = getattr(torch, name)
    # Random bytes, some of which equal the poison.
    source = torch.randint(256, (64, 96, 80), dtype=torch.uint8, device="cuda").view(dtype)
    source[0].view(torch.uint8).fill_(255)
    whole = torch.zeros_like(source)
    part, out = (each.permute(2, 0, 1)[:, ::2, 1:] for each in (source, whole))
    assert gpubench.measure(lambda: out.copy_(part), outputs=out).status == "unchecked"
    assert not whole[1::2].view(torch.uint8).any()
    assert gpubench.measure(lambda: out[1:].copy_(part[1:]), outputs=out).status == "failed"


def test_a_new_result_cannot_pass_by_lying_where_a_right_one_lay(torch, abc):
    a, b, c = abc
    torch.add(a, b, out=c)

    def add_first(count):
        out = torch.empty_like(a)
        torch.add(a[:count], b[:count], out=out[:count])
        return out

    for count, status in [(N, "passed"), (N // 2, "failed")]:
        call = functools.partial(add_first, count)
        assert (
            gpubench.measure(call, check=lambda got: torch.testing.assert_close(got, c)).status
            == status
        )


def test_host_arrays_are_refused(torch):
    with pytest.raises(gpubench.Error, match="GPU can write"):
        gpubench.measure(lambda: None, outputs=[torch.zeros(4)])


def test_setup_is_not_in_the_time(torch, abc):
    a, b, c = abc
    row = adding(torch, abc, lambda: c.add_(b), setup=lambda: c.copy_(a))
    assert (row.status, len(row.kernels)) == ("passed", 1)


def test_a_matrix_product_is_bound_by_the_tensor_cores(torch):
    a = torch.randn(4096, 4096, device="cuda", dtype=torch.float16)
    row = gpubench.measure(lambda: a @ a, flops=2 * 4096**3, type="tensor-fp16", bytes=3 * a.nbytes)
    assert (row.status, row.bound) == ("unchecked", "compute")


def test_an_exception_or_ctrl_c_in_the_trace_leaves_the_process_usable(torch, abc):
    a, b, c = abc
    for action, error in [
        (lambda: 1 / 0, ZeroDivisionError),
        (lambda: signal.raise_signal(signal.SIGINT), KeyboardInterrupt),
    ]:
        calls = iter(range(1000))

        def setup(action=action, calls=calls):
            time.sleep(3e-3)
            if next(calls) == 3:
                action()

        with pytest.raises(error):
            adding(torch, abc, setup=setup)
        assert adding(torch, abc).status == "passed"
    assert torch.equal(c, a + b)


def test_a_fault_on_the_gpu_is_an_error_and_not_a_crash():
    need("cupy")
    code = """
import cupy, gpubench
kernel = cupy.RawKernel('extern "C" __global__ void wild() { *(volatile int*)8 = 1; }', "wild")
for _ in range(2):
    try:
        gpubench.measure(lambda: kernel((1,), (1,), ()))
    except gpubench.Error as error:
        print(error)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout.count("illegal")) == (0, 2), done


def test_cupy():
    cupy = need("cupy")
    a, c = cupy.random.rand(N), cupy.empty(N)
    row = gpubench.measure(
        lambda: cupy.add(a, a, out=c),
        bytes=2 * a.nbytes,
        outputs=c,
        check=lambda: (c == 2 * a).all(),
    )
    assert row.status == "passed"


def test_jax():
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = need("jax")
    a = jax.random.uniform(jax.random.key(1), (N,))
    double = jax.jit(lambda x: 2 * x)
    row = gpubench.measure(
        lambda: double(a), bytes=2 * a.nbytes, check=lambda c: (c == a + a).all()
    )
    assert (row.status, len(row.kernels)) == ("passed", 1)
    assert not jax.numpy.isnan(a).any()
    for output in (a, a.astype("bfloat16")):
        with pytest.raises(gpubench.Error, match="read-only"):
            gpubench.measure(lambda: double(a), outputs=[output])


def test_the_time_is_that_of_pytorchs_trace_before_and_after_it(torch, abc):
    a, b, c = abc
    before = adding(torch, abc, cache="warm")
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        for _ in range(20):
            torch.add(a, b, out=c)
        torch.cuda.synchronize()
    traced = statistics.median(e.device_time for e in profile.events() if e.device_time) / 1e6
    after = adding(torch, abc, cache="warm")
    assert (before.status, after.status) == ("passed", "passed")
    assert [before.seconds, after.seconds] == pytest.approx([traced, traced], rel=0.1)
