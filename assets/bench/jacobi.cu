/* easel
size = [256, 256]

[[passes]]
kernel = "sweep"
repeat = 200
block = [32, 8]
args = { next = "screen", last = "screen.previous" }
*/
// One Jacobi sweep of Laplace's equation. The value on the border follows time, so no frame repeats another's launches.
__global__ void sweep(float* next, const float* last, int width, int height, float time) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const int i = y * width + x;
    const bool on_border = x == 0 || y == 0 || x == width - 1 || y == height - 1;
    next[i] = on_border ? time - floorf(time) : 0.25f * (last[i - 1] + last[i + 1] + last[i - width] + last[i + width]);
}
