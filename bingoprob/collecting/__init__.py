"""Occupancy, collections, pity and banners. Internal."""
