"""The built program on a real GPU."""

import json
import os
import re
import shutil
import signal
import subprocess
import time

import pytest

GPU_IS_REQUIRED = os.environ.get("GPUBENCH_REQUIRE_GPU") == "1"
IS_NVIDIA = os.environ.get("GPUBENCH_VENDOR") != "amd"
LONG_RUN = ["banks", "--width", "32,64", "--stride", "0..380"]


def lacks(what):
    """For what a machine that is meant to run everything must have."""
    (pytest.fail if GPU_IS_REQUIRED else pytest.skip)(what)


def expect_nothing_missing(reasons):
    missing = re.compile("was not found|is too old|this build|this CUPTI|would take")
    if GPU_IS_REQUIRED and IS_NVIDIA:
        assert not [reason for reason in reasons if reason and missing.search(reason)]


@pytest.fixture(autouse=True)
def _needs_gpu(gpubench):
    done = gpubench("device")
    if done.returncode == 3:
        lacks(done.stderr.strip())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_finished_rows(program, stop):
    command = [program, *LONG_RUN, "--json", "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        time.sleep(3)
        process.send_signal(stop)
        result = json.load(process.stdout)
    assert process.returncode == -stop
    assert result["run"]["interrupted"]
    assert [result["results"][i]["status"] for i in (0, -1)] == ["passed", "skipped"]


def test_a_second_process_makes_the_figure_suspect(program, gpubench):
    if "(sm_" not in gpubench("device").stdout:
        pytest.skip("only NVIDIA GPUs are known to share by time slices")
    with subprocess.Popen([program, *LONG_RUN], stdout=subprocess.DEVNULL) as other:
        time.sleep(1.5)
        done = gpubench("shmem", "--mode", "load", "--width", "32")
        smoke = gpubench("smoke")
        other.kill()
    assert done.returncode == 5
    assert "another process" in done.stdout
    assert smoke.returncode == 5


def test_energy_gives_power_above_idle_or_says_why_not(gpubench):
    done = gpubench("shmem", "--mode", "load", "--width", "128", "--energy", "--json", "-")
    (row,) = json.loads(done.stdout)["results"]
    metrics = row["metrics"]
    assert row["status"] == "passed"
    if metrics["watts"] is None:
        assert metrics["energy_reason"]
    else:
        assert metrics["watts"] > metrics["idle_watts"] > 0


@pytest.mark.parametrize(
    "args", ["shmem --width 64 --mode mixed", "banks --width 32 --stride 2", "global --mode copy"]
)
def test_counters_agree_or_say_why_there_are_none(gpubench, args):
    done = gpubench(*args.split(), "--counters", "--json", "-")
    assert done.returncode == 0, done.stdout
    for row in json.loads(done.stdout)["results"]:
        ratio = row["metrics"]["counted_over_claimed"]
        assert row["metrics"]["counters_reason"] or ratio == pytest.approx(1, abs=0.03)
        expect_nothing_missing([row["metrics"]["counters_reason"]])


def test_an_idle_gpu_is_healthy(gpubench):
    done = gpubench("smoke", "--json", "-")
    assert json.loads(done.stdout)["devices"][0]["health"]["verdict"] == "healthy", done.stdout
    assert done.returncode == 0


def test_what_the_gpu_cannot_give_is_refused(gpubench):
    for args in (("shmem", "--device", "999"), ("global", "--size", "100TB")):
        done = gpubench(*args)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


@pytest.mark.parametrize("tool", ["memcheck", "racecheck", "initcheck", "synccheck"])
@pytest.mark.parametrize(
    "args",
    [
        "shmem --threads 96 --mode all --width all",
        "layout --tile 24x40 --element 16 --access row-store:128,ldmatrix",
        "staging --depth 2 --tile 22KiB --size 30MB",
        "hash --op all --queries 5001 --size 1001",
        "banks --mode store --width 32 --stride 2",
        "global --width 32,128 --size 100003",
        "cache --width 32,128 --size 3000001",
        "latency --size 5001",
        "stride --width 128 --stride 3001 --offset 3",
        "atomics --sharers 3",
        "transfer --size 100003",
        "compute",
        "roofline --intensity 4096 --type fp32",
        "launch --threads 100",
        "spmv --matrix power-law,stencil --rows 30001 --kernel thread,warp,balanced --cache warm",
        "spmv --matrix power-law --rows 100001 --kernel sorted --cache warm",
        "trsm --kernel tiled --n 150 --tile 70",
        "tasks --kernel stream,graph,resident --n 100 --tile 40",
        "batched-gemm --shapes skewed --max-size 150 --count 70 --kernel block,grouped",
        "factor --n 3,13,27,50 --count 11 --kernel on-chip",
        "gemm --n 101 --kernel cutoff,split --inputs wide --threshold 100",
    ],
)
def test_compute_sanitizer_is_clean(program, tmp_path, tool, args):
    if not IS_NVIDIA:
        pytest.skip("compute-sanitizer is for NVIDIA GPUs")
    if not shutil.which("compute-sanitizer"):
        lacks("compute-sanitizer is not on PATH")
    sanitizer = ["compute-sanitizer", "--tool", tool, "--error-exitcode", "9"]
    done = subprocess.run(
        [*sanitizer, program, *args.split(), "--profile", "--json", tmp_path / "a.json"],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    rows = json.loads((tmp_path / "a.json").read_text())["results"]
    expect_nothing_missing(row["reason"] for row in rows)
