"""Tiling masks, and distortion maps whose red and green are offsets about 0.5."""

import numpy as np
from scipy import ndimage

from canvas import Array, grey, plane, smooth
from noise import Noise, cell_distances, normalise
from texture import Edges, texture


def _opaque(field: Array) -> Array:
    return grey(np.ones_like(field), normalise(field))


@texture(Edges.KEEP)
def noise_clouds() -> Array:
    """Opaque cloud noise; tiles both ways."""
    x, y = plane(256)
    warp = Noise(300, decay=1.8)
    u, v = x / 2 + 0.006 * warp(x / 2, y / 2), y / 2 + 0.006 * warp(y / 2, x / 2 + 0.3)
    return _opaque(Noise(301, decay=0.9)(u, v))


@texture(Edges.KEEP)
def noise_cells() -> Array:
    """Opaque cells with bright walls, like caustics; tiles both ways."""
    x, y = plane(256)
    warp = Noise(302, lowest=4, decay=2)
    u, v = x / 2 + 0.01 * warp(x / 2, y / 2), y / 2 + 0.01 * warp(y / 2, x / 2 + 0.3)
    nearest, second = cell_distances(303, 48, u, v)
    return _opaque((nearest / second) ** 2 + 0.4 * nearest)


@texture(Edges.KEEP)
def noise_streaks() -> Array:
    """Opaque streaks along U; tiles both ways."""
    values = Noise(304, lowest=5, decay=0.2).values
    return _opaque(ndimage.gaussian_filter(values, (0.4, 18), mode="wrap"))


def _offsets(right: Array, up: Array, strength: Array) -> Array:
    return np.dstack([0.5 + 0.5 * right, 0.5 + 0.5 * up, np.ones_like(up), strength])


@texture()
def distort_ripple() -> Array:
    """A ring-shaped lens for shock waves: RG is the offset, alpha its strength."""
    x, y = plane(128)
    radius = np.hypot(x, y)
    wave = np.sin((radius - 0.68) * 13) / radius
    return _offsets(x * wave, y * wave, smooth(0.3, 0.1, abs(radius - 0.68)))


@texture()
def distort_noise() -> Array:
    """A round patch of heat shimmer: RG is the offset, alpha its strength."""
    x, y = plane(128)
    right, up = (np.tanh(0.7 * Noise(s, (128, 128), 4, 1.8).values) for s in (305, 306))
    return _offsets(right, up, smooth(0.98, 0.25, np.hypot(x, y)))
