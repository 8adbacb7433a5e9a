"""Bold shapes of light for spells and weapons. Tint them with the `overlay` colour mode."""

from itertools import pairwise

import numpy as np

from canvas import (
    TAU,
    Array,
    bell,
    blur,
    grey,
    plane,
    polar,
    rotate,
    sheet,
    smooth,
    unit,
)
from noise import Noise
from pen import Pen, Point, heading
from texture import Edges, texture


def _hot(alpha: Array, heat: Array) -> Array:
    """Overlaid, no heat is darker than the tint, half is the tint, and all is white."""
    return grey(alpha, 0.52 + 0.48 * unit(heat))


@texture()
def glint() -> Array:
    """A solid four-point star with hollow sides and a white heart."""
    x, y = plane(128)
    shape = (abs(x) / 0.97) ** 0.52 + (abs(y) / 0.97) ** 0.52
    glow = 0.3 * bell(np.hypot(x, y), 0.36)
    return _hot(np.maximum(smooth(1.03, 0.95, shape), glow), smooth(1.08, 0.6, shape))


@texture()
def flashes_2x2() -> Array:
    """Four solid, spiky flashes with white hearts; pick a random frame."""
    x, y = plane(224)
    radius = np.hypot(x, y)
    cells = []
    for seed, count in ((800, 9), (801, 11), (802, 8), (803, 13)):
        rng = np.random.default_rng(seed)
        depth = 0.2 - radius
        for i in range(count):
            along, across = rotate(x, y, (i + rng.uniform(-0.3, 0.3)) * TAU / count)
            length = rng.uniform(0.8, 0.97) if i % 2 else rng.uniform(0.42, 0.65)
            left = unit(1 - along / length)
            spike = rng.uniform(0.13, 0.2) * left**1.7 - abs(across) - 0.002
            depth = np.maximum(depth, np.where(along > 0, spike, -1))
        alpha = np.maximum(smooth(-0.004, 0.008, depth), 0.35 * bell(radius, 0.45))
        cells.append(_hot(alpha, 0.12 + blur(unit(depth * 15), 1.0)))
    return sheet(cells, 2)


@texture()
def rays() -> Array:
    """Broad shafts of light from the middle, to turn behind a reward."""
    radius, angle = polar(256)
    rng = np.random.default_rng(810)
    light = np.zeros_like(radius)
    for i in range(14):
        off = (angle - (i + rng.uniform(-0.2, 0.2)) * TAU / 14 + np.pi) % TAU - np.pi
        half = rng.uniform(0.09, 0.13) if i % 2 else rng.uniform(0.03, 0.06)
        fall = unit(1 - radius / (0.98 if i % 2 else 0.78))
        light += smooth(half + 0.025, half - 0.015, abs(off)) * fall**1.2
    return _hot(1.2 * light + bell(radius, 0.26), 0.22 + 0.9 * bell(radius, 0.36))


def _zigzag(
    rng: np.random.Generator, start: Point, end: Point, steps: int
) -> list[Point]:
    """Long strokes with sharp corners, which stay legible when they are small."""
    points = [start, end]
    for step in range(steps):
        finer = [start]
        for a, b in pairwise(points):
            side = rng.choice((-1, 1)) * rng.uniform(0.1, 0.2 + 0.04 * step)
            finer += [a + (b - a) * complex(rng.uniform(0.35, 0.65), side), b]
        points = finer
    return points


def _bolt(pen: Pen, points: list[Point], first: float, middle: float) -> None:
    for i, piece in enumerate(pairwise(points)):
        t = (i + 0.5) / (len(points) - 1)
        width = np.interp(t, (0, 0.4, 1), (first, middle, 0.008))
        pen.line(piece, float(width * (1 + 0.3 * np.sin(2.4 * i))))


def _charged(core: Array) -> Array:
    near = blur(core, 1.8)
    alpha = np.maximum(smooth(0.0, 0.22, near), 2.6 * blur(core, 5))
    return grey(alpha, 0.42 + 0.3 * smooth(0.05, 0.4, near) + 0.3 * core)


@texture()
def arcs_4x2() -> Array:
    """Eight short forked arcs that run from bottom to top; pick a random frame."""
    cells = []
    for seed in range(820, 828):
        rng = np.random.default_rng(seed)
        pen = Pen(160)
        trunk = _zigzag(rng, -0.88j, 0.88j, 4)
        _bolt(pen, trunk, 0.012, 0.03)
        for at in (4, 9):
            reach = complex(rng.choice((-1, 1)) * rng.uniform(0.2, 0.35), 0.36)
            _bolt(pen, _zigzag(rng, trunk[at], trunk[at] + reach, 3), 0.016, 0.011)
        cells.append(_charged(pen.field()))
    return sheet(cells, 4)


@texture()
def arc_bursts_2x2() -> Array:
    """Four stars of forked lightning; pick a random frame."""
    cells = []
    for seed in range(830, 834):
        rng = np.random.default_rng(seed)
        pen = Pen(256)
        for i in range(6):
            way = heading((i + rng.uniform(-0.35, 0.35)) / 6)
            trunk = _zigzag(rng, 0j, way * rng.uniform(0.6, 0.9), 4)
            _bolt(pen, trunk, 0.024, 0.014)
            for at in (5, 9):
                reach = way * complex(0.2, rng.choice((-1, 1)) * rng.uniform(0.1, 0.2))
                _bolt(pen, _zigzag(rng, trunk[at], trunk[at] + reach, 3), 0.01, 0.008)
        cells.append(_charged(pen.field()))
    return sheet(cells, 2)


@texture()
def toon_flame_4x4() -> Array:
    """A crisp tongue of flame that leaps, curls and tears; play once. Grey is heat."""
    x, y = plane(160)
    sway, bite = Noise(840, (64, 64), 3, 2.2), Noise(841, (64, 64), 5, 1.6)
    # Each tongue's foot, lean, width and height.
    tongues = (
        (0.0, 0.0, 0.44, 1.0),
        (-0.17, -0.34, 0.26, 0.66),
        (0.18, 0.3, 0.25, 0.76),
    )
    frames = []
    for t in np.linspace(0, 1, 16).tolist():
        foot, height = -0.52 + 0.6 * t * t, 0.85 + 0.7 * np.sin(2.1 * t**0.7)
        above = unit(y - foot)
        u = x + (0.015 + 0.09 * above + 0.03 * t) * sway(x / 4.5, y / 3.4 - 0.5 * t)
        body = np.full_like(x, -1.0)
        for at, lean, width, tall in tongues:
            rise = np.maximum(y - foot, 0) / (height * tall)
            across = (u - at - lean * np.sqrt(above + 0.1) + 0.3 * lean) / width
            left = 1 - np.hypot(across, np.minimum(y - foot, 0) / (0.85 * width))
            body = np.maximum(body, (left - rise**1.15) * (0.45 + 1.25 * width))
        eaten = bite(u / 3.2, y / 6.5 - 0.24 * t) * smooth(-0.4, 0.2, body)
        depth = body + (0.05 + 0.17 * t) * eaten - t**2 * (1.25 - 0.95 * above)
        # A soft, hot foot lets overlapping tongues merge into one fire.
        low = smooth(foot + 0.25, foot - 0.3, y)
        alpha = smooth(0.0, 0.07 + 0.75 * low, depth) * smooth(0.98, 0.85, y)
        heat = 0.2 + 0.95 * unit(depth) ** 0.8 + 0.55 * low * (1 - t)
        frames.append(grey(alpha, heat))
    return sheet(frames, 4)


@texture(Edges.KEEP)
def flame_band() -> Array:
    """A wall of tongues, to dissolve from the top; tiles along U. Grey is heat."""
    x, y = plane(512, 128)
    rise = (y + 1) / 2
    u = x / 2 + 0.012 * rise * Noise(850, lowest=5, decay=2.2)(x / 2, y / 6)
    rng = np.random.default_rng(851)
    depth = 0.22 - rise
    for i in range(22):
        off = (u - (i + rng.uniform(-0.4, 0.4)) / 22 + 0.5) % 1 - 0.5
        tall = rng.uniform(0.7, 0.97) if i % 2 else rng.uniform(0.4, 0.7)
        depth = np.maximum(depth, tall * (1 - abs(off * 20) ** 0.75) - rise)
    depth += 0.035 * Noise(852, lowest=9, decay=1.2)(u, y / 14) * smooth(0, 0.15, depth)
    return grey(smooth(0, 0.04, depth), unit(0.1 + 1.05 * depth))


@texture()
def comet() -> Array:
    """A round head (up) with swept-back streamers: bolts and the fronts of missiles."""
    x, y = plane(128, 256)
    back = unit((0.58 - y) / 1.55)
    fibres = Noise(860, lowest=5, decay=0.9)(x / 2, y / 14)
    width = 0.62 * (1 - back**1.5) + 0.02
    depth = 1 - np.hypot(x / width, unit(y - 0.58) / 0.32)
    depth = depth * (1 - 0.7 * back) + back * (0.16 * fibres - 0.2) * smooth(
        -0.4, 0.2, depth
    )
    glow = 0.3 * bell(np.hypot(x, 1.5 * (y - 0.45)), 0.62)
    return _hot(np.maximum(smooth(0, 0.22, depth), glow), 0.1 + 1.35 * depth)


@texture()
def exhaust() -> Array:
    """A jet's flame with shock diamonds, up from the bottom edge. Grey is heat."""
    x, y = plane(96, 384)
    t = (y + 1) / 2
    cell = (t * 7.5 + 0.35) % 1
    width = (0.7 - 0.45 * t) * (1 + 0.07 * np.cos(TAU * cell) * (1 - t))
    across = abs(x) / width
    fade = smooth(1.0, 0.25, t)
    diamonds = smooth(1.15, 0.1, across / 0.75 + abs(cell - 0.5) * 1.7) * smooth(
        0.8, 0.1, t
    )
    throat = smooth(1, 0.5, across + t * 7)
    heat = 0.3 * fade + 0.2 * bell(across - 0.8, 0.16) * fade + 0.72 * diamonds + throat
    return grey(smooth(1.25, 0.7, across) * fade * (0.62 + 0.6 * heat), 0.12 + heat)


@texture()
def gust() -> Array:
    """A stroke of wind in three strands, with its head at the right, for arcs of a ring."""
    x, y = plane(256, 64)
    depth = np.full_like(x, -1.0)
    for at, tail, head, width in (
        (0, -0.9, 0.97, 0.4),
        (0.6, -0.7, 0.5, 0.16),
        (-0.6, -0.97, 0.2, 0.14),
    ):
        t = unit((x - tail) / (head - tail))
        depth = np.maximum(depth, width * np.sin(np.pi * t**2) - abs(y - at))
    return _hot(smooth(0, 0.08, depth), 0.2 + 2.2 * depth)


@texture()
def blast_ring() -> Array:
    """A round front that swells and thins, with spikes trailing inwards; erode it."""
    radius, angle = polar(320)
    turn = angle / TAU
    swell = smooth(-1.8, 1.5, Noise(870, (256,), 4, 1.4)(turn))
    spikes = smooth(0.0, 2.6, Noise(871, (1024,), 34, 0.6)(turn))
    inward = (0.93 - radius) / (0.035 + 0.1 * swell + 0.3 * spikes * swell)
    body = unit(1 - inward) * smooth(0.94, 0.925, radius)
    return _hot(body**0.8 * (0.55 + 0.45 * swell), 0.15 + body**3 * swell)
