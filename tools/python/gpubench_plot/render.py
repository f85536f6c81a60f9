"""Turns plots into images and into a page."""

import base64
import io
from html import escape

import matplotlib
from matplotlib.figure import Figure

from gpubench_plot.drawing import Plot
from gpubench_plot.results import Row, Run
from gpubench_plot.text import format_number

WIDTH_INCHES = 6.4

STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 76rem; margin: 0 auto; padding: 0 1rem 3rem; overflow-wrap: anywhere; }
.figures { display: grid; gap: 1.5rem; align-items: start;
           grid-template-columns: repeat(auto-fit, minmax(min(100%, 30rem), 1fr)); }
img { width: 100%; max-width: 44rem; }
details { overflow-x: auto; margin: 0.4rem 0; }
summary { cursor: pointer; font-weight: 600; }
table { border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.15rem 0.6rem; border-bottom: 1px solid #ddd;
         text-align: right; white-space: nowrap; }
th:first-child, td:first-child { text-align: left; }
.bad { color: #b00020; font-weight: 600; }
"""


def image(plots: list[Plot], runs: list[Run], file_format: str) -> bytes:
    """The plots, one above the other."""
    matplotlib.rcParams.update(
        {
            "text.parse_math": False,  # Names from a file stay text.
            "axes.grid": True,
            "axes.axisbelow": True,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "grid.alpha": 0.3,
        }
    )
    heights = [plot.inches(runs) + 1.3 + 0.2 * len(runs) for plot in plots]
    figure = Figure(figsize=(WIDTH_INCHES, sum(heights)), dpi=160, layout="constrained")
    grid = figure.add_gridspec(len(plots), 1, height_ratios=heights)
    for index, plot in enumerate(plots):
        part = figure.add_subfigure(grid[index])
        part.suptitle(plot.title, weight="bold")
        plot.draw(part, runs)
    data = io.BytesIO()
    figure.savefig(data, format=file_format)
    return data.getvalue()


def table_row(row: Row) -> str:
    figures = [format_number(value) if value else "-" for value in (row.value, row.peak)]
    cells = [
        row.id.partition("/")[2].replace("/", " "),
        *figures,
        row.unit,
        f"{row.share:.1%}" if row.share else "-",
        row.status,
    ]
    mark = ' class="bad"' if row.status in ("failed", "error", "suspect") else ""
    return f"<tr{mark}>" + "".join(f"<td>{escape(cell)}</td>" for cell in cells) + "</tr>"


def tables(run: Run) -> str:
    head = "".join(f"<th>{name}</th>" for name in ("row", "measured", "peak", "", "share", "check"))
    parts = [f"<h2>{escape(run.label)}</h2>", *(f"<p>{escape(text)}</p>" for text in run.remarks)]
    for benchmark in dict.fromkeys(row.benchmark for row in run.rows):
        rows = run.select(benchmark)
        passed = sum(row.status == "passed" for row in rows)
        parts.append(
            f"<details{' open' if len(rows) <= 12 else ''}>"
            f"<summary>{escape(benchmark)}: {passed} of {len(rows)} passed</summary>"
            f"<table><tr>{head}</tr>{''.join(map(table_row, rows))}</table></details>"
        )
    return "\n".join(parts)


def page(plots: list[Plot], runs: list[Run]) -> bytes:
    """One file with no script and no link, which opens offline."""
    sources = "".join(f"<li>{escape(run.label)}: {escape(run.origin)}</li>" for run in runs)
    figures = "\n".join(
        f'<img alt="{escape(plot.title)}" src="data:image/svg+xml;base64,'
        f'{base64.b64encode(image([plot], runs, "svg")).decode()}">'
        for plot in plots
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>gpubench results</title>
<style>{STYLE}</style>
<h1>gpubench results</h1>
<ul>{sources}</ul>
<div class="figures">{figures}</div>
{"".join(map(tables, runs))}
</html>
""".encode()
