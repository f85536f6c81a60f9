#!/usr/bin/env python3
# /// script
# requires-python = ">=3.10"
# dependencies = ["matplotlib>=3.6"]
# ///
"""Draws gpubench results. Installed as gpubench-plot."""

import sys
from pathlib import Path

# In a checkout the package lies beside this file, and once installed under share/.
sys.path.append(str(Path(__file__).resolve().parents[1] / "share" / "gpubench"))

try:
    from gpubench_plot.command import main
except ModuleNotFoundError as missing:
    sys.exit(f"gpubench-plot: {sys.executable} has no {missing.name}; install it")

if __name__ == "__main__":
    sys.exit(main())
