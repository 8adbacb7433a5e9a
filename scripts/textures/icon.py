"""The program's icon: glowing motes rising on a dark rounded square."""

from pathlib import Path

import numpy as np

from canvas import Array, bell, coloured, plane, ramp, rgb, smooth, unit
from texture import save, to_picture

_MOTES = (
    (0.3, 0.3, 0.26, "#ff8a1e"),
    (-0.25, 0.1, 0.16, "#ff3f70"),
    (-0.47, -0.27, 0.11, "#9a5bff"),
    (-0.4, -0.6, 0.07, "#3cb4ff"),
    (0.2, -0.36, 0.055, "#ffc040"),
    (0.54, -0.24, 0.032, "#ff6a50"),
    (-0.36, 0.55, 0.036, "#ffc040"),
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


def write(png: Path, ico: Path) -> None:
    image = draw(256)
    save(image, png)
    sizes = [(size, size) for size in (16, 24, 32, 48, 64, 128, 256)]
    to_picture(image).save(ico, sizes=sizes)
