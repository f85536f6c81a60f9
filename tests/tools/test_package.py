import subprocess
import sys
from pathlib import Path


def test_the_package_runs_from_wherever_it_is_unpacked(program, tmp_path):
    def run(*command):
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, check=True
        ).stdout

    run("cpack", "--config", Path(program).parent / "CPackConfig.cmake")
    (archive,) = tmp_path.glob("gpubench-*.tar.gz")
    (tmp_path / "some where").mkdir()
    run("tar", "-xf", archive, "-C", "some where", "--strip-components=1")

    assert run("some where/bin/gpubench", "--version") == run(program, "--version")
    run("some where/bin/gpubench", "show", "--only", "shmem", "--json", "a.json")
    assert run(sys.executable, "some where/bin/gpubench-plot", "a.json", "-o", "a.svg") == "a.svg\n"
    assert "libcuda" not in run("readelf", "--dynamic", "some where/bin/gpubench")
