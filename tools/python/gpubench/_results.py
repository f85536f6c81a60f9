"""What can be done with rows, and with the table of GPUs. None of it needs a GPU."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from gpubench import _core
from gpubench._core import Error, Row

Rows = Row | Iterable[Row]


@dataclass(frozen=True)
class Place:
    row: Row
    rank: int | None
    """From 1, and shared by rows within the noise. None for a row that failed or is suspect."""
    times_best: float | None


@dataclass(frozen=True)
class Ranking:
    places: list[Place]
    """Fastest first."""
    text: str

    @property
    def best(self) -> Row:
        """The fastest row that neither failed nor is suspect."""
        if not self.places or self.places[0].rank is None:
            raise Error("no row has a time that can be trusted")
        return self.places[0].row

    def __repr__(self) -> str:
        return self.text


def as_rows(rows: Rows) -> list[Row]:
    listed = list(rows) if isinstance(rows, Iterable) else [rows]
    for row in listed:
        if not isinstance(row, Row):
            raise Error(f"rows must come from measure or load, and one is a {type(row).__name__}")
    return listed


def rank(rows: Rows) -> Ranking:
    """Orders variants of one job by their time."""
    listed = as_rows(rows)
    places, text = _core.rank(listed)
    return Ranking([Place(listed[p.row], p.rank, p.times_best) for p in places], text.rstrip())


def table(rows: Rows) -> str:
    """The rows as the terminal shows them, in a table for each name."""
    return _core.table(as_rows(rows)).rstrip()


def save(rows: Rows, path: str | os.PathLike[str]) -> None:
    """Writes a result: .json for `gpubench compare` and plots, .csv, .md, or .xml for JUnit."""
    _core.save(as_rows(rows), os.fspath(path))


def load(path: str | os.PathLike[str]) -> list[Row]:
    """Reads the rows of a JSON result."""
    return _core.load(os.fspath(path))


def peaks(card: str | None = None) -> dict[str, float | None]:
    """The theoretical peaks of a card, or of the current GPU, in B/s and FLOP/s."""
    return _core.peaks(card)


def cards() -> list[str]:
    """The cards that `peaks` knows."""
    return _core.cards()
