"""Glossy liquid, for blood, venom and water. Tint it with the `overlay` colour mode."""

from itertools import pairwise

import numpy as np

from canvas import Array, Value, bell, blur, grey, plane, sheet, smooth, unit
from noise import Noise, cell_distances
from pen import Pen, Point, heading
from texture import texture


def _glossy(
    cover: Array, depth: float, rounding: float = 1.1, folds: Value = 0.0
) -> Array:
    """Round off a flat shape, and shade it as liquid that is `depth` pixels deep."""
    alpha = smooth(0.36, 0.58, blur(cover, rounding))
    height = 0.55 * blur(alpha, 0.45 * depth) + 0.45 * blur(alpha, 1.3 * depth)
    height *= 1 + folds * height
    down, right = np.gradient(height * depth * 2.6)
    facing = (0.75 * down + 0.55 * right) / np.sqrt(1 + down**2 + right**2)
    shine = smooth(0.3, 0.5, facing) * smooth(0.45, 0.7, height)
    return grey(alpha, 0.76 - 0.13 * height + 0.22 * facing + 0.3 * shine)


def _torn(seed: int, origin: Point, tips: list[Point], closed: bool) -> Array:
    """A film between jets that fly out to `tips`. It tears, and they bead into drops."""
    size = 192
    x, y = plane(size)
    rng = np.random.default_rng(seed)
    bends, beats, widths, webs = rng.uniform(
        (-0.16, 0, 0.55, 0.6), (0.16, 6.3, 1.2, 0.85), (len(tips), 4)
    ).T
    specks = [
        (tips[i % len(tips)] * complex(rng.uniform(0.5, 1), rng.normal(0, 0.07)), left)
        for i, left in enumerate(rng.random(70).tolist())
    ]
    warp = Noise(seed, (64, 64), 4, 1.5)
    frames = []
    for t in np.linspace(0, 1, 16).tolist():
        spread = 0.32 + 0.68 * (1 - (1 - t) ** 2.8)

        def place(jet: int, along: float, spread: float = spread) -> Point:
            return origin + tips[jet] * spread * along * complex(1, bends[jet] * along)

        film, jets = Pen(size), Pen(size)
        for a, b in pairwise([*range(len(tips)), *([0] if closed else [])]):
            first, last = place(a, webs[a]), place(b, webs[b])
            sag = origin + ((first + last) / 2 - origin) * 0.72
            edge = [
                (1 - s) ** 2 * first + 2 * s * (1 - s) * sag + s * s * last
                for s in np.linspace(0, 1, 9).tolist()
            ]
            film.polygon([origin, *edge])
        for jet, tip in enumerate(tips):
            for along in np.linspace(0.3, 0.95, 50).tolist():
                beads = np.cos(30 * along * abs(tip) + beats[jet]) * smooth(
                    -0.2, 0.6, t
                )
                radius = 0.034 * (1 - 0.5 * along) + 0.014 * bell(along - 0.94, 0.04)
                radius *= widths[jet] * (1 + 0.6 * beads)
                radius -= 0.024 * t**2 + 0.05 * t * smooth(0.75, 0.2, along)
                if radius > 0.005:
                    jets.disc(place(jet, along), float(radius))
        for tip, left in specks:
            if left > t * t:
                at = origin + tip * spread
                jets.line([at, at - 0.03 * tip * (1 - t)], 0.019 + 0.012 * left)
        u, v = (x - origin.real) / spread, (y - origin.imag) / spread
        turn, out = np.arctan2(u, v), np.hypot(u, v) / max(map(abs, tips))
        sway = 0.008 * warp(u / 3, v / 3)
        fan = 1 / (2 * np.pi) if closed else 0.55
        nearest, second = cell_distances(
            seed, 150, turn * fan + sway, 0.45 * out + sway
        )
        hole = 1.3 * t**0.8 - 0.3 + 0.25 * out
        solid = smooth(-0.04, 0.04, nearest / second - hole)
        cover = np.maximum(film.field() * solid, jets.field())
        folds = 0.3 * blur(smooth(0.45, 1.0, nearest / second), 1.3) - 0.2
        frames.append(_glossy(cover, 2.2, 0.8, 1.5 * folds))
    return sheet(frames, 4)


@texture()
def liquid_burst_4x4() -> Array:
    """Liquid that bursts from the middle and tears into strings and drops; play once."""
    rng = np.random.default_rng(700)
    tips = [
        heading((i + rng.uniform(-0.4, 0.4)) / 19)
        * (0.66 + 0.13 * np.sin(i) + rng.uniform(-0.14, 0.14))
        for i in range(19)
    ]
    return _torn(701, 0j, tips, closed=True)


@texture()
def liquid_jet_4x4() -> Array:
    """The same, thrown up in a fan from the bottom edge; play once."""
    lengths = (0.7, 1.25, 1.0, 1.6, 1.4, 1.86, 1.7, 1.2, 1.5, 0.95, 1.1, 0.6)
    tips = [heading((i - 5.5) / 66) * length for i, length in enumerate(lengths)]
    return _torn(712, -0.92j, tips, closed=False)


@texture()
def splats_2x2() -> Array:
    """Four puddles with streaks and drops round them; pick a random frame."""
    cells = []
    for seed in range(720, 724):
        rng = np.random.default_rng(seed)
        pool, drops = Pen(224), Pen(224)
        for _ in range(14):
            pool.disc(
                heading(rng.random()) * rng.uniform(0, 0.3), rng.uniform(0.08, 0.2)
            )
        for i in range(13):
            way, reach = heading((i + rng.random()) / 13), rng.uniform(0.45, 0.86)
            width = rng.uniform(0.6, 1.3)
            for along in np.linspace(0.3, 1, 30).tolist():
                radius = 0.11 * (1 - along) ** 2 + 0.012 + 0.026 * bell(along - 1, 0.07)
                pool.disc(way * reach * along, float(radius * width))
        for _ in range(46):
            at = heading(rng.random()) * rng.uniform(0.42, 0.88)
            drops.line([at, at * 0.98], 0.022 + 0.05 * rng.random() ** 4)
        merged = smooth(0.35, 0.55, blur(pool.field(), 2.0))
        folds = 0.12 * Noise(seed, (224, 224), 5, 2.2).values
        cells.append(_glossy(np.maximum(merged, drops.field()), 3.2, folds=folds))
    return sheet(cells, 2)


@texture()
def blobs_2x2() -> Array:
    """Four thick flying drops, head up; pick a random frame."""
    cells = []
    for seed in range(730, 734):
        rng = np.random.default_rng(seed)
        pen, sway, beat = Pen(96), rng.uniform(-0.16, 0.16), rng.uniform(0, 6.3)
        for t in np.linspace(0, 1, 40).tolist():
            radius = 0.36 * bell(t, 0.33) + 0.075 + 0.05 * np.sin(11 * t + beat) * t
            at = complex(sway * np.sin(5 * t), 0.42 - 1.2 * t)
            pen.disc(at, float(unit(radius)))
        cells.append(_glossy(pen.field(), 6.0))
    return sheet(cells, 2)


@texture()
def bubble_thick() -> Array:
    """A bubble of slime, with a heavy rim and a bright highlight."""
    x, y = plane(96)
    radius = np.hypot(x, y) / 0.88
    shine = smooth(0.2, 0.15, np.hypot(x + 0.32, 1.25 * (y - 0.4) - 0.35 * (x + 0.32)))
    bounce = bell(radius - 0.76, 0.1) * smooth(0.1, 0.7, 0.6 * x - 0.8 * y)
    alpha = np.maximum(0.42 + 0.58 * smooth(0.45, 0.9, radius), shine)
    shade = 0.6 + 0.15 * smooth(0.5, 0.85, radius) - 0.25 * smooth(0.88, 0.98, radius)
    return grey(alpha * smooth(1.02, 0.97, radius), shade + 0.2 * bounce + 0.45 * shine)


@texture()
def foam_lace_2x2() -> Array:
    """Four thin nets of foam, which erode to their knots; pick a random frame."""
    x, y = plane(192)
    cells = []
    for seed in range(740, 744):
        warp = Noise(seed, (128, 128), 4, 1.3)
        u, v = (
            x / 2 + 0.012 * warp(x / 2, y / 2),
            y / 2 + 0.012 * warp(y / 2, x / 2 + 0.4),
        )
        body = unit(1 - np.hypot(x, y) * 1.05 + 0.1 * warp(x / 3 + 0.5, y / 3))
        net = np.zeros_like(x)
        for count, strength, width in ((70, 0.95, 0.2), (380, 0.6, 0.3)):
            nearest, second = cell_distances(seed + count, count, u, v)
            wall = bell(second - nearest, width * (0.35 + body) * (0.4 + nearest))
            net = np.maximum(net, strength * wall * (0.8 + 0.15 * warp(v, u)))
        alpha = (net + 0.1 * body) * smooth(0, 0.5, body)
        cells.append(grey(alpha * smooth(0.98, 0.8, np.hypot(x, y))))
    return sheet(cells, 2)
