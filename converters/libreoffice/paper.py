"""Pages for what has no layout of its own. Lengths in LibreOffice are hundredths of a millimetre."""

from typing import Any

A4_WIDTH, A4_HEIGHT = 21_000, 29_700
MARGIN = 1_200


def set_paper(style: Any, width: int, height: int) -> None:
    style.IsLandscape = width > height
    style.Width, style.Height = width, height
    style.LeftMargin = style.RightMargin = style.TopMargin = style.BottomMargin = MARGIN
