"""Figures and an HTML report from gpubench result files."""
