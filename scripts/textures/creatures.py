"""Insects and spirits."""

import numpy as np

from canvas import (
    Array,
    bell,
    coloured,
    grey,
    mix,
    plane,
    rgb,
    rotate,
    sheet,
    shrink,
    smooth,
    stack,
    unit,
)
from noise import Noise
from texture import texture


def _segment(
    x: Array, y: Array, width: float, length: float, colour: Array, fuzz: Array
) -> Array:
    """One rounded part of an insect's body, about the origin."""
    radius = np.hypot(x / width, y / length) + fuzz
    light = 0.45 + 0.7 * np.sqrt(unit(1 - radius**2)) - 0.5 * x
    return coloured(smooth(1.06, 0.9, radius), colour * light[..., None])


def _wings(x: Array, y: Array, sweep: float, length: float, width: float) -> Array:
    """A pair from the origin: pale, with the dark edge that shows them on a pale sky."""
    along, across = rotate(abs(x) - 0.1, y, sweep)
    out = along / length
    radius = np.hypot(2 * out - 1, across / (width * (0.45 + 0.8 * unit(out))))
    edge = np.maximum(smooth(0.62, 0.95, radius), 0.5 * bell(across, 0.015))
    colour = mix(rgb("#eef0f4"), rgb("#4a4038"), edge)
    return coloured(smooth(1.1, 0.92, radius) * (0.45 + 0.25 * edge), colour)


@texture()
def honeybee_2x2() -> Array:
    """A lifelike bee, head up (coloured); a looping wing beat."""
    x, y = plane(128)
    fuzz = 0.04 * Noise(550, (128, 128), 20, 0.2)(x / 2, y / 2)
    bands = smooth(-0.3, 0.3, np.sin((y - 0.9 * x * x) * 22)) * smooth(-0.75, -0.55, y)
    fur = mix(rgb("#4a3010"), rgb("#d8a030"), 4 * abs(x))
    body = stack(
        _segment(
            x, y + 0.32, 0.3, 0.48, mix(rgb("#20140a"), rgb("#f0a820"), bands), fuzz
        ),
        _segment(x, y - 0.52, 0.21, 0.17, rgb("#241a10"), fuzz),
        _segment(x, y - 0.22, 0.29, 0.25, fur, fuzz),
    )
    sweeps = (0.15, -0.2, -0.6, -0.2)
    beat = [stack(body, _wings(x, y - 0.24, sweep, 0.82, 0.2)) for sweep in sweeps]
    return sheet([shrink(frame, 2) for frame in beat], 2)


@texture()
def firefly_2x2() -> Array:
    """A dark beetle, head up, whose lantern is the cell's middle (coloured); a wing beat."""
    x, y = plane(128)
    even = np.zeros_like(x)
    body = stack(
        _segment(x, y - 0.03, 0.2, 0.26, rgb("#d8f060"), even) * [1, 1, 1, 0.4],
        _segment(x, y - 0.4, 0.2, 0.3, rgb("#241c14"), even),
        _segment(x, y - 0.72, 0.15, 0.13, rgb("#802c10"), even),
    )
    sweeps = (0.35, 0.0, -0.45, 0.0)
    beat = [stack(_wings(x, y - 0.5, sweep, 0.7, 0.15), body) for sweep in sweeps]
    return sheet([shrink(frame, 2) for frame in beat], 2)


@texture()
def spirit_faces_4x2() -> Array:
    """A sad spirit's head and an angry one's, a row each, whose mouths open to a wail."""
    x, y = plane(192)
    radius = np.hypot(x, y)
    cells = []
    for slant in (-0.7, 0.7):
        for gape in np.linspace(0, 1, 4).tolist():
            side = abs(x) - 0.24
            eyes = np.hypot(side / 0.135, (y - 0.14) / 0.24)
            eyes += smooth(0.0, 0.08, y - 0.2 - slant * side)
            down = y + 0.3 + 0.03 * gape
            mouth = np.hypot(x / (0.06 + 0.04 * gape), down / (0.04 + 0.1 * gape))
            hollow = smooth(1.2, 0.85, np.minimum(eyes, mouth))
            light = 0.5 + 0.47 * smooth(0.95, 0.42, radius)
            head = grey(smooth(1.0, 0.68, radius), light * (1 - 0.8 * hollow))
            cells.append(shrink(head, 2))
    return sheet(cells, 4)
