/* easel
[params]
steps = 50

[[passes]]
kernel = "warm"
once = true

[[passes]]
kernel = "diffuse"
repeat = "steps"
block = [32, 8]
args = { next = "screen", last = "screen.previous" }
*/
// The heat equation with one launch for each step, and one cell a thread. No heat crosses the edges.

__device__ float warm(int2 at) { return 0.5f + 0.5f * sinf(0.05f * at.x + 1) * cosf(0.03f * at.y + 1); }

__global__ void diffuse(float* __restrict__ next, const float* __restrict__ last, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const int i = y * width + x;
    const float around = last[x > 0 ? i - 1 : i] + last[x < width - 1 ? i + 1 : i] + last[y > 0 ? i - width : i] +
                         last[y < height - 1 ? i + width : i];
    next[i] = last[i] + 0.2f * (around - 4 * last[i]);
}
