"""The release number, which tables and citations carry."""

VERSION = "0.1.0"
YEAR = 2026
