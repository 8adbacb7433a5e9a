"""A small two-dimensional simulation of burning gas. Axes are (row, column)."""

import numpy as np
from scipy import fft, ndimage

from canvas import Array


class Gas:
    """Air that hot fuel lifts and stirs. Lengths are in cells, and times in steps.

    `fuel` is 1 where it is fed and falls to 0 as it burns, so its level lines are
    the sheets of a flame. It goes on below 0, which keeps the last sheet smooth.
    """

    def __init__(self, width: int, height: int) -> None:
        self._grid = np.indices((height, width), dtype=np.float32)
        self._waves = np.array(
            np.meshgrid(fft.fftfreq(height), fft.rfftfreq(width), indexing="ij")
        )
        self.velocity: Array = np.zeros((2, height, width))
        self.fuel: Array = np.full((height, width), -0.3)

    def _carry(self, field: Array, steps: float) -> Array:
        at = self._grid - steps * self.velocity
        return np.asarray(ndimage.map_coordinates(field, at, order=1, mode="nearest"))

    def _confinement(self) -> Array:
        """A push that restores the small eddies which interpolation smooths away."""
        down, right = self.velocity
        curl = np.gradient(right, axis=0) - np.gradient(down, axis=1)
        rows, columns = np.gradient(np.abs(curl))
        return np.asarray([-columns, rows] * curl / (np.hypot(rows, columns) + 1e-5))

    def step(self, push: Array, lift: float, swirl: float, burn: float) -> None:
        """Move on by one step, with `push` added to the velocity."""
        velocity = np.array([self._carry(part, 1) for part in self.velocity])
        velocity += push + swirl * self._confinement()
        velocity[0] -= lift * np.clip(self.fuel + 0.2, 0, 1)
        spectrum = fft.rfft2(velocity * 0.985)
        squared = np.maximum(np.square(self._waves).sum(axis=0), 1e-9)
        spectrum -= self._waves * (self._waves * spectrum).sum(axis=0) / squared
        self.velocity = fft.irfft2(spectrum, self.fuel.shape)
        # Going back again shows how much a step blurs, and half of that is put back.
        ahead = self._carry(self.fuel, 1)
        most = ndimage.maximum_filter(ahead, 3)
        ahead += self._carry(self.fuel - self._carry(ahead, -1), 1) / 2
        ahead = np.minimum(ahead, most)
        self.fuel = np.clip(ahead - burn, -0.3, 1)
