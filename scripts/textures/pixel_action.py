"""Pixel-art hits, slashes and dust in four greys, to tint with the `overlay` colour mode."""

import numpy as np
from scipy import ndimage

from canvas import TAU, Array, grey, plane, sheet
from texture import Edges, texture

# Overlaid, these are a dark outline, the tint itself, a light tint and white.
_GREYS = np.array([0.45, 0.735, 0.87, 1.0])
_DUST_GREYS = np.array([0.48, 0.62, 0.75, 0.88])


def _cell(level: Array) -> Array:
    """Levels from 0 take the three lighter greys, in an outline. Below 0 is empty."""
    filled = np.pad((level >= 0)[2:-2, 2:-2], 2)
    index = np.where(filled, np.clip(level, 0, 2).astype(int) + 1, 0)
    return grey(ndimage.binary_dilation(filled).astype(float), _GREYS[index])


@texture(Edges.KEEP)
def pixel_hit_4x2() -> Array:
    """A pixel-art star that bursts into a ring and dashes; play once."""
    down, right = np.abs(np.indices((40, 40), dtype=float) - 19)
    far, near = np.maximum(down, right), np.minimum(down, right)
    radius = np.hypot(far, near)
    frames = []
    # In pixels: the spikes' two ends and half their width, and the ring's radius and half width.
    for start, end, width, ring, band in (
        (-4, 10, 3.0, 0.0, 5.5),
        (-6, 18, 4.0, 0.0, 7.0),
        (3, 18, 2.8, 7.0, 2.2),
        (9, 18, 1.9, 9.0, 1.2),
        (13, 17, 0.5, 10.5, 0.6),
        (15, 17, 0.5, 11.5, 0.5),
        (16, 17, 0.5, 0.0, 0.0),
        (17, 17, 0.5, 0.0, 0.0),
    ):
        depth = band - abs(radius - ring)
        if band < 1:
            gap = 3 + 25 * (0.6 - band)
            depth = np.where((near > 1 + gap / 3) & (far - near > gap / 1.5), depth, -1)
        for along, across in (
            (far, near),
            (np.floor(0.72 * (far + near) * 1.15), far - near),
        ):
            t = (along - start + 0.5) / (end - start + 1)
            taper = np.minimum(t / 0.3, (1 - t) / 0.7) if width > 1 else 1.0
            spike = width * taper - across
            depth = np.maximum(depth, np.where((t > 0) & (t < 1), spike, -1))
        frames.append(_cell(np.where(depth > 0, 0.9 * depth + 0.6, -1)))
    return sheet(frames, 4)


@texture(Edges.KEEP)
def pixel_slash_4x2() -> Array:
    """A pixel-art sword's sweep, from the top round to the right; play once."""
    x, y = plane(56)
    x, y = (x + 0.25) / 1.12, y / 0.86
    radius, angle = np.hypot(x, y), np.arctan2(x, y)
    lane = np.floor((1 - radius) * 11)
    frames = []
    # The angles of its tail and its head, its greatest width, and how frayed it is.
    for tail, head, width, fray in (
        (-0.6, 0.7, 0.14, 0.0),
        (-0.6, 2.1, 0.42, 0.2),
        (-0.3, 3.5, 0.6, 0.35),
        (0.5, 3.75, 0.46, 0.6),
        (1.3, 3.85, 0.32, 0.8),
        (2.1, 3.9, 0.2, 0.9),
        (2.8, 3.92, 0.11, 0.6),
        (3.45, 3.92, 0.06, 0.0),
    ):
        t = ((angle + 0.8) % TAU - 0.8 - tail) / (head - tail)
        body = width * np.sin(np.pi * np.clip(t, 0, 1) ** 1.7).clip(0) ** 0.8
        inward = (1 - radius) / (body + 1e-6)
        kept = (inward > 0) & (inward < 1) & (t > fray * (lane % 2) * 0.8)
        level = (3.6 - 3.3 * inward) * min(1.0, 0.35 + 2.2 * width)
        frames.append(_cell(np.where(kept, level, -1)))
    return sheet(frames, 4)


@texture(Edges.KEEP)
def pixel_dust_4x3() -> Array:
    """Pixel-art dust that rolls to the right along the bottom edge; play once."""
    down, x = np.indices((32, 32), dtype=float)
    y = 30 - down
    # In pixels: each billow's last place and greatest radius, and when it is gone.
    billows = (
        (20 + 9.5j, 3.6, 0.95),
        (24.5 + 5.5j, 5.0, 1.1),
        (16.5 + 4j, 4.2, 0.8),
        (10.5 + 2.5j, 3.0, 0.62),
        (27.5 + 17j, 1.7, 0.9),
        (12 + 13j, 1.4, 0.72),
    )
    frames = []
    for t in np.linspace(0.07, 1, 12).tolist():
        travel = 1 - (1 - t) ** 3.6
        level = np.full_like(x, -1.0)
        for goal, size, life in billows:
            age = t / life
            at = 2 + (goal - 2) * travel + 6j * t**3
            radius = size * float(np.interp(age, (0, 0.25, 0.55, 1), (0.5, 1, 1, 0.4)))
            # It leaves flattened by its speed.
            flat = 1 + 1.1 * (1 - travel) ** 2
            place = ((x - at.real) / flat + 1j * (y - at.imag) * flat) / radius
            # A hole grows from behind, and leaves a curl.
            hole = abs(place + 0.7 + 0.25j) < 3 * (age - 0.52)
            kept = (abs(place) < 1) & ~hole & (y > 0) & (age < 1)
            lit = (abs(place - 0.1 - 0.3j) < 1.05) * 1.0 + (
                abs(place - 0.2 - 0.55j) < 0.75
            )
            level = np.where(kept, lit, level)
        # Lines of speed run after it.
        for row, tail, head in ((1, 0.0, 0.5), (4, 0.08, 0.3), (7, 0.25, 0.45)):
            line = (y == row) & (x > 30 * (tail + t * t)) & (x < 30 * head * travel)
            level = np.where(line & (level < 0), 2, level)
        # Only its underside is dark, since a whole outline would make it stone.
        filled = level >= 0
        under = np.roll(filled, 1, axis=0) & ~filled
        index = np.where(filled, level.astype(int) + 1, 0)
        frames.append(grey((filled | under).astype(float), _DUST_GREYS[index]))
    return sheet(frames, 4)
