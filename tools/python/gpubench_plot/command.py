"""The command line."""

import argparse
import re
import sys
from pathlib import Path

from gpubench_plot import render
from gpubench_plot.figures import all_plots
from gpubench_plot.output import write_all
from gpubench_plot.results import InputError, read_runs
from gpubench_plot.text import printable

FORMATS = ("png", "svg", "html")

# Each run needs its own colour, and matplotlib's cycle has ten.
MOST_RUNS = 10


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="gpubench-plot", description="Draws gpubench results.")
    parser.add_argument(
        "results",
        nargs="+",
        type=Path,
        metavar="RESULT.json",
        help="several are drawn on the same axes",
    )
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="OUT",
        help="a report (.html), one image (.png, .svg), or a folder for one image each",
    )
    parser.add_argument(
        "--figure",
        action="append",
        type=str.lower,
        metavar="NAME",
        help="only this one: a benchmark, peaks, per-sm, workloads or kernels; may be repeated",
    )
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=FORMATS[:2],
        default="png",
        help="of the images in a folder",
    )
    return parser.parse_args()


def file_name(figure: str, file_format: str) -> str:
    """A figure's name comes from a result file, and must not lead out of the folder."""
    return re.sub(r"[^\w-]", "_", figure) + f".{file_format}"


def draw(arguments: argparse.Namespace) -> None:
    output = Path(arguments.output)
    is_folder = output.is_dir() or arguments.output.endswith("/")
    file_format = "" if is_folder else output.suffix.lower().lstrip(".")
    if file_format not in ("", *FORMATS):
        raise InputError(f"{output}: OUT must end in .html, .png or .svg, or be a folder")
    runs = read_runs(arguments.results)
    if len(runs) > MOST_RUNS:
        raise InputError(f"{len(runs)} GPUs are too many to overlay; the limit is {MOST_RUNS}")
    drawable = [plot for plot in all_plots(runs) if plot.inches(runs) > 0]
    plots = [plot for plot in drawable if not arguments.figure or plot.name in arguments.figure]
    if not plots and (file_format != "html" or not any(run.rows for run in runs)):
        wanted = ", ".join(arguments.figure or ["any figure"])
        others = "; they have " + ", ".join(plot.name for plot in drawable) if drawable else ""
        raise InputError(f"these results hold no rows for {wanted}{others}")

    if file_format == "html":
        write_all({output: render.page(plots, runs)})
    elif file_format:
        write_all({output: render.image(plots, runs, file_format)})
    else:
        images = {
            output / file_name(plot.name, arguments.format): render.image(
                [plot], runs, arguments.format
            )
            for plot in plots
        }
        output.mkdir(parents=True, exist_ok=True)
        write_all(images)


def main() -> int:
    arguments = parse_arguments()
    try:
        draw(arguments)
    except InputError as error:
        message = str(error)
    except MemoryError:
        message = "out of host memory"
    except OSError as error:
        message = f"cannot write {arguments.output}: {error.strerror}"
    else:
        return 0
    print(f"gpubench-plot: {printable(message)}", file=sys.stderr)
    return 2
