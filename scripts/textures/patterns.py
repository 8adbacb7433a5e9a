"""Patterns for a material's layers: a lattice, a pulse, cracks and a sheet of water."""

from functools import cache

import numpy as np
from scipy import ndimage

from canvas import Array, bell, blur, grey, plane, smooth, unit
from lit import data, normals
from noise import Noise, cell_distances, normalise
from pen import Pen, Point, heading
from texture import Edges, texture


@texture(Edges.KEEP)
def hexagons() -> Array:
    """Hexagons: red is their walls, green a value for each, and blue their domes; tiles."""
    x, y = plane(256)
    across, rows = (x + 1) * 3.5, (y + 1) * 4
    nearest, value = np.full_like(x, np.inf), np.zeros_like(x)
    values = np.random.default_rng(420).permutation(56).reshape(8, 7) / 55
    for row in (np.floor(rows), np.ceil(rows)):
        column = np.round(across - row % 2 / 2)
        dx, dy = abs(across - row % 2 / 2 - column), abs(rows - row) * np.sqrt(0.75)
        reach = 2 * np.maximum(dx, dx / 2 + dy * np.sqrt(0.75))
        own = values[row.astype(int) % 8, column.astype(int) % 7]
        value = np.where(reach < nearest, own, value)
        nearest = np.minimum(nearest, reach)
    walls = 0.75 * smooth(0.88, 0.97, nearest) + 0.25 * unit(nearest) ** 5
    return data(walls, value, 1 - nearest, 63)


@texture(Edges.KEEP)
def pulse() -> Array:
    """A sharp front at the right with a tail behind it, for a ripple by distance."""
    u = (plane(128, 4)[0] + 1) / 2
    tail = 0.4 * u**3 + 0.6 * bell(u - 0.9, 0.07) + 0.2 * bell(u - 0.62, 0.06)
    return grey(np.ones_like(u), tail * smooth(0.99, 0.92, u))


def _crack(
    pen: Pen, rng: np.random.Generator, at: Point, turns: float, width: float
) -> None:
    """A zigzag that thins, and forks now and then."""
    while width > 0.006 and abs(at) < 0.88:
        step = heading(turns + rng.uniform(-0.1, 0.1)) * rng.uniform(0.04, 0.085)
        pen.line([at, at + step], width)
        at, width = at + step, width * 0.87
        if rng.random() < 0.24:
            aside = rng.choice([-1, 1]) * rng.uniform(0.09, 0.18)
            _crack(pen, rng, at, turns + aside, width * 0.6)


@cache
def _cracks() -> Array:
    pen, rng = Pen(384), np.random.default_rng(423)
    for arm in range(8):
        turns = (arm + rng.uniform(-0.25, 0.25)) / 8
        _crack(pen, rng, 0.04 * heading(turns), turns, rng.uniform(0.038, 0.06))
    for radius, width, share in ((0.2, 0.018, 0.9), (0.38, 0.011, 0.6)):
        ring = [radius * rng.uniform(0.85, 1.15) * heading(i / 20) for i in range(20)]
        for i in range(20):
            if rng.random() < share:
                pen.line([ring[i - 1], ring[i]], width)
    pen.disc(0, 0.07)
    return pen.field()


@texture()
def cracks() -> Array:
    """Cracks that fork outward, for the ground. Grey is their depth."""
    field = _cracks()
    return grey(field, 0.25 + 0.75 * normalise(blur(field, 3.5)))


@texture(Edges.KEEP)
def cracks_maps() -> Array:
    """For those: red is their glow, green the crater, blue when each part opens."""
    x, y = plane(192)
    field, radius = ndimage.zoom(_cracks(), 0.5, order=1), np.hypot(x, y)
    rough = Noise(424, (192, 192), 6, 1.3).values
    glow = normalise(blur(field, 2) + 2 * blur(field, 7))
    crater = smooth(0.9, 0.25, radius + 0.07 * rough) + 0.6 * glow
    edge = smooth(0.99, 0.9, radius)
    return data(glow * edge, crater * edge, 1 - radius + 0.025 * rough, 63)


@texture(Edges.KEEP)
def normal_cracks() -> Array:
    """The normals of the broken plates between them."""
    x, y = plane(192)
    field, radius = ndimage.zoom(_cracks(), 0.5, order=1), np.hypot(x, y)
    lip = 7 * bell(radius - 0.25, 0.16) - 7 * blur(field, 1.3) + 5 * blur(field, 5)
    height = lip + 0.9 * Noise(425, (192, 192), 9, 1.2).values
    image = normals(height * smooth(0.98, 0.8, radius))
    return np.asarray(np.round((image * 255 - 128) / 4) * 4 + 128) / 255


@texture(Edges.KEEP)
def water_sheet() -> Array:
    """A wall of water, to dissolve into fingers and drops from the top; tiles along U."""
    x, y = plane(256, 128)
    u, up = (x + 1) / 2, (y + 1) / 2
    phase = 9 * u + 0.16 * Noise(426, (256,), 4, 2)(u)
    aside = abs(phase - np.round(phase))
    tall = np.random.default_rng(427).uniform(0.66, 0.9, 9)[
        np.round(phase).astype(int) % 9
    ]
    # Scallops between fingers, each of which ends in a bead.
    rise = 1 - np.sqrt(1 - unit(1 - (aside - 0.035) / 0.465) ** 2)
    top = 0.45 + (tall - 0.45) * rise
    bead = smooth(1.0, 0.5, np.hypot(aside / 0.14, (up - tall) / 0.055))
    nearest, second = cell_distances(428, 110, u, up / 3.2)
    rim = bell(top - up - 0.04, 0.05)
    body = 0.16 + 0.3 * (1 - up) + 0.34 * (nearest / second) ** 1.5 + 0.36 * rim
    wall = smooth(0.0, 0.025, top - up) * smooth(0.0, 0.03, tall - up)
    return grey(np.ones_like(u), np.maximum(body * wall, 0.95 * bead))
