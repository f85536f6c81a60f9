"""What the figures share: scales, legends and curves. A run keeps its colour throughout."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from gpubench_plot.results import Row, Run, printable

STYLES = ("-o", "--s", ":^", "-.D", "-x", "--+", ":*", "-.v", "-p")
GREY = "0.35"
PARAMETER_WORDS = {"width": "{} bits", "size": "{} B", "load": "{}% full", "hits": "{}% hits"}


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    draw: Callable[[SubFigure, list[Run]], None]
    inches: Callable[[list[Run]], float]
    """The height without title and legend. Zero when the runs have nothing for it."""


def coloured(runs: list[Run]) -> Iterator[tuple[str, Run]]:
    return ((f"C{i % 10}", run) for i, run in enumerate(runs))


def format_number(value: float, _position: object = None) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def format_bytes(size: float, _position: object = None) -> str:
    for unit in ("B", "KiB", "MiB"):
        if size < 1024:
            return f"{size:.3g} {unit}"
        size /= 1024
    return f"{size:.3g} GiB"


def format_count(count: float, _position: object = None) -> str:
    for prefix in ("", " k", " M"):
        if count < 1000:
            return f"{count:.3g}{prefix}"
        count /= 1000
    return f"{count:.3g} G"


def use_log_scales(axes: Axes, format_x: Callable[[float, object], str]) -> None:
    axes.set_xscale("log", base=2)
    axes.set_yscale("log")
    axes.xaxis.set_major_locator(LogLocator(base=2, numticks=7))
    axes.xaxis.set_major_formatter(FuncFormatter(format_x))
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
    axes.yaxis.set_major_formatter(FuncFormatter(format_number))
    axes.yaxis.set_minor_formatter(NullFormatter())


def add_legend(figure: SubFigure, runs: list[Run], styles: dict[str, str]) -> None:
    """Under the figure: a colour for each run, and a style of line for each curve."""
    handles = [Line2D([], [], color=colour, linewidth=5) for colour, _ in coloured(runs)]
    for style in styles.values():
        line = style.rstrip("os^Dx+*vp_")
        handles.append(Line2D([], [], color=GREY, ls=line or "none", marker=style[len(line) :]))
    # A label that starts with an underscore would be left out.
    labels = [f" {label}" for label in (*(run.label for run in runs), *styles)]
    columns = 1 if max(map(len, labels)) > 36 else 2
    holder = figure.add_subplot(figure.axes[0].get_gridspec()[-1, :])  # type: ignore[index]
    holder.axis("off")
    holder.legend(handles, labels, loc="center", ncols=columns, handlelength=3, frameon=False)


def make_axes(figure: SubFigure, rows: int = 1) -> list[Axes]:
    """With room for a legend beneath."""
    grid = figure.add_gridspec(rows + 1, 1, height_ratios=[1] * rows + [0.01])
    return [figure.add_subplot(grid[row]) for row in range(rows)]


def points(rows: list[Row], x: str, y: Callable[[Row], float | None]) -> list[list[float]]:
    """The x and the y values of the rows that have both, by x."""
    pairs = sorted((a, b) for row in rows if (a := row.number(x)) is not None and (b := y(row)))
    return [[pair[0] for pair in pairs], [pair[1] for pair in pairs]]


def curves(run: Run, benchmark: str, x: str) -> dict[str, list[Row]]:
    """The measured rows that have the parameter `x`, by their other parameters."""
    found = defaultdict(list)
    for row in run.select(benchmark):
        if not row.per_sm and x in row.params and (row.number(x) or 0) > 0 and (row.value or 0) > 0:
            parts = [part.partition("=") for part in row.id.split("/")[1:]]
            words = (PARAMETER_WORDS.get(k, "{}").format(v) for k, _, v in parts if k != x)
            found[printable(", ".join(words))].append(row)
    return found


def draw_curves(axes: Axes, runs: list[Run], benchmark: str, x: str) -> dict[str, str]:
    """Returns the style that each curve was given."""
    styles: dict[str, str] = {}
    for colour, run in coloured(runs):
        for name, rows in curves(run, benchmark, x).items():
            style = styles.setdefault(name, STYLES[len(styles) % len(STYLES)])
            axes.plot(*points(rows, x, lambda row: row.value), style, color=colour, markersize=3.5)
            axes.set_ylabel(rows[0].unit)
    return styles
