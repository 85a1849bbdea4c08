"""Renders each gallery plugin, and saves the panel's thumbnails and one labelled sheet of them all."""

import argparse
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps  # type: ignore[import-untyped, unused-ignore]

ROOT = Path(__file__).resolve().parent.parent
TILE = (384, 216)
THUMBNAIL = (272, 153)
COLUMNS, GAP, LABEL = 5, 12, 34
# The sheet's order, and the flags that show each plugin well. Any other plugin follows these.
FLAGS = {
    "fluid": "--frames 100",
    "pathtracer": "--samples 200",
    "raymarch": "",
    "mandelbrot": "--samples 8",
    "nbody": "--frames 120",
    "flock": "--frames 60",
    "ocean": "",
    "bloom": "",
    "volume": "--samples 8",
    "reaction_diffusion": "--frames 150",
    "convolve": "",
    "ripple": "",
    "plasma": "",
    "heatmap": "",
    "newton": "",
    "heat": "--frames 30",
    "heat_fused": "--frames 8 --set tiles=7",
    "life": "--frames 60 --set rows=45",
}


def render(easel: Path, plugin: Path, folder: Path) -> Image.Image:
    picture = folder / f"{plugin.stem}.png"
    flags = FLAGS.get(plugin.stem, "").split()
    if not re.search(r"^size =", plugin.read_text().split("\n[")[0], re.MULTILINE):  # Some fix their own.
        flags += ["--size", f"{2 * TILE[0]}x{2 * TILE[1]}"]
    subprocess.run([str(easel), "render", str(plugin), "-o", str(picture), *flags], check=True)
    return ImageOps.fit(Image.open(picture).convert("RGB"), TILE, Image.Resampling.LANCZOS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("easel", type=Path, help="the program to render with")
    parser.add_argument("--output", type=Path, default=ROOT / "docs/images/gallery.jpg")
    parser.add_argument("--font", default="DejaVuSans.ttf", help="a TrueType font for the labels")
    arguments = parser.parse_args()
    font = ImageFont.truetype(arguments.font, 18)
    found = {path.stem: path for path in sorted((ROOT / "assets/gallery").glob("*.c[ul]"))}
    names = [*FLAGS, *(name for name in found if name not in FLAGS)]

    thumbnails = ROOT / "assets/gallery/thumbnails"
    thumbnails.mkdir(exist_ok=True)
    width, height = TILE[0] + GAP, TILE[1] + LABEL + GAP
    sheet = Image.new("RGB", (COLUMNS * width + GAP, -(-len(names) // COLUMNS) * height + GAP), (24, 25, 30))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(4) as pool:
        tiles = pool.map(lambda name: render(arguments.easel, found[name], Path(folder)), names)
        for i, (name, tile) in enumerate(zip(names, tiles, strict=True)):
            x, y = GAP + i % COLUMNS * width, GAP + i // COLUMNS * height
            sheet.paste(tile, (x, y))
            tile.resize(THUMBNAIL, Image.Resampling.LANCZOS).save(thumbnails / f"{name}.jpg", quality=82)
            ImageDraw.Draw(sheet).text((x + 2, y + TILE[1] + 7), name, (222, 224, 230), font)
    sheet.save(arguments.output, quality=84, subsampling=0, optimize=True, progressive=True)


if __name__ == "__main__":
    main()
