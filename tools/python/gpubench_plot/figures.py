"""Each figure: which rows it needs, and how it draws them."""

from collections.abc import Callable

from matplotlib.figure import SubFigure
from matplotlib.ticker import FuncFormatter, LogLocator, PercentFormatter

from gpubench_plot.drawing import (
    GREY,
    STYLES,
    Plot,
    add_legend,
    coloured,
    curves,
    draw_curves,
    format_bytes,
    format_count,
    format_number,
    make_axes,
    points,
    use_log_scales,
)
from gpubench_plot.results import Row, Run
from gpubench_plot.workloads import WORKLOAD_PLOTS

HEADLINES = {
    "Shared load": "shmem/mode=load/",
    "Shared store": "shmem/mode=store/",
    "Shared mixed": "shmem/mode=mixed/",
    "L1": "cache/mode=read/",
    **{f"DRAM {m}": f"global/mode={m}/" for m in ("read", "write", "copy", "triad")},
    "Host to GPU": "transfer/direction=to-device/",
    "GPU to host": "transfer/direction=to-host/",
    **{t: f"compute/type={t}" for t in ("fp16", "fp32", "fp64")},
    **{f"Tensor {t}": f"compute/type=tensor-{t}" for t in ("fp16", "tf32", "fp8", "fp64")},
}


def best(run: Run, id_start: str) -> Row | None:
    """As in the terminal's summary: the fastest row, or the middle of L1's plateau."""
    rows = [r for r in run.rows if r.id.startswith(id_start) and r.share and r.status == "passed"]
    if id_start.startswith("cache/"):
        on_l1 = [row for row in rows if row.metrics.get("plateau") == "L1"]
        return sorted(on_l1, key=lambda row: row.value or 0)[len(on_l1) // 2] if on_l1 else None
    rows = [row for row in rows if row.metrics.get("level", "DRAM") == "DRAM"]
    return max(rows, key=lambda row: row.value or 0, default=None)


def headlines(runs: list[Run]) -> list[str]:
    return [name for name, start in HEADLINES.items() if any(best(run, start) for run in runs)]


def draw_peaks(figure: SubFigure, runs: list[Run]) -> None:
    (axes,) = make_axes(figure)
    names = headlines(runs)
    height = 0.8 / len(runs)
    for index, (colour, run) in enumerate(coloured(runs)):
        for place, name in enumerate(names):
            row = best(run, HEADLINES[name])
            if row and row.share and row.value:
                y = place + (index + 0.5) * height - 0.4
                axes.barh(y, row.share, height * 0.92, color=colour)
                text = f"  {row.share:.1%}   {format_number(row.value)} {row.unit}"
                axes.text(max(1, row.share), y, text, va="center", size="small")
    axes.axvline(1, color=GREY, linewidth=1)
    axes.set_yticks(range(len(names)), names)
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlim=(0, 1.52), ylim=(len(names) - 0.5, -0.5))
    axes.set_xlabel("share of the theoretical peak, at the measured clock")
    axes.grid(visible=False, axis="y")
    add_legend(figure, runs, {})


def bank_widths(runs: list[Run]) -> list[float]:
    rows = [row for run in runs for row in run.select("banks") if "stride" in row.params]
    return sorted({width for row in rows if (width := row.number("width"))})[:3]


def draw_banks(figure: SubFigure, runs: list[Run]) -> None:
    widths = bank_widths(runs)
    for axes, width in zip(make_axes(figure, len(widths)), widths, strict=True):
        for colour, run in coloured(runs):
            for mode, marker in (("load", "o"), ("store", "x")):
                rows = run.select("banks", mode=mode, width=width)
                predicted = points(rows, "stride", lambda row: row.number("predicted_cycles"))
                measured = points(rows, "stride", lambda row: row.number("cycles_per_request"))
                axes.plot(*predicted, color=colour, alpha=0.35, drawstyle="steps-mid")
                axes.plot(*measured, marker, color=colour, markerfacecolor="none", markersize=5)
        axes.set_yscale("log", base=2)
        axes.set_yticks([1, 2, 4, 8, 16, 32], ["1", "2", "4", "8", "16", "32"])
        axes.set_ylabel(f"cycles, {width:g} bits")
    figure.axes[-1].set_xlabel("stride, in elements")
    add_legend(figure, runs, {"predicted": "-", "measured load": "o", "measured store": "x"})


def against_size(benchmark: str, x_label: str) -> Callable[[SubFigure, list[Run]], None]:
    def draw(figure: SubFigure, runs: list[Run]) -> None:
        (axes,) = make_axes(figure)
        styles = draw_curves(axes, runs, benchmark, "size")
        use_log_scales(axes, format_bytes)
        axes.set_xlabel(x_label)
        add_legend(figure, runs, styles)

    return draw


def draw_transfers(figure: SubFigure, runs: list[Run]) -> None:
    directions = transfer_directions(runs)
    styles = {"pinned, copy": "-o", "pinned, kernel": "--s", "pageable, copy": ":^"}
    for axes, direction in zip(make_axes(figure, len(directions)), directions, strict=True):
        for colour, run in coloured(runs):
            for name, style in styles.items():
                rows = curves(run, "transfer", "size").get(f"{direction}, {name}", [])
                axes.plot(*points(rows, "size", lambda r: r.value), style, color=colour, ms=3.5)
                for peak in {row.peak for row in rows if row.peak}:
                    axes.axhline(peak, color=colour, alpha=0.2)
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_locator(LogLocator(base=2, numticks=7))
        axes.xaxis.set_major_formatter(FuncFormatter(format_bytes))
        axes.set(ylabel=f"{direction}, GB/s", ylim=(0, None))
    figure.axes[-1].set_xlabel("size of each copy")
    add_legend(figure, runs, styles | {"the link's peak": "-"})


def transfer_directions(runs: list[Run]) -> list[str]:
    found = {name.partition(",")[0] for run in runs for name in curves(run, "transfer", "size")}
    return [direction for direction in ("to-device", "to-host", "both") if direction in found]


def draw_roofline(figure: SubFigure, runs: list[Run]) -> None:
    (axes,) = make_axes(figure)
    styles = {"fp32": "o", "fp64": "s"}
    for colour, run in coloured(runs):
        for name, marker in styles.items():
            rows = curves(run, "roofline", "intensity").get(name, [])
            axes.plot(*points(rows, "intensity", lambda row: row.value), marker, color=colour, ms=5)
            xs, roofs = points(rows, "intensity", lambda row: row.rated)
            if xs:
                # The knee lies between two points, where the slope meets the flat roof.
                knee = min(xs[0] * roofs[-1] / roofs[0], xs[-1])
                corners = [xs[0], knee, xs[-1]], [roofs[0], roofs[-1], roofs[-1]]
                axes.plot(*corners, color=colour, alpha=0.4)
    use_log_scales(axes, format_number)
    axes.set(xlabel="FLOP for each byte", ylabel="TFLOP/s")
    add_legend(figure, runs, styles | {"roof at the rated clock": "-"})


def staging_depths(runs: list[Run]) -> list[float]:
    rows = [row for run in runs for row in run.select("staging") if row.value]
    return sorted({depth for row in rows if (depth := row.number("depth"))})[:3]


def draw_staging(figure: SubFigure, runs: list[Run]) -> None:
    depths = staging_depths(runs)
    styles = dict(zip(("registers", "async", "bulk"), STYLES, strict=False))
    for axes, depth in zip(make_axes(figure, len(depths)), depths, strict=True):
        for colour, run in coloured(runs):
            for method, style in styles.items():
                rows = run.select("staging", method=method, depth=depth)
                axes.plot(*points(rows, "tile", lambda r: r.value), style, color=colour, ms=3.5)
            for peak in {row.peak for row in run.select("staging") if row.peak}:
                axes.axhline(peak, color=colour, alpha=0.2)
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter(FuncFormatter(format_bytes))
        axes.set(ylabel=f"depth {depth:g}, GB/s", ylim=(0, None))
    figure.axes[-1].set_xlabel("size of a tile")
    add_legend(figure, runs, styles | {"DRAM's peak": "-"})


def per_sm_rows(runs: list[Run]) -> list[str]:
    return list(dict.fromkeys(row.id for run in runs for row in run.rows if row.per_sm))[:12]


def draw_per_sm(figure: SubFigure, runs: list[Run]) -> None:
    ids = per_sm_rows(runs)
    for axes, row_id in zip(make_axes(figure, len(ids)), ids, strict=True):
        for colour, run in coloured(runs):
            for row in (row for row in run.rows if row.id == row_id):
                axes.plot(*zip(*row.per_sm, strict=True), ".", color=colour, markersize=4)
                axes.set_ylabel(row.unit)
        # At least a tenth of the figure, so that noise does not look like a slow SM.
        low, high = axes.get_ylim()
        axes.set_ylim(min(low, 0.95 * (low + high) / 2), max(high, 1.05 * (low + high) / 2))
        axes.set_title(row_id.replace("/per-sm=true", "").replace("/", " "), size="small")
    figure.axes[-1].set_xlabel("SM")
    add_legend(figure, runs, {})


def hash_settings(runs: list[Run]) -> list[str]:
    names = (name for run in runs for name in curves(run, "hash", "queries"))
    return list(dict.fromkeys(name.rpartition(", ")[0] for name in names))[:6]


def draw_hash(figure: SubFigure, runs: list[Run]) -> None:
    settings = hash_settings(runs)
    styles = dict(zip(("global", "shared-each", "shared-once", "perfect"), STYLES, strict=False))
    for axes, setting in zip(make_axes(figure, len(settings)), settings, strict=True):
        for colour, run in coloured(runs):
            for kernel, style in styles.items():
                rows = curves(run, "hash", "queries").get(f"{setting}, {kernel}", [])
                axes.plot(*points(rows, "queries", lambda r: r.value), style, color=colour, ms=3.5)
        axes.set(xscale="log", ylabel="Gquery/s", ylim=(0, None))
        axes.xaxis.set_major_formatter(FuncFormatter(format_count))
        axes.set_title(setting, size="small")
    figure.axes[-1].set_xlabel("queries in a launch")
    add_legend(figure, runs, styles)


def height_if_any(benchmark: str, x: str) -> Callable[[list[Run]], float]:
    return lambda runs: 3.4 * any(curves(run, benchmark, x) for run in runs)


PLOTS = (
    Plot(
        "peaks",
        "Measured against peak",
        draw_peaks,
        lambda runs: len(headlines(runs)) * (0.1 + 0.15 * len(runs)),
    ),
    Plot(
        "banks",
        "Bank conflicts, measured and predicted",
        draw_banks,
        lambda runs: 1.6 * len(bank_widths(runs)),
    ),
    Plot(
        "cache",
        "Bandwidth against working set",
        against_size("cache", "working set of all SMs"),
        height_if_any("cache", "size"),
    ),
    Plot(
        "latency",
        "Latency against size",
        against_size("latency", "size of the chain"),
        height_if_any("latency", "size"),
    ),
    Plot(
        "transfer", "Transfers", draw_transfers, lambda runs: 1.7 * len(transfer_directions(runs))
    ),
    Plot("roofline", "Roofline", draw_roofline, height_if_any("roofline", "intensity")),
    Plot(
        "staging",
        "Global to shared memory",
        draw_staging,
        lambda runs: 1.7 * len(staging_depths(runs)),
    ),
    Plot("per-sm", "Each SM's own figure", draw_per_sm, lambda runs: 1.5 * len(per_sm_rows(runs))),
    Plot("hash", "Hash table queries", draw_hash, lambda runs: 2.2 * len(hash_settings(runs))),
    *WORKLOAD_PLOTS,
)
