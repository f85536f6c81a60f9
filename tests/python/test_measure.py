"""`measure` on the fake GPU of fake_runtime.cpp, with NumPy arrays as its memory."""

import functools
import json
import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import jsonschema
import numpy as np
import pytest

import gpubench

ROOT = Path(__file__).parents[2]
DRAM = gpubench.peaks("h100-sxm")["dram"]
A = np.arange(64, dtype=np.float32)


def nothing():
    pass


def timed(**options):
    return gpubench.measure(nothing, **({"check": lambda: True} | options))


def doubling(out, **options):
    return gpubench.measure(lambda: np.add(A, A, out=out), outputs=[out], **options)


def program(*args):
    return subprocess.run([os.environ["GPUBENCH"], *args], capture_output=True, text=True)


def test_a_row_has_its_time_rate_and_share():
    out = np.empty_like(A)
    row = doubling(out, bytes=1e8, check=lambda: np.array_equal(out, 2 * A), params={"n": 64})
    assert (row.status, row.id, row.bound) == ("passed", "kernel/n=64/cache=cold", "DRAM")
    assert (row.seconds, row.value) == pytest.approx((100e-6, 1e12))
    assert row.fraction_of_peak == pytest.approx(1e12 / DRAM)
    assert [(k.name, round(k.share, 2)) for k in row.kernels] == [("scale", 0.75), ("add", 0.25)]
    assert all(text in str(row) for text in ("GB/s", "1,000", "29.8%", "passed", "scale"))


def test_the_lower_roof_binds():
    assert timed(flops=5e10, type="Tensor_BF16", bytes=1e6).bound == "compute"
    assert timed(flops=5e7, type="tensor-bf16", bytes=1e8).bound == "DRAM"
    assert timed(bytes=1e7, cache="warm").bound == "L2"
    assert (timed().unit, timed().peak) == ("s", None)


def test_a_rate_above_the_peak_is_suspect():
    assert timed(bytes=1e9).status == "suspect"
    assert timed(flops=1e10, type="fp32").status == "suspect"


def test_without_a_check_a_row_is_timed_and_not_passed():
    row = doubling(np.empty_like(A))
    assert (row.status, row.seconds) == ("unchecked", pytest.approx(100e-6))


@pytest.mark.parametrize("check", [None, lambda: True])
def test_work_that_is_left_out_fails(check):
    out = 2 * A
    half = gpubench.measure(lambda: np.add(A[:32], 1, out=out[:32]), outputs=out, check=check)
    assert (half.status, half.seconds) == ("failed", None)
    assert "32 of 64" in half.reason

    once = functools.cache(lambda: np.add(A, A, out=out))
    assert gpubench.measure(once, outputs=[out], check=check).status == "failed"


def test_only_the_view_is_poisoned():
    whole = np.zeros((4, 6))
    timed(outputs=[whole[1::2, ::-3]])
    assert np.isnan(whole).sum() == np.isnan(whole[1::2, ::-3]).sum() == 4


def test_the_cuda_array_interface_is_taken_too():
    class Wrapped:
        def __init__(self, array):
            self.__cuda_array_interface__ = array.__array_interface__

    out = np.zeros((3, 4), np.float16)
    assert "12 of 12" in timed(outputs=Wrapped(out)).reason
    assert "3 of 3" in timed(outputs=Wrapped(out[:, 1])).reason
    out.flags.writeable = False
    for output in (out, Wrapped(out)):
        with pytest.raises(gpubench.Error, match="read-only"):
            timed(outputs=[output])


def test_setup_restores_an_input_that_is_also_the_output():
    x = A.copy()
    options = {"outputs": [x], "check": lambda: (x == A + 1).all()}
    assert gpubench.measure(lambda: np.add(x, 1, out=x), **options).status == "failed"
    options["setup"] = lambda: np.copyto(x, A)
    assert gpubench.measure(lambda: np.add(x, 1, out=x), **options).status == "passed"


def test_a_check_may_take_the_result():
    assert gpubench.measure(lambda: 2 * A, check=lambda got: got[1] == 2).status == "passed"
    assert gpubench.measure(lambda: 3 * A, check=lambda got: got[1] == 2).status == "failed"


def test_a_result_cannot_pass_by_lying_where_a_right_one_lay():
    def doubling_first(count):
        out = np.empty_like(A)
        np.add(A[:count], A[:count], out=out[:count])
        return out

    for check in (
        lambda got: (got == 2 * A).all(),
        lambda got: np.testing.assert_equal(got / 2, A),
    ):
        rows = [
            gpubench.measure(functools.partial(doubling_first, n), check=check) for n in (64, 32)
        ]
        assert [row.status for row in rows] == ["passed", "failed"]
    assert gpubench.measure(lambda: A, check=lambda _: None).status == "unchecked"
    assert not np.isnan(A).any()


def test_a_check_that_returns_none_must_be_able_to_fail():
    out = np.empty_like(A)
    assert doubling(out, check=lambda: np.testing.assert_equal(out, 2 * A)).status == "passed"
    assert (out == 2 * A).all()
    wrong = doubling(out, check=lambda: np.testing.assert_equal(out, A))
    assert (wrong.status, "not equal" in wrong.reason) == ("failed", True)
    assert doubling(out, check=nothing).status == "unchecked"
    assert timed(check=nothing).status == "unchecked"


@pytest.mark.parametrize("where", ["call", "setup", "check"])
@pytest.mark.parametrize("error", [ZeroDivisionError, RuntimeError, KeyboardInterrupt])
def test_an_exception_is_passed_on_and_leaves_the_module_usable(where, error):
    def fail():
        raise error("mine")

    with pytest.raises(error, match="mine"):
        gpubench.measure(**({"call": nothing} | {where: fail}))
    assert timed().status == "passed"


def test_ctrl_c_stops_a_callable_that_runs_no_python_code():
    with pytest.raises(KeyboardInterrupt):
        gpubench.measure(functools.partial(os.kill, os.getpid(), signal.SIGINT))
    assert timed().status == "passed"


def test_a_slow_host_is_named_and_not_counted():
    row = gpubench.measure(lambda: time.sleep(1e-3))
    assert row.host_seconds > 1e-3 > 5 * row.seconds
    assert "host would bound" in row.warnings[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"call": A}, "must be a function"),
        ({"check": True}, "must be a function"),
        ({"check": lambda: 0.5}, "True or False"),
        ({"check": lambda: A == A}, "True or False"),
        ({"bytes": 0}, "from 1"),
        ({"bytes": float("nan")}, "from 1"),
        ({"bytes": "1GB"}, "a number"),
        ({"flops": 1}, "tensor-bf16"),
        ({"flops": 1, "type": "bf17"}, "bf16"),
        ({"cache": "hot"}, "warm"),
        ({"cache": None}, "a string"),
        ({"outputs": [1]}, "GPU arrays"),
        ({"name": "a/b"}, "named"),
        ({"params": {"cache": 1}}, "option"),
        ({"device": 1}, "no device 1"),
        ({"max_time": 0}, "max_time"),
        ({"call": timed}, "already running"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(gpubench.Error, match=cause):
        gpubench.measure(**({"call": nothing} | options))


def test_a_ranking_leaves_out_what_cannot_be_trusted():
    rows = [timed(name="wrong", check=lambda: False), timed(name="a"), timed(name="b")]
    ranking = gpubench.rank(rows)
    assert [(place.row.name, place.rank) for place in ranking.places] == [
        ("a", 1),
        ("b", 1),
        ("wrong", None),
    ]
    assert ranking.best is rows[1]
    assert "within the noise" in str(ranking)
    with pytest.raises(gpubench.Error, match="no row"):
        _ = gpubench.rank(rows[:1]).best


def sweep(**options):
    return [
        timed(name=name, params={"n": np.int64(n), "dtype": A.dtype}, **options)
        for n in (1, 2)
        for name in ("=cmd()", "$x$")
    ]


def test_saved_rows_are_an_ordinary_result(tmp_path):
    rows = sweep(bytes=1e8, flops=1e9, type="fp32")
    for name in ("a.json", "a.CSV", "a.md", "a.xml"):
        gpubench.save(rows, tmp_path / name)
    saved = tmp_path / "a.json"
    schema = json.loads((ROOT / "docs/result.schema.json").read_text())
    jsonschema.validate(json.loads(saved.read_text()), schema)
    assert gpubench.table(gpubench.load(saved)) == gpubench.table(rows)
    assert gpubench.table(pickle.loads(pickle.dumps(rows))) == gpubench.table(rows)
    assert gpubench.table(rows) in program("show", saved).stdout
    assert ",=cmd" not in (tmp_path / "a.CSV").read_text()
    assert program("compare", saved, saved).returncode == 0

    subprocess.run(
        [sys.executable, ROOT / "tools/plot.py", saved, "-o", f"{tmp_path}/"], check=True
    )
    assert {"kernels.png", "peaks.png", "_x_.png"} <= {path.name for path in tmp_path.iterdir()}


def test_compare_passes_no_row_that_is_lost_wrong_or_unchecked(tmp_path):
    gpubench.save(sweep(), tmp_path / "base.json")
    for rows, code in [(sweep()[::2], 5), (sweep(check=None), 5), (sweep(check=lambda: False), 1)]:
        gpubench.save(rows, tmp_path / "new.json")
        assert program("compare", tmp_path / "base.json", tmp_path / "new.json").returncode == code


@pytest.mark.parametrize(
    ("count", "name", "cause"),
    [(2, "a.json", "different names"), (0, "a.json", "no rows"), (1, "a.txt", "must end in")],
)
def test_a_refused_save_keeps_the_old_file(tmp_path, count, name, cause):
    (tmp_path / name).write_text("old")
    with pytest.raises(gpubench.Error, match=cause):
        gpubench.save(count * [timed()], tmp_path / name)
    assert (tmp_path / name).read_text() == "old"
