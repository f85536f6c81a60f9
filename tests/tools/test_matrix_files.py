"""The program's own copy of libarchive, on files that another library packed."""

import json
import tarfile

import pytest


@pytest.mark.parametrize("compression", ["", "gz", "bz2", "xz"])
def test_a_renamed_archive_of_the_collection_gives_its_matrix(gpubench, tmp_path, compression):
    banner = "%%MatrixMarket matrix"
    folder = tmp_path / "größe"
    folder.mkdir()
    (folder / "größe_b.mtx").write_text(f"{banner} array real general\n1 1\n7\n")
    (folder / "größe.mtx").write_text(f"{banner} coordinate complex hermitian\n2 2 1\n2 1 0 1\n")
    with tarfile.open(tmp_path / "download", f"w:{compression}") as archive:
        for path in sorted(folder.iterdir(), reverse=True):
            archive.add(path, path.relative_to(tmp_path))

    done = gpubench("spmv", "--for", "h200", "--matrix", tmp_path / "download", "--json", "-")
    metrics = json.loads(done.stdout)["results"][0]["metrics"]
    assert (metrics["field"], metrics["nonzeros"]) == ("complex", 2)
