"""Write the built-in textures and the program's icon."""

import argparse
import importlib
from fnmatch import fnmatch
from pathlib import Path

from texture import TEXTURES, save

ASSETS = Path(__file__).resolve().parents[2] / "assets"
FAMILIES = ("glows",)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="names or globs")
    arguments = parser.parse_args()
    for family in FAMILIES:
        importlib.import_module(family)
    for entry in TEXTURES:
        if any(fnmatch(entry.name, pattern) for pattern in arguments.patterns):
            save(entry.render(), ASSETS / "textures" / f"{entry.name}.png")


if __name__ == "__main__":
    main()
