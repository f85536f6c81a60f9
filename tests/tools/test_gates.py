"""compare, fleet and smoke, as a CI job or a cluster script meets them."""

import json
from pathlib import Path
from xml.etree import ElementTree

NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1", "HIP_VISIBLE_DEVICES": "-1"}
MARKUP = '<b>&"x"|=1+1'
RELEASED = Path(__file__).parents[1] / "data" / "all-0.1.0.json"


def slow_down(document):
    document["results"][0]["value"] *= 0.9
    document["run"]["host"] = MARKUP


def test_compare_takes_a_card_for_its_base_and_a_threshold(gpubench, saved):
    slower = saved("new.json", change=slow_down)
    assert gpubench("compare", "H100-SXM", slower).returncode == 4
    assert gpubench("compare", "h100-sxm", slower, "--threshold", "15%").returncode == 0
    assert gpubench("compare", slower, "h100-sxm").returncode == 0
    found = json.loads(gpubench("compare", "h100-sxm", slower, "--json", "-").stdout)
    assert [row["id"] for row in found["rows"] if row["change"] == "slower"] == [
        "shmem/mode=load/width=32"
    ]


def test_a_released_result_opens_whole_and_learns_what_limits_its_rows(gpubench):
    rows = json.loads(gpubench("show", RELEASED, "--json", "-").stdout)["results"]
    limits = [row.pop("limited_by") for row in rows]
    assert limits == ["gpu", "host", "gpu", "host", "gpu-and-host", "power", "host"]
    assert {row.pop("kernels") for row in rows} == {None}
    assert rows == json.loads(RELEASED.read_text())["results"]


def test_a_released_tensor_rate_is_compared_with_the_burst(gpubench, tmp_path):
    def compared(value, burst):
        document = json.loads(gpubench("show", RELEASED, "--json", "-").stdout)
        row = document["results"][5]
        row["metrics"]["burst"] = burst * row["value"]
        row["value"] *= value
        (tmp_path / "new.json").write_text(json.dumps(document))
        return gpubench("compare", RELEASED, "new.json").returncode

    assert compared(value=0.8, burst=1) == 0
    assert compared(value=0.8, burst=0.85) == 5
    assert compared(value=0.7, burst=0.7) == 4
    assert compared(value=0.5, burst=1) == 4


def test_fleet_takes_the_number_of_gpus_on_each_host(gpubench, saved):
    node = saved("a.json")
    codes = [gpubench("fleet", node, "--gpus", n).returncode for n in (1, "ANY", 8, 0, "many")]
    assert codes == [0, 0, 4, 2, 2]


def test_a_bad_file_is_named_with_its_cause(gpubench, bad_file_cause):
    for command in (("show", "bad.json"), ("compare", "h200", "bad.json")):
        done = gpubench(*command)
        assert done.returncode == 2
        assert "bad.json" in done.stderr
        assert bad_file_cause in done.stderr


def test_fleet_reports_a_bad_file_and_judges_the_rest(gpubench, saved, bad_file_cause):
    done = gpubench("fleet", saved("a.json"), "bad.json", saved("b.json"))
    assert done.returncode == 2
    assert "2 in order, 1 to look at" in done.stdout
    assert bad_file_cause in " ".join(done.stdout.split())


def test_a_hosts_name_stays_text_in_every_format(gpubench, saved):
    files = [saved("a.json"), saved("b.json"), saved("c.json", change=slow_down)]
    assert gpubench("fleet", *files).returncode == 4
    xml = ElementTree.fromstring(gpubench("fleet", *files, "--junit", "-").stdout)
    assert [case.get("name") for case in xml.findall(".//failure/..")] == [f"{MARKUP} GPU 0"]
    assert r'\<b\>\&"x"\|' in gpubench("fleet", *files, "--markdown", "-").stdout
    assert '"<b>&""x""|=1+1"' in gpubench("fleet", *files, "--csv", "-").stdout


def test_a_refused_compare_leaves_no_earlier_pass_and_valid_xml(gpubench, tmp_path):
    assert gpubench("compare", "h200", "h200", "--junit", "c.xml").returncode == 0
    assert gpubench("compare", "h200", "no\uffff.json", "--junit", "c.xml").returncode == 2
    assert len(ElementTree.parse(tmp_path / "c.xml").findall(".//testcase/error")) == 1


def test_junit_has_a_case_for_each_row(gpubench):
    xml = ElementTree.fromstring(gpubench("show", "--junit", "-").stdout)
    rows = json.loads(gpubench("show", "--json", "-").stdout)["results"]
    assert (
        sum(int(suite.get("tests")) for suite in xml)
        == len(xml.findall(".//testcase"))
        == len(rows)
    )
    assert len(xml.findall(".//skipped")) == 1


def test_a_node_without_a_gpu_replaces_its_old_verdict_and_fleet_says_so(gpubench, saved):
    old = saved("n_1-42.json")
    site = {"GPUBENCH_HOST": "n/1", "GPUBENCH_JOB": "", "SLURM_JOB_ID": "42"}
    assert gpubench("smoke", "--json", "{host}-{job}.json", **site, **NO_GPU).returncode == 3
    done = gpubench("fleet", old)
    assert done.returncode == 3
    assert "n/1: no usable GPU" in done.stdout


def test_all_ends_in_a_summary_that_fits_a_screen(gpubench):
    summary = gpubench("show", "h100-sxm").stdout.split("\nSummary\n")[1].splitlines()
    assert 15 < len(summary) < 24
    assert summary[1].startswith("Shared memory")
