"""What hits and feet leave on a surface, to lay on it as decals."""

from itertools import pairwise

import numpy as np

from canvas import TAU, Array, bell, blur, grey, plane, polar, sheet, smooth, stack
from noise import Noise, cell_distances
from pen import Pen, Point, heading
from texture import texture

_HOLE = 128


def _ragged(seed: int, lowest: float, amount: float) -> Array:
    """The radius, stretched by an uneven outline."""
    radius, angle = polar(_HOLE)
    return radius * (1 + amount * Noise(seed, (128,), lowest, 0.7)(angle / TAU))


def _metal_hole(seed: int) -> Array:
    radius, angle = polar(_HOLE)
    lit = -np.cos(angle + 0.7)
    scratches = Noise(seed, (128,), 14, 0.2)(angle / TAU)
    soot = grey(0.75 * smooth(0.95, 0.3, _ragged(seed + 1, 9, 0.13)), 0.08)
    bare = smooth(0.5, 0.47, _ragged(seed + 2, 4, 0.13))
    dent = 0.72 + 0.26 * lit * smooth(0.45, 0.25, radius) + 0.05 * scratches
    lip = grey(bell(radius - 0.25, 0.035), 0.75 + 0.25 * lit)
    hole = grey(smooth(0.235, 0.205, _ragged(seed + 3, 5, 0.04)), 0.02)
    return stack(soot, grey(bare, dent), lip, hole)


def _wood_hole(seed: int) -> Array:
    x, y = plane(_HOLE)
    grain = Noise(seed, (128, 128), 9, 0.2)(x / 2, y / 60)
    torn = abs(x) / 0.36 + abs(y) / np.clip(0.62 + 0.17 * grain, 0.2, 0.92)
    shadow = grey(0.6 * smooth(1.5, 0.9, torn), 0.15)
    fresh = grey(smooth(1.2, 1.12, torn), 0.62 + 0.11 * grain + 0.25 * torn**2)
    pit = np.hypot(x, y / (1.35 + 0.25 * np.tanh(grain)))
    return stack(shadow, fresh, grey(smooth(0.21, 0.13, pit), 0.04))


def _crack(
    rng: np.random.Generator, way: Point, start: float, end: float
) -> list[Point]:
    return [
        way * complex(along, rng.uniform(-0.05, 0.05))
        for along in np.linspace(start, end, 7)
    ]


def _stone_hole(seed: int) -> Array:
    rng = np.random.default_rng(seed)
    x, y = plane(_HOLE)
    radius, angle = polar(_HOLE)
    grit = Noise(seed, (128, 128), 8, 0.3)(x / 2, y / 2)
    pen = Pen(_HOLE)
    for i in range(6):
        way = heading((i + rng.random()) / 6)
        for k, piece in enumerate(
            pairwise(_crack(rng, way, 0.3, rng.uniform(0.7, 0.95)))
        ):
            pen.line(piece, 0.035 - 0.005 * k)
    crater = _ragged(seed + 1, 3, 0.14) + 0.015 * grit
    facets = np.round((angle + 0.12 * grit * radius) * 1.4) / 1.4
    walls = 0.3 + 0.8 * crater - 0.24 * np.cos(facets + 0.7) + 0.05 * grit
    return stack(
        grey(0.55 * smooth(0.95, 0.4, crater + 0.06 * grit), 0.92),
        grey(pen.field(), 0.12),
        grey(smooth(0.52, 0.49, crater), walls),
        grey(smooth(0.22, 0.12, crater), 0.05),
    )


@texture()
def bullet_holes_4x3() -> Array:
    """Rows of bullet holes in metal, wood and stone; pick a random frame of one row."""
    kinds = (_metal_hole, _wood_hole, _stone_hole)
    return sheet([kind(500 + 10 * i) for kind in kinds for i in range(4)], 4)


@texture()
def glass_cracks_2x2() -> Array:
    """Four webs of cracks round a hole in glass; pick a random frame."""
    radius, angle = polar(256)
    x, y = plane(256)
    cells = []
    for seed in range(540, 544):
        rng = np.random.default_rng(seed)
        lines, facets = Pen(256), Pen(256)
        ways = [heading((i + rng.uniform(-0.35, 0.35)) / 15) for i in range(15)]
        for way, beside in pairwise([*ways, ways[0]]):
            bend = complex(1, rng.uniform(-0.08, 0.08))
            reach = rng.uniform(0.55, 0.95)
            lines.line([0.08 * way, 0.45 * way], 0.014)
            lines.line([0.45 * way, reach * way * bend], 0.009, 0.85)
            inner = [0.1 * way, 0.1 * beside]
            for ring in (0.17, 0.25, 0.36, 0.52):
                if rng.random() < 1.25 - 1.5 * ring:
                    chord = [
                        one * ring * rng.uniform(0.88, 1.12) for one in (way, beside)
                    ]
                    lines.line(chord, 0.009, 0.9)
                    facets.polygon([*inner[::-1], *chord], 0.5 * rng.random() ** 2)
                    inner = chord
        rim = radius * (1 + 0.13 * Noise(seed, (128,), 6, 0.3)(angle / TAU))
        powder = 0.75 + 0.15 * Noise(seed, lowest=20, decay=0.2)(x / 2, y / 2)
        cracks = lines.field()
        cells.append(
            stack(
                grey(1.6 * blur(np.roll(cracks, (2, 1), (0, 1)), 0.8), 0.12),
                grey(np.maximum(cracks, facets.field())),
                grey(powder * smooth(0.19, 0.12, rim)),
                grey(0.9 * smooth(0.07, 0.06, rim), 0.08),
            )
        )
    return sheet(cells, 2)


@texture()
def footprint() -> Array:
    """The print of a right boot, toe up, in a rim of what it pushed aside."""
    x, y = plane(128)
    x = x + 0.1 * y * y
    ball = np.hypot((x - 0.03) / 0.31, (y - 0.3) / 0.52)
    heel = (abs(x / 0.24) ** 3 + abs((y + 0.55) / 0.24) ** 3) ** (1 / 3)
    waist = np.hypot(x / 0.21, (y + 0.15) / 0.5)
    grit = Noise(550, (128, 128), 7, 0.5)(x / 2, y / 2)
    sole = smooth(1.04, 0.94, np.minimum.reduce([ball, heel, waist]) + 0.02 * grit)
    tread = smooth(-0.3, 0.3, np.sin(34 * (y + 0.55 * abs(x)))) * (abs(y + 0.22) > 0.09)
    height = blur(0.25 * tread * sole - sole, 1.2) + 0.5 * blur(sole, 5)
    down, right = np.gradient(height)
    shade = 0.92 - 0.36 * sole + 0.12 * tread * sole + 1.2 * (down + right)
    return grey(np.maximum(sole, blur(sole, 4) * (1.3 + 0.3 * grit)), shade)


@texture()
def frost() -> Array:
    """A patch of feathery frost. Its alpha falls outwards, so erosion can spread it."""
    rng = np.random.default_rng(560)
    pen = Pen(384)

    def grow(root: Point, way: Point, length: float, depth: int) -> None:
        pen.line([root, root + way * length], 0.004 + 0.004 * depth, 0.6 + 0.2 * depth)
        twigs = int(length * 24) if depth else 0
        for along in np.linspace(0.22, 0.94, twigs).tolist():
            reach = length * (0.36 * (1 - along) + 0.04) * min(1, 2.2 * along)
            for side in (-1, 1):
                turned = way * heading(side * 0.125) / 1j
                start = root + way * length * along
                grow(start, turned, reach * rng.uniform(0.6, 1.1), depth - 1)

    for i in range(13):
        way = heading((i + rng.uniform(-0.25, 0.25)) / 13)
        grow(0j, way, rng.uniform(0.8, 0.94) - 0.2 * (i % 2), 2)
    x, y = plane(384)
    radius, ferns = np.hypot(x, y), pen.field()
    nearest, second = cell_distances(561, 160, x / 2, y / 2)
    glaze = smooth(0.05, 0.5, blur(ferns, 5) + 0.6 * smooth(0.5, 0.2, radius))
    alpha = np.maximum(ferns, 0.75 * glaze) * (1.1 - 0.5 * radius)
    return grey(alpha, 0.62 + 0.38 * ferns + 0.12 * bell(second - nearest, 0.08))
