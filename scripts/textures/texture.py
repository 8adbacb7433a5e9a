"""The list of textures, and how one is finished and written."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from canvas import Array, smooth, unit


class Edges(Enum):
    """What happens at the border of each cell."""

    CLEAR = auto()
    """Fades to fully transparent on all four sides."""
    STRIP = auto()
    """Tiles along U, and is transparent at the top and bottom."""
    KEEP = auto()
    """Left as drawn: tiling masks, and pixel art with its own margin."""
    PREMULTIPLIED = auto()
    """Left as drawn, and its colour is kept where alpha is 0, since it glows there."""


@dataclass(frozen=True)
class Texture:
    """One built-in texture. Its name and use come from the function that draws it."""

    draw: Callable[[], Array]
    edges: Edges

    @property
    def name(self) -> str:
        return self.draw.__name__

    @property
    def use(self) -> str:
        return (self.draw.__doc__ or "").partition("\n")[0]

    @property
    def grid(self) -> tuple[int, int]:
        """Columns and rows."""
        found = re.search(r"_(\d+)x(\d+)$", self.name)
        return (int(found[1]), int(found[2])) if found else (1, 1)

    def render(self) -> Array:
        image = self.draw()
        if self.edges is Edges.PREMULTIPLIED:
            return image
        columns, rows = self.grid
        height, width = image.shape[:2]
        if self.edges is not Edges.KEEP:
            image[..., 3] *= np.tile(_margin(height // rows), rows)[:, None]
        if self.edges is Edges.CLEAR:
            image[..., 3] *= np.tile(_margin(width // columns), columns)
        if self.edges is not Edges.KEEP:
            _dither_tail(image[..., 3])
        for row in np.vsplit(image, rows):
            for cell in np.hsplit(row, columns):
                _bleed(cell)
        return image


TEXTURES: list[Texture] = []


def texture(edges: Edges = Edges.CLEAR) -> Callable[[Callable[[], Array]], Texture]:
    """Add the decorated drawing function to `TEXTURES`."""

    def register(draw: Callable[[], Array]) -> Texture:
        TEXTURES.append(Texture(draw, edges))
        return TEXTURES[-1]

    return register


def to_picture(image: Array) -> Image.Image:
    """Quantise to 8 bits, keeping only the channels that carry something."""
    pixels = np.round(unit(image) * 255).astype(np.uint8)
    is_grey = bool((pixels[..., :3] == pixels[..., :1]).all())
    is_opaque = bool((pixels[..., 3] == 255).all())
    mode = ("L" if is_grey else "RGB") + ("" if is_opaque else "A")
    return Image.fromarray(pixels).convert(mode)


def save(image: Array, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    to_picture(image).save(path, optimize=True)


def _margin(size: int) -> Array:
    index = np.arange(size, dtype=float)
    return smooth(0.0, max(2.0, size / 32), np.minimum(index, size - 1 - index))


def _dither_tail(alpha: Array) -> None:
    """In linear light the last few steps of alpha show as rings unless dithered."""
    rows, columns = np.indices(alpha.shape)
    threshold = (0.7548777 * columns + 0.5698403 * rows) % 1.0
    faint = (alpha > 0.05 / 255) & (alpha < 4 / 255)
    alpha[faint] = np.floor(alpha * 255 + threshold)[faint] / 255


def _bleed(cell: Array) -> None:
    """Give invisible pixels the nearest visible colour, so filtering adds no fringe."""
    hidden = cell[..., 3] <= 0.5 / 255
    if hidden.all():
        return
    rows, columns = np.asarray(
        ndimage.distance_transform_edt(
            hidden, return_distances=False, return_indices=True
        )
    )
    cell[..., :3] = cell[rows, columns, :3]
