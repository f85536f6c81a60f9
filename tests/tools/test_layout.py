import json

import pytest


@pytest.mark.parametrize(
    ("tile", "element"),
    [("32x32", 32), ("64x16", 32), ("96x160", 32), ("32x64", 16), ("96x256", 8)],
)
def test_the_index_to_paste_frees_rows_and_columns(gpubench, tile, element):
    """Worked out here from the expression alone, which reads the same in C and in Python."""
    done = gpubench(
        "layout", "--for", "h200", "--tile", tile, "--element", element, "--suggest", "--json", "-"
    )
    index = eval("lambda row, col: " + json.loads(done.stdout)["results"][0]["metrics"]["index"])
    rows, columns = map(int, tile.split("x"))
    along = [index(row, col) for row in range(rows) for col in range(columns)]
    down = [index(row, col) for col in range(columns) for row in range(rows)]
    assert len(set(along)) == rows * columns
    for walk in (along, down):
        for start in range(0, len(walk), 32):
            words = {offset * element // 32 for offset in walk[start : start + 32]}
            assert len({word % 32 for word in words}) == len(words)


def test_a_saved_result_draws_the_same_and_markdown_keeps_the_columns(gpubench):
    first = gpubench("layout", "--for", "mi300x", "--width", "128", "--json", "a.json")
    assert gpubench("show", "a.json").stdout == first.stdout
    assert max(map(len, first.stdout.splitlines())) <= 100
    assert "```\nbank  0  1" in gpubench("show", "a.json", "--markdown", "-").stdout
