"""Drops, splashes, foam and bubbles."""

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
    rgb,
    sheet,
    shrink,
    smooth,
    unit,
)
from noise import Noise, cell_distances
from pen import Pen, heading
from texture import texture


@texture()
def droplet() -> Array:
    """A glassy drop, round end up, to stretch along velocity."""
    x, y = plane(256)
    width = 0.52 * (1 - unit((0.3 - y) / 1.25) ** 1.6) + 1e-3
    radius = np.hypot(x / width, np.maximum(y - 0.3, 0) / 0.56)
    shine = bell(np.hypot(x + 0.18, (y - 0.46) * 0.7), 0.13)
    alpha = (0.42 + 0.5 * unit(radius) ** 3 + shine) * smooth(1.04, 0.88, radius)
    return shrink(grey(alpha, 0.8 + 0.12 * unit(radius) + 0.3 * shine), 4)


@texture()
def rain_streak() -> Array:
    """A motion-blurred raindrop, head up."""
    x, y = plane(32, 128)
    along = smooth(-1.1, 0.7, y) * smooth(0.97, 0.7, y)
    return grey(bell(x, 0.18 + 0.16 * along) * along * (0.88 + 0.1 * np.sin(y * 13)))


@texture()
def splash_4x4() -> Array:
    """A crown of water from the side, based 20% up the cell; play once."""
    rng = np.random.default_rng(7)
    count = 13
    vigour = rng.uniform(0.6, 1.1, count)
    frames = []
    for t in np.linspace(0.05, 0.97, 16).tolist():
        wall_height = 0.5 * np.sin(np.pi * min(1.0, t * 1.2) ** 0.7)
        base, lip = 0.1 + 0.3 * t**0.5, 0.13 + 0.55 * t**0.6
        walls, beads = [Pen(128), Pen(128)], Pen(128)
        previous = None
        for i in range(count * 16 + 1):
            way = heading(i / (count * 16))
            way = complex(way.real, way.imag * 0.28)
            jet = vigour[(i + 8) // 16 % count]
            peak = (1 - abs(np.sin(np.pi * i / 16))) ** 1.5 * jet
            foot = base * way - 0.6j
            top = (lip + 0.12 * peak * wall_height) * way - 0.6j
            top += 1j * wall_height * (0.75 + 0.6 * peak)
            waist = (foot + top) / 2 - 0.13 * wall_height * way
            if previous:
                ink = 0.2 + 0.35 * peak + 0.25 * abs(way.real) ** 4
                walls[way.imag > 0].polygon([*previous, top, waist, foot], ink)
                beads.line([previous[2], top], 0.022 * (1 - t), 0.85 * (1 - t**2))
            previous = (foot, waist, top)
            if i % 16 == 0:
                for speed, size in ((1.0, 0.036), (0.78, 0.02)):
                    lift = 4.6 * jet * speed * t * (1 - 0.93 * t)
                    at = lip * (1 + 0.25 * speed * t) * way + 1j * (lift - 0.58)
                    beads.disc(at, size * jet * (1.1 - 0.6 * t))
        film = (walls[0].field() + 0.7 * walls[1].field()) * smooth(0.85, 0.3, t)
        x, y = plane(128)
        ground = bell(np.hypot(x, (y + 0.6) / 0.28) - base - 0.4 * t, 0.05)
        alpha = blur(film, 0.7) + beads.field() + 0.45 * ground * (1 - t)
        frames.append(grey(alpha * smooth(1.02, 0.7, t), 0.85 + 0.15 * beads.field()))
    return sheet(frames, 4)


@texture()
def ripple() -> Array:
    """Concentric rings, to lay on water and grow."""
    radius, angle = polar(256)
    rings = np.zeros_like(radius)
    for i, (at, strength) in enumerate(((0.87, 1.0), (0.7, 0.5), (0.52, 0.22))):
        uneven = 0.75 + 0.15 * Noise(i, (128,), 3, 1.5)(angle / TAU)
        rings += (
            strength * uneven * bell(radius - at, np.where(radius < at, 0.04, 0.015))
        )
    return grey(rings)


@texture()
def spray_2x2() -> Array:
    """Four bursts of white water and droplets; pick a random frame."""
    x, y = plane(192)
    radius, angle = polar(192)
    cells = []
    for seed in (130, 134, 138, 142):
        rng = np.random.default_rng(seed)
        jets = Noise(seed, lowest=7, decay=0.8)(angle / TAU, radius * 0.2)
        froth = Noise(seed + 1, lowest=8, decay=0.3)(x / 3, y / 3)
        body = 0.9 - 1.5 * radius + 0.22 * jets * radius + 0.11 * froth
        outline = Noise(seed + 2, (64,), 5).values
        pen = Pen(192)
        for _ in range(420):
            turns = rng.random()
            reach = 0.62 + 0.1 * outline[int(turns * len(outline))]
            at = heading(turns) * min(0.86, reach * rng.uniform(0.35, 1.25))
            pen.line(
                [at, at * 1.035], 0.006 + 0.026 * rng.random() ** 5, rng.uniform(0.3, 1)
            )
        alpha = (
            0.85 * smooth(0, 0.9, body) + 0.8 * pen.field() + 0.1 * bell(radius, 0.4)
        )
        cells.append(grey(alpha, 0.92 + 0.03 * froth))
    return sheet(cells, 2)


@texture()
def foam() -> Array:
    """A lacy patch of foam, to lay on water."""
    x, y = plane(256)
    warp = Noise(150, lowest=5, decay=1.4)
    u, v = x / 2 + 0.004 * warp(x / 2, y / 2), y / 2 + 0.004 * warp(y / 2, x / 2 + 0.4)
    body = 1 - np.hypot(x, y) * 1.15 + 0.09 * warp(x / 3 + 0.5, y / 3)
    lace = unit(body * 2.2)
    for count in (90, 700):
        nearest, second = cell_distances(count, count, u, v)
        lace *= 0.2 + 0.8 * smooth(
            0.05, 0.7, (nearest / second) ** 2 - 0.1 + 0.4 * body
        )
    return grey(lace * smooth(0.98, 0.8, np.hypot(x, y)))


@texture()
def bubble() -> Array:
    """A soap bubble with a faintly iridescent rim (coloured)."""
    x, y = plane(128)
    radius, angle = polar(128)
    rim = 1 - np.sqrt(unit(1 - (radius / 0.9) ** 2))
    shine = bell(radius - 0.64, 0.075) * smooth(0.45, 0.2, abs(angle + 0.75))
    shine += 0.3 * bell(radius - 0.72, 0.05) * bell(angle - 2.4, 0.45)
    shine += bell(np.hypot(x + 0.06, y - 0.66), 0.045)
    film = 5 * rim + 2.0 * y + 0.8 * Noise(9, decay=2)(x / 5, y / 5)
    hue = 0.87 + 0.13 * np.cos(film[..., None] + np.array([0, 2.1, 4.2]))
    alpha = (0.025 + 0.95 * rim**2 + shine) * smooth(0.915, 0.885, radius)
    return coloured(alpha, mix(hue, rgb("#ffffff"), shine * 2))
