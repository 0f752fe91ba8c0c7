"""Plots, fits and the citation. Internal."""
