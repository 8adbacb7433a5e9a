"""Outlined, flat-shaded sprites."""

import numpy as np

from canvas import (
    Array,
    coloured,
    grey,
    mix,
    plane,
    ramp,
    rgb,
    rotate,
    sheet,
    shrink,
    smooth,
    stack,
)
from noise import Noise
from pen import Pen, heading
from symbols import star_points
from texture import texture


def _oval(x: Array, y: Array, width: float, height: float) -> Array:
    """1 on the outline and less within."""
    return np.asarray(np.hypot(x / width, y / height))


def _fill(oval: Array, colour: Array, opacity: float = 1.0) -> Array:
    return coloured(smooth(1.02, 0.98, oval) * opacity, colour)


@texture()
def bee_2x2() -> Array:
    """A bee from the side, facing right (coloured); one looping wing beat."""
    x, y = plane(256)
    dark = rgb("#2a1a0c")
    fuzz = 0.03 * Noise(1, lowest=40, decay=0.3)(x / 2, y / 2)
    u, v = rotate(x + 0.28, y + 0.24, 0.3)
    belly = _oval(u, v, 0.5, 0.34) + fuzz / 2
    gold = ramp(v, {-0.34: "#c97a08", 0: "#ffc21c", 0.24: "#ffe680"})
    stripes = smooth(0.1, 0.4, np.sin((u - 0.7 * v * v) * 21))
    limbs = Pen(256)
    limbs.polygon([-0.7 - 0.3j, -0.92 - 0.46j, -0.66 - 0.46j])
    for at in (0.04, 0.2, 0.36):
        limbs.line([at - 0.3j, at + 0.02 - 0.53j, at - 0.1 - 0.68j], 0.04)
    for lean in (0.0, 0.12):
        limbs.line([0.6, 0.62 + lean + 0.22j, 0.74 + lean + 0.32j], 0.035)
    body = stack(
        coloured(limbs.field(), dark),
        _fill(belly / 1.07, dark),
        _fill(belly, mix(gold, dark, stripes)),
        _fill(
            _oval(x - 0.24, y + 0.12, 0.29, 0.29) + 2 * fuzz,
            ramp(y, {-0.4: "#5a3208", 0.1: "#eaa82c"}),
        ),
        _fill(_oval(x - 0.6, y + 0.15, 0.2, 0.23), dark),
        _fill(_oval(x - 0.67, y + 0.08, 0.05, 0.07), rgb("#f4f0e0")),
    )

    def wing(angle: float, length: float) -> Array:
        across, along = rotate(x - 0.2, y - 0.08, angle)
        shape = _oval(across, along - length, 0.1 + 0.17 * length, length)
        membrane = _fill(
            shape, mix(rgb("#eef8ff"), rgb("#8fa6b8"), smooth(0.75, 0.9, shape))
        )
        membrane[..., 3] *= 0.55 + 0.35 * smooth(0.7, 0.9, shape)
        return membrane

    beats = ((0.2, 0.4), (0.8, 0.38), (1.45, 0.35), (0.65, 0.39))
    frames = [
        stack(wing(a - 0.4, size * 0.9), body, wing(a, size)) for a, size in beats
    ]
    return sheet([shrink(frame, 2) for frame in frames], 2)


@texture()
def coin_4x4() -> Array:
    """A gold coin (coloured); a looping half turn, as both faces are alike."""
    x, y = plane(256)
    frames = []
    for frame in range(16):
        turn = (frame / 16 + 0.5) % 1 * np.pi - np.pi / 2
        squash, edge = max(float(np.cos(turn)), 0.02), 0.1 * float(np.sin(turn))
        side = np.maximum(abs(x) - abs(edge), 0)
        u = (x - edge) / squash
        radius = np.hypot(u, y)
        face = ramp(y - 0.4 * u, {-0.9: "#f0a010", 0.8: "#ffe45c"})
        face = mix(face, rgb("#c9770c"), smooth(0.66, 0.64, radius))
        face = mix(
            face, rgb("#f9b91e"), smooth(0.62, 0.6, np.hypot(u - 0.03, y + 0.04))
        )
        for drop, colour in ((0.03 - 0.05j, "#c9770c"), (0j, "#fff09a")):
            pen = Pen(256)
            points = [point + drop for point in star_points(0.47, 0.21)]
            pen.polygon([complex(p.real * squash + edge, p.imag) for p in points])
            face = mix(face, rgb(colour), pen.field())
        glint = smooth(0.16, 0.13, abs(u * 0.8 - y * 0.6 + 0.3 - 1.8 * turn))
        milling = ramp(y + 0.2 * np.sin(y * 45), {-0.8: "#b0640a", 0.9: "#f7bc2c"})
        layers = (
            _fill(_oval(side, y, 0.82 * squash + 0.06, 0.88), rgb("#6b3508")),
            _fill(_oval(side, y, 0.82 * squash, 0.82), milling),
            _fill(radius / 0.82, mix(face, rgb("#ffffff"), 0.5 * glint)),
        )
        frames.append(shrink(stack(*layers), 2))
    return sheet(frames, 4)


def _puff(t: float) -> Array:
    """Balls that fly apart and are bitten away from the inside as t goes to 1."""
    x, y = plane(256)
    rng = np.random.default_rng(5)
    spread = 1 - (1 - t) ** 3
    layers = []
    for i in range(8):
        turns = (0, 1, 6, 2, 5, 3, 4, 0)[i] / 7 + rng.uniform(-0.035, 0.035)
        way = heading(turns) * (i < 7)
        away = way or 0.7 + 0.7j
        radius = (0.42, 0.27, 0.3, 0.38, 0.4, 0.24, 0.33, 0.44)[i]
        centre = way * (0.15 + 0.52 * spread) * (1.3 - radius)
        radius *= float((0.5 + 0.5 * smooth(0, 0.2, t)) * (1 - 0.7 * smooth(0.2, 1, t)))
        u, v = (x - centre.real) / radius, (y - centre.imag) / radius
        bite = float(smooth(0.28, 0.45 + 1.7 * radius if i < 7 else 0.6, t))
        hole = np.hypot(u + away.real, v + away.imag) - 2.05 * bite
        alpha = smooth(1.02, 0.98, np.hypot(u, v)) * (hole > 0)
        layers.append(
            grey(alpha, 0.76 + 0.24 * smooth(1.0, 0.96, np.hypot(u + 0.14, v - 0.24)))
        )
    return stack(*layers)


@texture()
def puff_cartoon() -> Array:
    """A two-tone cartoon cloud."""
    return shrink(_puff(0.26), 2)


@texture()
def puff_cartoon_4x4() -> Array:
    """The same cloud popping and breaking up; play once."""
    return sheet([shrink(_puff(i / 21.5), 2) for i in range(16)], 4)
