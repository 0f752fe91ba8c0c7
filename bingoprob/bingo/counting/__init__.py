"""Counting markings, and the cards that have them.

A set of cells is a bit mask. A marking is the set of a card's cells that have been hit, and a tally
counts some markings by their hits. Every chance in bingo is a tally weighed by the chance of hits.
Where wins have different limits of calls, ways.py and terms.py use inclusion and exclusion instead.
"""
