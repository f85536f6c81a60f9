"""The library, as the example's own project meets it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "saxpy"
CMAKE_ARGUMENTS = ["-GNinja", *os.environ.get("GPUBENCH_CMAKE_ARGUMENTS", "").split("|")]
PACKAGES = ("CLI11", "fmt", "nlohmann_json")
PACKAGES_OF_WORKLOADS = ("Eigen3", "OpenMP")


def run(*command, code=0):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def configure(source, build, hidden, *arguments):
    hiding = (f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in hidden)
    run("cmake", "-S", source, "-B", build, *CMAKE_ARGUMENTS, *hiding, *arguments)


@pytest.fixture(scope="module")
def prefix(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", Path(program).parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture(scope="module")
def saxpy(prefix, tmp_path_factory):
    build = tmp_path_factory.mktemp("saxpy")
    configure(EXAMPLE, build, PACKAGES + PACKAGES_OF_WORKLOADS, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    return build / "saxpy"


def test_the_example_is_short():
    assert len((EXAMPLE / "saxpy.cu").read_text().splitlines()) < 60


def test_the_library_holds_no_benchmark_and_its_headers_need_no_other_package(prefix):
    assert "_benchmark(" not in run(
        "nm", "-C", "--defined-only", prefix / "lib/libgpubench.a"
    ).replace("add_benchmark(", "")
    for header in (prefix / "include").rglob("*.*"):
        assert not any(f"<{name}/" in header.read_text() for name in ("fmt", "nlohmann", "CLI"))


def test_the_example_gets_axes_peaks_and_every_format(saxpy, tmp_path):
    outputs = {name: tmp_path / name for name in ("json", "csv", "markdown", "junit")}
    options = (word for name, path in outputs.items() for word in (f"--{name}", path))
    assert "3,352" in run(saxpy, "--n", "32M,64M", "--for", "h100-sxm", *options)
    assert all("saxpy" in path.read_text() for path in outputs.values())
    rows = json.loads(outputs["json"].read_text())["results"]
    assert [row["id"] for row in rows] == ["saxpy/n=32000000", "saxpy/n=64000000"]
    assert all(option in run(saxpy, "--help") for option in ("--counters", "--energy"))
    assert "--n" in run(saxpy, "--n", "0", code=2)


def test_gpubench_compares_and_plots_a_benchmark_that_it_does_not_know(saxpy, program, tmp_path):
    document = json.loads(run(saxpy, "--for", "h100-sxm", "--json", "-"))
    for name, value in (("old", 3e12), ("new", 2e12)):
        document["run"]["planned_for"] = None
        for row in document["results"]:
            row.update(status="passed", value=value)
        (tmp_path / name).write_text(json.dumps(document))
    assert "slower" in run(program, "compare", tmp_path / "old", tmp_path / "new", code=4)
    run(sys.executable, ROOT / "tools/plot.py", tmp_path / "new", "-o", tmp_path / "plots")
    assert [file.name for file in (tmp_path / "plots").iterdir()] == ["saxpy.png"]


@pytest.mark.parametrize(
    "inclusion",
    [
        f'add_subdirectory("{ROOT}" gpubench)',
        f'include(FetchContent)\nFetchContent_Declare(gpubench SOURCE_DIR "{ROOT}")\n'
        "FetchContent_MakeAvailable(gpubench)",
    ],
    ids=["add_subdirectory", "FetchContent"],
)
def test_the_example_compiles_with_the_sources_and_gets_only_the_library(inclusion, tmp_path):
    project = (EXAMPLE / "CMakeLists.txt").read_text()
    project = project.replace("find_package(gpubench REQUIRED)", inclusion)
    (tmp_path / "CMakeLists.txt").write_text(project)
    (tmp_path / "saxpy.cu").symlink_to(EXAMPLE / "saxpy.cu")
    configure(tmp_path, tmp_path / "build", PACKAGES_OF_WORKLOADS)
    run("ninja", "-C", tmp_path / "build", "CMakeFiles/saxpy.dir/saxpy.cu.o")
    assert "benches" not in run("ninja", "-C", tmp_path / "build", "-t", "targets", "all")
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (tmp_path / "build/CMakeCache.txt").read_text()
