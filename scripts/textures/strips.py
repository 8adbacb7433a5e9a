"""Trails, beams, lightning and slashes. Strips run and tile along U."""

from itertools import pairwise

import numpy as np

from canvas import TAU, Array, bell, blur, grey, plane, polar, sheet, smooth, unit
from noise import Noise
from pen import Pen, Point
from texture import Edges, texture


@texture(Edges.STRIP)
def trail_soft() -> Array:
    """A plain strip with a bright core."""
    _, y = plane(64)
    alpha = (0.55 * bell(y, 0.2) + 0.5 * bell(y, 0.52)) * smooth(1, 0.6, abs(y))
    return grey(alpha, 0.85 + 0.15 * bell(y, 0.3))


@texture(Edges.STRIP)
def trail_smoke() -> Array:
    """A billowing strip of smoke."""
    x, y = plane(512, 128)
    warp, clouds = Noise(210, lowest=5, decay=1.4), Noise(211, (512, 512), 7, 1.15)
    u, v = x / 2 + 0.003 * warp(x / 2, y / 8), y / 8 + 0.003 * warp(x / 2, y / 8 + 0.5)
    here = clouds(u, v)
    density = unit(0.85 - 8 * abs(v) + 0.17 * here) ** 1.5 * smooth(1, 0.6, abs(y))
    return grey(1 - np.exp(-2.4 * density), 0.86 + 0.07 * (here - clouds(u, v + 0.012)))


@texture(Edges.STRIP)
def trail_energy() -> Array:
    """Bright threads weaving round a core: magic trails, beams, wind."""
    x, y = plane(512, 128)
    light = 0.25 * bell(y, 0.35)
    for i in range(9):
        path = Noise(220 + i, (512,), 2, 2.5)(x / 2) * (0.06 + 0.028 * i)
        pulse = smooth(-1.2, 1.5, Noise(240 + i, (512,), 2, 2)(x / 2))
        light += pulse * (0.6 * bell(y - path, 0.03) + 0.14 * bell(y - path, 0.13))
    return grey(light * smooth(1, 0.6, abs(y)), 0.65 + 0.35 * light)


@texture(Edges.STRIP)
def trail_water() -> Array:
    """Long broken fibres: waterfalls, tornado bands, jets of flame."""
    x, y = plane(256, 128)
    fibres = Noise(250, lowest=1.2, decay=0.7)(x / 2, y * 0.6)
    fine = Noise(251, lowest=1.5, decay=1.4)(x / 2, y * 3.5)
    alpha = smooth(-2.2, 2.6, 0.6 * fibres + 0.8 * fine) * smooth(1, 0.3, abs(y))
    return grey(alpha, 0.8 + 0.25 * alpha)


def _jagged(
    rng: np.random.Generator, start: Point, end: Point, rough: float
) -> list[Point]:
    points = [start, end]
    for _ in range(6):
        finer = [start]
        for a, b in pairwise(points):
            sway = complex(rng.uniform(0.4, 0.6), rng.uniform(-rough, rough))
            finer += [a + (b - a) * sway, b]
        points, rough = finer, min(0.27, rough * 1.25)
    return points


def _electric(core: Array, near: Array, far: Array) -> Array:
    return grey(core + 0.55 * near + 0.45 * far, 0.68 + 0.4 * core)


@texture()
def lightning_2x2() -> Array:
    """Four forked bolts running from top to bottom; pick a random frame."""
    cells = []
    for seed in range(260, 264):
        rng = np.random.default_rng(seed)
        pen = Pen(256)
        trunk = _jagged(rng, 0.92j, -0.92j, 0.12)
        for i, at in enumerate((8, 17, 26, 36, 44)):
            reach = complex((-1) ** (i + seed) * rng.uniform(0.2, 0.45), -0.42)
            branch = _jagged(rng, trunk[at], trunk[at] + reach, 0.22)
            twig = _jagged(rng, branch[26], branch[26] + reach * (0.4 - 0.3j), 0.22)
            pen.line(twig, 0.005, 0.4)
            for k, segment in enumerate(pairwise(branch)):
                pen.line(segment, 0.012 - k * 0.00012, 0.9 - k * 0.01)
        pen.line(trunk, 0.022)
        core = pen.field()
        cells.append(_electric(core, blur(core, 2.5), blur(core, 9)))
    return sheet(cells, 2)


@texture(Edges.STRIP)
def lightning_strip() -> Array:
    """A main arc crossed by thinner ones, for beams."""
    rng = np.random.default_rng(271)
    pen = Pen(512)
    for width, ink, sway in ((0.004, 0.5, 0.13), (0.006, 0.7, 0.1), (0.014, 1.0, 0.05)):
        knots = [complex(i / 3 - 1, rng.uniform(-sway, sway)) for i in range(6)]
        for start, end in pairwise([*knots, knots[0] + 2]):
            points = _jagged(rng, start, end, 0.2)[::4]
            for shift in (-2, 0, 2):
                pen.line([point + shift for point in points], width, ink)
    core = np.tile(pen.field()[192:320], 3)
    return _electric(core, blur(core, 3), blur(core, 11))[:, 512:1024]


@texture()
def slash() -> Array:
    """A sword's arc across the top of the image, sweeping clockwise."""
    radius, angle = polar(256)
    t = unit((angle + 2.1) / 3.9)
    body = unit(np.sin(np.pi * t**1.7))
    inward = (0.9 - radius) / (0.008 + 0.55 * body)
    fibres = Noise(280, lowest=12, decay=0.6)(angle / TAU * 0.2, radius * 0.9)
    blade = unit(1 - inward) ** 1.1 * smooth(-2.2, 1.6, fibres + 1.5 * (1 - 2 * inward))
    alpha = (blade + 0.5 * bell(inward, 0.12)) * smooth(0.915, 0.895, radius)
    return grey(alpha * t**0.8 * smooth(0, 0.15, body), 0.6 + 0.45 * blade)
