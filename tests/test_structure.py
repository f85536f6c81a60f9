"""The rules of docs/design.md."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
COMMON = ["common/base", "common/device", "common/measure"]
MAY_INCLUDE = {
    "common/base": [],
    "common/device": COMMON[:1],
    "common/measure": COMMON,
    "common/gpu": COMMON,
    "arch_tables": COMMON[:2],
    "benches": [*COMMON, "common/gpu"],
    "reports": [*COMMON, "arch_tables"],
}


def sources(folder):
    suffixes = (".cpp", ".hpp", ".cu", ".cuh", ".py")
    return [path for path in (ROOT / folder).rglob("*") if path.suffix in suffixes]


@pytest.mark.parametrize("folder", MAY_INCLUDE)
def test_a_folder_includes_only_those_below_it(folder):
    for path in sources(folder):
        for header in re.findall(r'#include "(.*)"', path.read_text()):
            assert header.startswith((folder, *MAY_INCLUDE[folder])), path


def test_reports_and_tools_know_no_benchmark():
    listing = subprocess.check_output([os.environ["GPUBENCH"], "list", "--json", "-"])
    names = {benchmark["name"] for benchmark in json.loads(listing)["benchmarks"]}
    # These are also a metric, a guide in a plot and an option, so only their rows' ids are barred.
    words = {"banks", "roofline", "cache"}
    literal = re.compile(f'"({"|".join(names - words)})["/]|"({"|".join(words)})/')
    assert [
        path for path in sources("reports") + sources("tools") if literal.search(path.read_text())
    ] == []
