"""What each benchmark says about its rows. docs/results.md has the format."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from gpubench_plot.text import format_bytes, format_count, format_number, printable

SCALES = {"pico": 1e-12, "nano": 1e-9, "micro": 1e-6, "milli": 1e-3, "giga": 1e9, "tera": 1e12}

Formatter = Callable[[float], str]
FORMATTERS: dict[str, Formatter] = {
    "bytes": format_bytes,
    "count": format_count,
    "scientific": "{:.0e}".format,
}


@dataclass(frozen=True)
class Quantity:
    label: str
    notation: str = "plain"

    @property
    def scale(self) -> float:
        return SCALES.get(self.notation, 1)

    @property
    def format(self) -> Formatter:
        return FORMATTERS.get(self.notation, format_number)


@dataclass(frozen=True)
class Headline:
    label: str
    rows: str
    metrics: dict[str, Any]


@dataclass(frozen=True)
class PlotSpec:
    title: str
    x: tuple[str, ...]
    x_label: str
    x_scale: str
    y: str
    y_scale: str
    panels: tuple[str, ...]
    curves: tuple[str, ...]
    guide: str
    model: str
    point_label: str


@dataclass(frozen=True)
class Description:
    quantities: dict[str, Quantity] = field(default_factory=dict)
    """Its units, parameters and metrics."""
    headlines: tuple[Headline, ...] = ()
    plot: PlotSpec | None = None

    def quantity(self, name: str) -> Quantity:
        return self.quantities.get(name, Quantity(printable(name)))


def read_plot(plot: dict[str, Any]) -> PlotSpec:
    values: dict[str, Any] = {key: printable(plot[key]) for key in PlotSpec.__annotations__}
    values |= {key: tuple(map(printable, plot[key])) for key in ("x", "panels", "curves")}
    return PlotSpec(**values)


def read_description(entry: dict[str, Any]) -> Description:
    return Description(
        quantities={
            str(each["name"]): Quantity(printable(each["label"]), str(each["notation"]))
            for each in (*entry["metrics"], *entry["params"], *entry["units"])
        },
        headlines=tuple(
            Headline(printable(each["label"]), str(each["rows"]), dict(each["metrics"]))
            for each in entry["headlines"]
        ),
        plot=read_plot(entry["plot"]) if entry["plot"] else None,
    )


@cache
def of_first_release() -> Any:
    return json.loads(Path(__file__).with_name("migration-0.1.0.json").read_bytes())["benchmarks"]


def read_descriptions(document: dict[str, Any]) -> dict[str, Description]:
    entries = document["benchmarks"] if "benchmarks" in document else of_first_release()
    return {str(entry["name"]): read_description(entry) for entry in entries}
