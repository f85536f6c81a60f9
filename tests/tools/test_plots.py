import json
import os
import resource
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

PLOT = Path(__file__).parents[2] / "tools/plot.py"


@pytest.fixture
def plot(tmp_path):
    def run(*args, limit=None):
        return subprocess.run(
            [sys.executable, PLOT, *args],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            preexec_fn=limit and (lambda: resource.setrlimit(limit[0], (limit[1], limit[1]))),
        )

    return run


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags = []
        self.text = ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def test_two_cards_overlay_in_every_figure(gpubench, plot, tmp_path):
    for card in ("h100-sxm", "h200"):
        gpubench("show", card, "--json", f"{card}.json")
    done = plot("h100-sxm.json", "h200.json", "-o", "out", "--format", "svg")
    assert (done.returncode, done.stderr) == (0, "")
    figures = sorted((tmp_path / "out").iterdir())
    assert {"banks", "cache", "latency", "peaks", "roofline", "transfer"} <= {
        file.stem for file in figures
    }
    for file in figures:
        ElementTree.parse(file)
        assert "NVIDIA H200" in file.read_text()


@pytest.mark.parametrize(
    ("command", "figure"),
    [("staging", "staging"), ("hash", "hash"), ("latency --per-sm", "per-sm")],
)
def test_rows_with_values_get_their_own_figure_and_no_other(
    gpubench, plot, tmp_path, command, figure
):
    document = json.loads(gpubench(*command.split(), "--for", "h200", "--json", "-").stdout)
    for row in document["results"]:
        row["value"] = 2
        if "per-sm" in row["params"]:
            row["metrics"] |= {"sm_ids": [0, 1], "per_sm": [1.5, 2]}
    (tmp_path / "a.json").write_text(json.dumps(document))
    done = plot("a.json", "-o", "out")
    assert (done.returncode, done.stderr) == (0, "")
    assert [file.stem for file in (tmp_path / "out").iterdir()] == [figure]


@pytest.mark.parametrize("workload", ["spmv", "trsm", "tasks", "batched-gemm", "factor", "gemm"])
def test_a_workload_has_its_figure_and_a_place_on_the_roofline(gpubench, plot, tmp_path, workload):
    document = json.loads(gpubench(workload, "--for", "h200", "--json", "-").stdout)
    for row in document["results"]:
        row["value"] = 2e12
    document["results"][-1]["metrics"] |= {"error": 1e-6, "estimate": 1e11}
    (tmp_path / "a.json").write_text(json.dumps(document))
    done = plot("a.json", "-o", "out", "--format", "svg")
    assert (done.returncode, done.stderr) == (0, "")
    assert {file.stem for file in (tmp_path / "out").iterdir()} == {workload, "workloads"}
    assert "mathdefault" not in (tmp_path / "out" / f"{workload}.svg").read_text()


def test_the_report_is_one_file_in_which_names_stay_text(saved, plot, tmp_path):
    name = r"<script>alert(1)</script> $\frac$"
    result = saved("a.json", change=lambda document: document["devices"][0].update(name=name))
    assert plot(result, "-o", "report.HTML").returncode == 0
    page = Page(tmp_path / "report.HTML")
    assert name in page.text
    assert "script" not in dict(page.tags)
    links = [attrs[key] for _, attrs in page.tags for key in ("src", "href") if key in attrs]
    assert [link[:5] for link in links] == ["data:"]
    assert sum(tag == "tr" for tag, _ in page.tags) == 2 + 9 + 7


def test_a_prediction_can_be_drawn_without_a_measurement(gpubench, plot, tmp_path):
    gpubench("banks", "--for", "mi300x", "--json", "plan.json")
    assert plot("plan.json", "-o", "banks.png").returncode == 0
    assert (tmp_path / "banks.png").read_bytes().startswith(b"\x89PNG")
    assert "no rows for cache" in plot("plan.json", "-o", "a.png", "--figure", "cache").stderr


def test_a_released_result_keeps_its_figures_columns_and_notes(gpubench, plot, tmp_path):
    released = Path(__file__).parents[1] / "data" / "sweeps-0.1.0.json"
    assert plot(released, "-o", "out").returncode == 0
    figures = {file.stem for file in (tmp_path / "out").iterdir()}
    assert figures == {"banks", "cache", "peaks", "roofline", "staging"}
    shown = gpubench("show", released).stdout
    for text in ("B/clk/SM", "L1 plateau of read: 33,224 GB/s", "index = ", "8 KiB", "Summary"):
        assert text in shown


def test_a_description_stays_text_and_cannot_name_a_file_elsewhere(saved, plot, tmp_path):
    def rename(document):
        document["benchmarks"][0]["name"] = "../away"
        document["benchmarks"][0]["plot"]["title"] = '"><script>'
        for row in document["results"]:
            row["benchmark"] = "../away"

    result = saved("a.json", only="roofline", change=rename)
    assert plot(result, "-o", "out").returncode == 0
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["___away.png"]
    assert plot(result, "-o", "a.html").returncode == 0
    assert "script" not in dict(Page(tmp_path / "a.html").tags)


def test_a_bad_file_is_named_with_its_cause(plot, tmp_path, bad_file_cause):
    done = plot("bad.json", "-o", "out.png")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "bad.json" in done.stderr
    assert bad_file_cause in done.stderr
    assert not (tmp_path / "out.png").exists()


def test_a_plot_never_replaces_a_result(saved, plot, tmp_path, measured_file):
    before = measured_file.read_bytes()
    (tmp_path / "report.html").symlink_to(measured_file)
    done = plot(saved("a.json"), "-o", "report.html", "--figure", "cache")
    assert done.returncode == 2
    assert "would replace the result in report.html" in done.stderr
    assert measured_file.read_bytes() == before


def test_one_refused_image_leaves_the_whole_folder_as_it_is(saved, plot, tmp_path):
    (tmp_path / "out").mkdir()
    result = saved("out/cache.png", only="shmem,cache")
    assert plot(result, "-o", "out").returncode == 2
    assert list((tmp_path / "out").iterdir()) == [result]


def test_a_plot_goes_through_a_link_keeps_the_mode_and_is_whole(saved, plot, tmp_path):
    result, target = saved("a.json"), tmp_path / "target"
    (tmp_path / "link.svg").symlink_to("target")
    assert plot(result, "-o", "link.svg").returncode == 0
    target.chmod(0o600)
    assert plot(result, "-o", "link.svg").returncode == 0
    whole = target.read_bytes()
    done = plot(result, "-o", "link.svg", limit=(resource.RLIMIT_FSIZE, 1000))
    assert (done.returncode, target.read_bytes()) == (2, whole)
    assert (tmp_path / "link.svg").is_symlink()
    assert target.stat().st_mode & 0o777 == 0o600
    assert {file.name for file in tmp_path.iterdir()} == {"a.json", "link.svg", "target"}


def test_running_out_of_memory_is_one_line_and_exit_2(plot, tmp_path):
    (tmp_path / "big.json").write_text("[" + "[0]," * 15_000_000 + "0]")
    done = plot("big.json", "-o", "a.png", limit=(resource.RLIMIT_AS, 800 << 20))
    assert (done.returncode, done.stderr) == (2, "gpubench-plot: out of host memory\n")


def test_two_files_of_one_name_each_get_a_place(gpubench, plot, tmp_path):
    for folder in ("left", "right"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "s.csv").write_text("1,2,3\n")
    shapes = ("--shapes", "left/s.csv", "--shapes", "right/s.csv")
    document = json.loads(gpubench("batched-gemm", *shapes, "--for", "h200", "--json", "-").stdout)
    for row in document["results"]:
        row["value"] = 2e12
    (tmp_path / "a.json").write_text(json.dumps(document))
    assert plot("a.json", "-o", "a.svg", "--figure", "batched-gemm").returncode == 0
    assert all(path in (tmp_path / "a.svg").read_text() for path in shapes[1::2])
