/* easel
title = "Gradient"
description = "A classic kernel: one thread per pixel, writing bytes through a pointer."
size = [512, 512]
format = "rgba8"
flip = true  # Row 0 is at the bottom, as in OpenGL.

[[passes]]
kernel = "gradient"
block = [16, 16]
*/

// Red rises to the right and green upwards, by one level every two pixels.
__global__ void gradient(unsigned char* screen, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    unsigned char* rgba = screen + 4 * (static_cast<size_t>(y) * width + x);
    rgba[0] = x / 2;
    rgba[1] = y / 2;
    rgba[2] = 0;
    rgba[3] = 255;
}
