"""How much work one input may cause."""

import os
from collections.abc import Mapping
from typing import Annotated

import msgspec

from pipeline.errors import UsageError

MIB = 2**20

Count = Annotated[int, msgspec.Meta(gt=0)]
Seconds = Annotated[float, msgspec.Meta(gt=0)]


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The defaults are the `document` limits. Deadlines count working time, never time in a queue."""

    office_bytes: Count = 100 * MIB
    pdf_or_image_bytes: Count = 500 * MIB
    zip_members: Count = 10_000
    zip_expanded_bytes: Count = 500 * MIB
    pages: Count = 500
    page_pixels: Count = 120_000_000
    convert_s: Seconds = 180
    rasterize_s: Seconds = 60
    ocr_s: Seconds = 60
    text_bytes: Count = 50_000_000
    json_depth: Count = 200

    def changed(self, changes: Mapping[str, object]) -> "Limits":
        try:
            return msgspec.convert({**msgspec.structs.asdict(self), **changes}, Limits, strict=False)
        except msgspec.ValidationError as error:
            raise UsageError(f"A limit is not valid: {error}.") from None

    def lowered(self, wishes: Mapping[str, object]) -> "Limits":
        """Apply a request's wishes, which can never raise a limit."""
        wished = self.changed(wishes)
        return self.changed({name: min(getattr(self, name), getattr(wished, name)) for name in wishes})


PRESETS = {
    "document": Limits(),
    "attachment": Limits(
        office_bytes=20 * MIB,
        pdf_or_image_bytes=50 * MIB,
        zip_members=2_000,
        zip_expanded_bytes=100 * MIB,
        pages=20,
        page_pixels=40_000_000,
        convert_s=60,
        ocr_s=20,
        text_bytes=10_000_000,
    ),
}


def load_limits(name: str = "document") -> Limits:
    """Return a preset with the operator's changes, such as `INKOUT_LIMITS_DOCUMENT_PAGES=1000`."""
    if name not in PRESETS:
        raise UsageError(f"There are no limits named {name!r}. Choose {' or '.join(PRESETS)}.")
    prefix = f"INKOUT_LIMITS_{name.upper()}_"
    changes = {key.removeprefix(prefix).lower(): value for key, value in os.environ.items() if key.startswith(prefix)}
    return PRESETS[name].changed(changes)
