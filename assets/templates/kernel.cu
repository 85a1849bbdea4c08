/* easel
[params]
cell = { default = 32, min = 2, max = 256, help = "The side of a square, in pixels" }
*/

// An ordinary kernel, one thread per pixel. Arguments are filled in by name: `width`, `height` and `time` are built
// in, `cell` is the parameter above, and `screen` is the picture.
__global__ void checkers(uchar4* screen, int width, int height, float time, int cell) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    const bool light = ((x + static_cast<int>(30 * time)) / cell + y / cell) % 2 == 0;
    screen[y * width + x] = light ? make_uchar4(235, 225, 200, 255) : make_uchar4(40, 70, 110, 255);
}
