"""The figures that take rows from any benchmark."""

from matplotlib.figure import SubFigure
from matplotlib.ticker import PercentFormatter

from gpubench_plot.benchmark_figure import benchmark_plots
from gpubench_plot.descriptions import Headline
from gpubench_plot.drawing import (
    GREY,
    Plot,
    Styles,
    add_legend,
    coloured,
    make_axes,
)
from gpubench_plot.results import Row, Run
from gpubench_plot.rooflines import ROOFLINES
from gpubench_plot.text import format_number


def merit(row: Row) -> float:
    """As in the terminal's summary: the highest row wins, or the nearest to its plateau."""
    plateau = row.number("plateau_value")
    return -abs((row.value or 0) - plateau / row.scale) if plateau else row.value or 0


def matches(row: Row, headline: Headline) -> bool:
    has_metrics = all(row.metrics.get(key) == value for key, value in headline.metrics.items())
    return has_metrics and f"{row.id}/".startswith(f"{row.benchmark}/{headline.rows}")


def headline_rows(run: Run) -> dict[str, Row]:
    """Maps each headline's label to its best row, among the rows that have a peak."""
    rows = [row for row in run.rows if row.share and row.status in ("passed", "unchecked")]
    rows.sort(key=lambda row: (row.status == "passed", merit(row)))
    best = {h.label: row for row in rows for h in row.description.headlines if matches(row, h)}
    descriptions = {row.benchmark: row.description for row in run.rows}.values()
    labels = (headline.label for each in descriptions for headline in each.headlines)
    return {label: best[label] for label in labels if label in best}


def headlines(runs: list[Run]) -> list[str]:
    return list(dict.fromkeys(label for run in runs for label in headline_rows(run)))


def draw_peaks(figure: SubFigure, runs: list[Run]) -> None:
    (axes,) = make_axes(figure)
    names = headlines(runs)
    height = 0.8 / len(runs)
    for index, (colour, run) in enumerate(coloured(runs)):
        for name, row in headline_rows(run).items():
            if row.share and row.value:
                y = names.index(name) + (index + 0.5) * height - 0.4
                axes.barh(y, row.share, height * 0.92, color=colour)
                text = f"  {row.share:.1%}   {format_number(row.value)} {row.unit}"
                text += "" if row.status == "passed" else f", {row.status}"
                axes.text(max(1, row.share), y, text, va="center", size="small")
    axes.axvline(1, color=GREY, linewidth=1)
    axes.set_yticks(range(len(names)), names)
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlim=(0, 1.52), ylim=(len(names) - 0.5, -0.5))
    axes.set_xlabel("share of the theoretical peak, at the measured clock")
    axes.grid(visible=False, axis="y")
    add_legend(figure, runs, Styles())


def per_sm_rows(runs: list[Run]) -> list[str]:
    return list(dict.fromkeys(row.id for run in runs for row in run.rows if row.per_sm))[:12]


def draw_per_sm(figure: SubFigure, runs: list[Run]) -> None:
    ids = per_sm_rows(runs)
    for axes, row_id in zip(make_axes(figure, len(ids)), ids, strict=True):
        for colour, run in coloured(runs):
            for row in (row for row in run.rows if row.id == row_id):
                axes.plot(*zip(*row.per_sm, strict=True), ".", color=colour, markersize=4)
                axes.set_ylabel(row.unit)
        # The y axis spans at least 10% of the value, so noise does not look like a slow SM.
        low, high = axes.get_ylim()
        axes.set_ylim(min(low, 0.95 * (low + high) / 2), max(high, 1.05 * (low + high) / 2))
        axes.set_title(row_id.replace("/per-sm=true", "").replace("/", " "), size="small")
    figure.axes[-1].set_xlabel("SM")
    add_legend(figure, runs, Styles())


def all_plots(runs: list[Run]) -> list[Plot]:
    return [
        Plot(
            "peaks",
            "Measured against peak",
            draw_peaks,
            lambda runs: len(headlines(runs)) * (0.1 + 0.15 * len(runs)),
        ),
        *benchmark_plots(runs),
        Plot(
            "per-sm", "Each SM's own figure", draw_per_sm, lambda runs: 1.5 * len(per_sm_rows(runs))
        ),
        *ROOFLINES,
    ]
