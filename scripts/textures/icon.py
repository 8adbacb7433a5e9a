"""The program's icon: glowing motes rising on a dark rounded square."""

from pathlib import Path

import numpy as np

from canvas import Array, bell, coloured, plane, ramp, rgb, smooth, unit
from texture import save, to_picture

_MOTES = (
    (0.24, 0.24, 0.25, "#ff9a2e"),
    (-0.35, -0.05, 0.15, "#ff4f7b"),
    (-0.36, -0.52, 0.095, "#9a6bff"),
    (0.38, -0.42, 0.075, "#3cc8ff"),
    (-0.36, 0.5, 0.045, "#ffd060"),
)


def draw(size: int) -> Array:
    x, y = plane(size)
    light = ramp(y + 0.3 * x, {-1.2: "#0c0c18", 1.2: "#241c3a"}) ** 2.2
    for cx, cy, radius, colour in _MOTES:
        distance = np.hypot(x - cx, y - cy) / radius
        glow = 1.3 * smooth(1.06, 0.9, distance) + 0.55 * bell(distance, 1.5)
        glow += 0.05 * bell(distance, 2.8)
        light += glow[..., None] * rgb(colour) ** 2.2
        light += 1.9 * bell(distance, 0.5)[..., None]
    edge = np.hypot(unit(abs(x) - 0.54), unit(abs(y) - 0.54)) - 0.41
    light += (0.025 * bell(edge + 0.012, 0.014) * (1.2 + y))[..., None]
    return coloured(smooth(1.5 / size, -1.5 / size, edge), np.tanh(light) ** (1 / 2.2))


def write(folder: Path) -> None:
    image = draw(256)
    save(image, folder / "motefx.png")
    sizes = [(size, size) for size in (16, 24, 32, 48, 64, 128, 256)]
    to_picture(image).save(folder / "motefx.ico", sizes=sizes)
