"""The figures of the workloads of linear algebra."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from gpubench_plot.drawing import (
    STYLES,
    Plot,
    add_legend,
    coloured,
    format_bytes,
    format_count,
    format_number,
    make_axes,
    points,
    use_log_scales,
)
from gpubench_plot.results import Row, Run, finite, printable

MOST_PANELS = 8
TERA = 1e12


def words(row: Row, names: tuple[str, ...]) -> str:
    """The values of those parameters that the row has. Numbers keep their names."""
    values = ((name, row.params[name]) for name in names if name in row.params)
    return printable(", ".join(v if isinstance(v, str) else f"{k} {v}" for k, v in values))


def place_of(row: Row, names: tuple[str, ...], run_rows: list[Row]) -> str:
    """A short label, with a line for each parameter. A file goes by its name, if that is unique."""

    def line(name: str) -> str:
        value = row.params[name]
        if finite(value):
            return format_count(value)
        file = str(value).rpartition("/")[2]
        paths = {str(other.params.get(name)) for other in run_rows}
        is_unique = sum(path.rpartition("/")[2] == file for path in paths) == 1
        return printable(file if is_unique else value)

    return "\n".join(line(name) for name in names if name in row.params)


def estimate(row: Row) -> float | None:
    return (row.number("estimate") or 0) / TERA or None


def rows_with_figures(run: Run, benchmark: str) -> list[Row]:
    return [row for row in run.select(benchmark) if (row.value or estimate(row) or 0) > 0]


def use_log_rate(axes: Axes) -> None:
    axes.set_yscale("log")
    axes.yaxis.set_major_locator(LogLocator(numticks=8))
    axes.yaxis.set_major_formatter(FuncFormatter(format_number))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_ylabel("TFLOP/s")


@dataclass(frozen=True)
class Panels:
    """A panel for each setting of `panel`, and in it a curve for each setting of `curve`."""

    benchmark: str
    panel: tuple[str, ...]
    curve: tuple[str, ...]
    x: str | tuple[str, ...]
    """A number, for a logarithmic axis. Otherwise each setting of these gets a place."""

    def titles(self, runs: list[Run]) -> list[str]:
        rows = (row for run in runs for row in rows_with_figures(run, self.benchmark))
        return list(dict.fromkeys(words(row, self.panel) for row in rows))[:MOST_PANELS]

    def plot(self, title: str) -> Plot:
        return Plot(self.benchmark, title, self.draw, lambda runs: 2.5 * len(self.titles(runs)))

    def draw(self, figure: SubFigure, runs: list[Run]) -> None:
        titles = self.titles(runs)
        styles: dict[str, str] = {}
        for axes, title in zip(make_axes(figure, len(titles)), titles, strict=True):
            for colour, run in coloured(runs):
                curves = defaultdict(list)
                for row in rows_with_figures(run, self.benchmark):
                    if words(row, self.panel) == title:
                        curves[words(row, self.curve)].append(row)
                        if not isinstance(self.x, str):
                            place = place_of(row, self.x, run.rows)
                            axes.plot([place], [row.value or 1], linestyle="none")
                for name, rows in curves.items():
                    self.draw_curve(axes, run, rows, colour, styles, name)
            use_log_rate(axes)
            axes.set_title(title, size="small")
            if isinstance(self.x, str):
                axes.set_xscale("log", base=2)
                axes.xaxis.set_major_formatter(FuncFormatter(format_number))
                axes.set_xlabel(self.x)
            else:
                axes.tick_params(axis="x", labelsize="small")
                axes.set_xlabel(", ".join(self.x))
        add_legend(figure, runs, styles)

    def draw_curve(
        self, axes: Axes, run: Run, rows: list[Row], colour: str, styles: dict[str, str], name: str
    ) -> None:
        style = STYLES[len(styles) % len(STYLES)]
        measured = [row for row in rows if row.value]
        if not isinstance(self.x, str):
            places = [place_of(row, self.x, run.rows) for row in measured]
            marker = styles.setdefault(name, style[-1])
            values = [row.value or 0 for row in measured]
            axes.plot(places, values, marker, color=colour, markerfacecolor="none")
        elif self.x in rows[0].params:
            style = styles.setdefault(name, style)
            axes.plot(*points(rows, self.x, lambda row: row.value), style, color=colour, ms=3.5)
            if (estimated := points(rows, self.x, estimate))[0]:
                axes.plot(*estimated, styles.setdefault("estimated", "x"), color=colour, alpha=0.5)
        else:
            line = styles.setdefault(name, "-" if name == "vendor" else ":")
            for row in measured:
                axes.axhline(row.value or 0, color=colour, linestyle=line, alpha=0.45)


def gemm_inputs(runs: list[Run]) -> list[str]:
    rows = (row for run in runs for row in run.select("gemm") if row.value)
    return list(dict.fromkeys(words(row, ("n", "inputs")) for row in rows))[:MOST_PANELS]


def draw_gemm(figure: SubFigure, runs: list[Run]) -> None:
    titles = gemm_inputs(runs)
    styles: dict[str, str] = {}
    for axes, title in zip(make_axes(figure, len(titles)), titles, strict=True):
        for colour, run in coloured(runs):
            for row in run.select("gemm"):
                if not row.value or words(row, ("n", "inputs")) != title:
                    continue
                name = words(row, ("kernel", "type"))
                if limit := row.number("device_bytes"):
                    name += f" in {format_bytes(limit)}"
                if (error := row.number("error") or 0) > 0:
                    marker = styles.setdefault(name, STYLES[len(styles) % len(STYLES)][-1])
                    axes.plot(error, row.value, marker, color=colour, markerfacecolor="none")
                    if (threshold := row.number("threshold")) is not None:
                        axes.annotate(f" {threshold:g}", (error, row.value), size="x-small")
                else:
                    dashes = ("--", ":", "-.")[len(styles) % 3]
                    line = styles.setdefault(name, dashes if limit else "-")
                    axes.axhline(row.value, color=colour, linestyle=line, alpha=0.45)
        axes.update_datalim([(1e-8, 1), (1e-3, 1)], updatey=False)
        axes.set(xscale="log", xlabel="error against fp64")
        axes.xaxis.set_major_formatter("{x:.0e}")
        use_log_rate(axes)
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.set_title(title, size="small")
    add_legend(figure, runs, styles)


def placed(run: Run) -> list[Row]:
    rows = (row for row in run.rows if row.benchmark != "roofline")
    return [r for r in rows if r.share and (r.number("flops_per_byte") or 0) > 0]


def draw_placement(figure: SubFigure, runs: list[Run]) -> None:
    (axes,) = make_axes(figure)
    styles: dict[str, str] = {}

    def against_intensity(rows: list[Row], y: Callable[[Row], float | None]) -> list[list[float]]:
        return points(rows, "flops_per_byte", y)

    for colour, run in coloured(runs):
        rows = placed(run)
        axes.plot(*against_intensity(rows, lambda row: row.rated), "_", color=colour, alpha=0.4)
        for name in dict.fromkeys(row.benchmark for row in rows):
            marker = styles.setdefault(name, STYLES[len(styles) % len(STYLES)][-1])
            own = against_intensity([r for r in rows if r.benchmark == name], lambda r: r.value)
            axes.plot(*own, marker, color=colour, markerfacecolor="none", markersize=4)
    use_log_scales(axes, format_number)
    use_log_rate(axes)
    axes.set_xlabel("FLOP for each byte")
    add_legend(figure, runs, styles | {"the row's roof": "_"})


WORKLOAD_PLOTS = (
    Panels("spmv", ("type",), ("kernel",), ("matrix", "rows", "cache")).plot("Sparse products"),
    Panels("trsm", ("type", "n"), ("kernel", "diagonal"), "tile").plot("Tiled triangular solve"),
    Panels("tasks", ("n",), ("kernel",), "tile").plot("A product as small tasks"),
    Panels("batched-gemm", ("plan",), ("kernel",), ("shapes", "max-size", "count")).plot(
        "Batched products"
    ),
    Panels("factor", ("method", "type"), ("kernel", "op"), "n").plot("Batched factorisations"),
    Plot("gemm", "Speed beside error", draw_gemm, lambda runs: 2.5 * len(gemm_inputs(runs))),
    Plot(
        "workloads",
        "Workloads on the roofline",
        draw_placement,
        lambda runs: 3.4 * any(placed(run) for run in runs),
    ),
)
