"""Flames, explosions and muzzle flashes."""

import numpy as np
from scipy import ndimage

from canvas import (
    TAU,
    Array,
    bell,
    blur,
    coloured,
    grey,
    plane,
    polar,
    ramp,
    sheet,
    smooth,
    unit,
)
from noise import Noise
from texture import texture
from volume import Cloud

FIRE = {
    0.0: "#000000",
    0.15: "#4a0c02",
    0.33: "#b82c05",
    0.52: "#f56e10",
    0.72: "#ffb536",
    0.88: "#ffe690",
    1.0: "#fffbe8",
}
_PERIOD = 5.0


class Burner:
    """Fuel that rises through eddies and burns away, repeating as phase gains 1.

    Each pixel is traced back through the flow to find how much fuel it set out
    with. That stretches and folds the flame as a fluid would, yet needs no state,
    so the loop closes exactly.
    """

    def __init__(self, seed: int, turbulence: float) -> None:
        self._eddies = [Noise(seed + i, lowest=6, decay=1.9) for i in range(2)]
        self._fuel = Noise(seed + 2, lowest=8, decay=1.3)
        self._turbulence = turbulence

    def fuel(self, x: Array, y: Array, phase: float) -> Array:
        """Positive inside the flame, zero on its burning front."""
        height = unit((y + 0.85) / 1.7)
        first, second = (
            eddy(x / _PERIOD, y / _PERIOD * 0.7 - phase) for eddy in self._eddies
        )
        stream = first * np.cos(TAU * phase) + second * np.sin(TAU * phase)
        down, right = np.gradient(stream * self._turbulence * (0.1 + height) * len(x))
        rows, columns = np.indices(x.shape, dtype=float)
        for _ in range(5):
            at = [rows, columns]
            rows = rows - ndimage.map_coordinates(
                right, at, order=1, mode="nearest"
            ) * len(x)
            columns = columns + ndimage.map_coordinates(
                down, at, order=1, mode="nearest"
            ) * len(x)
        u, v = (columns + 0.5) / len(x) * 2 - 1, 1 - (rows + 0.5) / len(x) * 2
        rise = (v + 0.85) / 1.7
        width = 0.66 - 0.32 * unit(rise)
        pockets = self._fuel(u / _PERIOD * 1.4, v / _PERIOD * 0.42 - phase)
        fuel = (
            1 - (u / width) ** 2 - 0.95 * unit(rise) + (0.05 + 0.34 * height) * pockets
        )
        base = (np.minimum(rise - 0.32, 0) / 0.37) ** 2
        return np.asarray(fuel - base - 1.2 * smooth(0.55, 1.15, y))


def _burn(burners: list[Burner], x: Array, y: Array, phase: float) -> Array:
    """Overlay thin sheets of flame, each brightest just inside its front."""
    light = np.zeros_like(x)
    for burner in burners:
        fuel = burner.fuel(x, y, phase)
        front = smooth(-0.1, 0.12, fuel) * np.exp(-unit(fuel) / 0.17)
        light += 0.68 * front + 1.15 * unit(fuel) ** 1.2
    light *= smooth(-1.0, -0.4, y) * (1 - 0.35 * smooth(-0.2, 0.9, y))
    light = light / len(burners)
    light = 0.92 * light + 0.12 * blur(light, x.shape[0] / 40)
    return grey(1 - np.exp(-3.0 * light**1.25), 0.25 + 0.8 * unit(light * 1.15) ** 0.8)


@texture()
def flame_8x8() -> Array:
    """A whole licking flame that loops (about 30 frames a second); grey is heat."""
    x, y = plane(128)
    burners = [Burner(seed, 0.0008) for seed in (60, 70, 80)]
    return sheet([_burn(burners, x, y, i / 64) for i in range(64)], 8)


@texture()
def flame_tongues_4x4() -> Array:
    """Sixteen separate tongues, tip up; pick a random frame. Grey is heat."""
    x, y = plane(128)
    cells = []
    for i in range(16):
        burners = [Burner(100 + 7 * i + 3 * k, 0.00095) for k in range(2)]
        cells.append(_burn(burners, x, y, 0.0))
    return sheet(cells, 4)


def _fireball(cloud: Cloud, density: Array, warmth: float) -> list[Array]:
    """Opacity, light and heat. Lobes cool first, leaving fire in the creases."""
    heat = warmth + 1.3 * np.clip(cloud.depth, 0, 0.22) - 3.3 * cloud.relief
    heat -= 0.6 * (np.maximum(cloud.distance, 0.55) - 0.75)
    return cloud.view(density, cloud.light(density), unit(heat))


@texture()
def explosion_8x8() -> Array:
    """A coloured fireball that billows, cools to soot and clears; play once."""
    frames = []
    for t in np.linspace(0, 1, 64).tolist():
        radius = 0.28 + 0.52 * (1 - 0.5 ** (t / 0.06)) + 0.12 * t
        cloud = Cloud(91, 128, 48, radius, 0.85 * t**0.7)
        fade = float(smooth(0.35, 1.05, t))
        density = cloud.density(0.06 + 0.14 * fade, 40 * (1 - fade) ** 2 + 1.5, fade)
        alpha, light, heat = _fireball(
            cloud, density, 1.08 - 1.45 * t**0.8 - 0.6 * fade
        )
        soot = (0.04 + (0.36 + 0.1 * fade) * light) * smooth(0.55, 0.0, heat)
        colour = ramp(heat * (0.85 + 0.25 * light), FIRE) + soot[..., None]
        colour = np.round(colour * 85) / 85  # Unseen in this texture, and packs better.
        frames.append(coloured(alpha * smooth(1.01, 0.75, t), colour))
    return sheet(frames, 8)


@texture()
def fire_puffs_2x2() -> Array:
    """Four rolling balls of fire for trails and blasts. Grey is heat."""
    cells = []
    for seed in (92, 93, 94, 95):
        cloud = Cloud(seed, 192, 48, 0.82, 0.3)
        alpha, _, heat = _fireball(cloud, cloud.density(0.14, 14.0, 0.3), 0.55)
        cells.append(grey(alpha * unit(0.3 + 0.85 * heat), 0.1 + 1.05 * heat))
    return sheet(cells, 2)


def _flash(fuel: Array) -> Array:
    light = unit(fuel)
    alpha = smooth(0, 0.75, light) + 0.2 * blur(light, 7)
    return grey(alpha, 0.45 + 0.6 * light)


@texture()
def muzzle_side_2x2() -> Array:
    """Four muzzle flashes from the side, firing up from the bottom edge."""
    x, y = plane(192)
    radius, angle = np.hypot(x, y + 0.9), np.arctan2(x, y + 0.9)
    cells = []
    for seed in (110, 111, 112, 113):
        rng = np.random.default_rng(seed)
        jets = Noise(seed, lowest=6, decay=0.65)(angle * 0.6, radius * 0.17)
        puffs = Noise(seed + 5, lowest=8, decay=0.7)(x / 3, y / 4)
        fuel = np.full_like(x, -1.0)
        for aim, length, width in (
            (0, 1.85, 0.42),
            (0.8, 0.9, 0.15),
            (-0.8, 0.9, 0.15),
        ):
            along = unit(radius / (length * rng.uniform(0.85, 1.0)))
            spread = width * 2.9 * along**0.8 * (1 - along) + 0.02
            jet = 1.25 - 0.75 * along - np.abs(angle - aim) * radius / spread
            fuel = np.maximum(fuel, jet - smooth(0.8, 1.0, along))
        cells.append(_flash(fuel + (0.15 * jets + 0.1 * puffs) * unit(radius * 3)))
    return sheet(cells, 2)


@texture()
def muzzle_front_2x2() -> Array:
    """Four muzzle flashes seen down the barrel."""
    x, y = plane(128)
    radius, angle = polar(128)
    cells = []
    for seed, petals in ((120, 4), (121, 5), (122, 3), (123, 6)):
        jets = Noise(seed, lowest=10, decay=0.6)(angle / TAU, radius * 0.15)
        puffs = Noise(seed + 5, lowest=8, decay=0.7)(x / 3, y / 3)
        reach = 0.36 + 0.56 * bell(np.sin(angle * petals / 2), 0.55)
        rough = (0.13 * jets + 0.08 * puffs) * unit(radius * 3)
        cells.append(_flash(1.4 * (1 - radius / reach) + rough))
    return sheet(cells, 2)
