"""Splinters, planks, broken glass and ice, and the jets of dust that hits throw up."""

import numpy as np
from scipy import ndimage

from canvas import Array, bell, blur, grey, plane, rotate, sheet, smooth, unit
from noise import Noise, cell_distances
from pen import Pen, heading
from texture import Edges, texture


@texture()
def splinters_4x2() -> Array:
    """Eight upright slivers of wood; pick a random frame."""
    x, y = plane(96)
    cells = []
    for seed in range(600, 608):
        rng = np.random.default_rng(seed)
        pen = Pen(96)
        for i in range(2 + seed % 3):
            at, half = rng.uniform(-0.13, 0.13), rng.uniform(0.05, 0.12)
            top, bottom = rng.uniform(0.3, 0.9, 2) if i else (0.9, 0.9)
            waist = rng.uniform(-0.3, 0.3)
            pen.polygon(
                [
                    complex(at * 1.5, top),
                    complex(at + half, waist),
                    complex(at, -bottom),
                    complex(at - half, -waist),
                ],
                1.0,
            )
        grain = Noise(seed, (64, 64), 8, 0.2)(x / 2, y / 30)
        cells.append(grey(pen.field(), 0.8 + 0.07 * grain - 0.16 * np.tanh(25 * x)))
    return sheet(cells, 4)


@texture(Edges.KEEP)
def plank() -> Array:
    """An upright board with a splintered top, for a stretched cube with a cutoff."""
    x, y = plane(96, 256)
    bend = 0.12 * bell(np.hypot(x - 0.2, 4 * (y + 0.35)), 0.45) * np.tanh(6 * (x - 0.2))
    grain = Noise(610, lowest=7, decay=0.3)((x - 2 * bend) / 2, y / 24)
    knot = bell(np.hypot(x - 0.2, 4 * (y + 0.35)), 0.16)
    teeth = np.interp(x, np.linspace(-1, 1, 10), (3, 7, 4, 10, 5, 8, 2, 6, 1, 3))
    left = 0.52 + 0.047 * teeth - y
    fresh = smooth(0.22, 0.08, left + 0.04 * grain)
    shade = (
        0.7 + 0.06 * grain - 0.3 * knot - 0.2 * smooth(0.8, 1, abs(x)) + 0.26 * fresh
    )
    return grey(smooth(0, 0.015, left), shade)


@texture()
def glass_shards_4x4() -> Array:
    """Sixteen clear shards with one bright edge and one dark; pick a random frame."""
    x, y = plane(96)
    cells = []
    for seed in range(620, 636):
        rng = np.random.default_rng(seed)
        count, slim = 3 + (seed % 3 == 0), rng.uniform(0.35, 0.8)
        corners = [
            heading((i + rng.uniform(-0.25, 0.25)) / count) * rng.uniform(0.7, 0.9)
            for i in range(count)
        ]
        corners = [complex(at.real * slim, at.imag) for at in corners]
        face, light, dark = Pen(96), Pen(96), Pen(96)
        face.polygon(corners)
        dark.line([*corners, corners[0]], 0.05)
        light.line(corners[:2], 0.06)
        light.line(corners[1:3], 0.03, 0.7)
        across, _ = rotate(x, y, rng.uniform(0.5, 1.2))
        band = smooth(0.16, 0.13, abs(across - 0.1)) + smooth(
            0.05, 0.03, abs(across + 0.2)
        )
        alpha = face.field() * (0.42 + 0.25 * band + 0.15 * y) + 0.9 * dark.field()
        shade = (0.74 + 0.18 * band) * (1 - 0.35 * dark.field()) + 0.6 * light.field()
        cells.append(grey(np.maximum(alpha, light.field()), shade))
    return sheet(cells, 4)


@texture(Edges.KEEP)
def ice_facets() -> Array:
    """The inside of ice: flat planes of light between bright fractures; tiles."""
    x, y = plane(192)
    u, v = x / 2, y / 2
    nearest, second = cell_distances(640, 14, u + v, v)
    labels, count = ndimage.label(second - nearest > 0.03)
    tones = np.random.default_rng(641).random(count + 1)[labels]
    fine, finer = cell_distances(642, 60, u, v - u)
    clouds = Noise(643, lowest=2, decay=1.1)(u, v)
    # The labels do not wrap, so their tones fade out at the borders.
    tones = (tones - 0.5) * smooth(1, 0.7, np.maximum(abs(x), abs(y)))
    shade = 0.68 + 0.16 * tones + 0.035 * clouds + 0.1 * bell(second - nearest, 0.25)
    shade += 0.2 * bell(second - nearest, 0.035) + 0.08 * bell(finer - fine, 0.05)
    return grey(np.ones_like(x), shade)


@texture()
def plumes_2x2() -> Array:
    """Four jets of dust and grit, up from the bottom edge; pick a random frame."""
    x, y = plane(224)
    cells = []
    for seed in range(650, 654):
        rng = np.random.default_rng(seed)
        lumps = Noise(seed, lowest=7, decay=0.85)
        here, above = lumps(x / 3, y / 4.5), lumps(x / 3 - 0.006, y / 4.5 + 0.008)
        density, pen = np.zeros_like(x), Pen(224)
        for lean in (0.0, -0.2, 0.19, -0.42, 0.4):
            lean += rng.uniform(-0.05, 0.05)
            length = 1.85 * (1 - 0.85 * abs(lean)) * rng.uniform(0.75, 1)
            across, along = rotate(x, y + 0.93, lean)
            t = unit(along / length)
            width = 0.015 + 0.085 * np.sin(np.pi * t).clip(0) ** 0.8
            jet = (
                bell(across + 0.02 * here * t, width) * smooth(1, 0.7, t) * (along > 0)
            )
            density += jet
            for _ in range(45):
                way = heading(-lean / 6.283 + rng.normal(0, 0.012))
                at = way * length * rng.uniform(0.3, 1.02) - 0.93j
                pen.line([at, at - 0.02 * way], 0.006 + 0.025 * rng.random() ** 4)
        grit = pen.field()
        alpha = 1 - np.exp(-2.6 * density * unit(0.7 + 0.25 * here))
        shade = 0.84 + 0.09 * blur(here - above, 0.6) - 0.14 * smooth(0.2, -1, y)
        cells.append(grey(np.maximum(alpha, 0.9 * grit), shade - 0.22 * grit))
    return sheet(cells, 2)
