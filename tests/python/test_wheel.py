"""The installed package, in an environment that holds nothing else of gpubench."""

import ast
import importlib.metadata
import subprocess
import sys
from pathlib import Path

import pytest

import gpubench

PACKAGE = Path(gpubench.__file__).parent


def run(name, *args, cwd=None):
    command = [Path(sys.executable).with_name(name), *args]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


def test_it_is_the_installed_one_and_has_one_version():
    assert PACKAGE.is_relative_to(sys.prefix)
    assert gpubench.__version__ == importlib.metadata.version("gpubench")
    assert gpubench.__version__ in run("gpubench", "--version").stdout


def test_the_stub_declares_what_the_module_has():
    assert (PACKAGE / "py.typed").exists()
    for node in ast.parse((PACKAGE / "_core.pyi").read_text()).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            members = {each.name for each in node.body if isinstance(each, ast.FunctionDef)}
            own = getattr(getattr(gpubench._core, node.name), "__dict__", {})
            assert members == {name for name in own if not name.startswith("_")}


def test_import_loads_no_framework():
    code = "import gpubench, sys; print({'numpy', 'torch', 'matplotlib'} & set(sys.modules))"
    assert run("python", "-c", code).stdout == "set()\n"


def test_peaks_need_no_gpu():
    assert "h200" in gpubench.cards()
    assert gpubench.peaks("H100-SXM")["dram"] == pytest.approx(3352e9, rel=1e-3)
    with pytest.raises(gpubench.Error, match="h100-sxm"):
        gpubench.peaks("h100-smx")


def test_measuring_without_a_gpu_says_so():
    if run("gpubench", "device").returncode != 3:
        pytest.skip("this machine has a GPU")
    with pytest.raises(gpubench.Error, match="no usable GPU"):
        gpubench.measure(lambda: None)


def test_the_program_and_the_plots_open_a_result_of_the_first_release(tmp_path):
    old = Path(__file__).parents[1] / "data/all-0.1.0.json"
    assert run("gpubench", "show", old).returncode == 0
    assert run("gpubench-plot", old, "-o", "a.svg", cwd=tmp_path).stdout == "a.svg\n"
    assert gpubench.load(old)[0].status == "passed"
