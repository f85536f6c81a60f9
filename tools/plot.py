#!/usr/bin/env python3
# /// script
# requires-python = ">=3.10"
# dependencies = ["matplotlib>=3.6"]
# ///
"""Draws gpubench results. Installed as gpubench-plot."""

import sys
from pathlib import Path

# The package is in python/ in a checkout, and under share/ once installed.
HERE = Path(__file__).resolve().parent
sys.path += [str(HERE / "python"), str(HERE.parent / "share" / "gpubench")]

try:
    from gpubench_plot.command import main
except ModuleNotFoundError as missing:
    sys.exit(f"gpubench-plot: {sys.executable} has no {missing.name}; install it")
except (ImportError, MemoryError) as error:
    # A shared library that cannot be mapped raises ImportError, with the cause on the last line.
    cause = str(error).strip().rpartition("\n")[2] or "out of host memory"
    print(f"gpubench-plot: cannot load matplotlib: {cause}", file=sys.stderr)
    sys.exit(2)

if __name__ == "__main__":
    sys.exit(main())
