"""Write the built-in textures and the program's icon."""

import argparse
import importlib
from fnmatch import filter as filter_names
from fnmatch import fnmatch
from pathlib import Path

from PIL import Image

import icon
from texture import TEXTURES, save

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "presets/textures"
FAMILIES = (
    "glows",
    "flames",
    "smoke",
    "blazes",
    "weather",
    "creatures",
    "surfaces",
    "water",
    "nature",
    "symbols",
    "strips",
    "masks",
    "lit",
    "patterns",
    "cartoon",
    "pixel_arcade",
    "pixel_art",
    "pixel_action",
    "marks",
    "debris",
    "liquids",
    "energy",
    "edged",
    "emblems",
)


def print_table() -> None:
    print("| Name | Size | Grid | Use |\n|---|---|---|---|")
    for entry in TEXTURES:
        with Image.open(FOLDER / f"{entry.name}.png") as picture:
            size = f"{picture.width}x{picture.height}"
        columns, rows = entry.grid
        grid = f"{columns}x{rows}" if columns * rows > 1 else ""
        print(f"| `{entry.name}` | {size} | {grid} | {entry.use} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="names or globs")
    parser.add_argument("--table", action="store_true", help="print the README's table")
    arguments = parser.parse_args()
    for family in FAMILIES:
        importlib.import_module(family)
    if arguments.table:
        print_table()
        return
    for pattern in arguments.patterns:
        if not filter_names(["icon", *(entry.name for entry in TEXTURES)], pattern):
            parser.error(f"no texture matches '{pattern}'; --table lists them")
    for entry in TEXTURES:
        if any(fnmatch(entry.name, pattern) for pattern in arguments.patterns):
            save(entry.render(), FOLDER / f"{entry.name}.png")
    if any(fnmatch("icon", pattern) for pattern in arguments.patterns):
        icon.write(ROOT / "crates/editor/assets/icon.png", ROOT / "assets/motefx.ico")


if __name__ == "__main__":
    main()
