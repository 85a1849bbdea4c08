"""Makes the default inputs of the gallery's plugins, in assets/gallery/data."""

import gzip
import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw  # type: ignore[import-untyped, unused-ignore]

DATA = Path(__file__).resolve().parent.parent / "assets/gallery/data"
Field = NDArray[np.float64]


def fractal(shape: tuple[int, int], falloff: float, seed: int) -> Field:
    """Noise of variance 1 whose amplitude falls as a power of the frequency."""
    white = np.random.RandomState(seed).standard_normal(shape)
    frequency = np.hypot(np.fft.fftfreq(shape[0], 1.0)[:, None], np.fft.fftfreq(shape[1], 1.0))
    field = np.fft.ifft2(np.fft.fft2(white) / np.hypot(frequency, 2 / shape[1]) ** falloff).real
    return np.asarray((field - field.mean()) / field.std())


def lake(width: int = 960, height: int = 540) -> Image.Image:
    """Mountains and pines at dusk, mirrored in water: sharp edges, smooth skies and points of light."""
    wide, shore = 3 * width, round(3 * height * 0.7)  # Drawn at three times the size, for smooth edges.
    random = np.random.RandomState(4)
    stops = np.array([(24, 26, 74), (104, 56, 124), (238, 110, 104), (255, 204, 128)])
    sky = np.stack([np.interp(np.arange(shore) / shore, [0, 0.25, 0.5, 0.72], part) for part in stops.T], axis=-1)
    land = Image.fromarray(np.repeat(sky[:, None], wide, axis=1).astype(np.uint8))
    draw = ImageDraw.Draw(land)

    def disc(x: float, y: float, radius: float) -> None:
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), fill=(255, 242, 204))

    for _ in range(110):
        disc(random.uniform(0, wide), shore * 0.36 * random.uniform() ** 1.5, random.uniform(1, 3.5))
    disc(wide * 0.5, shore * 0.5, shore * 0.21)
    for layer, color in enumerate([(200, 98, 120), (140, 68, 120), (84, 48, 104), (44, 34, 78)]):
        valley = 0.2 * np.cos(np.linspace(-1.9, 1.9, wide)) * (1 - layer / 5)
        ridge = shore * (0.47 + 0.135 * layer + valley + (0.05 - 0.009 * layer) * fractal((1, wide), 1.3, layer)[0])
        draw.polygon([(0, shore), *enumerate(ridge.tolist()), (wide, shore)], fill=color)
    for x in random.uniform(0, wide, 70):
        tall = shore * random.uniform(0.5, 1) * 2.2 * (x / wide - 0.5) ** 2
        for tier in range(8):
            top, half = shore - tall * (1 - tier / 9), tall * (0.035 + 0.018 * tier)
            draw.polygon([(x, top), (x - half, top + tall / 4), (x + half, top + tall / 4)], fill=(16, 18, 44))

    above = np.asarray(land)
    depth = np.arange(3 * height - shore)[:, None]
    sway = (2 + depth / 22) * np.sin(7 * np.sqrt(depth) + np.arange(wide) / 260)
    columns = np.clip(np.arange(wide) + sway.astype(int), 0, wide - 1)
    water = above[shore - 1 - (1.7 * depth).astype(int), columns] * 0.72 + (4, 10, 26)
    return Image.fromarray(np.vstack([above, water.astype(np.uint8)])).reduce(3)


def terrain() -> NDArray[np.float32]:
    """Heights in metres."""
    return (900 + 400 * fractal((288, 512), 2.35, 11)[:144, :256]).astype(np.float32)


def orbital(side: int = 96) -> NDArray[np.uint8]:
    """The magnitude of hydrogen's wave function for n = 5, l = 3, m = 0, about the x axis."""
    axis = np.linspace(-58, 58, side)  # In Bohr radii.
    z, y, x = np.meshgrid(axis, axis, axis, indexing="ij")
    radius = np.sqrt(x * x + y * y + z * z)
    rho, cosine = 2 * radius / 5, x / radius
    magnitude = np.abs(rho**3 * (8 - rho) * np.exp(-rho / 2) * (5 * cosine**3 - 3 * cosine))
    return np.asarray(np.rint(255 * np.clip(magnitude / magnitude.max() * 1.04 - 0.04, 0, 1)), dtype=np.uint8)


def main() -> None:
    DATA.mkdir(exist_ok=True)
    lake().save(DATA / "lake.png", optimize=True)
    np.save(DATA / "terrain.npy", terrain())
    packed = io.BytesIO()
    np.save(packed, orbital())
    (DATA / "orbital.npy.gz").write_bytes(gzip.compress(packed.getvalue(), mtime=0))


if __name__ == "__main__":
    main()
