"""Times your own GPU kernel, verified and beside its peak. docs/python.md is the manual."""

from gpubench._core import Error, Kernel, Row
from gpubench._core import version as __version__
from gpubench._measure import measure
from gpubench._results import Place, Ranking, cards, load, peaks, rank, save, table

__all__ = [
    "Error",
    "Kernel",
    "Place",
    "Ranking",
    "Row",
    "__version__",
    "cards",
    "load",
    "measure",
    "peaks",
    "rank",
    "save",
    "table",
]
