/* easel
[params]
iterations = 512
blocks = 1

[[passes]]
kernel = "count_steps"
block = [16, 16]
grid = ["blocks", 1]
*/
// The Mandelbrot set in the manner of NVIDIA's sample: a test for escape at every step of an unrolled loop, and one
// block of 16x16 for each multiprocessor, which takes tiles in turn.

// Returns the steps to spare when z escapes, or -1 if it stays. Counting down keeps a step to the sample's nine
// instructions.
__device__ int steps_to_spare(float cx, float cy, int iterations) {
    constexpr int unrolled = 32;  // It must divide `iterations`.
    float x = cx;
    float y = cy;
    int left = iterations;
    do {
#pragma unroll
        for (int step = 0; step < unrolled; ++step) {
            const float xx = x * x;
            const float yy = y * y;
            --left;
            if (xx + yy > 4) return left;
            y = x * y * 2 + cy;
            x = xx - yy + cx;
        }
    } while (left > 0);
    return -1;
}

__global__ void count_steps(uchar4* pixels, int width, int height, float4 view, int iterations) {
    const float pixel = (view.z - view.x) / width;
    const unsigned columns = (width + 15) / 16;
    const unsigned tiles = columns * ((height + 15) / 16);
    for (unsigned tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
        const int x = tile % columns * 16 + threadIdx.x;
        const int y = tile / columns * 16 + threadIdx.y;
        if (x >= width || y >= height) continue;
        const int spare = steps_to_spare(view.x + (x + 0.5f) * pixel, view.y - (y + 0.5f) * pixel, iterations);
        const int steps = spare < 0 ? 0 : iterations - spare;
        pixels[y * width + x] = make_uchar4(steps & 255, steps >> 8, 0, 255);
    }
}
