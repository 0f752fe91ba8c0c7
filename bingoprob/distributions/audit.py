"""Audit: a log of waits, held against a model."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, overload

from bingoprob.display import preview
from bingoprob.distributions.evidence import Comparison, Lengths
from bingoprob.distributions.law import Law
from bingoprob.distributions.observed import read_observations, read_unfinished
from bingoprob.distributions.values import Value, is_flag
from bingoprob.errors import InputError
from bingoprob.numbers.exact import Exact, value_text
from bingoprob.public import Public
from bingoprob.reading.arguments import CountLike, is_list, read_count, read_list
from bingoprob.reading.digits import answer
from bingoprob.recipes.recipe import Recipe
from bingoprob.recipes.replay import Recorded
from bingoprob.runtime.budget import job

if TYPE_CHECKING:
    from bingoprob.tables.table import Table


@dataclass(frozen=True, repr=False)
class Audit(Recorded, metaclass=Public):
    """A log of waits, held against a model. Made by `Distribution.audit`.

    Examples
    --------
    >>> from bingoprob import Banner
    >>> audit = Banner("1/10").pulls().audit([30, 45, 28, 51], unfinished=[40, 3])
    >>> audit.hits, audit.expected(), audit.p_value(digits=5)
    (4, Exact(197, 10), Decimal('0.00060033'))
    """

    _comparison: Comparison
    _model_rules: str = field(compare=False)
    _model_recipe: Recipe = field(compare=False)

    @property
    def hits(self) -> int:
        """The number of waits that ended."""
        return self._comparison.hits

    @property
    def tries(self) -> int:
        """The number of tries in all the waits, ended or not."""
        return self._comparison.tries

    @property
    def rules(self) -> str:
        """The log and the model in words."""
        hits = "hit" if self.hits == 1 else "hits"
        tries = "try" if self.tries == 1 else "tries"
        log = f"{self.hits:,} {hits} in {self.tries:,} {tries}"
        return f"a log of {log}, held against ({self._model_rules})"

    def __repr__(self) -> str:
        return f"<Audit: {self.rules}>"

    def _repr_html_(self) -> str:
        return preview("Audit", self.rules, lambda: self.table(digits=4)._repr_html_())

    def _as_recipe(self) -> Recipe:
        ended, unfinished = _listed(self._comparison.ended), _listed(self._comparison.unfinished)
        return self._model_recipe.then("audit", ended, unfinished=unfinished or None)

    def _texts(self) -> dict[str, str]:
        return {"_model_rules": str(self._model_rules)}

    @overload
    def expected(self, digits: None = None) -> Exact: ...
    @overload
    def expected(self, digits: CountLike) -> Decimal: ...
    @job
    def expected(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The hits that the model expects of these tries: the sum of its hazard over every one.

        A try past the model's greatest value has no hazard, and adds nothing. With `digits`, a
        Decimal of that many proven digits.

        Examples
        --------
        >>> from bingoprob import Banner
        >>> pulls = Banner("0.6%", soft=74, step="6%").pulls()
        >>> pulls.audit([76, 23], unfinished=[61]).expected(digits=4)
        Decimal('1.320')
        """
        return answer(self._comparison.expected, digits)

    @overload
    def p_value(self, digits: None = None) -> Exact: ...
    @overload
    def p_value(self, digits: CountLike) -> Decimal: ...
    @job
    def p_value(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The p-value of the log, which is valid however the players chose to stop.

        If the model is true, it is at most α with a probability of at most α, even if you look
        again as the log grows. The test looks for odds that are too high, or too low, on all tries
        alike; it takes about three standard errors to reach 5%. A log that the model rules out has
        0. A p-value of 1 is common, and does not show that the model is true.

        With `digits`, a Decimal of that many proven digits. A long log needs that.

        Examples
        --------
        Twenty top items, of which none came before pull 78:

        >>> from bingoprob import Banner
        >>> pulls = Banner("0.6%", soft=74, step="6%").pulls()
        >>> pulls.audit([78, 80, 81, 83] * 5).p_value(digits=3)
        Decimal('0.00000330')
        """
        return answer(self._comparison.p_value, digits)

    @job
    def table(
        self,
        *,
        places: CountLike | None = None,
        digits: CountLike | None = None,
        exact: bool = False,
        style: Literal["decimal", "percent", "one in"] = "decimal",
        caption: str | bool | None = None,
    ) -> Table:
        """A Table with a row for each run of tries with one stated rate, and the test in a note.

        "from" and "to" count the tries of a wait, up to the longest in the log. Past the model's
        greatest value the stated rate is blank. The table's JSON holds the waits, to verify it by.

        Parameters
        ----------
        places, digits, exact, style, caption
            The options for cells: see `table`. They do not change the note.

        Returns
        -------
        Table

        Examples
        --------
        >>> from bingoprob import Banner
        >>> audit = Banner("2%", hard=50).pulls().audit([50, 12, 50, 31], unfinished=[40])
        >>> print(audit.table(places=1, style="percent").to_csv(), end="")
        from,to,tries,hits,stated rate,observed rate
        1,49,181,2,2.0%,1.1%
        50,50,2,2,100%,100%
        """
        from bingoprob.tables.audits import audit_table  # only now, since that layer imports this

        return audit_table(self, places, digits, exact, style, caption)


def compared(law: Law, denominator: int, observed: object, unfinished: object) -> Comparison:
    """A log as the caller gave it, beside the law of a Distribution with this denominator."""
    if denominator > 1 or law.shape.start < 1:
        raise InputError(
            "audit needs a wait with whole values from 1 up, such as Banner.pulls(), but these "
            "values may be below 1 or not whole: count the tries, with the one that hits"
        )
    ended = _lengths(_read_ended(observed), "observed", least=1)
    begun = _lengths(read_unfinished(unfinished, 1), "unfinished", least=0)
    return Comparison(law, ended, begun)


def _read_ended(observed: Any) -> Counter[Value]:
    """A log of tries, and the pair that `waits` makes of it, are the likely slips."""
    entries = read_list(observed, "observed")
    kinds = {type(entry): entry for entry in entries}.values()  # one entry of each
    is_pair = isinstance(observed, tuple) and len(entries) == 2 and all(map(is_list, entries))
    if is_pair or any(map(is_flag, kinds)):
        raise InputError(
            "observed takes the length of each wait that ended. From True or False for each try, "
            "use ended, unfinished = waits(hits), and then audit(ended, unfinished=unfinished)"
        )
    return read_observations(observed if hasattr(observed, "dtype") else entries, "observed", 1)


def _lengths(lengths: Counter[Value], name: str, least: int) -> Lengths:
    """A wait of no tries says nothing, and is left out."""
    for length in lengths:
        if length.denominator > 1 or length < least:
            raise InputError(
                f"each wait in {name} must be a whole number of tries from {least} up, not "
                f"{value_text(length)}: waits(hits) counts them in a log of tries"
            )
    counted = ((read_count(length, "a wait"), times) for length, times in lengths.items())
    return tuple(sorted((length, times) for length, times in counted if length > 0))


def _listed(counted: Lengths) -> list[int]:
    return [length for length, times in counted for _ in range(times)]
