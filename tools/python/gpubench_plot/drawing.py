"""What the figures share: scales, legends and curves. A run keeps its colour throughout."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter

from gpubench_plot.descriptions import Quantity
from gpubench_plot.results import Row, Run
from gpubench_plot.text import format_number

CURVES = ("-o", "--s", ":^", "-.D", "-x", "--+", ":*", "-.v", "-p")
LEVELS = ("-", ":", "--", "-.")
MARKERS = "os^Dx+*vp_"
GREY = "0.35"


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    draw: Callable[[SubFigure, list[Run]], None]
    inches: Callable[[list[Run]], float]
    """The height without title and legend. Zero when the runs have nothing for it."""


class Styles:
    """Gives each name in a figure's legend its own line or marker."""

    def __init__(self) -> None:
        self._by_name: dict[str, str] = {}
        self._guides: dict[str, str] = {}

    def _next(self, name: str, choices: tuple[str, ...]) -> str:
        used = sum(style in choices for style in self._by_name.values())
        return self._by_name.setdefault(name, choices[used % len(choices)])

    def curve(self, name: str) -> str:
        return self._next(name, CURVES)

    def marker(self, name: str) -> str:
        return self._next(name, tuple(style[-1] for style in CURVES))

    def level(self, name: str) -> str:
        return self._next(name, LEVELS).rstrip(MARKERS) or "-"

    def fixed(self, name: str, style: str) -> str:
        return self._guides.setdefault(name, style)

    def legend(self) -> dict[str, str]:
        return {name: style for name, style in (self._by_name | self._guides).items() if name}


def coloured(runs: list[Run]) -> Iterator[tuple[str, Run]]:
    return ((f"C{i % 10}", run) for i, run in enumerate(runs))


def use_log_x(axes: Axes, quantity: Quantity) -> None:
    is_large_count = quantity.notation == "count" and axes.get_xlim()[1] > 1e5
    base = 10 if quantity.notation == "scientific" or is_large_count else 2
    axes.set_xscale("log", base=base)
    axes.xaxis.set_major_locator(LogLocator(base=base, numticks=8))
    axes.xaxis.set_major_formatter(lambda x, _: quantity.format(x))
    axes.xaxis.set_minor_formatter(NullFormatter())


def use_log_y(axes: Axes, base: int = 10) -> None:
    axes.set_yscale("log", base=base)
    low, high = axes.get_ylim()
    steps = (1,) if base == 2 or high > 300 * low else (1, 2, 5)
    axes.yaxis.set_major_locator(LogLocator(base=base, subs=steps, numticks=9))
    axes.yaxis.set_major_formatter(lambda y, _: format_number(y))
    axes.yaxis.set_minor_formatter(NullFormatter())


def add_legend(figure: SubFigure, runs: list[Run], styles: Styles) -> None:
    """Under the figure: a colour for each run, and a style of line for each curve."""
    handles = [Line2D([], [], color=colour, linewidth=5) for colour, _ in coloured(runs)]
    for style in styles.legend().values():
        line = style.rstrip(MARKERS)
        handles.append(Line2D([], [], color=GREY, ls=line or "none", marker=style[len(line) :]))
    # A label that starts with an underscore would be left out.
    labels = [f" {label}" for label in (*(run.label for run in runs), *styles.legend())]
    columns = 1 if max(map(len, labels)) > 36 else 2
    holder = figure.add_subplot(figure.axes[0].get_gridspec()[-1, :])  # type: ignore[index]
    holder.axis("off")
    holder.legend(handles, labels, loc="center", ncols=columns, handlelength=3, frameon=False)


def make_axes(figure: SubFigure, rows: int = 1) -> list[Axes]:
    """Creates `rows` stacked axes, and leaves a grid row below them for the legend."""
    grid = figure.add_gridspec(rows + 1, 1, height_ratios=[1] * rows + [0.01])
    return [figure.add_subplot(grid[row]) for row in range(rows)]


def points(rows: list[Row], x: str, y: Callable[[Row], float | None]) -> list[list[float]]:
    """The x and the y values of the rows that have both, by x."""
    pairs = sorted((a, b) for row in rows if (a := row.number(x)) is not None and (b := y(row)))
    return [[pair[0] for pair in pairs], [pair[1] for pair in pairs]]
