"""Exact numbers, reading them, proven rounding, and the budget of work. Internal."""
