"""The release number, which tables and citations carry."""

VERSION = "0.4.0"
YEAR = 2026
