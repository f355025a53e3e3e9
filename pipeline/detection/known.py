"""Values that were found once, and are therefore covered everywhere."""

import re

from pipeline.findings import Finding, Kind


class KnownValues:
    def __init__(self) -> None:
        self._kinds: dict[str, Kind] = {}

    def __len__(self) -> int:
        return len(self._kinds)

    def add(self, value: str, kind: Kind) -> None:
        self._kinds.setdefault(value, kind)

    def find(self, text: str, *, ocr: bool = False) -> list[Finding]:
        return sorted(
            Finding(*match.span(), kind)
            for value, kind in self._kinds.items()
            for match in re.finditer(rf"(?<!\w){re.escape(value)}(?!\w)", text)
        )
