"""Simulated flames, and blasts and smoke with torn edges."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from canvas import Array, bell, blur, grey, plane, sheet, smooth, unit
from fluid import Gas
from noise import Noise
from texture import texture
from volume import Cloud

_WIDTH, _HEIGHT = 128, 192
_WARM_UP = 45


def _burning(seed: int, steps: int, fed: int, radius: float) -> Iterator[Array]:
    """The fuel after each step, when a patch near the bottom is fed for `fed` steps."""
    x, y = plane(_WIDTH, _HEIGHT)
    y = y * _HEIGHT / _WIDTH
    gas = Gas(_WIDTH, _HEIGHT)
    gusts, patches = Noise(seed, (48,) * 3, 4, 0.9), Noise(seed + 1, (64, 64), 4, 0.8)
    for step in range(-_WARM_UP, steps):
        if step == 0 and fed < steps:
            gas.fuel = np.full_like(x, -0.3)
        down, right = np.gradient(gusts(x / 2.6, y / 3.6 - step / 150, step / 170))
        push = np.array([-right, down]) * 0.42 * smooth(-2.0, -0.4, y)
        push[1] -= 0.008 * x
        gas.velocity[0] += 0.08 * (-1.7 - gas.velocity[0].mean())
        gas.step(push, 0.11, 0.07, 0.016)
        if step < fed:
            feed = 1.25 - np.square(np.hypot(x / radius, (y + 0.95) / 0.42))
            rich = 0.56 + 0.24 * patches(x / 2.4, y / 7 - step / 90)
            feed *= np.maximum(rich, 0.1)
            gas.fuel = np.maximum(gas.fuel, np.minimum(feed, 1))
        gas.fuel -= 0.09 * (smooth(0.9, 1.45, y) + smooth(0.65, 1.0, abs(x)))
        if step >= 0:
            yield gas.fuel


def _shine(layers: list[Array], foot: Array) -> Array:
    """Sheets of flame one behind another, each brightest just inside its front."""
    light = np.zeros_like(foot)
    for fuel in layers:
        front = smooth(-0.05, 0.09, fuel) * np.exp(-unit(fuel) / 0.16)
        light += 0.5 * front + 1.15 * unit(fuel)
    light *= foot / len(layers)
    light = 0.95 * light + 0.1 * blur(light, 4)
    return grey(1 - np.exp(-6.0 * light**1.35), 0.2 + 0.92 * unit(light) ** 0.85)


@texture()
def blaze_8x4() -> Array:
    """A simulated fire, 2:3, that loops (about 30 frames a second); grey is heat."""
    _, y = plane(_WIDTH, _HEIGHT)
    runs = [list(_burning(seed, 144, 144, 0.6))[::3] for seed in (400, 410, 420)]
    frames = []
    for frame in range(32):
        # Fuel is mixed before its front is found, so the loop closes with no ghosts.
        share = float(smooth(0, 16, frame))
        layers = [
            run[frame] * share + run[32 + frame % 16] * (1 - share) for run in runs
        ]
        frames.append(_shine(layers, smooth(-0.95, -0.55, y)))
    return sheet(frames, 8)


@texture()
def flame_lick_8x4() -> Array:
    """A simulated flame, 2:3, that leaps, tears and burns out; grey is heat."""
    _, y = plane(_WIDTH, _HEIGHT)
    runs = [list(_burning(seed, 66, 24, 0.55))[3::2] for seed in (430, 440, 450)]
    frames = []
    for frame in range(32):
        spent = 0.25 * float(smooth(22, 32, frame)) + 0.5 * float(smooth(4, -1, frame))
        layers = [run[frame] - spent for run in runs]
        frames.append(_shine(layers, smooth(-0.95, -0.55, y)))
    return sheet(frames, 8)


@texture()
def comet_8x2() -> Array:
    """A ball of fire, 1:2, whose head is a quarter of the way down; a loop of heat."""
    x, y = plane(128, 256)
    y = 2 * y - 1
    behind = unit(-y / 2.9)
    # Lines of the air that parts round the head, and the way gone along them.
    across = x / (0.35 + 0.65 * smooth(0.9, -0.4, y))
    along = -np.sqrt(np.hypot(x * 0.7, y - 0.9))
    frames = []
    sways = [Noise(460 + i, (128, 128), 3, 1.5) for i in range(3)]
    tongues = [Noise(470 + i, (128, 128), 4, 0.9) for i in range(3)]
    for frame in range(16):
        layers = []
        for sway, tongue in zip(sways, tongues, strict=True):
            bend = sway(x / 4, along * 0.8 + frame / 16) * (0.02 + 0.2 * behind)
            width = 0.62 * (1 - 0.3 * behind)
            body = 1 - np.hypot((x + bend) / width, np.maximum(y, 0) / 0.6) ** 2
            rags = tongue((across + 1.5 * bend) / 3, along * 0.45 + frame / 16)
            fuel = 0.55 * body - 0.7 * behind + (0.1 + 0.2 * behind**0.6) * rags
            layers.append(fuel + 0.45 * bell(np.hypot(x, y - 0.15), 0.38))
        frames.append(_shine(layers, smooth(-3.0, -2.2, y)))
    return sheet(frames, 8)


def _tear(image: Array, eddies: Noise, t: float, amount: float) -> Array:
    """Carry a picture through eddies, most at its thin edge, to draw out wisps."""
    size = len(image)
    x, y = plane(size)
    down, right = np.gradient(eddies(x / 2.4, y / 2.4, 0.16 * t) * size * amount)
    loose = 1.15 - blur(image[..., 3], size / 24)
    at = np.indices(x.shape, dtype=float)
    for _ in range(6):
        flow = [ndimage.map_coordinates(f * loose, at, order=1) for f in (-right, down)]
        at += np.array(flow) * size
    channels = (image[..., 3], image[..., 0] * image[..., 3])
    alpha, light = (ndimage.map_coordinates(c, at, order=1) for c in channels)
    return grey(alpha, light / np.maximum(alpha, 1e-6))


def _blast(t: float, eddies: Noise) -> Array:
    cloud = Cloud(97, 192, 44, 0.58 + 0.26 * (1 - 0.5 ** (t / 0.1)) + 0.06 * t, t**0.7)
    fade = float(smooth(0.4, 1.08, t))
    density = cloud.density(0.05 + 0.16 * fade, 44 * (1 - fade) ** 2.4 + 1.2, fade)
    # Lobes cool first, and leave fire in the creases between them.
    heat = 1.0 - 1.45 * t - 0.9 * fade - 4.4 * cloud.relief
    heat += 1.5 * np.clip(cloud.depth, 0, 0.22) - 0.9 * (
        np.maximum(cloud.distance, 0.6) - 0.8
    )
    alpha, light, glow = cloud.view(density, cloud.light(density), unit(heat))
    soot = 0.03 + 0.27 * unit(light) * (1 - 0.2 * fade)
    level = soot + (1 - soot) * glow * (0.7 + 0.38 * light)
    frame = grey(alpha * smooth(1.02, 0.75, t), level)
    return _tear(frame, eddies, t, 0.00005 + 0.0002 * t)


@texture()
def blast_6x6() -> Array:
    """A fireball that cools and tears. Grey under 0.3 is soot, and over it is heat."""
    eddies = Noise(480, (64,) * 3, 5, 1.0)
    return sheet([_blast(frame / 35, eddies) for frame in range(36)], 6)


def _billow(t: float, eddies: Noise) -> Array:
    cloud = Cloud(35, 160, 36, 0.86 - 0.24 * (1 - t) ** 2.5, 0.9 * t**0.85)
    density = cloud.density(0.09 + 0.2 * t, 20 * (1 - t) ** 2.2 + 1.3, 1.1 * t)
    alpha, light = cloud.view(density, cloud.light(density))
    frame = grey(
        alpha * smooth(1.02, 0.6, t), (1.14 - 0.12 * t) * unit(light) ** (0.8 + 1.2 * t)
    )
    return _tear(frame, eddies, t, 0.00008 + 0.0003 * t)


@texture()
def billow_6x6() -> Array:
    """A dense puff of smoke that rolls and is drawn out into wisps; play once."""
    eddies = Noise(490, (64,) * 3, 4, 1.1)
    return sheet([_billow(frame / 35, eddies) for frame in range(36)], 6)
