"""Plain shapes, runes and sigils."""

import numpy as np
from scipy import ndimage

from canvas import TAU, Array, blur, grey, plane, sheet, smooth, unit
from pen import Pen, Point, heading
from texture import texture


def star_points(outer: float, inner: float) -> list[Point]:
    return [heading(i / 10) * (inner if i % 2 else outer) for i in range(10)]


def _badge(shape: Array) -> Array:
    """A solid shape, brightest along its middle, with a slight glow."""
    depth = np.asarray(ndimage.distance_transform_edt(shape > 0.5))
    depth = blur(depth / depth.max(), 1.5)
    alpha = np.maximum(shape * (0.85 + 0.3 * depth), 0.22 * blur(shape, 4.5))
    return grey(alpha, 0.8 + 0.3 * depth)


def _glowing(lines: Array, sigma: float) -> Array:
    return grey(lines + 0.3 * blur(lines, sigma), 0.75 + 0.25 * lines)


@texture()
def star() -> Array:
    """A five-point star."""
    pen = Pen(128)
    points = star_points(0.78, 0.35)
    pen.polygon(points)
    pen.line([*points, points[0]], 0.06)
    return _badge(pen.field())


@texture()
def cross() -> Array:
    """A plus sign, for healing."""
    x, y = plane(128)
    long, short = np.maximum(abs(x), abs(y)), np.minimum(abs(x), abs(y))
    distance = np.hypot(unit(long - 0.68), unit(short - 0.18))
    return _badge(smooth(0.085, 0.06, distance))


@texture()
def heart() -> Array:
    """A heart."""
    t = np.linspace(0, TAU, 120)
    y = 13 * np.cos(t) - 5 * np.cos(2 * t) - 2 * np.cos(3 * t) - np.cos(4 * t)
    pen = Pen(128)
    pen.polygon(((16 * np.sin(t) ** 3 + 1j * (y + 2)) / 20).tolist())
    return _badge(pen.field())


@texture()
def square() -> Array:
    """A flat square: confetti, blocks, pixels."""
    x, y = plane(64)
    return grey(smooth(0.93, 0.89, np.maximum(abs(x), abs(y))))


# Strokes on a lattice of three columns and five rows: each pair of digits is a
# column and a row from the bottom, and "o" before a pair is a small ring there.
_RUNES = (
    "1013 031423 0121",
    "040220 2412 o00",
    "0004 042302 o21",
    "1012 0312231403",
    "002123 0224 o04",
    "04242200 1120",
    "1410 0211 1322 o04",
    "0011 2011 1113 o14",
    "040110 102124 o13",
    "011421 0222 1210",
    "2403 032101 1110",
    "0424 14120110 o21",
    "2024 2302 0221 o04",
    "010323 2320 1210",
    "041324 1311 0020 o11",
    "1402 021021 2112 o24",
)


def _rune(pen: Pen, index: int, centre: Point, up: Point, width: float) -> None:
    def place(pair: str) -> Point:
        across, along = (int(pair[0]) - 1) * 0.6, (int(pair[1]) - 2) * 0.5
        return centre + up * complex(along, -across)

    for stroke in _RUNES[index % len(_RUNES)].split():
        if stroke[0] == "o":
            pen.circle(place(stroke[1:]), abs(up) * 0.17, width * 0.8)
        else:
            pen.line(
                [place(stroke[i : i + 2]) for i in range(0, len(stroke), 2)], width
            )


@texture()
def runes_4x4() -> Array:
    """Sixteen invented runes; pick a random frame."""
    cells = []
    for index in range(16):
        pen = Pen(64)
        _rune(pen, index, 0, 0.62j, 0.11)
        cells.append(_glowing(pen.field(), 2.5))
    return sheet(cells, 4)


@texture()
def magic_circle() -> Array:
    """A summoning circle with a band of runes, to lay on the ground and spin."""
    pen = Pen(512)
    for radius, width in ((0.93, 0.014), (0.9, 0.005), (0.73, 0.01), (0.68, 0.005)):
        pen.circle(0, radius, width)
    for i in range(32):
        _rune(
            pen,
            i * 7 + i // 16,
            0.815 * heading(i / 32),
            0.052 * heading(i / 32),
            0.008,
        )
    for i in range(84):
        pen.line([0.68 * heading(i / 84), 0.705 * heading(i / 84)], 0.004)
    pen.line([0.68 * heading(i * 2 / 7) for i in range(8)], 0.008)
    pen.line([0.68 * heading(i * 3 / 7) for i in range(8)], 0.004)
    for i in range(7):
        outward = heading((i + 0.5) / 7)
        pen.disc(0.54 * outward, 0.085, ink=0)
        pen.circle(0.54 * outward, 0.085, 0.007)
        _rune(pen, 2 * i, 0.54 * outward, 0.046 * outward, 0.007)
    pen.disc(0, 0.26, ink=0)
    pen.circle(0, 0.26, 0.01)
    pen.circle(0, 0.23, 0.004)
    for i in range(7):
        pen.circle(0.11 * heading(i / 7), 0.11, 0.004)
    return _glowing(pen.field(), 4)


@texture()
def silhouette() -> Array:
    """A solid bird with spread wings, for emitting from an image's opaque pixels."""
    pen = Pen(256)

    def feather(root: Point, reach: Point, width: float, bend: float) -> None:
        t = np.linspace(0, 1, 24)
        spine = root + reach * (t + 1j * bend * t * t)
        side = 1j * reach / abs(reach) * width * np.sin(np.pi * t**1.2) ** 0.8
        pen.polygon([*(spine + side), *(spine - side)[::-1]])

    for mirror in (1, -1):
        for i in range(8):
            t = i / 7
            root = complex(mirror * (0.02 + 0.33 * t), 0.06 + 0.24 * t * t)
            reach = heading(mirror * (0.37 - 0.22 * t)) * (0.34 + 0.36 * t)
            feather(root, reach, 0.058, mirror * 0.28)
        pen.line([0.1j, mirror * 0.22 + 0.16j, mirror * 0.38 + 0.31j], 0.13)
        feather(-0.15j, heading(0.5 - mirror * 0.02) * 0.6, 0.045, mirror * 0.4)
    feather(-0.15j, -0.78j, 0.06, 0)
    feather(-0.36j, 0.82j, 0.12, 0)
    pen.disc(0.01 + 0.44j, 0.08)
    pen.polygon([0.05 + 0.49j, 0.2 + 0.42j, 0.05 + 0.4j])
    for turns in (-0.08, -0.17):
        feather(0.46j, heading(turns) * 0.22, 0.022, -0.2)
    return grey(pen.field())
