"""Sheets of 16- and 32-pixel cells in a few flat colours. Use nearest filtering."""

import numpy as np
from scipy import ndimage

from canvas import TAU, Array, coloured, plane, rgb, sheet, stack
from pen import heading
from texture import Edges, texture

_FIRE = ("#b8232c", "#f2641c", "#ffb52e", "#fff3b0")
_SMOKE = ("#4c4a60", "#7c7c94", "#b4b6c8", "#e6e8f0")
_GLINT = ("#e08c20", "#ffd23c", "#fff3a0", "#ffffff")
_WOOD = ("#38201c", "#603424", "#8c5430", "#d09c5c")
_GOLD = ("#7a3e10", "#d8861a", "#ffc82e", "#fff3b0")


def _cell(level: Array, palette: tuple[str, ...]) -> Array:
    """Level 0 to 1 takes the first colour, and so on. Below 0 is empty."""
    index = np.clip(np.floor(level), 0, len(palette) - 1).astype(int)
    alpha = np.pad((level >= 0)[1:-1, 1:-1], 1).astype(float)
    return coloured(alpha, np.array([rgb(colour) for colour in palette])[index])


@texture(Edges.KEEP)
def pixel_flame_4x2() -> Array:
    """A looping pixel-art flame (coloured)."""
    x, y = plane(16)
    frames = []
    for frame in range(8):
        phase = frame / 8
        rise = np.clip((y + 0.42) / (1.2 + 0.14 * np.sin(TAU * phase)), 0, 2)
        u = x - 0.24 * rise * np.sin(4.5 * y - TAU * phase)
        width = 0.6 * (1 - 0.55 * np.minimum(rise, 1)) + 0.07 * np.sin(
            7 * y - TAU * phase
        )
        level = 4.6 * (1 - np.hypot(u / width, np.minimum(y + 0.42, 0) / 0.48 + rise))
        ember = np.hypot(x - 0.5 + 0.2 * phase, y - 0.1 - 0.8 * phase) < 0.085
        frames.append(_cell(np.where(ember, 2 - 2 * phase, level), _FIRE))
    return sheet(frames, 4)


@texture(Edges.KEEP)
def pixel_blaze_4x2() -> Array:
    """A looping pixel-art fire of several tongues, on crossed logs (coloured)."""
    x, y = plane(32)
    tongues = ((0.0, 0.46, 1.5, 0.0), (-0.36, 0.3, 0.95, 0.4), (0.37, 0.28, 1.05, 0.7))
    logs = np.full_like(x, -1.0)
    for slope in (0.2, -0.2):
        across = (y + 0.74 - slope * x) / 0.105
        bark = 1.6 + 1.1 * across - (np.sin(17 * x + 9 * slope) > 0.8)
        wood = np.where(np.abs(x) > 0.68, 3.0, np.clip(bark, 0, 2.5))
        logs = np.where((np.abs(across) < 1) & (np.abs(x) < 0.8), wood, logs)
    frames = []
    for frame in range(8):
        level = np.full_like(x, -1.0)
        for centre, width, height, lag in tongues:
            phase = TAU * (frame / 8 + lag)
            rise = np.maximum(y + 0.5, 0) / (height * (0.92 + 0.1 * np.sin(phase)))
            u = x - centre - 0.16 * rise * np.sin(6 * y - phase)
            reach = width * (1 - 0.4 * np.minimum(rise, 1))
            reach *= 1 + 0.22 * np.sin(9 * y - phase)
            distance = np.hypot(u / reach, np.minimum(y + 0.5, 0) / 0.3 + rise)
            level = np.maximum(level, (2.6 + 4.4 * width) * (1 - distance))
        frames.append(stack(_cell(level, _FIRE), _cell(logs, _WOOD)))
    return sheet(frames, 4)


def _balls(t: float, size: int = 16, count: int = 5) -> tuple[Array, Array]:
    """Depth inside a ring of parting balls, and how much each pixel faces the light."""
    x, y = plane(size)
    depth, light = np.full_like(x, -1.0), np.zeros_like(x)
    for i in range(count):
        centre = heading(i / count + 0.04) * (0.1 + 0.58 * t**0.75)
        radius = np.interp(t, (0, 0.3, 0.6, 1), (0.26, 0.48, 0.36, 0.11))
        radius *= 1 - 0.12 * (i % 3)
        u, v = (x - centre.real) / radius, (y - centre.imag) / radius
        inside = 1 - np.hypot(u, v)
        light = np.where(inside > depth, 0.8 * v - 0.5 * u, light)
        depth = np.maximum(depth, inside)
    return depth, light


def _explosion(size: int, balls: int, count: int) -> Array:
    x, y = plane(size)
    frames = []
    for frame in range(count):
        t = frame / (count - 1)
        depth, light = _balls(t, size, balls)
        heat = (
            6.6 - 6.2 * t + 1.8 * depth + 0.7 * light - 2.2 * np.hypot(x, y) * (1 - t)
        )
        level = np.where(depth > 0, np.maximum(heat, 0), -1.0)
        frames.append(_cell(level, _SMOKE[:2] + _FIRE))
    return sheet(frames, 4)


@texture(Edges.KEEP)
def pixel_explosion_4x2() -> Array:
    """A pixel-art blast that turns to smoke (coloured); play once."""
    return _explosion(16, 5, 8)


@texture(Edges.KEEP)
def pixel_blast_4x3() -> Array:
    """The same at twice the size, with more frames (coloured); play once."""
    return _explosion(32, 7, 12)


@texture(Edges.KEEP)
def pixel_smoke_4x2() -> Array:
    """A pixel-art puff that breaks up (coloured); play once."""
    balls = (_balls(frame / 7) for frame in range(8))
    levels = (np.where(depth > 0, 2.4 + 1.6 * light, -1.0) for depth, light in balls)
    return sheet([_cell(level, _SMOKE) for level in levels], 4)


@texture(Edges.KEEP)
def pixel_sparkle_4x2() -> Array:
    """A pixel-art twinkle (coloured); play once or loop."""
    y, x = np.abs(np.indices((16, 16), dtype=float) - 7)
    far, near = np.maximum(x, y), np.minimum(x, y)
    frames = []
    for start, end, body in (
        (0, 1, 0),
        (0, 2, 0),
        (0, 4, 1),
        (0, 6, 2),
        (0, 6, 1),
        (2, 6, 0),
        (4, 6, 0),
        (6, 6, 0),
    ):
        arms = (near == 0) & (far >= start) & (far <= end)
        middle = (near == 1) & (far <= body)
        specks = (near == far) & (far == 3) & (end == 6) & (start < 3)
        level = np.where(arms, 4.2 - 3.4 * far / (end + 0.5), -1.0)
        frames.append(
            _cell(np.where(middle | specks, 3.5 - np.minimum(far, 2), level), _GLINT)
        )
    return sheet(frames, 4)


@texture(Edges.KEEP)
def pixel_coin_4x2() -> Array:
    """A looping pixel-art coin (coloured)."""
    x, y = plane(16)
    frames = []
    for frame, width in enumerate((0.76, 0.68, 0.52, 0.36, 0.18, 0.36, 0.52, 0.68)):
        inside = np.hypot(x / width, y / 0.86) < 1
        rim = inside & ~ndimage.binary_erosion(inside) & (width > 0.2)
        light = y - x / width * (1 if frame < 5 else 0.6)
        level = np.clip(2.5 + 0.8 * light, 1, 3.5)
        level[(abs(x) < 0.2 * width) & (abs(y) < 0.4)] = 1
        frames.append(_cell(np.where(rim, 0, np.where(inside, level, -1)), _GOLD))
    return sheet(frames, 4)
