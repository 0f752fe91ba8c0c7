"""How to walk a chain, what its passes cost, and which are past reach."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from bingoprob.errors import TooLarge
from bingoprob.markov.chain import Chain
from bingoprob.markov.forward import Moves, StateWalk, Walk
from bingoprob.markov.graphs import Component
from bingoprob.markov.moves import DENOMINATOR
from bingoprob.runtime.budget import afford, charge, limit_size, reserve, size_limit
from bingoprob.runtime.costs import SECOND, as_float, product_cost, sum_cost
from bingoprob.runtime.options import precision
from bingoprob.runtime.routes import cheapest_route

# Steps

_STEPS = "this many steps"
_LEAST_STEP_COST = 8  # of a step of a walk, however few its states
_STEP_COST = 10  # the usual cost, and then 1 for each state
_PRODUCTS_PER_UNIT = 6  # of short integers, in a product of matrices
_VECTOR_COST = 20  # of a product of a vector and a matrix, apart from its arithmetic
_SIGN_COST = 100_000  # of proving the sign of a far chance, in a small chain


def afford_steps(steps: int) -> None:
    afford(_LEAST_STEP_COST * as_float(steps), _STEPS)


def far(chain: Chain, steps: int, asked: int) -> str:
    """Walk to that step, or square the matrix for each of the `asked` values so far."""
    size, doublings = len(chain.rows), steps.bit_length()
    squaring = None
    if precision() is not None:
        squaring = doublings * size**3 / _PRODUCTS_PER_UNIT
        squaring += asked * doublings * (_VECTOR_COST + size**2 / _PRODUCTS_PER_UNIT)
    return cheapest_route(stepping=as_float(steps) * (_STEP_COST + size), squaring=squaring)


def possible_step(chain: Chain, steps: int) -> str:
    """The sets of states that each step enters may take very long to repeat."""
    return cheapest_route(graph=as_float(steps), sign=_SIGN_COST + len(chain.rows) ** 2)


def charge_totals(states: int, bits: int) -> None:
    """For one step, in which about three moves of each state shift and join a set of totals."""
    charge(3 * states * (0.1 + 2 * sum_cost(bits)), _STEPS)


def _moves(chain: Chain, steps: int, stay: bool) -> list[Moves]:
    if precision() is None or stay:  # no weight vanishes, so every step is made
        longest = max((row[DENOMINATOR] for row in chain.rows if row), default=1).bit_length()
        bits = precision() or steps * longest // 2
        afford(as_float(steps) * (_LEAST_STEP_COST + sum_cost(bits)), _STEPS)
    table: list[Moves] = []
    for state, row in enumerate(chain.rows):
        if row is None:
            table.append((1, [(state, 1)]))
        else:
            denominator, targets, weights, _ = row
            moves = [(j, w) for j, w in zip(targets, weights) if stay or chain.rows[j]]
            table.append((denominator, moves))
    return table


def walk(chain: Chain, steps: int, stay: bool) -> Walk:
    """A walk from the start. With `stay`, the weight that reaches a stop is kept there."""
    return StateWalk(0, _moves(chain, steps, stay).__getitem__)


def tallying_walk(chain: Chain, steps: int, gains: Sequence[int]) -> Walk:
    """The same with a running total, where a state is total × len(gains) + its own number."""
    table, size = _moves(chain, steps, stay=True), len(gains)

    def moves(state: int) -> Moves:
        total, number = divmod(state, size)
        denominator, own = table[number]
        return denominator, [((total + gains[j]) * size + j, weight) for j, weight in own]

    return StateWalk(0, moves)


# A copy of each state for each step

_COPY_COST = 3
_COPY_BYTES, _COPIED_MOVE_BYTES = 600, 120  # with what the passes over the copies will add


def afford_unrolling(steps: int) -> None:
    afford(_COPY_COST * as_float(steps), _STEPS)
    reserve(_COPY_BYTES * as_float(steps), _STEPS)


def charge_unrolling(copies: int, all_copies: int, all_moves: int) -> None:
    charge(_COPY_COST * copies, _STEPS)
    reserve(_COPY_BYTES * all_copies + _COPIED_MOVE_BYTES * all_moves, _STEPS)


# The levels of a total

_TOTALS = "listing the possible totals"
_ADVICE = (
    "the mean and std need no such list, and amounts that are rounded to a coarser unit, down and "
    "then up, give two bounds"
)
_MOST_TOTALS = 1_000_000
_LEVEL_COST = 3
_MOVE_COST = 0.8  # from one node to another, apart from long arithmetic
_NODE_BYTES = 250  # apart from its digits
_LONG_BITS = 500  # arithmetic on a shorter weight costs little beside the loop around it
_SHORT_BITS = 64  # a product with a factor this short is paid for with its move
_FEW_MOVES = 100_000  # a pass that cannot have more needs no look ahead
_LONGEST_LOOK = 10 * SECOND  # of a pass's work, which a look ahead covers in about a second
_FEW_CYCLES = 32  # of one component, which are enough to show a great many totals

Pass = Literal["possible", "rounded", "exact"]


class LevelMeter:
    """Charges for a pass over the levels, as it goes."""

    def __init__(self, chain: Chain) -> None:
        self._factor_bits = chain.scale.bit_length() if precision() is None else 0
        self._levels = 0
        self._table_bytes = 0

    def count_level(self, moves: int, waiting: int, bits: int) -> None:
        """After that many moves, with that many nodes waiting, and weights of that length."""
        self._levels += 1
        self._table_bytes += _NODE_BYTES + bits // 4
        work = _LEVEL_COST + moves * _MOVE_COST
        if bits > _LONG_BITS:
            work += moves * (product_cost(bits, self._factor_bits) + 2 * sum_cost(bits))
        try:
            limit_size(self._levels, _MOST_TOTALS, _TOTALS, "entries")
            reserve(self._table_bytes + waiting * (_NODE_BYTES + bits // 7), _TOTALS)
            charge(work, _TOTALS)
        except TooLarge as error:
            raise TooLarge(f"{error.cause}; {_ADVICE}", mends=error.mends) from None


def charge_product(left: int, right: int) -> None:
    if right.bit_length() > _SHORT_BITS:
        charge(product_cost(left.bit_length(), right.bit_length()), _TOTALS)


def may_pass_the_limit(last: int) -> bool:
    """Whether the totals up to `last` could be too many."""
    return last >= size_limit(_MOST_TOTALS)


def afford_levels(chain: Chain, last: int, kind: Pass) -> None:
    """Refuse at once a pass up to `last` that has too many totals, or is sure to cost too much.

    Sets of totals, with no chances, are far quicker to make than the nodes of a pass. In each
    component they are made for one state alone, its hub, from a few of the cycles through it.
    """
    if (last + 1) * sum(map(len, chain.successors)) <= _FEW_MOVES:
        return
    try:
        _look_ahead(chain, last, kind)
    except TooLarge as error:
        # It has seen only some of the totals, so it cannot say what effort would be enough.
        raise TooLarge(f"{error.cause}; {_ADVICE}") from None


def _look_ahead(chain: Chain, last: int, kind: Pass) -> None:
    arriving: dict[int, set[int]] = defaultdict(set, {0: {0}})
    work = 0.0
    for component in reversed(chain.components):
        entries = {state: arriving.pop(state) for state in component if state in arriving}
        if not entries:
            continue
        hub = max(entries, key=lambda state: len(entries[state]))
        outward, cycles = _ways_round(chain, component, hub)
        top = last - max(outward.values())  # which leaves room to go on to any of its states
        totals = {total for total in entries[hub] if total <= top}
        each = _MOVE_COST * sum(len(chain.successors[state]) for state in component)
        for amount in cycles:
            while amount <= top and len(totals) <= top:  # 1, 2, 4, ... rounds make any number
                totals |= _shifted(totals, amount, top)
                limit_size(len(totals), _MOST_TOTALS, _TOTALS, "entries")
                amount *= 2
        work += len(totals) * each
        if kind != "rounded":  # which skips the nodes whose weights vanish
            afford(work, _TOTALS)
        elif work > _LONGEST_LOOK:
            return
        if kind == "exact" and cycles:  # each round of a cycle lengthens the later entries
            least = min(totals, default=0)
            rounds = sum((total - least) // cycles[0] for total in totals)
            reserve(rounds * (chain.scale.bit_length() - 1) // 4, _TOTALS)
        exits = {
            (j, outward[i] + a) for i in component for j, a in chain.arrows(i) if j not in outward
        }
        for target, amount in exits:
            arriving[target] |= _shifted(totals, amount, last)
            limit_size(len(arriving[target]), _MOST_TOTALS, _TOTALS, "entries")


def _shifted(totals: set[int], amount: int, top: int) -> set[int]:
    return {total + amount for total in totals if total + amount <= top}


def _ways_round(chain: Chain, component: Component, hub: int) -> tuple[dict[int, int], list[int]]:
    """The amount of a way from the hub to each state of its component, and of a few cycles."""
    members = set(component)
    moves = [(i, j, amount) for i in component for j, amount in chain.arrows(i) if j in members]
    if not moves:
        return {hub: 0}, []
    outward = _amounts_from(hub, moves)
    home = _amounts_from(hub, [(j, i, amount) for i, j, amount in moves])
    cycles = {outward[i] + amount + home[j] for i, j, amount in moves}
    return outward, sorted(cycles)[:_FEW_CYCLES]


def _amounts_from(hub: int, moves: Iterable[tuple[int, int, int]]) -> dict[int, int]:
    """For each state, the amount of a way there in the fewest steps."""
    onward = defaultdict(list)
    for state, target, amount in moves:
        onward[state].append((target, amount))
    amounts, queue = {hub: 0}, [hub]
    for state in queue:
        for target, amount in onward[state]:
            if target not in amounts:
                amounts[target] = amounts[state] + amount
                queue.append(target)
    return amounts
