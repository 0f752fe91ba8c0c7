"""Table and its formats. Internal."""
