"""Patterns, counting, games, halls and cards. Internal."""
