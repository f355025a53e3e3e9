"""Reading a page by looking at its pixels. docs/scans.md describes the steps."""

from converters.looking.drawn import has_ink_to_read, ruled_lines
from converters.looking.page import look
from converters.looking.words import read_line

__all__ = ["has_ink_to_read", "look", "read_line", "ruled_lines"]
