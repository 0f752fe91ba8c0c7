"""Gacha banners. Internal.

banner.py, presets.py    the interface, which reads input, and the banners of named games
rules.py                 the checked rules, and what one pull does under them
steps.py                 that pull as the step of a Process, with states that a user can read
plan.py                  the choice of a route
laws.py                  from the rules to a law, and sparks
renewals.py              where the waits for featured items are alike: generating functions
counters.py              where only the waits for top items are
"""
