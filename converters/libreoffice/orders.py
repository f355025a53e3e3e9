"""What the parent asks of LibreOffice, and how a document is turned down."""

from __future__ import annotations

from typing import NamedTuple

MOST_ROWS_A_PAGE = 150
"""More than fit in the smallest type, so that a count of rows gives a safe lower bound on pages."""


class Order(NamedTuple):
    import_filter: str
    filter_options: str
    most_pages: int | None
    """None where the wanted range is within the limit, however long the document is."""
    line_length: int = 0
    """For plain text: the characters that must fit on a line."""

    @property
    def is_plain(self) -> bool:
        return self.import_filter.startswith("Text")

    @property
    def from_excel(self) -> bool:
        return "Excel" in self.import_filter

    def check_length(self, pages_at_least: float) -> None:
        if self.most_pages is not None and pages_at_least > self.most_pages:
            raise TurnedDown("too_many_pages")


class TurnedDown(Exception):
    """Holds the code of a reason. The parent has the sentence for it."""
