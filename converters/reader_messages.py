"""What `reader` and its child say to each other."""

import math
import struct
from typing import Generic, TypeVar

import msgspec
import numpy as np

from converters.child import Chunk
from pipeline.limits import Limits
from pipeline.page import LeftOut, Page, PageRange, Pixels, Reading

HEAD_SIZE = struct.Struct("!Q")
Body = TypeVar("Body")


class Survey(msgspec.Struct):
    """What is learnt once about a file, before any page is drawn."""

    page_count: int
    left_out: set[LeftOut] = set()
    is_pdf: bool = False
    ours: bool = False
    """We made this PDF from an Office file."""
    user_units: dict[int, float] = {}
    """By page number: how many points a unit of that page is, where it is not one."""


class SurveyFile(msgspec.Struct, tag=True):
    is_pdf: bool
    ours: bool
    pages: PageRange
    limits: Limits


class Rasterize(msgspec.Struct, tag=True):
    survey: Survey
    number: int
    limits: Limits
    languages: tuple[str, ...]
    always_ocr: bool


class Look(msgspec.Struct, tag=True):
    """Comes with the pixels to look at."""

    languages: tuple[str, ...]
    whole_page: bool


Request = SurveyFile | Rasterize | Look


class _Head(msgspec.Struct, Generic[Body]):
    body: Body
    shapes: list[tuple[int, ...]]


def pack(body: object, *rasters: Pixels) -> list[Chunk]:
    head = msgspec.msgpack.encode(_Head(body, [raster.shape for raster in rasters]))
    return [HEAD_SIZE.pack(len(head)), head, *(np.ascontiguousarray(raster).data.cast("B") for raster in rasters)]


def unpack(message: bytearray, body_type: type[Body]) -> tuple[Body, list[Pixels]]:
    """The pixels stay where they arrived."""
    offset = HEAD_SIZE.size + HEAD_SIZE.unpack_from(message)[0]
    head: _Head[Body] = msgspec.msgpack.decode(message[HEAD_SIZE.size : offset], type=_Head[body_type])  # type: ignore[valid-type]
    rasters = []
    for shape in head.shapes:
        rasters.append(np.frombuffer(message, np.uint8, math.prod(shape), offset).reshape(shape))
        offset += math.prod(shape)
    return head.body, rasters


def pack_page(page: Page) -> list[Chunk]:
    is_all_unread = page.unread is page.pixels
    partly_unread = [] if page.unread is None or is_all_unread else [page.unread]
    return pack((page.reading, is_all_unread), page.pixels, *partly_unread)


def unpack_page(message: bytearray) -> Page:
    (reading, is_all_unread), (pixels, *partly_unread) = unpack(message, tuple[Reading, bool])
    return Page(pixels, reading, pixels if is_all_unread else next(iter(partly_unread), None))
