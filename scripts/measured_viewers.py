"""The two viewers that measure_serve.py can look through: a real browser, and a client of the protocol."""

import base64
import importlib
import io
import json
import struct
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from serve_client import Address, PacedViewer, Parcel

Pixels = NDArray[np.float64]
PANEL_WIDTH = 320

# It notes each picture as the page draws it. The one before an exact picture is kept.
WATCH_DRAWING = """
const seen = (window.seen = { bytes: 0, pictures: [], controls: [], readsCorner: false, keepsPair: false });
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    window.socket = this;
    this.addEventListener("message", ({ data }) => {
      seen.bytes += data.byteLength ?? data.length;
      if (typeof data !== "string") seen.isPng = new Uint8Array(data)[0] === 1;
      else if (data.includes('"type":"state"')) seen.state = JSON.parse(data);
    });
  }
};
const { drawImage } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.drawImage = function (image, ...place) {
  const isExact = seen.keepsPair && seen.isPng && !seen.state.playing;
  const before = isExact && this.canvas.toDataURL();
  drawImage.call(this, image, ...place);
  if (isExact) seen.pair ??= [before, this.canvas.toDataURL()];
  const isLit = seen.readsCorner && this.getImageData(8, 8, 1, 1).data[1] > 127;
  seen.pictures.push([performance.now() / 1000, isLit]);
};
"""


class Drawn(NamedTuple):
    at_s: float
    is_lit: bool  # Whether its top left corner is bright.


def pixels_of(file: bytes) -> Pixels:
    return np.asarray(Image.open(io.BytesIO(file)).convert("RGB"), dtype=float)


class BrowserViewer:
    """A picture counts when the page has drawn it."""

    def __init__(self, name: str, address: Address, size: tuple[int, int], mode: str, folder: Path) -> None:
        sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/end_to_end"))
        self._browser = getattr(importlib.import_module(name), name.capitalize())(folder)
        self._page = importlib.import_module("browser").Page(
            self._browser, address.url, size=(size[0] + PANEL_WIDTH, size[1]), preload=WATCH_DRAWING
        )
        self._page.select("#picture-mode", mode)

    def close(self) -> None:
        self._browser.close()

    def send(self, kind: str, **fields: object) -> float:
        """Returns the time, on the clock of the pictures."""
        text = json.dumps(json.dumps({"type": kind, **fields}))
        return float(
            self._page.evaluate(
                f"seen.readsCorner ||= {text}.includes('set'), socket.send({text}), performance.now() / 1000"
            )
        )

    def run(self, seconds: float) -> None:
        time.sleep(seconds)

    def counts(self) -> tuple[int, int]:
        """Of the pictures and the bytes so far."""
        pictures, size_bytes = self._page.evaluate("[seen.pictures.length, seen.bytes]")
        return pictures, size_bytes

    def state(self) -> dict[str, Any]:
        return dict(self._page.evaluate("seen.state ?? {}"))

    def form(self) -> str:
        return str(self._page.text("#stream")).split(",")[0]

    def drawn(self) -> list[Drawn]:
        return [Drawn(*picture) for picture in self._page.evaluate("seen.pictures")]

    def last_and_exact(self) -> tuple[Pixels, Pixels]:
        """Waits for a pause, and gives its last moving picture and the exact copy of that."""
        self._page.evaluate("seen.keepsPair = true")
        while not (pair := self._page.evaluate("seen.pair ?? null")):
            time.sleep(0.2)
        last, exact = (pixels_of(base64.b64decode(url.split(",")[1])) for url in pair)
        return last, exact


def decoded_video(frames: list[Parcel], size: tuple[int, int], folder: Path) -> list[Path]:
    """A file of planes for each frame, whose name ends in its width and height."""
    header = struct.pack("<4sHH4sHHIIII", b"DKIF", 0, 32, b"VP90", *size, 60, 1, len(frames), 0)
    body = b"".join(struct.pack("<IQ", len(frame.contents), i) + frame.contents for i, frame in enumerate(frames))
    (folder / "stream.ivf").write_bytes(header + body)
    subprocess.run(["vpxdec", "--i420", "-t", "4", "-o", "frame-%5-%w-%h", "stream.ivf"], cwd=folder, check=True)
    return sorted(folder.glob("frame-*"))


def video_pixels(file: Path, size: tuple[int, int]) -> Pixels:
    """As a browser draws the planes in a file of vpxdec's."""
    width, height = map(int, file.name.split("-")[2:])
    luma, chroma = np.split(np.fromfile(file, np.uint8), [width * height])
    planes = [luma.reshape(height, width), *chroma.reshape(2, (height + 1) // 2, (width + 1) // 2)]
    y, u, v = (np.asarray(Image.fromarray(plane).resize(size, Image.Resampling.BILINEAR), float) for plane in planes)
    y, u, v = (y - 16) * 255 / 219, (u - 128) * 255 / 224, (v - 128) * 255 / 224
    colors: Pixels = np.stack([y + 1.402 * v, y - 0.344136 * u - 0.714136 * v, y + 1.772 * u], axis=-1)
    return colors.round().clip(0, 255)


class ProtocolViewer:
    """A picture counts when its last byte has come. It is decoded afterwards."""

    def __init__(self, address: Address, size: tuple[int, int], mode: str, folder: Path) -> None:
        self._viewer = PacedViewer(address, size, mode)
        self._folder = folder

    def close(self) -> None:
        self._viewer.close()

    def send(self, kind: str, **fields: object) -> float:
        self._viewer.send(kind, **fields)
        return time.monotonic()

    def run(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self._viewer.until(lambda: time.monotonic() > end)

    def counts(self) -> tuple[int, int]:
        return self._viewer.pictures, self._viewer.received_bytes

    def state(self) -> dict[str, Any]:
        return self._viewer.latest.get("state", {})

    def form(self) -> str:
        return {"jpeg": "JPEG", "png": "lossless"}.get(self._viewer.parcels[-1].kind, "video")

    def _size(self) -> tuple[int, int]:
        width, height = self.state()["size"]
        return width, height

    def _decoded(self, parcels: list[Parcel]) -> list[Path | bytes]:
        """A file of planes for each frame of video, and the other pictures as they are."""
        frames = [parcel for parcel in parcels if parcel.kind in ("key", "delta")]
        files = iter(decoded_video(frames, self._size(), self._folder) if frames else [])
        return [next(files) if parcel.kind in ("key", "delta") else parcel.contents for parcel in parcels]

    def drawn(self) -> list[Drawn]:
        def is_lit(picture: Path | bytes) -> bool:
            return bool(
                (pixels_of(picture)[0, 0, 1] if isinstance(picture, bytes) else np.fromfile(picture, np.uint8, 1)[0])
                > 127
            )

        parcels = self._viewer.parcels
        return [
            Drawn(parcel.at_s, is_lit(picture)) for parcel, picture in zip(parcels, self._decoded(parcels), strict=True)
        ]

    def last_and_exact(self) -> tuple[Pixels, Pixels]:
        self._viewer.until(lambda: not self.state()["playing"] and self._viewer.is_lossless())
        last = self._decoded(self._viewer.parcels[:-1])[-1]
        exact = pixels_of(self._viewer.picture)
        return pixels_of(last) if isinstance(last, bytes) else video_pixels(last, self._size()), exact
