"""The wave equation in CuPy. Hold the left button on the picture to make waves."""

import cupy
import kernel_easel as easel

y, x = cupy.mgrid[:720, :1280].astype(cupy.float32)


def drop(across: float, down: float) -> cupy.ndarray:
    return cupy.exp(-((x - across) ** 2 + (y - down) ** 2) / 60)


height = 8 * drop(500, 300)
speed = cupy.zeros_like(height)
while easel.is_open():
    if (pointer := easel.pointer()) and pointer.left:
        height += 0.2 * drop(pointer.x, pointer.y)
    around = sum(cupy.roll(height, shift, axis) for shift in (-1, 1) for axis in (0, 1))
    speed = (1 - easel.slider("damping", 1e-3, 1e-5, 1e-1, log=True)) * speed + 0.1 * (around - 4 * height)
    height += speed
    easel.imshow(height, name="height", colormap="coolwarm", range=(-1, 1))
