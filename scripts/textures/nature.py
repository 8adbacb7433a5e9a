"""Snow, leaves, petals, rubble and burnt ground."""

import numpy as np

from canvas import (
    TAU,
    Array,
    bell,
    blur,
    coloured,
    grey,
    mix,
    plane,
    polar,
    ramp,
    rgb,
    rotate,
    sheet,
    shrink,
    smooth,
    stack,
    unit,
)
from noise import Noise
from pen import Pen, heading
from texture import texture


@texture()
def snowflakes_2x2() -> Array:
    """Four six-fold crystals; pick a random frame."""
    cells = []
    for seed, twigs, plate in ((1, 4, 0.0), (2, 2, 0.3), (3, 5, 0.14), (4, 3, 0.2)):
        rng = np.random.default_rng(seed)
        pen = Pen(128)
        places = np.linspace(0.7, 0.3 + plate * 0.5, twigs)
        lengths = np.minimum(0.92 - places, 0.6 * places) * rng.uniform(0.7, 1, twigs)
        hexagon = [plate * heading(i / 6) for i in range(7)]
        pen.polygon(hexagon, 0.4)
        pen.line(hexagon, 0.04)
        for arm in range(6):
            way = heading(arm / 6)
            pen.line([0, 0.86 * way], 0.06)
            for place, length in zip(places, lengths, strict=True):
                left, right = (length * heading((arm + s) / 6) for s in (-1, 1))
                root = place * way
                pen.line([root + left, root, root + right], 0.075 - 0.008 * twigs)
        crystal = pen.field()
        cells.append(grey(0.9 * crystal + 0.22 * blur(crystal, 3)))
    return sheet(cells, 2)


@texture()
def snow_clumps_2x2() -> Array:
    """Four fluffy specks: distant snow, ash, pollen."""
    x, y = plane(64)
    cells = []
    for seed in range(4):
        fluff = Noise(160 + seed, lowest=4, decay=0.8)(x / 4, y / 4)
        cells.append(grey(smooth(0.85, 0.15, np.hypot(x, y) + 0.09 * fluff)))
    return sheet(cells, 2)


def _leaf(seed: int, lobes: int, teeth: float, colours: dict[float, str]) -> Array:
    """Blades fanned from the top of a stem, each with a midrib and side veins."""
    x, y = plane(256)
    x = x + 0.07 * (-1) ** seed * (y * y - 0.3)
    foot = -0.62 if lobes == 1 else -0.36
    inside, veins, fold = np.full_like(x, -1.0), np.zeros_like(x), np.zeros_like(x)
    for lobe in range(-(lobes // 2), lobes // 2 + 1):
        across, along = rotate(x, y - foot, lobe * 0.8)
        t = along / ((0.9 - foot) * (1 - 0.19 * abs(lobe)))
        width = np.sin(np.pi * unit(t) ** (0.75 if lobes == 1 else 1.0))
        width *= 0.47 if lobes == 1 else 0.27 - 0.03 * abs(lobe)
        ribs = 6 * (t - 0.65 * abs(across))
        depth = width * (1 + teeth * (ribs % 1 - 0.5)) - abs(across) - 0.005
        lines = bell(across, 0.015) + 0.55 * bell(ribs % 1 - 0.5, 0.06)
        nearest = depth > inside
        veins = np.where(nearest, lines, veins)
        fold = np.where(nearest, np.tanh(across * 30), fold)
        inside = np.maximum(inside, depth)
    mottle = Noise(seed, lowest=3, decay=0.9)(x / 4, y / 4)
    colour = ramp(0.8 - 1.5 * inside + 0.13 * mottle + 0.15 * y, colours)
    colour = mix(colour * (0.93 + 0.07 * fold[..., None]), rgb("#f3d98a"), 0.45 * veins)
    stem = smooth(0.028, 0.018, abs(x)) * (y > -0.9) * (y < foot + 0.1)
    blade = coloured(smooth(0, 0.008, inside), colour)
    return shrink(stack(coloured(stem, rgb("#7a4a20")), blade), 2)


@texture()
def leaves_2x2() -> Array:
    """Four autumn leaves (coloured); pick a random frame."""
    return sheet(
        [
            _leaf(1, 5, 0.3, {0: "#f08a24", 0.6: "#d63c18", 1: "#9c1c14"}),
            _leaf(2, 1, 0.12, {0: "#f6d448", 0.6: "#eaa828", 1: "#c06c1a"}),
            _leaf(3, 1, 0.0, {0: "#6f9c2c", 0.6: "#a9b232", 1: "#d49a28"}),
            _leaf(4, 3, 0.35, {0: "#f6b834", 0.6: "#e5741a", 1: "#a8421a"}),
        ],
        2,
    )


@texture()
def petal() -> Array:
    """A notched blossom petal, to tint."""
    x, y = plane(256)
    x = x + 0.1 * (y * y - 0.3)
    t = unit((y + 0.88) / 1.78)
    width = 0.6 * unit(np.sin(np.pi * t**1.45)) ** 0.65
    alpha = smooth(0, 0.02, width - abs(x)) * smooth(0.68, 0.66, y - 1.2 * abs(x))
    veins = Noise(5, lowest=14)(np.arctan2(x, y + 1) / 3, y / 30)
    return shrink(grey(alpha, 0.72 + 0.26 * t**0.6 + 0.015 * veins + 0.07 * x), 2)


@texture()
def debris_4x4() -> Array:
    """Sixteen faceted chips of rock; pick a random frame."""
    x, y = plane(128)
    cells = []
    for seed in range(16):
        rng = np.random.default_rng(170 + seed)
        thin, slimness = heading(rng.random()), rng.uniform(0, 1.2)
        grain = Noise(seed, (128, 128), 5, 0.5)(x / 3, y / 3)
        height, shade = np.full_like(x, 0.42), np.full_like(x, 0.72)
        for face in range(14):
            way = heading(face / 7 + rng.uniform(-0.06, 0.06))
            slope = rng.uniform(1.4, 2.6) if face < 7 else rng.uniform(0.35, 0.8)
            reach = rng.uniform(0.55, 0.75) if face < 7 else 0.1 + 0.42 / slope
            squash = 1 + slimness * (way / thin).real ** 2
            surface = slope * (reach / squash - x * way.real - y * way.imag)
            surface += 0.008 * grain
            lit = 0.64 + 0.3 * np.tanh(slope) * (way.imag - 0.5 * way.real)
            shade = np.where(surface < height, lit, shade)
            height = np.minimum(height, surface)
        alpha = smooth(0, 0.02, height) * smooth(0.92, 0.9, np.hypot(x, y))
        cells.append(shrink(grey(alpha, shade + 0.035 * grain), 2))
    return sheet(cells, 4)


@texture()
def dirt_2x2() -> Array:
    """Four clouds of dust and grit; pick a random frame."""
    x, y = plane(128)
    cells = []
    for seed in range(190, 194):
        rng = np.random.default_rng(seed)
        pen = Pen(128)
        for _ in range(150):
            at = heading(rng.random()) * 0.85 * rng.random() ** 0.8
            size = 0.01 + 0.05 * rng.random() ** 6
            corners = [heading(i / 5) * size * rng.uniform(0.5, 1.4) for i in range(5)]
            pen.polygon([at + corner for corner in corners])
        grit, dust = pen.field(), Noise(seed, lowest=5, decay=0.6)(x / 4, y / 4)
        haze = smooth(0.85, -0.2, np.hypot(x, y) + 0.1 * dust)
        cells.append(grey(0.6 * haze + grit, 0.9 + 0.03 * dust - 0.3 * grit))
    return sheet(cells, 2)


@texture()
def scorch() -> Array:
    """A blast mark for the ground; tint it dark, or hot and erode it."""
    x, y = plane(256)
    radius, angle = polar(256)
    rays = Noise(200, lowest=12, decay=0.4)(angle / TAU, radius * 0.07)
    soot = Noise(201, lowest=6, decay=0.5)(x / 3, y / 3)
    burn = smooth(0.85, 0.1, radius * (1 + 0.14 * rays) + 0.05 * soot)
    return grey(burn * (0.9 + 0.04 * soot) * smooth(1, 0.8, radius), 0.7 + 0.25 * burn)
