"""Distribution, and the laws that stand behind it. Internal."""
