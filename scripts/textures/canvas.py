"""Coordinates, shaping functions and compositing shared by every texture.

A field is a 2D array of floats. An image is a field with a last axis of four:
sRGB colour and straight alpha, all in 0..1.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor
from scipy import ndimage

Array: TypeAlias = NDArray[np.floating[Any]]
Value: TypeAlias = Array | float

TAU = 2 * np.pi


def plane(width: int, height: int | None = None) -> tuple[Array, Array]:
    """Pixel centres as x and y in -1..1, with y up."""
    height = height or width
    x = (np.arange(width) + 0.5) / width * 2 - 1
    y = 1 - (np.arange(height) + 0.5) / height * 2
    xs, ys = np.meshgrid(x, y)
    return xs, ys


def polar(size: int) -> tuple[Array, Array]:
    """Pixel centres as a radius, and an angle clockwise from straight up."""
    x, y = plane(size)
    return np.hypot(x, y), np.arctan2(x, y)


def rotate(x: Array, y: Array, angle: Value) -> tuple[Array, Array]:
    """The coordinates in a frame turned anticlockwise by `angle`."""
    cos, sin = np.cos(angle), np.sin(angle)
    return x * cos + y * sin, y * cos - x * sin


def unit(value: Value) -> Array:
    """Clamp to 0..1."""
    return np.asarray(np.clip(value, 0.0, 1.0))


def smooth(start: Value, end: Value, value: Value) -> Array:
    """A smooth step from 0 at `start` to 1 at `end`, in either order."""
    t = unit((value - start) / (end - start))
    return t * t * (3 - 2 * t)


def bell(distance: Value, width: Value) -> Array:
    """A Gaussian of height 1 that falls to 1/e at `width`."""
    return np.asarray(np.exp(-np.square(distance / width)))


def blur(field: Array, sigma: float) -> Array:
    """A Gaussian blur, with `sigma` in pixels."""
    return np.asarray(ndimage.gaussian_filter(field, sigma, mode="constant"))


def rgb(colour: str) -> Array:
    """A `#rrggbb` colour as three floats."""
    return np.asarray(np.divide(ImageColor.getrgb(colour)[:3], 255))


def mix(first: Array, second: Array, amount: Array) -> Array:
    """Blend two colours, or fields of colours, by a field."""
    return np.asarray(first + (second - first) * unit(amount)[..., None])


def ramp(field: Array, stops: dict[float, str]) -> Array:
    """Map a field through a colour gradient."""
    colours = np.array([rgb(colour) for colour in stops.values()])
    channels = [np.interp(field, list(stops), channel) for channel in colours.T]
    return np.stack(channels, axis=-1)


def coloured(alpha: Array, colour: Array) -> Array:
    """An image from coverage and a colour, or a field of colours."""
    colour = np.broadcast_to(colour, (*alpha.shape, 3))
    return unit(np.dstack([colour, alpha]))


def grey(alpha: Array, luminance: Value = 1.0) -> Array:
    """An image for particles to tint."""
    return coloured(alpha, np.asarray(luminance)[..., None])


def stack(*layers: Array) -> Array:
    """Composite images, the first at the back."""
    colour = np.zeros_like(layers[0][..., :3])
    alpha = np.zeros_like(layers[0][..., 3:])
    for layer in layers:
        cover = layer[..., 3:]
        colour = layer[..., :3] * cover + colour * (1 - cover)
        alpha = cover + alpha * (1 - cover)
    return np.dstack([colour / np.maximum(alpha, 1e-6), alpha])


def shrink(image: Array, factor: int) -> Array:
    """Average a supersampled image down, weighting colour by alpha."""
    height, width = image.shape[:2]
    weighted = np.dstack([image[..., :3] * image[..., 3:], image[..., 3]])
    blocks = weighted.reshape(height // factor, factor, width // factor, factor, 4)
    mean = blocks.mean(axis=(1, 3))
    alpha = mean[..., 3:]
    return np.dstack([mean[..., :3] / np.maximum(alpha, 1e-6), alpha])


def sheet(cells: Sequence[Array], columns: int) -> Array:
    """Lay cells out row by row from the top left."""
    rows = [np.hstack(cells[i : i + columns]) for i in range(0, len(cells), columns)]
    return np.vstack(rows)
