"""Outlined pixel art for blasts and treasure. Use nearest filtering."""

import numpy as np
from scipy import ndimage

from canvas import TAU, Array, coloured, plane, polar, rgb, sheet
from pen import heading
from texture import Edges, texture

_BLAST = (
    *("#241c30", "#403850", "#686078"),
    *("#8c2030", "#d83c20", "#f88820", "#ffd040", "#fff8c8", "#ffffff"),
)
_GOLD = ("#502408", "#b86810", "#f0a818", "#ffd840", "#fffbd8")
_GEMS = (
    ("#480c28", "#a01838", "#e83048", "#ff8890", "#ffffff"),
    ("#101c58", "#2050c0", "#3890f8", "#90d8ff", "#ffffff"),
    ("#083828", "#108848", "#30c860", "#a0f8a0", "#ffffff"),
    ("#301058", "#7028b8", "#b050f0", "#e8a8ff", "#ffffff"),
)

_Rings = tuple[tuple[float, int, float], ...]
"""For each ring of balls: its radius, how many there are, and their radius."""


def _paint(level: Array, palette: tuple[str, ...]) -> Array:
    """Level 0 to 1 takes the first colour, and so on. Below 0 is empty."""
    index = np.clip(np.floor(level), 0, len(palette) - 1).astype(int)
    alpha = np.pad((level >= 0)[1:-1, 1:-1], 1).astype(float)
    return coloured(alpha, np.array([rgb(colour) for colour in palette])[index])


def _outlined(level: Array) -> Array:
    inside = level >= 0
    return np.where(ndimage.binary_dilation(inside) & ~inside, 0.0, level)


def _boom(size: int, count: int, rings: _Rings) -> list[Array]:
    """A spiked flash, then shaded balls that cool and are bitten into crescents."""
    x, y = plane(size)
    radius, angle = polar(size)
    spikes = 0.3 + 0.6 * (1 - abs(np.sin(4 * angle))) ** 2 * (
        0.8 + 0.2 * np.cos(4 * angle)
    )
    levels = [
        np.where(radius < spikes, 9.6 - 3 * radius / spikes, -1.0),
        np.where(radius < 0.66, 10.5 - 6.5 * radius, -1.0),
    ]
    for t in np.linspace(0, 1, count - 2).tolist():
        rng = np.random.default_rng(3)
        level = np.full_like(x, -1.0)
        for out, balls, girth in rings:
            for i in range(balls):
                way = heading((i + rng.uniform(-0.3, 0.3)) / balls + out)
                centre = way * out * (0.8 + 0.34 * t**0.5) + 0.12j * t * t
                ball = girth * rng.uniform(0.75, 1.15) * (1 - 0.45 * t * t)
                u, v = (x - centre.real) / ball, (y - centre.imag) / ball
                late = t + rng.uniform(-0.08, 0.08) + 0.25 * (0.6 - out) * t
                bite = np.hypot(u + 0.5 * way.real, v + 1) > 4.2 * (late - 0.58)
                light = 1 - np.hypot(u + 0.3, v - 0.4)
                fire = 7.3 - 8.8 * t - 2.4 * out + 2.3 * light
                tone = np.where(fire > 3, fire, np.clip(1.7 + 1.3 * light, 0, 2.9))
                level = np.where((np.hypot(u, v) < 1) & bite, tone, level)
        levels.append(level)
    return [_paint(level, _BLAST) for level in levels]


@texture(Edges.KEEP)
def pixel_boom_4x4() -> Array:
    """A 48-pixel flash, fireball and smoke that breaks up (coloured); play once."""
    return sheet(_boom(48, 16, ((0.56, 9, 0.27), (0.32, 5, 0.32), (0.05, 1, 0.34))), 4)


@texture(Edges.KEEP)
def pixel_pop_4x3() -> Array:
    """The same in 24 pixels (coloured); play once."""
    return sheet(_boom(24, 12, ((0.44, 5, 0.38), (0.05, 1, 0.44))), 4)


@texture(Edges.KEEP)
def pixel_gold_4x2() -> Array:
    """A looping, outlined 12-pixel coin in a 16-pixel cell (coloured)."""
    y, x = np.indices((16, 16)) - 7.5
    frames = []
    for frame, half in enumerate((5.2, 4.8, 3.8, 2.4, 1.2, 2.4, 3.8, 4.8)):
        lean = np.sign(4 - frame) * (half < 4)
        out = np.hypot(x / half, y / 5.3)
        face = np.hypot((x + 0.6 * lean) / half, y / 5.3)
        lit = x / half + y / 5.3 < 0
        level = np.where(face > 0.74, np.where(lit, 3.0, 1.0), 2.0)
        level[(abs(x + lean) < 1) & (abs(y) < 2) & (half > 3)] = 3
        level[
            (abs(x + y + 5 - 3 * frame) < 1) & (frame < 4) | (frame == 4) & (y < 0)
        ] = 4
        frames.append(_paint(_outlined(np.where(out < 1, level, -1.0)), _GOLD))
    return sheet(frames, 4)


@texture(Edges.KEEP)
def pixel_gems_4x4() -> Array:
    """A row each of a red, blue, green and violet gem that glints (coloured)."""
    y, x = np.indices((16, 16)) - 7.5
    inside = (y > -4) & (abs(x) < y + 7) & (abs(x) < 5.5 - y) & (abs(x) < 6)
    crown = np.where(abs(x) < 2.5, 3.0, np.where(x < 0, 3.0, 2.0)) - (y == -1.5) * (
        x > 0
    )
    facets = np.where(y < -1, crown, 2.0 - (x > 0.3 * (5 - y)) + (x < -0.5 * (5 - y)))
    frames = []
    for palette in _GEMS:
        for glint in (-5, -1, 3, 99):
            level = np.where(abs(x + y - glint) < 1, 4.0, facets)
            frames.append(_paint(_outlined(np.where(inside, level, -1.0)), palette))
    return sheet(frames, 4)


@texture(Edges.KEEP)
def pixel_rays_4x2() -> Array:
    """A turning fan of dithered golden rays, 64 pixels wide (coloured); it loops."""
    radius, angle = polar(64)
    rows, columns = np.indices(radius.shape)
    chequer = (rows + columns) % 2 == 0
    sparse = (rows % 2 == 0) & (columns % 2 == 0)
    frames = []
    for frame in range(8):
        ray = np.cos(9 * angle - TAU * frame / 8) > 0.15
        near = radius + 0.25 * (1 - np.cos(angle))
        shown = (near < 0.55) | chequer & (near < 0.78) | sparse & (near < 0.96)
        level = np.where(ray & shown | (near < 0.17), np.maximum(5.2 - 4 * near, 2), -1)
        frames.append(_paint(level, _GOLD))
    return sheet(frames, 4)
