"""The figures that place rows by their arithmetic intensity."""

from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from gpubench_plot.descriptions import Quantity
from gpubench_plot.drawing import (
    Plot,
    Styles,
    add_legend,
    coloured,
    make_axes,
    points,
    use_log_x,
    use_log_y,
)
from gpubench_plot.results import Row, Run
from gpubench_plot.text import format_number, printable

TERA = 1e12


def rows_with_intensity(run: Run) -> list[Row]:
    """The rows to draw, in TFLOP/s. Benchmarks with their own roofline figure are left out."""
    return [
        replace(row, value=row.value * row.scale / TERA, rated=(row.rated or 0) * row.scale / TERA)
        for row in run.rows
        if row.value
        and (row.number("flops_per_byte") or 0) > 0
        and not (row.description.plot and row.description.plot.guide == "roofline")
    ]


def workload_rows(run: Run) -> list[Row]:
    return [row for row in rows_with_intensity(run) if row.peak and not is_call(row)]


def kernel_rows(run: Run) -> list[Row]:
    return [row for row in rows_with_intensity(run) if is_call(row)]


def is_call(row: Row) -> bool:
    """A row whose author declared its work also holds the roof that does not bind it."""
    return "compute_roof" in row.metrics


def draw_rates(axes: Axes, rows: list[Row], colour: str, styles: Styles, size: float) -> None:
    for name in dict.fromkeys(row.benchmark for row in rows):
        own = [row for row in rows if row.benchmark == name]
        rates = points(own, "flops_per_byte", lambda row: row.value)
        axes.plot(*rates, styles.marker(name), color=colour, markerfacecolor="none", ms=size)


def finish(figure: SubFigure, runs: list[Run], styles: Styles) -> None:
    (axes,) = figure.axes
    use_log_x(axes, Quantity(""))
    use_log_y(axes)
    axes.set(xlabel="FLOP for each byte", ylabel="TFLOP/s")
    add_legend(figure, runs, styles)


def draw_workloads(figure: SubFigure, runs: list[Run]) -> None:
    (axes,) = make_axes(figure)
    styles = Styles()
    for colour, run in coloured(runs):
        rows = workload_rows(run)
        roofs = points(rows, "flops_per_byte", lambda row: row.rated)
        axes.plot(*roofs, styles.fixed("the row's roof", "_"), color=colour, alpha=0.4)
        draw_rates(axes, rows, colour, styles, 4)
    finish(figure, runs, styles)


def roofs_of(rows: list[Row]) -> set[tuple[float, float]]:
    """Pairs of TB/s and TFLOP/s. Of the memory roofs under one ceiling, only the outer two."""
    slopes: dict[float, list[float]] = {}
    for row in rows:
        memory, compute = row.number("memory_roof") or 0, row.number("compute_roof") or 0
        if memory > 0 and compute > 0:
            slopes.setdefault(compute / TERA, []).append(memory / TERA)
    return {(end(each), ceiling) for ceiling, each in slopes.items() for end in (min, max)}


def draw_kernels(figure: SubFigure, runs: list[Run]) -> None:
    (axes,) = make_axes(figure)
    styles = Styles()
    rows = [row for run in runs for row in kernel_rows(run)]
    xs = [row.number("flops_per_byte") or 1 for row in rows]
    xs += [ceiling / slope for run in runs for slope, ceiling in roofs_of(kernel_rows(run))]
    left, right = min(xs) / 2, 4 * max(xs)
    for colour, run in coloured(runs):
        roofs = roofs_of(kernel_rows(run))
        for slope, ceiling in roofs:
            corners = [left, ceiling / slope, right], [left * slope, ceiling, ceiling]
            style = styles.fixed("roof at the rated clock", "-")
            axes.plot(*corners, style, color=colour, alpha=0.35)
        types = {row.number("compute_roof"): row.params.get("type") for row in kernel_rows(run)}
        for flops, name in types.items():
            if flops:
                text = f"{printable(name)} {format_number(flops / TERA)}"
                axes.text(right, flops / TERA, text, ha="right", va="bottom", size="small")
        for row in kernel_rows(run):
            if row.status != "passed":
                place = row.number("flops_per_byte") or 1, row.value or 1
                axes.annotate(f"  {row.status}", place, va="center", size="x-small", color=colour)
        draw_rates(axes, kernel_rows(run), colour, styles, 6)
    finish(figure, runs, styles)


ROOFLINES = [
    Plot(
        "workloads",
        "Workloads on the roofline",
        draw_workloads,
        lambda runs: 3.4 * any(workload_rows(run) for run in runs),
    ),
    Plot(
        "kernels",
        "Kernels on the roofline",
        draw_kernels,
        lambda runs: 3.4 * any(kernel_rows(run) for run in runs),
    ),
]
