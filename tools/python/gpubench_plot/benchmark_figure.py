"""A benchmark's own figure, drawn as its description asks."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from gpubench_plot.descriptions import Description, PlotSpec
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
from gpubench_plot.results import Row, Run, finite
from gpubench_plot.text import printable

MOST_PANELS = 8


@dataclass(frozen=True)
class BenchmarkFigure:
    benchmark: str
    description: Description
    spec: PlotSpec

    def plot(self) -> Plot:
        return Plot(self.benchmark, self.spec.title, self.draw, self.inches)

    def inches(self, runs: list[Run]) -> float:
        panels = len(self.panel_titles(runs))
        return max(3.4, 2.3 * panels) if panels else 0

    def y(self, row: Row) -> float | None:
        return row.number(self.spec.y) if self.spec.y else row.value

    def rows(self, run: Run) -> list[Row]:
        """The rows that have a value to draw. Rows of --per-sm get a separate figure."""
        return [
            row
            for row in run.select(self.benchmark)
            if (self.y(row) or row.estimate or row.number(self.spec.model) or 0) > 0
            and not row.per_sm
            and (self.has_x(row) or self.spec.guide == "levels")
        ]

    def has_x(self, row: Row) -> bool:
        if self.spec.x_scale == "categories":
            return True
        x = row.number(self.spec.x[0]) if self.spec.x else None
        return x is not None and (x > 0 or self.spec.x_scale == "linear")

    def value_text(self, row: Row, name: str) -> str:
        number = finite(row.params[name])
        if number is None:
            return printable(row.params[name])
        return self.description.quantity(name).format(number)

    def words(self, row: Row, names: tuple[str, ...]) -> str:
        """Labels the row by its values of the parameters `names`. Numbers get their name too."""
        return ", ".join(
            ("" if isinstance(row.params[name], str) else f"{name} ") + self.value_text(row, name)
            for name in names
            if name in row.params
        )

    def category(self, row: Row) -> str:
        """The row's tick label, one line per parameter. Paths are shortened as in its id."""

        def line(name: str) -> str:
            if self.description.quantity(name).notation != "path":
                return self.value_text(row, name)
            later = (f"/{other}=" for other in row.params if other != name)
            text = row.id.partition(f"/{name}=")[2]
            return min((text.partition(start)[0] for start in later), key=len, default=text)

        return "\n".join(line(name) for name in self.spec.x if name in row.params)

    def panel_titles(self, runs: list[Run]) -> list[str]:
        rows = (row for run in runs for row in self.rows(run))
        return list(dict.fromkeys(self.words(row, self.spec.panels) for row in rows))[:MOST_PANELS]

    def draw(self, figure: SubFigure, runs: list[Run]) -> None:
        titles = self.panel_titles(runs)
        styles = Styles()
        for axes, title in zip(make_axes(figure, len(titles)), titles, strict=True):
            for colour, run in coloured(runs):
                curves = defaultdict(list)
                for row in self.rows(run):
                    if self.words(row, self.spec.panels) != title:
                        continue
                    curves[self.words(row, self.spec.curves), self.has_x(row)].append(row)
                    axes.set_ylabel(self.description.quantity(self.spec.y).label or row.unit)
                    if self.spec.x_scale == "categories":
                        # Categories take their order from the rows, and not from the first curve.
                        axes.plot([self.category(row)], [self.y(row) or 1], linestyle="none")
                for (name, has_x), rows in curves.items():
                    draw = self.draw_curve if has_x else self.draw_level
                    draw(axes, rows, colour, styles, name)
            self.scale_axes(axes)
            axes.set_title(title, size="small")
        figure.axes[-1].set_xlabel(self.spec.x_label or ", ".join(self.spec.x))
        add_legend(figure, runs, styles)

    def scale_axes(self, axes: Axes) -> None:
        if self.spec.x_scale == "log":
            use_log_x(axes, self.description.quantity(self.spec.x[0]))
        elif self.spec.x_scale == "categories":
            axes.tick_params(axis="x", labelsize="small")
        if self.spec.y_scale == "log":
            use_log_y(axes, base=2 if self.spec.model else 10)
        else:
            axes.set_ylim(0, None)

    def draw_level(
        self, axes: Axes, rows: list[Row], colour: str, styles: Styles, name: str
    ) -> None:
        for row in rows:
            if y := self.y(row):
                axes.axhline(y, color=colour, linestyle=styles.level(name), alpha=0.45)

    def draw_curve(
        self, axes: Axes, rows: list[Row], colour: str, styles: Styles, name: str
    ) -> None:
        hollow: dict[str, Any] = {"color": colour, "markerfacecolor": "none"}
        if self.spec.x_scale == "categories":
            shown = [row for row in rows if self.y(row)]
            places = [self.category(row) for row in shown]
            axes.plot(places, [self.y(row) or 0 for row in shown], styles.marker(name), **hollow)
            return
        x = self.spec.x[0]
        self.draw_guides(axes, rows, colour, styles)
        if self.spec.model or self.spec.guide == "roofline" or x not in rows[0].params:
            axes.plot(*points(rows, x, self.y), styles.marker(name), markersize=5, **hollow)
        else:
            axes.plot(*points(rows, x, self.y), styles.curve(name), color=colour, markersize=3.5)
        for row in rows:
            if self.spec.point_label in row.params:
                label = f" {self.value_text(row, self.spec.point_label)}"
                axes.annotate(label, (row.number(x) or 0, self.y(row) or 0), size="x-small")

    def draw_guides(self, axes: Axes, rows: list[Row], colour: str, styles: Styles) -> None:
        def draw(
            line: list[list[float]], name: str, style: str, drawstyle: str = "default"
        ) -> None:
            if line[0]:
                axes.plot(*line, styles.fixed(name, style), color=colour, alpha=0.35, ds=drawstyle)

        x = self.spec.x[0]
        draw(points(rows, x, lambda row: row.estimate), "estimated", "x")
        draw(
            points(rows, x, lambda row: row.number(self.spec.model)), "predicted", "-", "steps-mid"
        )
        if self.spec.guide == "peak":
            draw(points(rows, x, lambda row: row.peak), "peak", "-")
        xs, roofs = points(rows, x, lambda row: row.rated)
        if self.spec.guide == "roofline" and xs:
            # The knee lies between two points, where the slope meets the flat roof.
            knee = min(xs[0] * roofs[-1] / roofs[0], xs[-1])
            corners = [[xs[0], knee, xs[-1]], [roofs[0], roofs[-1], roofs[-1]]]
            draw(corners, "roof at the rated clock", "-")


def benchmark_plots(runs: list[Run]) -> list[Plot]:
    descriptions = {row.benchmark: row.description for run in runs for row in run.rows}
    return [
        BenchmarkFigure(name, description, description.plot).plot()
        for name, description in descriptions.items()
        if description.plot
    ]
