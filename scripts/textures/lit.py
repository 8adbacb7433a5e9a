"""Maps for lit materials: six-way smoke with its motion, and the normals of water."""

from functools import cache

import numpy as np
from scipy import ndimage

from canvas import Array, Value, grey, plane, sheet, smooth, unit
from noise import Noise
from texture import Edges, texture
from volume import Cloud

_FRAMES = 16
_CELL = 96
_MOTION_CELL = 24
MOTION_STRENGTH = 0.02
"""The move that full red or green stands for, in widths of a frame."""


def data(red: Array, green: Array, blue: Array, levels: int = 255) -> Array:
    """Three fields as an opaque image. Fewer levels make a smaller file."""
    fields = [np.round(unit(field) * levels) / levels for field in (red, green, blue)]
    return np.dstack([*fields, np.ones_like(red)])


def directions(right: Array, up: Array) -> Array:
    """Directions from -1 to 1, with 0 at exactly 128."""
    red, green = ((128 + 127 * np.clip(part, -1, 1)) / 255 for part in (right, up))
    return data(red, green, np.ones_like(red))


def normals(height: Array) -> Array:
    """The normal map of a height in pixels. It tiles if that does."""
    right = (np.roll(height, 1, 1) - np.roll(height, -1, 1)) / 2
    up = (np.roll(height, -1, 0) - np.roll(height, 1, 0)) / 2
    length = np.sqrt(1 + right**2 + up**2)
    return directions(right / length, up / length)


def _lit_from(density: Array, axis: int, is_last_first: bool, step: float) -> Array:
    """How much light enters along an axis, spreading as it goes."""
    slices = np.moveaxis(density, axis, 0)[:: -1 if is_last_first else 1]
    depth, shadow = np.empty_like(slices), np.zeros_like(slices[0])
    for index, layer in enumerate(slices):
        depth[index] = shadow
        shadow = ndimage.gaussian_filter(shadow + layer * step, 0.55)
    depth = np.moveaxis(depth[:: -1 if is_last_first else 1], 0, axis)
    return np.asarray(0.72 * np.exp(-0.9 * depth) + 0.28 * np.exp(-0.2 * depth))


@cache
def _frames() -> list[list[Array]]:
    """Alpha, then the light from the right, top, back, left, bottom and front."""
    frames = []
    for t in np.linspace(0, 1, _FRAMES).tolist():
        radius, layers = 0.84 - 0.12 * (1 - t) ** 2, 48
        cloud = Cloud(22, _CELL, layers, radius, 0.55 * t)
        density = cloud.density(0.13 + 0.12 * t, 15 * (1 - t) ** 1.4 + 3.5, 0.6 * t)
        across, deep = 2 / _CELL / radius, 1.45 / layers / radius
        sides = [(2, True), (1, False), (0, True), (2, False), (1, True), (0, False)]
        lights = [
            _lit_from(density, axis, back, across if axis else deep)
            for axis, back in sides
        ]
        alpha, *seen = cloud.view(density, *lights)
        frames.append([alpha, *(np.where(alpha > 1e-4, side, 1.0) for side in seen)])
    return frames


@texture()
def smoke_lit_4x4() -> Array:
    """A rolling puff with no light of its own, for the three maps below; play once."""
    return sheet([grey(frame[0]) for frame in _frames()], 4)


@texture(Edges.KEEP)
def smoke_positive_4x4() -> Array:
    """That puff lit from the right, the top and the back, for six-way lighting."""
    return sheet([data(frame[1], frame[2], frame[3], 63) for frame in _frames()], 4)


@texture(Edges.KEEP)
def smoke_negative_4x4() -> Array:
    """That puff lit from the left, the bottom and the front."""
    return sheet([data(frame[4], frame[5], frame[6], 63) for frame in _frames()], 4)


def _motion(before: list[Array], after: list[Array]) -> Array:
    """Optical flow by Lucas and Kanade, over alpha and every light at once."""
    sums = np.zeros((5, _CELL, _CELL))
    for index, pair in enumerate(zip(before, after, strict=True)):
        weights: list[Value] = [before[0], after[0]] if index else [1.0, 1.0]
        first, second = (
            ndimage.gaussian_filter(field * weight, 1.2)
            for field, weight in zip(pair, weights, strict=True)
        )
        down, right = np.gradient((first + second) / 2)
        change = second - first
        sums += [right**2, right * down, down**2, right * change, down * change]
    xx, xy, yy, xt, yt = ndimage.gaussian_filter(sums, (0, 3, 3))
    xx, yy = xx + 1e-4, yy + 1e-4
    pixels = np.array([xy * yt - yy * xt, xy * xt - xx * yt]) / (xx * yy - xy**2)
    factor = _CELL // _MOTION_CELL
    blocks = pixels.reshape(2, _MOTION_CELL, factor, _MOTION_CELL, factor)
    right, down = blocks.mean(axis=(2, 4)) / _CELL / MOTION_STRENGTH
    return directions(right, -down)


@texture(Edges.KEEP)
def smoke_motion_4x4() -> Array:
    """That puff's motion vectors, for a strength of 0.02."""
    frames = _frames()
    cells = [_motion(frames[i], frames[i + 1]) for i in range(_FRAMES - 1)]
    return sheet([*cells, cells[-1]], 4)


@texture(Edges.KEEP)
def normal_water() -> Array:
    """The normals of small waves; tiles both ways."""
    return normals(1.7 * Noise(410, (128, 128), 4, 1.7).values)


@texture(Edges.KEEP)
def flow_outward() -> Array:
    """A flow map that spreads from the middle, with eddies."""
    x, y = plane(64)
    radius = np.hypot(x, y)
    turn = 0.3 * Noise(411, (64, 64), 3, 2.2).values
    speed = smooth(0.0, 0.25, radius) * (1 - 0.45 * unit(radius)) / radius
    return directions((x - y * turn) * speed, (y + x * turn) * speed)
