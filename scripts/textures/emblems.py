"""Signs that a player must read at a glance. Tint them with the `overlay` colour mode."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage

from canvas import Array, blur, grey, plane, sheet, smooth, stack
from pen import Pen, Point, heading
from symbols import star_points
from texture import texture


def _outlined(shape: Array, shade: Array) -> Array:
    """A dark border keeps a shape legible on any background."""
    outside = np.asarray(ndimage.distance_transform_edt(shape < 0.5))
    return stack(grey(smooth(4.6, 3.2, blur(outside, 0.7)), 0.4), grey(shape, shade))


def _mirrored(half: list[Point]) -> list[Point]:
    return [*half, *(-point.conjugate() for point in reversed(half))]


@texture()
def chevron() -> Array:
    """An outlined arrowhead that points up."""
    x, y = plane(128)
    pen = Pen(128)
    pen.polygon(_mirrored([0.66j, 0.72 - 0.04j, 0.72 - 0.6j, 0.08j]))
    return _outlined(pen.field(), 0.74 + 0.26 * smooth(0.2, 0.6, y + 0.97 * abs(x)))


@texture()
def crest() -> Array:
    """An outlined heater shield with a bright rim."""
    x, y = plane(128)
    side = [
        complex(0.66 * np.cos(a), 0.15 - 1.0 * np.sin(a) * (0.8 + 0.2 * a / 1.57))
        for a in np.linspace(0, 1.57, 14)
    ]
    outline = _mirrored([0.82j, 0.3 + 0.66j, 0.66 + 0.62j, *side])
    face, rim = Pen(128), Pen(128)
    face.polygon(outline)
    rim.line([0.86 * point for point in outline], 0.075)
    rim.polygon(_mirrored([0.42j, 0.07 + 0.13j, 0.3 + 0.06j, 0.07 - 0.01j, -0.46j]))
    shade = 0.7 - 0.06 * np.tanh(60 * x) + 0.07 * y
    return _outlined(face.field(), np.maximum(shade, rim.field()))


@texture()
def skull() -> Array:
    """An outlined skull, for poison and curses."""
    _, y = plane(128)
    bone, holes = Pen(128), Pen(128)
    bone.disc(0.2j, 0.62)
    bone.line([-0.44 - 0.2j, 0.44 - 0.2j], 0.34)
    for tooth in (-0.24, 0.0, 0.24):
        bone.line([tooth - 0.3j, tooth * 0.95 - 0.68j], 0.19)
    for side in (-1, 1):
        holes.disc(complex(0.27 * side, 0.02), 0.19)
        holes.polygon([0.3j, complex(0.6 * side, 0.32), 0.06j], 0.0)
    holes.polygon(_mirrored([-0.14j, 0.09 - 0.34j]))
    shade = (0.82 + 0.14 * y) * (1 - 0.78 * holes.field())
    return _outlined(bone.field(), shade)


@texture()
def star_faceted() -> Array:
    """A plump, outlined star with lit facets."""
    points = star_points(0.8, 0.42)
    body, facets = Pen(128), Pen(128)
    body.polygon(points)
    body.line([*points, points[0]], 0.08)
    for i, point in enumerate(points):
        beside = points[(i + 1) % 10]
        slope = (beside - point) * 1j / abs(beside - point)
        lit = 0.79 + 0.13 * (0.8 * slope.imag - 0.6 * slope.real)
        facets.polygon([0j, 1.3 * point, 1.3 * beside], lit)
    return _outlined(body.field(), facets.field())


def _fire_sigil(pen: Pen) -> None:
    pen.circle(0j, 0.62, 0.028)
    pen.circle(0j, 0.55, 0.012)
    for i in range(10):
        for t in np.linspace(0, 1, 30).tolist():
            curl = heading(i / 10 + 0.04 * t + 0.012 * np.sin(7 * t))
            pen.disc(curl * (0.69 + 0.25 * t), 0.062 * (1 - t) ** 1.2 + 0.004)
    pen.line([0.55 * heading(i / 3) for i in range(4)], 0.028)
    pen.circle(0j, 0.26, 0.016)


def _ice_sigil(pen: Pen) -> None:
    for radius, width in ((0.8, 0.026), (0.72, 0.011), (0.24, 0.02)):
        pen.line([radius * heading(i / 6) for i in range(7)], width)
    for i in range(6):
        way, between = heading(i / 6), heading((i + 0.5) / 6)
        pen.line([0.24 * way, 0.8 * way], 0.02)
        pen.polygon([way * at for at in (0.72, 0.83 + 0.055j, 0.96, 0.83 - 0.055j)])
        pen.polygon([between * at for at in (0.7, 0.76 + 0.03j, 0.86, 0.76 - 0.03j)])
        for root, twig in ((0.38, 0.11 + 0.14j), (0.54, 0.07 + 0.09j)):
            ends = (root + twig, root, root + twig.conjugate())
            pen.line([way * at for at in ends], 0.018)


def _lightning_sigil(pen: Pen) -> None:
    for i in range(4):
        for radius, width, gap in ((0.74, 0.032, 0.035), (0.65, 0.011, 0.05)):
            turns = np.linspace(i / 4 + gap, (i + 1) / 4 - gap, 16).tolist()
            pen.line([radius * heading(turn) for turn in turns], width)
        bolt = (0.96, 0.66 + 0.1j, 0.68 + 0.01j, 0.4 + 0.03j, 0.74 - 0.1j, 0.73 - 0.01j)
        pen.polygon([heading(i / 4) * at for at in bolt])
        pen.circle(0.86 * heading((i + 0.5) / 4), 0.04, 0.014)
    pen.line([(0.56 if i % 2 else 0.26) * heading(i / 8) for i in range(9)], 0.022)


def _poison_sigil(pen: Pen) -> None:
    for lag in (0.0, 0.5):
        turns = np.linspace(0, 1, 160)
        radii = 0.76 + 0.05 * np.sin(2 * np.pi * (6 * turns + lag))
        pen.line([r * heading(t) for r, t in zip(radii, turns, strict=True)], 0.02)
    for i in range(12):
        way = heading((i + 0.5) / 12)
        pen.polygon([way * at for at in (0.8 + 0.04j, 0.95 - 0.06j, 0.8 - 0.045j)])
    for i in range(3):
        for t in np.linspace(-1, 1, 60).tolist():
            at = 0.33 * heading(i / 3) - 0.29 * heading(i / 3 + 0.42 * t)
            pen.disc(at, 0.036 * (1 - t * t) + 0.004)
        pen.circle(0.56 * heading((i + 0.5) / 3), 0.05, 0.014)


def _sigil(draw: Callable[[Pen], None]) -> Array:
    pen = Pen(256)
    draw(pen)
    lines = pen.field()
    alpha = np.maximum(smooth(0.0, 0.25, blur(lines, 1.6)), 1.8 * blur(lines, 5))
    return grey(alpha, 0.42 + 0.33 * lines + 0.08 * blur(lines, 2))


@texture()
def sigils_2x2() -> Array:
    """Casting circles for fire, ice, lightning and poison, in that order."""
    kinds = (_fire_sigil, _ice_sigil, _lightning_sigil, _poison_sigil)
    return sheet([_sigil(kind) for kind in kinds], 2)
