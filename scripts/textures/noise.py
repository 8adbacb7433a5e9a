"""Seeded noise that tiles on every axis, in any number of dimensions."""

import numpy as np
from scipy import fft, ndimage, spatial

from canvas import Array, Value


class Noise:
    """Fractal noise with mean 0, deviation 1 and a period of 1 on every axis.

    It is synthesised from a spectrum, so it has no lattice artefacts. The largest
    features repeat about `lowest` times a period, and amplitude falls with
    frequency to the power `decay`: 1 is classic fBm and more is smoother.
    """

    def __init__(
        self,
        seed: int,
        shape: tuple[int, ...] = (256, 256),
        lowest: float = 3.0,
        decay: float = 1.0,
    ) -> None:
        axes = [fft.fftfreq(size, 1 / size) for size in shape]
        squares = np.square(np.meshgrid(*axes, indexing="ij"))
        frequency = np.maximum(np.sqrt(squares.sum(axis=0)), 1e-3)
        amplitude = frequency ** -(decay + len(shape) / 2)
        amplitude *= 1 - np.exp(-((frequency / lowest) ** 6))
        amplitude *= np.exp(-((frequency / (0.3 * max(shape))) ** 2))
        white = np.random.default_rng(seed).standard_normal(shape)
        values = fft.ifftn(fft.fftn(white) * amplitude).real
        self.values: Array = (values - values.mean()) / values.std()

    def __call__(self, *position: Value) -> Array:
        """Sample at one coordinate for each axis."""
        scaled = [p * n for p, n in zip(position, self.values.shape, strict=True)]
        at = np.array(np.broadcast_arrays(*scaled))
        sampled = ndimage.map_coordinates(self.values, at, order=1, mode="grid-wrap")
        return np.asarray(sampled)


def cell_distances(seed: int, count: int, *position: Array) -> tuple[Array, Array]:
    """Distances to the nearest two of `count` scattered points, in cell widths."""
    dimensions = len(position)
    points = np.random.default_rng(seed).random((count, dimensions))
    tree = spatial.KDTree(points, boxsize=np.ones(dimensions))
    distances, _ = tree.query(np.stack(position, axis=-1) % 1.0, k=2)
    scaled = np.asarray(distances) * count ** (1 / dimensions)
    return scaled[..., 0], scaled[..., 1]


def normalise(field: Array) -> Array:
    """Stretch a field over 0..1, ignoring its few extremes."""
    low, high = np.percentile(field, [0.2, 99.8])
    return np.asarray(np.clip((field - low) / (high - low), 0, 1))
