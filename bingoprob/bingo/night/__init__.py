"""A night at a hall: several games, whose prizes are split among their winners."""
