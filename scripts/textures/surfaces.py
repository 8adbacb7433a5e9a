"""Cloth, timber, waves and bubbles."""

import numpy as np
from scipy import ndimage

from canvas import (
    TAU,
    Array,
    bell,
    coloured,
    grey,
    mix,
    plane,
    rgb,
    smooth,
    stack,
    unit,
)
from noise import Noise, cell_distances
from texture import Edges, texture


@texture(Edges.STRIP)
def silk() -> Array:
    """A band of satin in long folds, with bright hems; tiles along U."""
    x, y = plane(256, 96)
    turn = TAU * x / 2
    folds = np.sin(5.5 * y + 1.5 * np.sin(turn) + 0.7 * np.sin(2 * turn + 3 * y))
    sheen = unit(folds) ** 3 * (0.6 + 0.4 * np.sin(turn + 1))
    hem = bell(abs(y) - 0.8, 0.045)
    light = 0.64 + 0.1 * folds + 0.16 * sheen
    light += (1 - light) * 0.8 * hem
    return grey(
        smooth(0.98, 0.92, abs(y)), light * (1 - 0.5 * smooth(0.86, 0.94, abs(y)))
    )


@texture(Edges.KEEP)
def crate() -> Array:
    """One side of a braced wooden crate (coloured), for a cube."""
    x, y = plane(256)
    fibres = ndimage.gaussian_filter(Noise(570, decay=0).values, (0.5, 12), mode="wrap")
    fibres /= fibres.std()
    board = np.floor((x + 1) * 3)
    gap = smooth(0.02, 0.09, 0.5 - abs((x + 1) * 3 % 1 - 0.5))
    wood = (0.66 + 0.06 * np.sin(7 * board) + 0.05 * fibres.T) * (0.35 + 0.65 * gap)
    slanted = ndimage.rotate(fibres, 45, reshape=False, mode="grid-wrap", order=1)
    # Each batten is how far inside it a pixel lies, and its grain.
    for inside, grain in (
        (0.13 - abs(x - y) / 2**0.5, slanted),
        (abs(x) - 0.74, fibres.T),
        (abs(y) - 0.74, fibres),
    ):
        wood *= 1 - 0.6 * smooth(-0.07, 0, inside)
        batten = (0.86 + 0.05 * grain) * (0.8 + 0.2 * smooth(0, 0.03, inside))
        wood += (batten - wood) * smooth(0, 0.012, inside)
    wood *= 1 - 0.35 * smooth(0.95, 1, np.maximum(abs(x), abs(y)))
    nails = smooth(0.035, 0.02, np.hypot(abs(abs(x) - 0.82) - 0.07, abs(y) - 0.87))
    colour = mix(rgb("#3a2210"), rgb("#d8a868"), wood) * (1 - 0.7 * nails[..., None])
    return coloured(np.ones_like(x), colour)


@texture(Edges.STRIP)
def wave_crest() -> Array:
    """A small wave that runs up the image: a dark face, a lip of foam and lace behind."""
    x, y = plane(384, 128)
    u, v = x / 2, y / 6
    rough = Noise(580, lowest=7, decay=0.8)(u, v)
    ahead = y + 0.045 * rough + 0.05 * Noise(581, (128,), 3, 1.2)(u)
    nearest, second = cell_distances(582, 520, u + 0.004 * rough, v + 0.5)
    thick = 0.5 * smooth(-0.85, 0.1, ahead) ** 2
    lace = smooth(0.0, -0.1, second - nearest - thick + 0.04 * rough)
    foam = np.maximum(lace * smooth(-0.85, -0.3, ahead), bell(ahead - 0.05, 0.09))
    return stack(
        grey(0.85 * bell(y - 0.3, 0.36), 0.3),
        grey(0.4 * bell(y + 0.25, 0.4), 0.72),
        grey(foam * smooth(0.2, 0.1, ahead), 0.97 + 0.015 * rough),
    )


@texture()
def air_bubble() -> Array:
    """Air under water: clear within a dark ring, lit above and with a bright arc below."""
    x, y = plane(128)
    radius = np.hypot(x, y) / 0.92
    inside = smooth(1.0, 0.97, radius)
    above = (0.85 * y - 0.5 * x) / np.maximum(radius, 1e-3)
    ring = smooth(0.55, 0.9, radius) * (0.8 + 0.2 * above)
    arc = bell(radius - 0.74, 0.075) * smooth(-0.3, -0.85, above)
    spots = smooth(
        1.15, 0.7, np.hypot((x + 0.3) / 0.2, (y - 0.46 - 0.5 * (x + 0.3)) / 0.12)
    )
    spots += smooth(0.07, 0.04, np.hypot(x + 0.56, y - 0.17))
    return stack(
        grey(0.1 * inside, 0.74),
        grey(ring * inside, 0.34),
        grey(0.85 * bell(radius - 0.93, 0.025) * (0.6 + 0.4 * abs(above)), 0.86),
        grey(0.9 * arc, 0.9),
        grey(unit(spots)),
    )
