"""One draw that runs on through several wins.

`terms.py` and `endings.py` give one card's joint law, `halls.py` what follows for many cards, and
`gaps.py` the calls between two stages. `plan.py` picks among them for `stages.py`, the interface.
`lettered.py` takes the stages of a lettered hall one at a time.
"""
