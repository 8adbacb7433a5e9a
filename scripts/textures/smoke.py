"""Smoke, fog and dust."""

import numpy as np

from canvas import Array, bell, grey, plane, sheet, smooth, unit
from noise import Noise
from texture import texture
from volume import Cloud


def _lit(cloud: Cloud, density: Array) -> Array:
    """Alpha is thickest on the lobes and at the core, so erosion leaves clumps."""
    alpha, light, relief = cloud.view(density, cloud.light(density), cloud.relief)
    body = smooth(-0.25, 0.3, cloud.depth).mean(axis=0)
    body /= body.max()
    return grey(
        alpha * unit(0.6 + 0.36 * body + 1.3 * relief), 1.14 * unit(light) ** 0.62
    )


def _puff(seed: int, size: int) -> Array:
    cloud = Cloud(seed, size, 56, 0.86, 0.0)
    return _lit(cloud, cloud.density(0.17, 15.0))


@texture()
def smoke_puff() -> Array:
    """One cauliflower puff, lit from above."""
    return _puff(20, 256)


@texture()
def smoke_puffs_2x2() -> Array:
    """Four such puffs; pick a random frame."""
    return sheet([_puff(seed, 256) for seed in (21, 22, 23, 24)], 2)


@texture()
def smoke_8x8() -> Array:
    """A puff that swells, rolls and thins to nothing; play once over life."""
    frames = []
    for t in np.linspace(0, 1, 64).tolist():
        cloud = Cloud(31, 128, 36, 0.86 - 0.32 * (1 - t) ** 2.5, 0.9 * t**0.85)
        density = cloud.density(0.12 + 0.2 * t, 18 * (1 - t) ** 1.7 + 1.0, t)
        frame = _lit(cloud, density)
        frame[..., :3] *= 1 - 0.16 * t  # Thin smoke lets more light in; keep it level.
        frame[..., 3] *= smooth(1.01, 0.75, t)
        frames.append(frame)
    return sheet(frames, 8)


def _stir(x: Array, y: Array, seed: int, amount: float) -> tuple[Array, Array]:
    """Carry coordinates through a swirling flow that neither gathers nor spreads."""
    stream = Noise(seed, lowest=3.5, decay=2.0)
    for _ in range(12):
        u, v = x / 4, y / 4
        here = stream(u, v)
        x = x + amount * (stream(u, v + 0.008) - here)
        y = y - amount * (stream(u + 0.008, v) - here)
    return x, y


@texture()
def smoke_wisps_2x2() -> Array:
    """Four thin curling veils: steam, incense, magic; pick a random frame."""
    x, y = plane(192)
    cells = []
    for seed in (40, 41, 42, 43):
        u, v = _stir(x, y, seed, 0.036)
        veil, grain = Noise(seed + 10, decay=1.9), Noise(seed + 20, lowest=5)
        folds = np.zeros_like(x)
        for layer in range(7):
            offset = u + 0.16 * veil(v / 6 + layer * 0.02, u / 9 + layer * 0.035)
            offset += (layer - 3.6) * 0.1
            folds += np.exp(-np.abs(offset) / np.where(offset > 0, 0.18, 0.035))
        folds *= smooth(-2.5, 2.0, grain(u / 4, v / 8)) * bell(np.hypot(u, v), 0.75)
        alpha = (1 - np.exp(-0.8 * folds)) * smooth(0.98, 0.5, np.hypot(x, y))
        cells.append(grey(alpha, 0.8 + 0.25 * alpha))
    return sheet(cells, 2)


def _haze(x: Array, y: Array, seed: int, aspect: float) -> Array:
    u, v = _stir(x * aspect, y, seed, 0.014)
    clouds = Noise(seed + 1, lowest=4, decay=1.05)
    here, above = clouds(u / 5, v / 4), clouds(u / 5, v / 4 + 0.02)
    radius = np.hypot(x, y)
    density = unit(0.85 * (1 - radius) + 0.13 * here) ** 1.8 * smooth(1, 0.4, radius)
    return grey(1 - np.exp(-2.2 * density), 0.88 + 0.05 * (here - above) + 0.06 * y)


@texture()
def fog() -> Array:
    """A wide, soft bank of fog, 2:1."""
    return _haze(*plane(256, 128), 50, 1.6)


@texture()
def mist_2x2() -> Array:
    """Four soft round clouds with no light direction to speak of: mist, dust."""
    return sheet([_haze(*plane(128), seed, 1.0) for seed in (52, 54, 56, 58)], 2)
