"""Polynomials packed in one integer, against sympy's."""

import sympy
from hypothesis import given
from hypothesis import strategies as st

from bingoprob.kernels.slots import Slots, count_sums


@given(st.dictionaries(st.integers(-50, 50), st.integers(-(2**16), 2**16).filter(bool)))
def test_coefficients_of_either_sign_come_back(coefficients):
    slots = Slots(max(map(abs, coefficients.values()), default=0))
    packed = sum(c << slots.shift(degree) for degree, c in coefficients.items())
    assert slots.unpack(packed) == coefficients
    assert slots.pack(coefficients) == packed


def test_the_largest_coefficient_fits_at_the_edge_of_a_byte():
    for largest in (127, 128, 255, 256):
        slots = Slots(largest, range(3))
        coefficients = {0: -largest, 1: largest, 2: -largest}
        assert slots.unpack(slots.pack(coefficients)) == coefficients


@given(st.lists(st.sampled_from([2, 4, 6, 7, 100, 102]), max_size=6))
def test_a_shift_multiplies_by_a_power_of_z(amounts):
    z = sympy.Symbol("z")
    slots = Slots.for_sums(3 ** len(amounts), amounts)
    packed, product = 1, sympy.Poly(1, z)
    for amount in amounts:
        packed = (packed << slots.shift(amount)) - 2 * packed
        product *= sympy.Poly(z**amount - 2, z)
    found = {degree: c for degree, c in slots.unpack(packed).items() if c}
    assert found == {degree: c for (degree,), c in product.terms()}
    assert len(slots.degrees) == count_sums(amounts)
