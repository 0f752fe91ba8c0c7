"""How to cite the library."""

from bingoprob.version import VERSION, YEAR


def citation() -> str:
    """A BibTeX entry for the installed version.

    Examples
    --------
    >>> citation().splitlines()[0]
    '@misc{bingoprob,'
    """
    return (
        "@misc{bingoprob,\n"
        "  author = {{The bingoprob developers}},\n"
        "  title = {{bingoprob}: exact probabilities for bingo, coupon collecting and gacha},\n"
        f"  year = {{{YEAR}}},\n"
        f"  version = {{{VERSION}}},\n"
        f"  note = {{Python library, version {VERSION}}}\n"
        "}\n"
    )
