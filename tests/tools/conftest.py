import json
import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def program():
    return os.path.abspath(os.environ["GPUBENCH"])


@pytest.fixture
def gpubench(program, tmp_path):
    """Runs the program in an empty folder. Keyword arguments are environment variables."""

    def run(*args, **environment):
        return subprocess.run(
            [program, *map(str, args)],
            cwd=tmp_path,
            env=os.environ | environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    return run


@pytest.fixture
def saved(gpubench, tmp_path):
    """Saves rows of the recorded H100 run under a name, after `change` has had the document."""

    def save(name, only="shmem,global", change=lambda document: None):
        document = json.loads(gpubench("show", "--only", only, "--json", "-").stdout)
        change(document)
        (tmp_path / name).write_text(json.dumps(document))
        return tmp_path / name

    return save


@pytest.fixture(
    params=[
        (None, "No such file"),
        ("", "is empty"),
        ('{"schema_version": 1, "run": {', "not valid JSON"),
        ('{"benchmarks": []}', "not a gpubench result"),
        ('{"schema_version": 2}', "needs a newer"),
        ('{"schema_version": 1}', "'run' is missing"),
    ],
    ids=["missing", "empty", "cut off", "foreign", "newer", "hollow"],
)
def bad_file_cause(request, tmp_path):
    """Makes bad.json, and gives what the error must say."""
    text, cause = request.param
    if text is not None:
        (tmp_path / "bad.json").write_text(text)
    return cause


@pytest.fixture(
    params=[
        ("--json", str.encode),
        ("--json", lambda text: text.encode("utf-8-sig")),
        ("--json", lambda text: text.encode("utf-16")),
        ("--json", lambda text: text[:300].encode()),
        ("--json", lambda text: json.dumps(json.loads(text), sort_keys=True).encode()),
        ("--json", lambda text: json.dumps(json.loads(text), sort_keys=True)[:300].encode()),
        ("--csv", str.encode),
        ("--csv", lambda text: text.replace(",", ";").encode("utf-8-sig")),
        ("--markdown", str.encode),
        ("--junit", str.encode),
    ],
    ids=["json", "BOM", "UTF-16", "cut", "sorted", "sorted, cut", "csv", "Excel", "md", "junit"],
)
def measured_file(request, gpubench, tmp_path):
    """A measured result, in each form in which a user may have one."""
    option, encode = request.param
    path = tmp_path / "measured"
    path.write_bytes(encode(gpubench("show", "--only", "shmem", option, "-").stdout))
    return path
