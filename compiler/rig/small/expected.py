"""What a small frame must show of its pose: every part that is in plain view, each eye, and no gap where art joins.

Frames are mended by it, and the checks measure what is still missing.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from halfword.compiler.arrays import Bools, Floats, Ints
from halfword.compiler.geometry.boxes import Box
from halfword.compiler.parts.roles import EYE_ROLES
from halfword.compiler.rig.motion import Clip
from halfword.compiler.rig.skeleton import transform_points
from halfword.compiler.rig.small.drawing import EIGHT_NEIGHBOURS, Drawing, neighbours
from halfword.compiler.rig.small.fine import FineFrame, FineRenderer, by_pixel, shares_of

Pixel = tuple[int, int]  # a row and a column

JOINING_ALPHA = 48  # art this faint still joins what it touches
_MIN_PART_AREA = 0.5  # pixels; a smaller part only tints the one that it is in
_MIN_EYE_AREA = 0.1
_EMPTY_COVERAGE = 0.03  # lets a bridge cross a pixel with no art, at a high cost


class Feature(NamedTuple):
    """A part, or one eye, that must have a pixel."""

    piece: int
    stand_ins: list[int]  # the pieces whose pixels count for it; an eye's white, iris and lashes are one thing
    rows: Ints  # of the pixels that it is in, from the one with most of it
    columns: Ints
    area: float  # pixels

    def distances(self, pixels: Ints) -> Floats:
        """Measure how far each of some pixels, (n, 2), is from the nearest that it is in."""
        return np.asarray(np.hypot(pixels[:, :1] - self.rows, pixels[:, 1:] - self.columns).min(axis=1))


class Expected(NamedTuple):
    """A pose, as a frame is judged against it. Arrays have an entry for each pixel of `box`."""

    box: Box
    coverage: Floats  # from 0 to 1
    islands: Ints  # from 1, the separate lumps of the figure; 0 is far from any
    features: list[Feature]

    def moved(self, errors: Floats) -> "Expected":
        """Move the features to where their pieces landed. `errors` has a matrix for each, from place to offset."""
        left, top, _, _ = self.box
        height, width = self.coverage.shape
        features = []
        for feature in self.features:
            place = np.array([left + feature.columns[0], top + feature.rows[0]]) + 0.5
            dx, dy = np.rint(transform_points(errors[feature.piece], place)).astype(int)
            rows = (feature.rows + dy).clip(0, height - 1)
            features.append(feature._replace(rows=rows, columns=(feature.columns + dx).clip(0, width - 1)))
        return self._replace(features=features)

    def lost(self, drawing: Drawing, slack: int) -> list[Feature]:
        """List the features that have no pixel in a drawing of `box`, within `slack` pixels of their place."""
        return [feature for feature in self.features if not self._is_shown(feature, drawing.owners, slack)]

    def _is_shown(self, feature: Feature, owners: Ints, slack: int) -> bool:
        if owners[feature.rows[0], feature.columns[0]] in feature.stand_ins:
            return True
        pixels = np.argwhere(np.isin(owners, feature.stand_ins))
        distances = feature.distances(pixels)
        is_its_own = distances < slack + 1
        for other in self.features:
            if other is not feature and other.stand_ins == feature.stand_ins:  # the other eye
                is_its_own &= distances <= other.distances(pixels)
        return bool(is_its_own.any())

    def bridges(self, mask: Bools) -> Iterator[list[Pixel]]:
        """Yield, for each break in a frame, the pixels that close it by the path with most art on it."""
        mask = mask.copy()
        while True:
            lumps, count = ndimage.label(mask, EIGHT_NEIGHBOURS)
            if count < 2:
                return
            votes = np.zeros((count + 1, self.islands.max() + 2), int)
            np.add.at(votes, (lumps[mask], self.islands[mask]), 1)
            votes[:, 0] = 0
            island_of_lump = votes.argmax(axis=1)
            is_broken = (island_of_lump > 0) & (np.bincount(island_of_lump)[island_of_lump] > 1)
            if not is_broken.any():
                return
            smallest = min(np.flatnonzero(is_broken), key=lambda lump: votes[lump].sum())
            start = lumps == smallest
            goal = (island_of_lump[lumps] == island_of_lump[smallest]) & ~start
            path = _cheapest_path(start, goal, 1 / (self.coverage + _EMPTY_COVERAGE))
            yield [pixel for pixel in path if not mask[pixel]]
            mask[tuple(np.transpose(path))] = True


class JudgedFrame(NamedTuple):
    """A finished frame, and what was expected of it."""

    clip: Clip
    time: float
    drawing: Drawing
    expected: Expected
    slack: int  # pixels by which a part may be out of place


def expect(fine: FineFrame, renderer: FineRenderer) -> Expected:
    """Work out what a pose must show."""
    left, top, right, bottom = (edge // fine.samples for edge in fine.cel.box)
    is_art = fine.cel.alpha >= JOINING_ALPHA
    if fine.samples > 2:  # a crack of one sample, as where two parts only just meet, is no gap
        is_art = np.asarray(neighbours(is_art)[:2, :2].any(axis=(0, 1)))
    labels, _ = ndimage.label(is_art, EIGHT_NEIGHBOURS)
    islands = by_pixel(labels, fine.samples).max(axis=0)
    islands = np.where(islands > 0, islands, neighbours(islands).max(axis=(0, 1)))  # a cut-out's parts land a pixel off
    coverage = by_pixel(fine.cel.alpha, fine.samples).mean(axis=0, dtype=np.float32) / 255
    return Expected((left, top, right, bottom), coverage, islands, list(_features(fine, renderer)))


def _features(fine: FineFrame, renderer: FineRenderer) -> Iterator[Feature]:
    """List the eyes, and then the parts from the smallest, since the first to ask for a pixel gets it."""
    shares = fine.shares
    roles = [piece.role for piece in renderer.rig.pieces]
    visible_areas = shares.sum(axis=(1, 2))
    is_in_view = (visible_areas > 0) & (2 * visible_areas >= renderer.areas)

    eye_pieces = [number for number, role in enumerate(roles) if role in EYE_ROLES]
    if is_in_view[eye_pieces].any():
        labels, count = ndimage.label(np.isin(fine.owners, eye_pieces), EIGHT_NEIGHBOURS)
        for eye in shares_of(labels - 1, count, fine.samples):
            piece = eye_pieces[shares[eye_pieces][:, eye > 0].sum(axis=1).argmax()]
            is_a_main_island = 4 * eye.sum() >= visible_areas[piece]  # and not a glimpse through the hair
            if is_in_view[piece] and is_a_main_island and eye.sum() >= _MIN_EYE_AREA:
                yield _feature(piece, eye_pieces, eye)

    for number in np.argsort(visible_areas, kind="stable").tolist():
        if is_in_view[number] and visible_areas[number] >= _MIN_PART_AREA and number not in eye_pieces:
            yield _feature(number, [number], shares[number])


def _feature(piece: int, stand_ins: list[int], share: Floats) -> Feature:
    rows, columns = np.nonzero(share)
    order = np.argsort(-share[rows, columns], kind="stable")
    return Feature(piece, stand_ins, rows[order], columns[order], float(share.sum()))


def _cheapest_path(start: Bools, goal: Bools, costs: Floats) -> list[Pixel]:
    """Find the pixels between two masks by Dijkstra's method, in order from `start`."""
    height, width = start.shape
    queue: list[tuple[float, Pixel, list[Pixel]]] = [
        (0, (row, column), []) for row, column in np.argwhere(start).tolist()
    ]
    seen = start.copy()
    while True:
        cost, (row, column), path = heappop(queue)
        for y in range(max(row - 1, 0), min(row + 2, height)):
            for x in range(max(column - 1, 0), min(column + 2, width)):
                if goal[y, x]:
                    return path
                if not seen[y, x]:
                    seen[y, x] = True
                    heappush(queue, (cost + costs[y, x], (y, x), [*path, (y, x)]))
