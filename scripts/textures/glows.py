"""Dots, sparks, flares and rings: light with no body."""

import numpy as np

from canvas import TAU, Array, bell, grey, plane, polar, rotate, smooth, unit
from noise import Noise
from texture import Edges, texture


def ray(along: Array, across: Array, length: float, width: float) -> Array:
    """A needle of light through the centre that tapers both ways."""
    left = unit(1 - np.abs(along) / length)
    return bell(across, width * (0.25 + 0.75 * left**2)) * left**1.5


def halo(radius: Array, core: float) -> Array:
    """An inverse-square falloff that reaches zero at radius 1."""
    return unit(unit(1 - radius**2) ** 3 / (1 + (radius / core) ** 2))


@texture()
def soft_dot() -> Array:
    """The default particle: a smooth round falloff."""
    radius, _ = polar(64)
    return grey(bell(radius, 0.55) * smooth(1.0, 0.45, radius))


@texture()
def hard_dot() -> Array:
    """A solid disc."""
    radius, _ = polar(64)
    return grey(smooth(0.9, 0.83, radius))


@texture()
def glow() -> Array:
    """A hot core in a wide halo: fireflies, embers, light sources."""
    radius, _ = polar(128)
    alpha = 0.7 * bell(radius, 0.15) + 0.7 * halo(radius, 0.2)
    return grey(alpha, 0.8 + 0.2 * bell(radius, 0.3))


@texture()
def haze() -> Array:
    """A wide glow with no core and no visible edge: the light that an effect casts."""
    radius, _ = polar(128)
    return grey(bell(radius, 0.75) * halo(radius, 0.35))


@texture(Edges.PREMULTIPLIED)
def eclipse() -> Array:
    """A black disc that covers, in a corona that glows; blend it as premultiplied."""
    radius, _ = polar(256)
    outside = unit((radius - 0.5) / 0.5)
    corona = 0.45 * bell(outside, 0.045) + 0.55 * (1 - outside) ** 2.2
    cover = smooth(0.505, 0.49, radius)
    return grey(cover, corona * (1 - cover))


@texture()
def spark() -> Array:
    """A bright head (up) and a tapering tail, to stretch along velocity."""
    x, y = plane(64, 128)
    tail = unit((y + 0.98) / 1.6)
    head = unit((y - 0.62) / 0.3)
    distance = np.hypot(x / (0.06 + 0.42 * tail), head * 1.5)
    core = bell(distance, 0.75)
    alpha = (1.2 * core + 0.2 * bell(distance, 1.3)) * tail**1.4
    return grey(alpha * smooth(1.0, 0.85, y), 0.7 + 0.3 * core * tail)


@texture()
def streak() -> Array:
    """A vertical needle, pointed at both ends: speed lines, light shafts."""
    x, y = plane(64, 128)
    left = unit(1 - y * y)
    return grey(bell(x, 0.04 + 0.36 * left**2) * left**1.5)


@texture()
def sparkle() -> Array:
    """A four-point twinkle."""
    x, y = plane(128)
    radius = np.hypot(x, y)
    u, v = rotate(x, y, TAU / 8)
    long = ray(x, y, 0.98, 0.085) + ray(y, x, 0.98, 0.085)
    short = ray(u, v, 0.45, 0.05) + ray(v, u, 0.45, 0.05)
    return grey(1.3 * long + 0.5 * short + 0.6 * halo(radius, 0.14))


@texture()
def flare() -> Array:
    """A horizontal anamorphic lens flare."""
    x, y = plane(256)
    radius = np.hypot(x, y)
    line = 1.2 * ray(x, y, 0.99, 0.022) + 0.25 * ray(x, y, 0.9, 0.1)
    core = halo(radius * 1.7, 0.11) + 0.3 * ray(y, x, 0.3, 0.015)
    return grey(line + core + 0.015 * bell(radius - 0.27, 0.025))


@texture()
def starburst() -> Array:
    """Many fine rays round a core: suns, charges, firework flashes."""
    radius, angle = polar(256)
    rays = Noise(3, (512,), 9, 0.25)(angle / TAU)
    left = unit(1 - radius / np.clip(0.66 + 0.16 * rays, 0.3, 0.98))
    return grey(left**2.2 * smooth(-1.8, 2.0, rays) * 1.3 + halo(radius, 0.12))


@texture()
def impact() -> Array:
    """A sharp, uneven flash for hits."""
    x, y = plane(256)
    rng = np.random.default_rng(12)
    light = np.zeros_like(x)
    for i in range(17):
        along, across = rotate(x, y, (i + rng.uniform(-0.35, 0.35)) * TAU / 17)
        length = rng.uniform(0.75, 0.98) if i % 2 else rng.uniform(0.4, 0.62)
        left = unit(1 - along / length) * (along > 0)
        spike = smooth(0.004 + 0.11 * left**1.5, 0.0, np.abs(across)) * left**0.6
        light = np.maximum(light, spike)
    light = 1.3 * light + 0.9 * halo(np.hypot(x, y), 0.16)
    return grey(light, 0.65 + 0.25 * light)


@texture()
def ring() -> Array:
    """A thin ring with a faint glow."""
    radius, _ = polar(256)
    return grey(bell(radius - 0.84, 0.018) + 0.14 * bell(radius - 0.84, 0.055))


@texture()
def shockwave() -> Array:
    """A sharp front with streaks dragging inwards."""
    radius, angle = polar(256)
    turn = angle / TAU
    behind = 0.88 - radius + 0.006 * Noise(4, (256,), 6)(turn)
    streaks = smooth(-2.0, 2.0, Noise(5, lowest=14, decay=0.5)(turn, radius * 0.1))
    clouds = smooth(-2.5, 2.0, Noise(6, lowest=7)(turn, radius * 0.5))
    wake = np.exp(-unit(behind) / (0.03 + 0.12 * streaks)) * smooth(0.3, 0.65, radius)
    alpha = wake * (0.3 + 0.6 * clouds) * smooth(-0.025, 0.01, behind)
    return grey(alpha + 0.45 * bell(behind, 0.016), 0.7 + 0.3 * wake)


@texture()
def shield() -> Array:
    """A sphere of hexagons that brightens at its rim: shields, auras."""
    x, y = plane(256)
    radius = np.hypot(x, y) / 0.88
    bulge = 4.6 * np.arcsin(unit(radius)) / radius
    u, v, row = x * bulge, y * bulge, np.sqrt(3)
    border = np.ones_like(x)
    for shift in (0.0, 0.5):
        du = np.abs((u + shift) % 1 - 0.5)
        dv = np.abs((v / row + shift) % 1 - 0.5) * row
        border = np.minimum(border, np.maximum(du, (du + dv * row) / 2))
    rim = 1 - np.sqrt(unit(1 - radius**2))
    lines = bell(border - 0.5, 0.03) + 0.25 * bell(border - 0.5, 0.13)
    inside = (lines * (0.04 + 0.7 * rim) + 0.8 * rim**3) * smooth(1.01, 0.99, radius)
    return grey(inside + 0.6 * bell(radius - 1, 0.015) + 0.12 * bell(radius - 1, 0.05))


@texture()
def swirl() -> Array:
    """Three wispy spiral arms: portals, vortices, galaxies."""
    radius, angle = polar(256)
    wound = angle + 2.3 * np.log(radius + 0.08)
    fibres = Noise(8, lowest=7, decay=0.7)(wound / TAU, radius * 0.22)
    arms = (0.5 + 0.5 * np.cos(3 * wound + 0.35 * fibres)) ** 2
    light = (0.06 + arms) * smooth(-2.4, 1.8, fibres) * smooth(0.98, 0.3, radius) ** 1.5
    light += 0.8 * halo(radius, 0.1)
    return grey(light, 0.65 + 0.4 * light)
