"""The way in, which imports scipy only when it is asked for."""

from typing import Any

from bingoprob.distributions.law import Law
from bingoprob.distributions.scipy_bridge.in_floats import InFloats
from bingoprob.errors import MissingExtra
from bingoprob.stored import stored_as


@stored_as("scipy distribution")
def scipy_distribution(law: Law, denominator: int) -> Any:
    """The `rv_discrete` of a law's values over a denominator, not yet frozen."""
    try:
        import scipy.stats  # noqa: F401
    except ImportError:
        raise MissingExtra(
            'to_scipy needs scipy, the "scipy" extra: pip install scipy, or in a checkout '
            'pip install ".[scipy]"'
        ) from None
    from bingoprob.distributions.scipy_bridge.discrete import Discrete

    return Discrete(InFloats(law, denominator))
