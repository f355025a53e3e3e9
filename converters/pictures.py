"""Picture files to pixels, as a viewer shows them."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageOps

from pipeline.errors import Reason, Refused
from pipeline.page import Pixels

# Pillow knows more formats, and hands one of them (EPS) to Ghostscript.
FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "HEIF")
DEEP_GREY_MODES = ("I;16", "I;16L", "I;16B", "I;16N", "I", "F")
DAMAGE = (OSError, SyntaxError, ValueError, TypeError, EOFError, LookupError, RuntimeError, struct.error)

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)
# The caller holds each frame to the user's own limit. Pillow's check sees the first frame only.
Image.MAX_IMAGE_PIXELS = None


def frame_sizes(file: BinaryIO) -> list[tuple[int, int]]:
    """Width and height of each page as stored, without decoding any."""
    with _opened(file) as image:
        # A JPEG's further frames are previews and gain maps, which no viewer shows.
        count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
        if image.format not in ("TIFF", "HEIF"):
            # An animation has one canvas, and seeking in it would decode every frame on the way.
            return [image.size] * count
        sizes = []
        for index in range(count):
            image.seek(index)
            sizes.append(image.size)
        return sizes


def decode(file: BinaryIO, index: int) -> Pixels:
    """One page, counted from 0: turned as its EXIF data asks, on white, and grey unless it has colour."""
    with _opened(file) as image:
        image.seek(index)
        image.load()
        if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
            ImageOps.exif_transpose(image, in_place=True)
        if image.mode in DEEP_GREY_MODES:
            return _in_eight_bits(image)
        return _grey_if_colourless(np.array(_on_white(image)))


@contextmanager
def _opened(file: BinaryIO) -> Iterator[Image.Image]:
    file.seek(0)
    try:
        with Image.open(file, formats=FORMATS) as image:
            yield image
    except DAMAGE:
        raise Refused(Reason.CORRUPT, "The picture is damaged or cut short. Save or scan it again.") from None


def _in_eight_bits(image: Image.Image) -> Pixels:
    """Scanners fill anything from 10 to 16 bits of a sample, so the brightest one sets the scale."""
    samples = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0, neginf=0).clip(min=0)
    samples *= 255 / (samples.max() or 1)
    return samples.round(out=samples).astype(np.uint8)


def _on_white(image: Image.Image) -> Image.Image:
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        sheet = Image.new("RGB", image.size, "white")
        sheet.paste(layer, mask=layer)
        return sheet
    mode = "L" if image.mode in ("1", "L") else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _grey_if_colourless(pixels: Pixels) -> Pixels:
    if pixels.ndim == 3 and all(np.array_equal(pixels[..., 0], pixels[..., channel]) for channel in (1, 2)):
        return np.ascontiguousarray(pixels[..., 0])
    return pixels
