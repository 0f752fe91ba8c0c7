"""A law as one of scipy's distributions: the one part of the package that answers in floats."""
