"""Falling water, rain, snow, storm cloud and broken ground."""

import numpy as np
from scipy import ndimage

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
    rotate,
    sheet,
    shrink,
    smooth,
    stack,
    unit,
)
from noise import Noise, cell_distances, normalise
from pen import Pen, heading
from texture import Edges, texture


def _wet(body: Array, depth: float) -> Array:
    """Water of this outline: clear within, bright on top and dark underneath."""
    down, right = np.gradient(blur(body, depth) * depth * 2.5)
    rim = np.hypot(down, right)
    shine = smooth(0.25, 0.7, 0.8 * down + 0.6 * right)
    shade = smooth(0.1, 0.8, -0.8 * down - 0.6 * right)
    return grey(body * (0.5 + 0.5 * rim + shine), 0.82 + 0.18 * shine - 0.4 * shade)


@texture()
def water_ropes_4x1() -> Array:
    """Four strings of water, 1:2, that neck into drops; to stretch along velocity."""
    x, y = plane(192, 384)
    cells = []
    for seed in range(500, 504):
        rng = np.random.default_rng(seed)
        field = np.zeros_like(x)
        for strand in range(7):
            middle, sway = (-1) ** strand * 0.1 * strand, rng.uniform(0, TAU)
            for along in rng.uniform(-0.8, 0.8, 24 - 3 * strand):
                size = 0.1 * rng.random() ** 2 * (1.2 - abs(along)) / (1 + 0.2 * strand)
                across = x - middle - 0.1 * np.sin(3 * along + sway)
                long = rng.uniform(0.6, 1.2)
                field += bell(np.hypot(across, (y - along) / long), size + 0.028)
        cells.append(shrink(_wet(smooth(0.38, 0.5, field), 2), 2))
    return sheet(cells, 4)


@texture(Edges.KEEP)
def water_veil() -> Array:
    """Opaque lace of white water that falls along V; tiles both ways."""
    x, y = plane(256)
    sway = Noise(510, lowest=3, decay=1.4)(x / 2, y / 2)
    u, v = x / 2 + 0.004 * sway, y / 2
    # Each column lags its neighbours, which draws level bands into hanging points.
    lag = np.abs(Noise(511, (256,), 5, 1.0)(u))
    bands = Noise(512, lowest=3, decay=0.8)(u, v - 0.09 * lag)
    threads = ndimage.gaussian_filter(
        Noise(513, decay=0).values, (13, 0.5), mode="wrap"
    )
    froth = ndimage.gaussian_filter(
        Noise(514, decay=-0.6).values, (1.5, 0), mode="wrap"
    )
    lace = 0.75 * bands + 0.7 * threads / threads.std() + 0.3 * froth / froth.std()
    return grey(np.ones_like(x), normalise(lace))


@texture()
def rain_needle() -> Array:
    """A blurred raindrop, head up, with a lit side and a dark one to show on any sky."""
    x, y = plane(32, 128)
    half = 0.25 + 0.6 * smooth(-1, 0.6, y)
    cover = smooth(1.1, 0.7, abs(x) / half) * smooth(-1, -0.1, y) * smooth(1, 0.85, y)
    return grey(cover, 0.4 + 0.6 * smooth(0.25, -0.35, x / half))


@texture()
def ripple_shaded() -> Array:
    """Rings on water, each a lit crest outside a dark trough; lay it flat and grow it."""
    radius, angle = polar(128)
    uneven = 0.85 + 0.15 * np.sin(3 * angle + 9 * radius)
    rings = []
    for at, strength in ((0.86, 1.0), (0.58, 0.75), (0.32, 0.45)):
        rings.append(grey(0.8 * strength * bell(radius - at + 0.08, 0.055), 0.3))
        rings.append(grey(0.9 * strength * uneven * bell(radius - at, 0.036)))
    return stack(*rings)


@texture()
def rain_crown_4x4() -> Array:
    """The thin crown and beads of one raindrop, based 20% up the cell; play once."""
    rng = np.random.default_rng(520)
    jets = [(rng.random(), rng.uniform(0.45, 1.0)) for _ in range(17)]
    frames = []
    for t in np.linspace(0.06, 0.98, 16).tolist():
        pen = Pen(96)
        for turns, vigour in jets:
            way = heading(turns)
            way = complex(way.real, 0.22 * way.imag)
            path = [
                way * (0.06 + 0.85 * s * vigour)
                + 1j * (vigour * s * (3.4 - 3 * s) - 0.6)
                for s in np.linspace(max(0.0, 1.9 * t - 0.55), t, 6).tolist()
            ]
            if t < 0.55:
                pen.line(path, 0.04 * (1 - t), 0.8 * (1 - 1.3 * t))
            pen.disc(path[-1], 0.032 * vigour * (1.2 - 0.5 * t))
        # The hollow closes and throws up one spike.
        spike = 0.5 * float(np.sin(np.pi * unit((t - 0.4) / 0.6)))
        if spike > 0.02:
            pen.polygon([-0.05 - 0.6j, (spike - 0.6) * 1j, 0.05 - 0.6j], 0.6)
            pen.disc((1.25 * spike - 0.58) * 1j, 0.03)
        lines = pen.field()
        shadow = unit(2.4 * np.roll(blur(lines, 1.1), (2, 1), axis=(0, 1)))
        frame = stack(grey(0.8 * shadow, 0.3), grey(lines))
        frame[..., 3] *= smooth(1.05, 0.7, t)
        frames.append(frame)
    return sheet(frames, 4)


@texture()
def snow_tufts_4x2() -> Array:
    """Eight ragged tufts of snow, in blue shade below to show on a pale sky (coloured)."""
    cells = []
    for seed in range(530, 538):
        rng = np.random.default_rng(seed)
        pen, at = Pen(64), 0j
        for _ in range(26):
            at = 0.72 * at + 0.25 * heading(rng.random())
            pen.disc(at, rng.uniform(0.07, 0.2), rng.uniform(0.6, 1))
        body = blur(pen.field(), 1.8)
        lit = np.roll(blur(body, 1.5), (-8, -3), axis=(0, 1))
        colour = mix(rgb("#6c84b4"), rgb("#ffffff"), smooth(0.0, 0.7, lit))
        cells.append(coloured(1.35 * blur(body, 1), colour))
    return sheet(cells, 4)


@texture(Edges.KEEP)
def storm_bands() -> Array:
    """Lit cloud, sheared along U, for funnels; alpha is its thickness. It tiles."""
    x, y = plane(256)
    warp = Noise(540, lowest=3, decay=1.3)
    u, v = x / 2 + 0.012 * warp(x / 2, y / 2), y / 2 + 0.008 * warp(y / 2, x / 2 + 0.4)
    height = sum(
        -weight * cell_distances(541 + count, count, u, 2 * v)[0] ** 1.5
        for count, weight in ((10, 1.0), (50, 0.5), (260, 0.22))
    ) + 0.1 * Noise(542, lowest=6, decay=0.7)(u, 2 * v)
    height = ndimage.gaussian_filter(height, (0.6, 3), mode="wrap")
    lit = np.roll(height, -2, axis=0) - np.roll(height, 2, axis=0)
    return grey(normalise(height) ** 0.8, 0.5 + 0.3 * normalise(height) + 0.45 * lit)


@texture()
def crater() -> Array:
    """A pit with a broken rim and rays of spoil, lit from the top of the image."""
    x, y = plane(384)
    radius, angle = polar(384)
    rubble = Noise(560, (384, 384), 7, 0.75).values
    rays = Noise(561, lowest=11, decay=0.45)(angle / TAU, radius * 0.09)
    out = radius * (1 + 0.05 * Noise(562, (128,), 4, 0.9)(angle / TAU)) + 0.008 * rubble
    nearest, second = cell_distances(563, 420, x / 2 + 0.002 * rubble, y / 2)
    clods = unit(2.5 * (second - nearest))
    rim = np.where(out < 0.42, unit(out / 0.42) ** 3, np.exp(-abs(out - 0.42) / 0.11))
    height = rim + 0.035 * rubble + 0.09 * clods * (0.25 + rim)
    slope = np.gradient(blur(height, 0.7), axis=0)
    light = (0.6 + 0.36 * np.tanh(22 * slope)) * (0.3 + 0.7 * smooth(0.12, 0.46, out))
    spoil = smooth(0.92, 0.45, out * (1 + 0.13 * rays) + 0.035 * rubble)
    light *= 1 - 0.55 * smooth(0.48, 0.72, out)
    return grey(spoil * smooth(1, 0.85, radius), light)


@texture()
def phoenix() -> Array:
    """A firebird with spread wings and a long tail, feather by feather; grey is heat."""
    x, y = plane(512)
    x = abs(x)
    cover, heat = np.zeros_like(x), np.zeros_like(x)

    def feather(root: complex, turns: float, length: float, width: float) -> None:
        """One that curls towards the sky at its tip, hottest along its shaft."""
        across, along = rotate(x - root.real, y - root.imag, -turns * TAU)
        t = unit(along / length)
        across = across + 0.16 * length * t**2.5 * np.sin(turns * TAU)
        half = width * np.sin(np.pi * t**0.85) + 1e-5
        inside = smooth(0, 0.006, half - abs(across))
        level = (1 - 0.5 * t) * (1 - 0.55 * unit(abs(across) / half) ** 2)
        heat[:] += (level - heat) * inside
        cover[:] = np.maximum(cover, inside)

    for turns, length in ((0.39, 0.55), (0.43, 0.72), (0.47, 0.8), (0.5, 0.86)):
        feather(-0.08j, turns, length, 0.042)
    for length, count in ((1.0, 12), (0.6, 11), (0.3, 10)):
        for share in np.linspace(0, 1, count).tolist():
            root = 0.05 + 0.4 * share**0.9 + 1j * (0.13 + 0.36 * share**1.7)
            reach = (0.3 + 0.3 * share) * length
            feather(root, 0.43 - 0.32 * share, reach, 0.024 + 0.022 * length)
    feather(0.36j, 0.5, 0.66, 0.085)
    # The head is in profile, so from here on the two sides differ.
    x, _ = plane(512)
    for turns, length in ((-0.27, 0.17), (-0.2, 0.25), (-0.12, 0.29)):
        feather(0.03 + 0.45j, turns, length, 0.02)
    feather(0.01 + 0.5j, 0.505, 0.4, 0.052)
    feather(-0.05 + 0.43j, 0.22, 0.2, 0.04)
    return grey(cover, heat + 0.3 * bell(np.hypot(x, y - 0.15), 0.2))
