"""A polynomial in z, packed in one integer by Kronecker substitution.

Each degree has a slot of so many bytes, which holds its coefficient, of either sign. Adding two
such integers adds the polynomials, and so does any sum of their multiples. A slot may overflow on
the way: only a polynomial that is unpacked must fit. See J. von zur Gathen and J. Gerhard, Modern
Computer Algebra.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import gcd, prod

from bingoprob.kernels.convolution import pack, unpack


class Slots:
    """A slot for each of the `degrees`, with room for a coefficient of size up to `largest`."""

    def __init__(self, largest: int, degrees: Sequence[int] = ()) -> None:
        self.width = largest.bit_length() // 8 + 1  # in bytes, with a bit to spare for the sign
        self.degrees = degrees
        self._shifts: dict[int, int] = {}
        self._half = 1 << 8 * self.width - 1  # with this added, no slot borrows from the next

    @classmethod
    def for_sums(cls, largest: int, amounts: Sequence[int]) -> "Slots":
        """For the sums of some of these amounts, above 0: `<< shift(amount)` is times z^amount.

        There is a slot for each multiple of their unit or, if that takes fewer, for each mix.
        """
        if count_sums(amounts) < count_mixes(amounts):
            return cls(largest, range(0, sum(amounts) + 1, gcd(*amounts)))
        slots = cls(largest, [0])
        for amount, count in Counter(amounts).items():
            slots._shifts[amount] = slots.bits
            slots.degrees = [d + amount * k for k in range(count + 1) for d in slots.degrees]
        return slots

    @property
    def bits(self) -> int:
        """The length of a packed polynomial."""
        return 8 * self.width * len(self.degrees)

    def shift(self, degree: int) -> int:
        """z^degree is 1, shifted by this many bits. A degree with no slot yet gets the next."""
        if degree not in self._shifts:
            if degree not in self.degrees:
                self.degrees = [*self.degrees, degree]
            self._shifts[degree] = 8 * self.width * self.degrees.index(degree)
        return self._shifts[degree]

    def pack(self, coefficients: Mapping[int, int]) -> int:
        """From coefficients by degree, where each degree has just one slot."""
        raised = [coefficients.get(degree, 0) + self._half for degree in self.degrees]
        return pack(raised, self.width) - self._halves()

    def unpack(self, packed: int) -> dict[int, int]:
        """The coefficients by degree, without the empty slots."""
        half = self._half
        raised = unpack(packed + self._halves(), self.width, len(self.degrees))
        coefficients: dict[int, int] = {}
        for degree, slot in zip(self.degrees, raised):
            if slot != half:
                coefficients[degree] = coefficients.get(degree, 0) + slot - half
        return coefficients

    def _halves(self) -> int:
        half = self._half.to_bytes(self.width, "little")
        return int.from_bytes(half * len(self.degrees), "little")


def count_mixes(amounts: Sequence[int]) -> int:
    """The ways to say how many of each amount are taken."""
    return prod(count + 1 for count in Counter(amounts).values())


def count_sums(amounts: Sequence[int]) -> int:
    """The number of slots in `Slots.for_sums`."""
    return min(sum(amounts) // (gcd(*amounts) or 1) + 1, count_mixes(amounts))
