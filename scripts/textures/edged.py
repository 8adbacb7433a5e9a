"""Glows with a dark, solid edge that shows in daylight, for the `overlay` colour mode."""

import numpy as np

from canvas import Array, grey, plane, polar, smooth
from noise import Noise
from texture import Edges, texture


def _edged(out: Array) -> Array:
    """From white where `out` is 0, through the tint, to a dark edge that ends at 1."""
    light = np.interp(out, (0.08, 0.38, 0.6, 0.85), (1.0, 0.74, 0.52, 0.36))
    return grey(smooth(1.0, 0.55, out), light)


@texture()
def glow_edged() -> Array:
    """A round light with a white core, in a dark edge."""
    return _edged(polar(64)[0])


@texture()
def spark_edged() -> Array:
    """The same with its head up and a tapering tail, to stretch along velocity."""
    x, y = plane(32, 96)
    behind = np.maximum(0.6 - y, 0) / 1.6
    across = np.hypot(x / (1 - 0.6 * behind), np.maximum(y - 0.6, 0) / 0.4)
    return _edged(np.hypot(across, behind**1.5))


@texture(Edges.STRIP)
def trail_edged() -> Array:
    """The same as a strip, streaked along its length; tiles along U."""
    x, y = plane(256, 64)
    streaks = Noise(590, lowest=2, decay=0.7)(x / 2, y * 0.9)
    out = np.hypot(y, 0.26) + 0.075 * streaks * smooth(1.0, 0.7, abs(y))
    return _edged(out)
