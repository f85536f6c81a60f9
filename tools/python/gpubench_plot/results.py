"""Reads result files."""

import json
import math
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gpubench_plot.descriptions import Description, read_descriptions
from gpubench_plot.text import printable

SCHEMA_VERSION = 1
MAX_BYTES = 64 << 20


class InputError(Exception):
    """One line for the user, which names the file and the cause."""


@dataclass(frozen=True)
class Row:
    """One result row. Its values are in the display unit `unit`, such as GB/s."""

    id: str
    benchmark: str
    status: str
    description: Description
    unit: str
    scale: float
    """The size of `unit` in base units, such as 1e9 for GB/s."""
    value: float | None
    peak: float | None
    rated: float | None
    params: dict[str, Any]
    metrics: dict[str, Any]
    per_sm: list[tuple[float, float]]
    """Each SM's number and its own figure."""

    @property
    def share(self) -> float | None:
        return self.value / self.peak if self.value and self.peak else None

    @property
    def estimate(self) -> float | None:
        """The estimated value of a row that was skipped as too slow to run."""
        return (self.number("estimate") or 0) / self.scale or None

    def number(self, name: str) -> float | None:
        """A parameter or a metric, if it is there and a number."""
        return finite(self.params.get(name, self.metrics.get(name)))


@dataclass(frozen=True)
class Run:
    """The rows of one GPU in one file."""

    label: str
    origin: str
    rows: list[Row]
    remarks: list[str]

    def select(self, benchmark: str) -> list[Row]:
        return [row for row in self.rows if row.benchmark == benchmark]


def finite(value: object) -> float | None:
    if isinstance(value, int | float) and abs(value) < 1e300 and math.isfinite(value):
        return float(value)
    return None


def read_row(row: dict[str, Any], descriptions: dict[str, Description]) -> Row:
    description = descriptions.get(row["benchmark"], Description())
    unit = description.quantity(row["unit"])

    def scaled(value: Any) -> float | None:
        return None if value is None else finite(value / unit.scale)

    metrics = dict(row["metrics"])
    sms = zip(metrics.get("sm_ids") or [], metrics.get("per_sm") or [], strict=False)

    return Row(
        id=printable(row["id"]),
        benchmark=printable(row["benchmark"]),
        status=printable(row["status"]),
        description=description,
        unit=unit.label,
        scale=unit.scale,
        value=scaled(row.get("value")),
        peak=scaled(row["peak"].get("value")),
        rated=scaled(row["peak"].get("rated")),
        params=dict(row["params"]),
        metrics=metrics,
        per_sm=[(x, y) for sm, v in sms if (x := finite(sm)) is not None and (y := scaled(v))],
    )


def read_document(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"{path}: over the limit of 64 MiB")
        if not data.strip():
            raise InputError(f"{path}: the file is empty")
        document = json.loads(data)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}") from error
    version = finite(document.get("schema_version")) if isinstance(document, dict) else None
    if version is None:
        raise InputError(f"{path}: not a gpubench result: it has no schema_version")
    if version > SCHEMA_VERSION:
        raise InputError(f"{path}: schema {version:g} needs a newer gpubench-plot")
    return dict(document)


def remarks_on(device: dict[str, Any], info: dict[str, Any]) -> list[str]:
    remarks = ["The run was interrupted."] if info.get("interrupted") else []
    if health := device.get("health"):
        remarks += [f"smoke: {health['verdict']}", *health["causes"]]
    return [printable(remark) for remark in remarks]


def read_file(path: Path) -> list[Run]:
    document = read_document(path)
    try:
        info = document["run"]
        descriptions = read_descriptions(document)
        how = "planned" if info.get("planned_for") else "measured"
        when = str(info["started"])[:19].replace("T", " ")
        if not document["devices"]:
            raise InputError(f"{path}: it holds no GPU: {info.get('error')}")
        return [
            Run(
                label=printable(device["name"]),
                origin=printable(
                    f"{info.get('host') or path}, GPU {device['index']}, {how} {when}"
                ),
                rows=[
                    read_row(r, descriptions)
                    for r in document["results"]
                    if r["device"] == device["index"]
                ],
                remarks=remarks_on(device, info),
            )
            for device in document["devices"]
        ]
    except KeyError as error:
        raise InputError(f"{path}: key {error} is missing") from error
    except (TypeError, AttributeError, ValueError, OverflowError) as error:
        raise InputError(f"{path}: a value has the wrong type: {error}") from error


def read_runs(paths: list[Path]) -> list[Run]:
    """Runs on cards of the same name are told apart by where and when they ran."""
    runs = [run for path in paths for run in read_file(path)]
    names = Counter(run.label for run in runs)
    return [
        replace(run, label=f"{run.label} ({run.origin})") if names[run.label] > 1 else run
        for run in runs
    ]
