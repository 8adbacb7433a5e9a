"""A small volume renderer for billowing clouds. Axes are (z, y, x), front first."""

from functools import cache

import numpy as np
from scipy import ndimage

from canvas import Array, smooth, unit
from noise import cell_distances

_TILE = 64


@cache
def _lobes() -> Array:
    """A tile of packed round bumps, five to a side, with mean 0."""
    axis = np.arange(_TILE) / _TILE
    nearest, _ = cell_distances(1, 125, *np.meshgrid(axis, axis, axis))
    bumps: Array = -(np.minimum(nearest, 1.0) ** 1.6)
    return bumps - float(bumps.mean())


class Cloud:
    """A cluster of balls whose surface is raised into lobes upon lobes.

    `radius` is its overall size in a cell that spans -1..1. As `roll` grows, the
    lobes well up from the middle and travel outwards.
    """

    def __init__(
        self, seed: int, size: int, layers: int, radius: float, roll: float
    ) -> None:
        rng = np.random.default_rng(seed)
        reach = min(1.0, radius * 1.3)
        across = ((np.arange(size) + 0.5) / size * 2 - 1) / radius
        deep = np.linspace(-reach, 0.45 * reach, layers) / radius
        z, y, x = np.meshgrid(
            deep.astype(np.float32),
            -across.astype(np.float32),
            across.astype(np.float32),
            indexing="ij",
            sparse=True,
        )
        self._step = float(deep[1] - deep[0])
        self._pixel = float(across[1] - across[0])
        self.distance: Array = np.sqrt(x * x + y * y + z * z)
        """From the centre, in radii."""

        depth = 0.58 - self.distance
        for i in range(13):
            angle = i * 2.4 + rng.uniform(-0.4, 0.4)
            forward = -0.9 + 1.1 * i / 12
            out, ball = rng.uniform(0.48, 0.68), rng.uniform(0.24, 0.4)
            side = out * np.sqrt(1 - forward**2)
            cx, cy = float(side * np.cos(angle)), float(side * np.sin(angle))
            squared = (x - cx) ** 2 + (y - cy) ** 2 + (z - out * forward) ** 2
            depth = np.maximum(depth, ball - np.sqrt(squared))

        near = depth > -0.2
        at = np.array([np.broadcast_to(axis, near.shape)[near] for axis in (z, y, x)])
        at -= at / (self.distance[near] + 0.5) * 0.55 * roll
        at[0] += 0.35 * roll
        self.relief: Array = np.zeros_like(depth)
        """High on the lobes and low in the creases between them."""
        for frequency, height in ((0.45, 0.26), (1.05, 0.15), (2.3, 0.075)):
            where = (at * frequency + rng.random((3, 1))) % 1.0 * _TILE
            self.relief[near] += height * ndimage.map_coordinates(
                _lobes(), where, order=1, mode="grid-wrap"
            )
        self.depth: Array = depth + self.relief
        """How far inside the surface each voxel is."""

    def density(self, softness: float, thickness: float, erosion: float = 0.0) -> Array:
        """Extinction for each radius travelled. `erosion` tears it along creases."""
        body = smooth(-0.3 * softness, softness, self.depth)
        body *= smooth(1.2, 0.65, self.distance)
        torn = smooth(-0.1, 0.1, self.relief + 0.22 - 0.32 * erosion)
        return body * torn * thickness

    def light(self, density: Array) -> Array:
        """Sun from above and in front, diffusing as it goes, plus occluded sky."""
        sun = np.empty_like(density)
        shadow = np.zeros_like(density[:, 0])
        slant = 0.7 * self._pixel / self._step
        for row in range(density.shape[1]):
            sun[:, row] = shadow
            shadow = shadow + density[:, row] * self._pixel
            shadow[1:] += slant * (shadow[:-1] - shadow[1:])
            shadow[0] = 0
            shadow = ndimage.uniform_filter1d(shadow, 3, axis=1)
        window = [max(3, int(0.26 / step) | 1) for step in (self._step, self._pixel)]
        crowd = ndimage.uniform_filter(density, (window[0], window[1], window[1]))
        direct = 0.65 * np.exp(-1.1 * sun) + 0.35 * np.exp(-0.22 * sun)
        return np.asarray(0.66 * direct + 0.42 * np.exp(-0.17 * crowd))

    def view(self, density: Array, *fields: Array) -> list[Array]:
        """Opacity from the front, then the visible average of each field."""
        depth = density * self._step
        weight = np.exp(depth - np.cumsum(depth, axis=0)) * (1 - np.exp(-depth))
        alpha = weight.sum(axis=0)
        seen = [(weight * f).sum(axis=0) / np.maximum(alpha, 1e-6) for f in fields]
        return [unit(alpha), *seen]
