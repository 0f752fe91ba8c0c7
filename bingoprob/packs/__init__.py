"""Packs as they are sold: boosters with rarity slots and crafting, and boxes that run out."""
