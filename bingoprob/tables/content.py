"""What a table holds, apart from how it is written."""

from dataclasses import dataclass

from bingoprob.tables.cells import Cell, Rounding


@dataclass(frozen=True)
class Content:
    """`rules` pairs each label with its model. `notes` say what the rows leave out."""

    headers: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    rules: tuple[tuple[str, str], ...]
    rounding: Rounding
    version: str
    notes: tuple[str, ...] = ()
    caption: str | None = None

    def texts(self) -> list[list[str]]:
        return [[cell.text for cell in row] for row in self.rows]
