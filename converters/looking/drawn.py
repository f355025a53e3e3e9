"""Quick questions about a born-digital page, whose rules and fills run exactly along the pixel grid."""

from collections.abc import Iterator

import cv2
import numpy as np

from converters.looking.raster import Raster, boxes_of, grey_of, over, rectangle, scaled, spread
from pipeline.page import Box, Pixels

FAINTEST_CORNER = 5
FAINTEST_EDGE = 16
CORNERS_OF_A_CROSSING = 16
LARGEST_BULLET_PX = 40
THICKEST_DASH_PX = 6
SHORTEST_RULE_PX = 17
CELL_PX = 6


def has_ink_to_read(pixels: Pixels) -> bool:
    """Whether the page holds anything but rules, fills, frames and bullets. In doubt, it does."""
    return any(_unexplained(grey_of(pixels)))


def patches_to_read(pixels: Pixels) -> list[Box]:
    """Boxes that do not overlap, around all such ink and whatever lies close to it."""
    grey = grey_of(pixels)
    # Only the ends of a bar code are unexplained, and only the details of a photograph. Their edges join them up.
    edges = over(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, rectangle(3, 3)), FAINTEST_CORNER)
    busy = spread(spread(edges, CELL_PX, CELL_PX)[::CELL_PX, ::CELL_PX], 7, 5)
    wanted = np.zeros_like(busy)
    for cluster in _unexplained(grey):
        wanted[scaled(cluster, 1 / CELL_PX).grown(1, 1).slices] = 255
    found = boxes_of(busy | wanted)
    patches: list[Box] = []
    while found != patches:
        patches = found
        for patch in patches:
            wanted[patch.slices] = wanted[patch.slices].max()
        found = boxes_of(wanted)
    return [scaled(patch, CELL_PX).within(Box(0, 0, *grey.shape[::-1])) for patch in patches]


def ruled_lines(pixels: Pixels) -> list[Box]:
    """Rules and the edges of fills."""
    grey = grey_of(pixels)
    if min(grey.shape) < SHORTEST_RULE_PX:
        return []
    level = _long_edges(cv2.absdiff(grey[1:], grey[:-1]), rectangle(SHORTEST_RULE_PX, 1), rectangle(5, 3))
    upright = _long_edges(cv2.absdiff(grey[:, 1:], grey[:, :-1]), rectangle(1, SHORTEST_RULE_PX), rectangle(3, 5))
    return level + upright


def _unexplained(grey: Raster) -> Iterator[Box]:
    if min(grey.shape) < 3:
        return
    # A rule or fill changes along one axis only, so two differences leave nothing of it but its corners.
    across = cv2.absdiff(grey[:, 1:], grey[:, :-1])
    corners = over(cv2.absdiff(across[1:], across[:-1]), FAINTEST_CORNER)
    for box in boxes_of(spread(corners, 7, 5)) if cv2.countNonZero(corners) else []:
        if cv2.countNonZero(corners[box.slices]) > CORNERS_OF_A_CROSSING and not _is_plain(grey, box):
            yield box


def _long_edges(steps: Raster, run: Raster, bridge: Raster) -> list[Box]:
    """`bridge` joins the two sides of a rule, and its parts on either side of a crossing."""
    edges = cv2.morphologyEx(over(steps, FAINTEST_EDGE), cv2.MORPH_OPEN, run)
    return boxes_of(cv2.dilate(edges, bridge))


def _is_plain(grey: Raster, cluster: Box) -> bool:
    if cluster.height <= THICKEST_DASH_PX + 4:
        # A dashed rule has blank paper on both sides. The ends of a bar code have bars on one.
        beside = grey[cluster.grown(0, 2).slices]
        if max(_strokes_across(beside[:1]), _strokes_across(beside[-1:])) <= 1 and _is_one_row(beside):
            return True
    patch = grey[cluster.slices]
    if cluster.width <= THICKEST_DASH_PX + 6 and _is_one_row(patch.T):
        beside = grey[cluster.grown(2, 0).slices].T
        return max(_strokes_across(beside[:1]), _strokes_across(beside[-1:])) <= 1
    is_small = max(patch.shape) <= LARGEST_BULLET_PX
    return is_small and _strokes_across(patch) <= 1 and _strokes_across(patch.T) <= 1


def _is_one_row(patch: Raster) -> bool:
    return _strokes_across(patch.T) <= 1


def _strokes_across(patch: Raster) -> int:
    """The most strokes that any row of the patch crosses, counted by how far its grey travels."""
    travel = np.abs(np.diff(patch.astype(np.int16), axis=1)).sum(axis=1).max(initial=0)
    return int(np.ceil(travel / (2.2 * max(int(np.ptp(patch)), 1))))
