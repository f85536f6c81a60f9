"""What the program's outputs may replace, what its CSV holds, and inputs too large for the host."""

import csv
import io
import json
import resource
import subprocess

import pytest

FORMATS = ("--json", "--csv", "--markdown", "--junit")
NOT_MEASUREMENTS = {
    "fleet": ("fleet", "node.json"),
    "compare": ("compare", "h200", "h200"),
    "plan": ("shmem", "--for", "k80"),
    "device": ("device", "--for", "k80"),
}
NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1", "HIP_VISIBLE_DEVICES": "-1"}


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("option", FORMATS)
def test_nothing_but_a_measurement_replaces_one(gpubench, saved, tmp_path, measured_file, option):
    saved("node.json")
    (tmp_path / "link").symlink_to(measured_file)
    before = contents(tmp_path)
    other = "--csv" if option == "--json" else "--json"
    commands = [(*command, other, "new") for command in NOT_MEASUREMENTS.values()]
    commands += [("list",)] * (option == "--json")
    for command in commands:
        done = gpubench(*command, option, "link")
        assert (done.returncode, done.stderr.count("\n")) == (2, 1), command
        assert f"{option} would replace the measured result in link" in done.stderr
    assert contents(tmp_path) == before


def test_a_measurement_replaces_one_only_in_its_own_format(gpubench, tmp_path):
    for held in FORMATS:
        for option in FORMATS:
            name = held[2:] + option
            gpubench("show", "--only", "shmem", held, name)
            done = gpubench("smoke", option, name, **NO_GPU)
            assert done.returncode == (3 if option == held else 2), name
            assert (b"shmem" in (tmp_path / name).read_bytes()) == (option != held)


def test_show_converts_again_but_replaces_neither_json_nor_another_format(gpubench):
    for held in FORMATS:
        for option in FORMATS:
            name = held[2:] + option
            gpubench("show", "--only", "shmem", held, name)
            renews = option == held != "--json"
            assert gpubench("show", option, name).returncode == (0 if renews else 2), name


def test_the_answer_of_a_node_without_a_gpu_is_kept_too(gpubench, saved):
    gpubench("smoke", "--json", "a.json", **NO_GPU)
    assert "measured result in a.json" in gpubench("fleet", "--json", "a.json", saved("b")).stderr


@pytest.mark.parametrize("option", FORMATS)
def test_verdicts_and_plans_replace_each_other(gpubench, saved, option):
    saved("node.json")
    for command in [*NOT_MEASUREMENTS.values()] * 2:
        done = gpubench(*command, option, "out")
        assert (done.returncode, done.stderr) == (0, ""), command


def test_csv_is_plain_utf8_and_names_the_host(program, saved):
    def add_controls(document):
        document["run"]["host"] = "n\x1b[2J\x9b\r\n\0é"

    result = saved("a\udcff\x1b.json", change=add_controls)
    for command in (("show", result), ("compare", "h100-sxm", result), ("fleet", result)):
        text = subprocess.check_output([program, *command, "--csv", "-"]).decode("utf-8")
        assert text.replace("\n", "").isprintable()
        assert {row["host"] for row in csv.DictReader(io.StringIO(text))} == {"n?[2J????é"}


def test_a_files_rows_have_the_same_ids_wherever_it_lies(gpubench, tmp_path):
    (tmp_path / "s.csv").write_text("1,2,3\n")
    for path in ("s.csv", tmp_path / "s.csv"):
        done = gpubench("batched-gemm", "--for", "h200", "--shapes", path, "--json", "-")
        row = json.loads(done.stdout)["results"][0]
        assert row["id"].startswith("batched-gemm/shapes=s.csv/plan=")
        assert row["params"]["shapes"] == str(path)


def test_an_input_too_large_for_the_host_is_one_line_and_exit_2(program, saved, tmp_path):
    def run(*args):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))

        return subprocess.run(
            [program, *args], cwd=tmp_path, capture_output=True, text=True, preexec_fn=limit
        )

    (tmp_path / "big.json").write_text("[" + "[0]," * 10_000_000 + "0]")
    cause = "out of host memory while reading big.json"
    for command in (("show",), ("compare", "h200"), ("list", "--arch-table")):
        done = run(*command, "big.json")
        assert (done.returncode, done.stderr) == (2, f"gpubench: {cause}\n")
    done = run("fleet", saved("a.json"), "big.json", saved("b.json"))
    assert done.returncode == 2
    assert "2 in order, 1 to look at" in done.stdout
    assert cause in done.stdout
