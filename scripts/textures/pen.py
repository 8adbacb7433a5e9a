"""Anti-aliased lines and polygons, in the coordinates of `canvas.plane`."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from PIL import Image, ImageDraw

from canvas import Array

Point: TypeAlias = complex
"""x + y*1j, so that multiplying turns and scales."""

_OVERSAMPLE = 4


def heading(turns: float) -> Point:
    """The unit vector this many turns clockwise from straight up."""
    return complex(1j * np.exp(-2j * np.pi * turns))


class Pen:
    """Draws into a square coverage field."""

    def __init__(self, size: int) -> None:
        self._picture = Image.new("L", (size * _OVERSAMPLE,) * 2)
        self._draw = ImageDraw.Draw(self._picture)
        self._half = size * _OVERSAMPLE / 2

    def _pixel(self, point: Point) -> tuple[float, float]:
        return (1 + point.real) * self._half, (1 - point.imag) * self._half

    def disc(self, centre: Point, radius: float, ink: float = 1.0) -> None:
        self._draw.circle(self._pixel(centre), radius * self._half, int(ink * 255))

    def line(self, points: Sequence[Point], width: float, ink: float = 1.0) -> None:
        """A polyline with round joints and ends."""
        pixels = [self._pixel(point) for point in points]
        self._draw.line(pixels, int(ink * 255), max(1, round(width * self._half)))
        for point in points:
            self.disc(point, width / 2, ink)

    def circle(self, centre: Point, radius: float, width: float) -> None:
        self.line([centre + radius * heading(i / 128) for i in range(129)], width)

    def polygon(self, points: Sequence[Point], ink: float = 1.0) -> None:
        self._draw.polygon([self._pixel(point) for point in points], int(ink * 255))

    def field(self) -> Array:
        return np.asarray(self._picture.reduce(_OVERSAMPLE), dtype=np.float64) / 255
