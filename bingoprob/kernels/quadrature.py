"""Integrals from equally spaced values, with a proven bound on the error.

A closed Newton–Cotes rule integrates the polynomial through the values of f at 0, 1, ..., w, which
are n = w + 1 nodes. It has two errors.

- Interpolation. At x, that polynomial misses f by f⁽ⁿ⁾(ξ) / n! × x (x - 1) ... (x - w), for some ξ
  in the panel, and the product is at most w! / 4 in size. If |f| <= M within 2w of ξ, Cauchy's
  estimate gives |f⁽ⁿ⁾(ξ)| / n! <= M / (2w)ⁿ.
  So over the width w the error is at most w M w! / (4 (2w)ⁿ).
- Rounding. The error in each value is multiplied by the size of its weight, which may be negative.
"""

import math
from collections.abc import Sequence
from operator import mul

from bingoprob.kernels.binomials import binomial_row
from bingoprob.numbers.exact import Exact
from bingoprob.runtime.budget import charge
from bingoprob.runtime.caching import cached
from bingoprob.runtime.costs import product_cost


def panel(values: Sequence[int], slack: int, height: int) -> tuple[Exact, Exact]:
    """The integral of f from 0 to len(values) - 1, and a bound on its error.

    Each value is within `slack` of f there. f is entire, and is at most `height` in size within
    twice the panel's width of any of its points.
    """
    nodes = len(values)
    width = nodes - 1
    weights, denominator = newton_cotes(nodes)
    rounding = Exact(slack * sum(map(abs, weights)), denominator)
    interpolation = Exact(width * height * math.factorial(width), 4 * (2 * width) ** nodes)
    return Exact(sum(map(mul, weights, values)), denominator), rounding + interpolation


@cached(8)
def newton_cotes(nodes: int) -> tuple[list[int], int]:
    """The rule's weights, over one denominator.

    Node k's weight is the integral of its Lagrange polynomial, Π (x - j) / (k - j) over j ≠ k.
    The product of the k - j is (-1)^(w - k) w! / C(w, k). Polynomials have the highest power first.
    """
    width = nodes - 1
    bits = nodes * nodes.bit_length()
    charge(nodes**2 * (0.5 + product_cost(bits, bits)), "this many digits")
    product = [1]  # x (x - 1) ... (x - w)
    for root in range(nodes):
        product = [a - root * b for a, b in zip([*product, 0], [0, *product])]
    common = math.lcm(*range(1, nodes + 1))
    # Those of x^w, ..., x, 1 over the panel, times `common`.
    integrals = [width**power * (common // power) for power in range(nodes, 0, -1)]
    weights = []
    for node, ways in enumerate(binomial_row(width)):
        quotient = [1]  # the product over x - node, by synthetic division
        for c in product[1:-1]:
            quotient.append(c + node * quotient[-1])
        weights.append((-1) ** (width - node) * ways * sum(map(mul, quotient, integrals)))
    return weights, common * math.factorial(width)
