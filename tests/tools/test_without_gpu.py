"""The built program, as a user or a script meets it on a machine without a GPU."""

import csv
import io
import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
SCHEMA = json.loads((DOCS / "result.schema.json").read_text())
NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1", "HIP_VISIBLE_DEVICES": "-1"}
PLAN = ("shmem", "--for", "k80")


def valid(text):
    document = json.loads(text)
    pytest.importorskip("jsonschema").validate(document, SCHEMA)
    return document


def test_no_gpu_is_one_line_exit_3_and_still_json(gpubench):
    for command in ("shmem", "device", "all", "smoke"):
        done = gpubench(command, "--json", "-", **NO_GPU)
        assert done.returncode == 3
        assert done.stderr.startswith("gpubench: no usable GPU: ")
        assert done.stderr.count("\n") == 1
        assert valid(done.stdout)["results"] == []


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("shmen", "unknown command 'shmen'"),
        ("shmem --mode lod", "--mode: unknown value 'lod'"),
        ("shmem --widht 32", "unknown option '--widht'; the nearest are --width"),
        ("tasks --n 1,024", "write 1,024 without it"),
        ("spmv --matrix a.mtx,stencil", "repeat the option"),
        ("layout --swizzle Swizzle<3,3,3>", "such as 3,3,3"),
        ("shmem --mode", "--mode"),
        ("shmem --device first", "--device: 'first'"),
        ("shmem --seed -1", "--seed: '-1'"),
        ("shmem --max-time 0", "--max-time"),
        ("shmem --for h100", "h100-sxm"),
        ("shmem --for k80 --device 0", "excludes"),
        ("shmem --csv -", "only one format"),
        ("shmem --csv missing/a.csv", "cannot write missing/a.csv: No such file"),
        ("shmem --csv .", "it is a directory"),
        ("shmem --csv a --markdown ./a", "would replace a"),
        ("shmem --arch-table none.json", "cannot read none.json: No such file"),
        ("global --for k80 --size 1TB", "free"),
        ("all --only shmem,shmen", "--only: unknown benchmark 'shmen'"),
        ("all --only shmem --skip shmem", "leave no benchmark"),
        ("compare h200 h200 --threshold 0.03", "write 0.03% or 3%"),
        ("compare h200", "NEW"),
        ("show .", "cannot read .: Is a directory"),
        ("show /dev/zero", "over the limit of 64 MiB"),
    ],
)
def test_bad_usage_is_one_line_exit_2_and_still_json(gpubench, tmp_path, args, cause):
    command, *rest = args.split()
    done = gpubench(command, "--json", "-", *rest, **NO_GPU)
    assert done.returncode == 2
    assert cause in done.stderr
    assert done.stderr.count("\n") == 1
    assert cause in valid(done.stdout)["run"]["error"]
    assert not list(tmp_path.iterdir())


def test_an_output_does_not_replace_a_workloads_input(gpubench, tmp_path):
    (tmp_path / "shapes.csv").write_text("1,2,3\n")
    done = gpubench(
        "batched-gemm", "--for", "h100-sxm", "--shapes", "shapes.csv", "--csv", "./shapes.csv"
    )
    assert (done.returncode, (tmp_path / "shapes.csv").read_text()) == (2, "1,2,3\n")


def test_every_listed_benchmark_plans_to_the_schema_and_has_help(gpubench):
    for benchmark in json.loads(gpubench("list", "--json", "-").stdout)["benchmarks"]:
        rows = valid(gpubench(benchmark["name"], "--for", "h100-sxm", "--json", "-").stdout)
        assert {row["status"] for row in rows["results"]} - {"skipped"} == {"planned"}
        help_text = gpubench(benchmark["name"], "--help").stdout
        assert all(f"--{axis['name']} " in help_text for axis in benchmark["axes"])


def test_the_manuals_table_adds_a_gpu_without_rebuilding(gpubench, tmp_path):
    manual = (DOCS / "architectures.md").read_text()
    (tmp_path / "next.json").write_text(manual.split("```json")[1].split("```")[0])
    done = gpubench("device", "--arch-table", "next.json", "--for", "next-1", "--json", "-")
    peaks = {row["params"]["limit"]: row["peak"] for row in valid(done.stdout)["results"]}
    assert peaks["tensor-fp16"]["value"] == 160 * 16384 * 2e9
    assert peaks["shared-load-128"]["source"] == "Its whitepaper"
    assert peaks["shared-load-64"]["standing"] == "inferred"


def test_names_ignore_letter_case(gpubench):
    shouted = gpubench("SHMEM", "--For", "K80", "--MODE", "Load")
    assert shouted.returncode == 0
    assert shouted.stdout == gpubench(*PLAN, "--mode", "load").stdout


def test_device_names_the_memory_clock_and_the_data_rate(gpubench):
    words = " ".join(gpubench("device", "--for", "h100-sxm").stdout.split())
    assert "Memory clock, as the driver reports it 2619 MHz Memory data rate 5238 MT/s" in words
    assert "dram 3,352 2619 MHz x 2 transfers x 5120 bits / 8" in words


def test_the_recording_is_labelled_and_all_formats_agree(gpubench):
    assert gpubench("show").stdout.startswith("RECORDED on ")
    rows = valid(gpubench("show", "--json", "-").stdout)["results"]
    lines = list(csv.DictReader(io.StringIO(gpubench("show", "--csv", "-").stdout)))
    assert [(r["id"], r["value"]) for r in rows if r["value"]] == [
        (line["id"], float(line["value"])) for line in lines if line["value"]
    ]
    passed = sum(row["status"] == "passed" for row in rows)
    assert gpubench("show", "--markdown", "-").stdout.count("| passed") == passed > 0


def test_a_result_that_another_tool_saved_again_shows_the_same(gpubench, tmp_path):
    gpubench("show", "--json", "a.json")
    document = json.loads((tmp_path / "a.json").read_text())
    resaved = json.dumps(document, indent=4, sort_keys=True).replace("\n", "\r\n")
    (tmp_path / "b.json").write_bytes(resaved.encode("utf-8-sig"))
    assert gpubench("show", "b.json").stdout == gpubench("show", "a.json").stdout != ""


def test_replacing_a_file_keeps_its_link_and_mode_but_never_an_input(gpubench, tmp_path):
    target = tmp_path / "target.json"
    target.write_text("old")
    target.chmod(0o600)
    (tmp_path / "link.json").symlink_to("target.json")
    assert gpubench(*PLAN, "--json", "link.json").returncode == 0
    assert gpubench("show", "target.json", "--csv", "link.json").returncode == 2
    assert (tmp_path / "link.json").is_symlink()
    assert target.stat().st_mode & 0o777 == 0o600
    assert len(valid(target.read_text())["results"]) == 9


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(program, no_color, coloured):
    reader, writer = pty.openpty()
    environment = {"TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([program, *PLAN], stdout=writer, env=environment, check=True)
    assert (b"\x1b[" in os.read(reader, 4096)) == coloured


@pytest.mark.parametrize(("required", "code"), [("", 0), ("1", 1)])
def test_the_gpu_tests_fail_without_a_gpu_only_if_one_is_required(program, required, code):
    environment = os.environ | NO_GPU | {"GPUBENCH_REQUIRE_GPU": required}
    on_gpu = Path(__file__).with_name("test_on_gpu.py")
    for command in (
        [Path(program).parent / "tests/gpu_tests"],
        [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", on_gpu, "-k", "healthy"],
    ):
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == code, done.stdout
